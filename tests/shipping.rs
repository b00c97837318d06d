//! `snout pack` and `snout export`, and the files that they make.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use common::{Folder, repository, snout, stderr, stdout};
use image::{Rgba, RgbaImage};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const HEADLESS: [&str; 3] = ["--headless", "--ticks", "1"];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const MAIN: &str = "entity('game', { init = function() print('playing') end })";

/// Runs `snout` in a folder.
fn run(folder: &Folder, args: &[&str]) -> Output {
    snout().args(args).current_dir(folder.path()).output().unwrap()
}

fn play(folder: &Folder, pack: &str) -> Output {
    run(folder, &[&[pack], &HEADLESS[..]].concat())
}

/// Runs a shipped game, from a folder that isn't its own.
fn launch(program: &Path, args: &[&str]) -> Output {
    loop {
        match Command::new(program).args(args).current_dir(std::env::temp_dir()).output() {
            // Another test's child may, for a moment, hold the handle through which it was written.
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
            output => return output.unwrap(),
        }
    }
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}{}", stdout(&output), stderr(&output));
    stdout(&output)
}

#[track_caller]
fn assert_refused(output: Output, expected: &str) {
    let said = stdout(&output) + &stderr(&output);
    assert!(output.status.code() == Some(1) && said.contains(expected), "no {expected:?} in: {said}");
}

/// The executable that `export -o NAME` makes on this system.
fn exported(folder: &Path, name: &str) -> PathBuf {
    if cfg!(target_os = "macos") {
        folder.join(format!("{name}.app/Contents/MacOS/{name}"))
    } else {
        folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }
}

fn game() -> Folder {
    Folder::new(&[("game/scripts/main.lua", MAIN), ("game/pack.toml", "name = 'demo'\ntitle = 'Pigs & <Ghosts>'")])
}

/// Its icon is 3 by 1, with a red pixel between two blue ones.
fn game_with_icon() -> Folder {
    let folder = game();
    folder.edit("game/pack.toml", "name", "icon = 'icon.png'\nversion = '1.2.3-beta.4'\nname");
    fs::create_dir(folder.path().join("game/assets")).unwrap();
    let icon = RgbaImage::from_vec(3, 1, [BLUE, RED, BLUE].concat()).unwrap();
    icon.save(folder.path().join("game/assets/icon.png")).unwrap();
    folder
}

#[track_caller]
fn assert_is_icon(png: &[u8], side: u32) {
    let (scale, left) = (side / 3, side % 3 / 2);
    let top = (side - scale) / 2;
    let expected = RgbaImage::from_fn(side, side, |x, y| {
        Rgba(match (x.wrapping_sub(left) / scale, y.wrapping_sub(top) / scale) {
            (0 | 2, 0) => BLUE,
            (1, 0) => RED,
            _ => [0; 4],
        })
    });
    assert_eq!(image::load_from_memory(png).unwrap().into_rgba8(), expected);
}

/// The headers of a console program, and one section.
fn windows_program() -> Vec<u8> {
    let fields: [(usize, &[u8]); 9] = [
        (0, b"MZ"),
        (0x3c, &[0x80]),
        (0x80, b"PE\0\0\x64\x86\x01"),          // x86-64, one section
        (0x94, &[240, 0, 0x22, 0, 0x0b, 0x02]), // a PE32+ header
        (0xb8, &[0, 0x10, 0, 0, 0, 0x02]),      // alignments
        (0xd0, &[0, 0x20, 0, 0, 0, 0x04]),      // sizes of the image and the headers
        (0xdc, &[3]),                           // subsystem
        (0x104, &[16]),                         // data directories
        (0x188, b".text\0\0\0\0\x02\0\0\0\x10\0\0\0\x02\0\0\0\x04"),
    ];
    let mut program = vec![0; 0x600];
    for (offset, bytes) in fields {
        program[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    program
}

fn names_in(folder: &Folder, zip: &str) -> Vec<String> {
    let zip = ZipArchive::new(fs::File::open(folder.path().join(zip)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into()).collect()
}

/// Uncompressed, so that a test can find the text in it.
fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn positions(bytes: &[u8], part: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|start| bytes[*start..].starts_with(part)).collect()
}

fn replaced(mut bytes: Vec<u8>, from: &str, to: &str) -> Vec<u8> {
    for start in positions(&bytes, from.as_bytes()) {
        bytes[start..start + from.len()].copy_from_slice(to.as_bytes());
    }
    bytes
}

/// Makes the index say that every file unpacks to this size.
fn declaring(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for start in positions(&zip, b"PK\x01\x02") {
        zip[start + 24..start + 28].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn the_folder_the_pack_and_the_executable_play_the_same_game() {
    let folder = Folder::new(&[]);
    let (source, pack) = ("mes jeux/été à Noël", "mes jeux/déjà vu.snout");
    let hash = ["--headless", "--ticks", "300", "--render", "--hash"];
    for command in ["new", "check", "test"] {
        printed(run(&folder, &[command, source]));
    }
    printed(run(&folder, &["pack", source, "-o", pack]));
    printed(run(&folder, &["export", source, "-o", "mes jeux/déjà joué"]));
    let expected = printed(run(&folder, &[&[source], &hash[..]].concat()));
    fs::remove_dir_all(folder.path().join(source)).unwrap();

    let program = exported(&folder.path().join("mes jeux"), "déjà joué");
    assert_eq!(printed(run(&folder, &[&[pack], &hash[..]].concat())), expected);
    assert_eq!(printed(launch(&program, &hash)), expected);
    assert_ne!(printed(launch(&program, &["--headless", "--ticks", "299", "--hash"])), expected);
}

#[test]
fn the_maze_game_plays_the_same_from_its_pack() {
    let (folder, source) = (Folder::new(&[]), repository().to_str().unwrap());
    printed(run(&folder, &["pack", source, "-o", "maze.snout"]));
    let hash = |pack| printed(run(&folder, &[pack, "--headless", "--ticks", "60", "--render", "--hash"]));
    assert_eq!(hash("maze.snout"), hash(source));
}

#[test]
fn outside_any_pack_snout_says_how_to_start() {
    assert_refused(run(&Folder::new(&[]), &[]), "snout new my-game");
}

#[test]
fn a_pack_holds_just_what_the_game_can_read_from_its_folder() {
    let shipped =
        "LICENSE.txt art/tiles/a.lua assets/été.lua levels/one.lua lib/util.lua pack.toml scripts/main.lua top.lua";
    let left_out = "tests/a.lua scripts/.main.lua.swp scripts/main.lua~ scripts/#main.lua# scripts/old.bak/a.lua \
        scripts/.hidden/a.lua assets/.DS_Store assets/Thumbs.db assets/old.snout .git/config art/pig.lua \
        art/tiles-old/a.lua levels.lua private/keys.lua notes.txt";
    let paths = || shipped.split(' ').chain(left_out.split_whitespace());
    let folder = Folder::new(&paths().map(|path| (path, "")).collect::<Vec<_>>());
    folder.write("pack.toml", "include = ['levels/', './art/tiles', 'top.lua']");
    folder.write("scripts/main.lua", "-- See '../private/keys.lua'.\nif args.path then require(`../{args.path}`) end");
    fs::create_dir(folder.path().join("assets/empty")).unwrap();
    printed(run(&folder, &["pack", "-o", "out.snout"]));
    assert_eq!(names_in(&folder, "out.snout").join(" "), format!("snout-format {shipped}"));

    for path in paths().filter(|path| path.ends_with(".lua") && !path.ends_with("main.lua")) {
        let require = |pack| run(&folder, &[pack, "--headless", "--ticks", "0", "--arg", &format!("path={path}")]);
        if shipped.split(' ').any(|it| it == path) {
            printed(require("."));
            printed(require("out.snout"));
        } else {
            assert_refused(require("."), &format!("scripts/main.lua:2: {path} would not be shipped"));
        }
    }
}

#[test]
fn a_folder_that_is_not_included_is_refused_with_the_line_to_add() {
    let folder =
        Folder::new(&[("scripts/main.lua", "print(require('../levels/one'))"), ("levels/one.lua", "return 1")]);
    assert_refused(play(&folder, "."), "put include = [\"levels\"] in pack.toml");
    for (name, reason) in [(".", "is the whole folder"), ("../levels", "leads out of the pack")] {
        folder.write("pack.toml", format!("\ninclude = ['{name}']"));
        assert_refused(run(&folder, &["pack", "-o", "out.snout"]), &format!("pack.toml:2: \"{name}\" {reason}"));
    }

    // Packs from before there was an `include` hold such folders.
    folder.write(
        "old.snout",
        zip_of(&[("scripts/main.lua", "print(require('../levels/one'))"), ("levels/one.lua", "return 1")]),
    );
    printed(run(&folder, &["pack", "old.snout", "-o", "again.snout"]));
    assert_eq!(printed(play(&folder, "again.snout")), "1\n");
}

#[test]
fn a_script_stands_for_its_game_or_plays_alone() {
    let folder = game();
    folder.write("game/scripts/ai/ghost.lua", "");
    for path in ["game/scripts/main.lua", "game/scripts/ai/ghost.lua", "game/pack.toml"] {
        assert_eq!(printed(play(&folder, path)), "playing\n");
    }
    for path in ["sketch.lua", "game/sketch.lua", "scripts/sketch.lua"] {
        folder.write(path, "print('alone')");
        assert_eq!(printed(play(&folder, path)), "alone\n");
    }
    folder.write("sketch.lua", "\nerror('oops')");
    assert_refused(play(&folder, "sketch.lua"), "error: sketch.lua:2: oops");
}

#[test]
fn the_same_files_give_the_same_bytes() {
    let files = [("scripts/main.lua", MAIN), ("scripts/b.lua", "return 2"), ("assets/a.txt", "#")];
    let [first, second] = [Folder::new(&files), Folder::new(&[files[2], files[1], files[0]])];
    let old = fs::File::options().write(true).open(second.path().join("scripts/b.lua")).unwrap();
    old.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    let pack = |folder: &Folder, source| {
        printed(run(folder, &["pack", source, "-o", "out.snout"]));
        fs::read(folder.path().join("out.snout")).unwrap()
    };
    let expected = pack(&first, ".");
    assert_eq!([pack(&second, "."), pack(&second, "."), pack(&second, "out.snout")], [&expected[..]; 3]);
}

/// The fixture is never made again: every later release must play what the first one packed.
#[test]
fn a_pack_of_format_1_plays() {
    let fixture = repository().join("tests/fixtures/format-1.snout");
    assert_eq!(printed(play(&Folder::new(&[]), fixture.to_str().unwrap())), "format 1 has 3 walls\n");
}

#[test]
fn a_zip_made_by_hand_plays() {
    let zips = [
        zip_of(&[("scripts/main.lua", MAIN)]),
        zip_of(&[("./scripts/", ""), ("./scripts/main.lua", MAIN)]),
        zip_of(&[
            ("my game/", ""),
            ("my game/scripts/main.lua", MAIN),
            ("__MACOSX/my game/._x", ""),
            (".DS_Store", ""),
        ]),
        zip_of(&[("games\\pig\\scripts\\main.lua", MAIN), ("games\\pig\\pack.toml", "")]),
    ];
    let folder = Folder::new(&[]);
    for zip in zips {
        folder.write("game.zip", zip);
        assert_eq!(printed(play(&folder, "game.zip")), "playing\n");
    }
}

#[test]
fn a_bad_pack_is_refused_with_the_reason() {
    let with = |name, text| zip_of(&[("scripts/main.lua", MAIN), (name, text)]);
    let mut link = ZipWriter::new_append(Cursor::new(with("pack.toml", ""))).unwrap();
    link.add_symlink("assets/link", "../pack.toml", SimpleFileOptions::default()).unwrap();
    let five = zip_of(&["a", "b", "c", "d", "scripts/main.lua"].map(|name| (name, "")));
    let cases = [
        (with("../outside.txt", ""), "\"../outside.txt\" has `..` in its path"),
        (with("assets/../pack.toml", ""), "has `..` in its path"),
        (with("assets\\..\\..\\outside.txt", ""), "has `..` in its path"),
        (with("/outside.txt", ""), "is an absolute path"),
        (link.finish().unwrap().into_inner(), "\"assets/link\" is a symlink"),
        (replaced(with("scripts/mein.lua", ""), "mein", "main"), "duplicate names"),
        (with("./scripts//main.lua", ""), "duplicate names"),
        (with("scripts", ""), "\"scripts\" is both a file and a folder"),
        (with("snout-format", "2\n"), "format version 2, and needs a newer Snout"),
        (with("snout-format", "one"), "doesn't hold a format version"),
        (declaring(with("pack.toml", ""), 257 << 20), "the size limit is 256 MiB"),
        (declaring(five, 250 << 20), "the size limit for a pack is 1024 MiB"),
        (declaring(zip_of(&[("scripts/main.lua", MAIN)]), 5), "scripts/main.lua: the pack is damaged"),
        (replaced(with("pack.toml", ""), "playing", "praying"), "scripts/main.lua: the pack is damaged"),
        (with("pack.toml", "")[..100].to_vec(), "it is not a pack, or it is damaged"),
        (zip_of(&[("holiday.jpg", "")]), "is not a game"),
    ];
    let folder = Folder::new(&[]);
    for (zip, expected) in cases {
        folder.write("bad.snout", zip);
        assert_refused(play(&folder, "bad.snout"), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_the_folder_is_not_packed() {
    for target in ["private", "private/diary.txt"] {
        let folder = game();
        folder.write("private/diary.txt", "");
        std::os::unix::fs::symlink(folder.path().join(target), folder.path().join("game/scripts/link")).unwrap();
        assert_refused(run(&folder, &["pack", "game", "-o", "out.snout"]), "scripts/link: it is a link that leads out");
    }
}

#[test]
fn a_command_replaces_only_its_own_kind_of_output_unless_it_is_forced() {
    let folder = game();
    folder.write("runtime", b"\x7fELF");
    folder.write("game/assets/sprite.png", fs::read(repository().join("assets/pig.png")).unwrap());
    folder.write("game/assets/by-hand.zip", zip_of(&[("scripts/main.lua", MAIN)]));
    let commands = [
        ("pack game -o", "a.snout"),
        ("export game --runtime runtime -o", "a"),
        ("game --headless --ticks 1 --screenshot", "a.png"),
        ("game --headless --ticks 1 --record", "a.replay"),
    ];
    let write = |command: &str, path: &str| run(&folder, &format!("{command} {path}").split(' ').collect::<Vec<_>>());
    let read = |path| fs::read(folder.path().join(path)).unwrap();
    for (command, own) in commands {
        printed(write(command, own));
        printed(write(command, own));
    }
    for (command, own) in commands {
        let others = commands.iter().map(|(_, path)| *path).filter(|path| *path != own);
        for path in
            others.chain(["game/scripts/main.lua", "game/assets/sprite.png", "game/assets/by-hand.zip", "runtime"])
        {
            let before = read(path);
            assert_refused(write(command, path), "give --force");
            assert_eq!(read(path), before, "{command} {path}");
        }
        folder.write("notes", "Buy milk");
        printed(write(command, "notes --force"));
        assert_eq!(read("notes"), read(own), "{command}");
        assert_refused(write(command, "game --force"), "it is a folder");
    }
    assert_refused(write("game --headless --ticks 1 --record both --screenshot", "both"), "it is not a screenshot");
}

#[test]
fn export_checks_the_pack_first() {
    let faults = [
        ("game/scripts/main.lua", "entity('pig', { view = { sprite = 'pig.png' } })", "scripts/main.lua:1"),
        ("game/scripts/later.lua", "\nthis is not Lua", "scripts/later.lua:2"),
        ("game/pack.toml", "\nicon = 'pig.png'", "pack.toml:2: unknown asset \"pig.png\""),
    ];
    for (path, text, place) in faults {
        let folder = game();
        folder.write(path, text);
        assert_refused(run(&folder, &["export", "game", "-o", "out/demo"]), place);
        assert!(!folder.path().join("out").exists());
    }
}

#[cfg(not(target_os = "macos"))]
#[test]
fn a_payload_survives_a_signature_and_reports_damage() {
    let folder = game();
    printed(run(&folder, &["export", "game", "-o", "demo"]));
    let program = exported(folder.path(), "demo");
    let sound = fs::read(&program).unwrap();
    let launch_as = |bytes: &[u8]| {
        fs::write(&program, bytes).unwrap();
        launch(&program, &HEADLESS)
    };
    assert_eq!(printed(launch_as(&[&sound[..], &[0x30; 70_000]].concat())), "playing\n");
    assert_refused(launch_as(&sound[..sound.len() - 1]), "damaged or cut short");
    let mut flipped = sound.clone();
    flipped[sound.len() - 60] ^= 1;
    assert_refused(launch_as(&flipped), "damaged or cut short");
}

#[test]
fn an_export_can_be_the_runtime_of_another() {
    let folder = game();
    printed(run(&folder, &["export", "game", "-o", "first"]));
    folder.edit("game/scripts/main.lua", "playing", "the sequel");
    let runtime = exported(folder.path(), "first");
    let output = run(&folder, &["export", "game", "-o", "second", "--runtime", runtime.to_str().unwrap()]);
    assert!(!stderr(&output).contains("look like Snout"), "{}", stderr(&output));
    assert_eq!(printed(launch(&exported(folder.path(), "second"), &HEADLESS)), "the sequel\n");
}

#[test]
fn a_windows_export_has_no_console_and_has_the_games_icon_and_version() {
    let folder = game_with_icon();
    folder.write("snout.exe", windows_program());
    let output = run(&folder, &["export", "game", "-o", "demo 1.0", "--runtime", "snout.exe"]);
    assert!(stderr(&output).contains("doesn't look like Snout"));

    let program = editpe::Image::parse_file(folder.path().join("demo 1.0.exe")).unwrap();
    assert_eq!(program.subsystem(), editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let resources = program.resource_directory().unwrap();
    assert_is_icon(resources.get_main_icon().unwrap().unwrap(), 16);
    let version = resources.get_version_info().unwrap().unwrap();
    assert_eq!({ version.info.file_version }, editpe::types::VersionU32 { major: 0x1_0002, minor: 0x3_0000 });
    assert_eq!(version.strings[0].strings["ProductName"], "Pigs & <Ghosts>");
    assert_eq!(version.strings[0].strings["ProductVersion"], "1.2.3-beta.4");
}

#[test]
fn the_runtime_for_a_system_is_found_beside_snout_and_must_fit() {
    let folder = game();
    let program = folder.path().join(format!("snout{}", std::env::consts::EXE_SUFFIX));
    fs::copy(snout().get_program(), &program).unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let export =
        |name, more: &[&str]| launch(&program, &[&["export", &path("game"), "-o", &path(name)], more].concat());

    assert_refused(export("demo", &["--for", "web"]), "`tools/runtime web`");
    assert_refused(export("demo.html", &[]), "`tools/runtime web`");
    folder.write("runtimes/snout-windows.exe", windows_program());
    printed(export("demo", &["--for", "windows"]));
    printed(export("named.exe", &[]));
    assert!(["demo.exe", "named.exe"].iter().all(|name| fs::read(path(name)).unwrap().starts_with(b"MZ")));

    let windows = path("runtimes/snout-windows.exe");
    assert_refused(export("demo", &["--for", "linux", "--runtime", &windows]), "is for windows, and not for linux");
    assert_refused(export("demo.html", &["--for", "windows"]), "is a name for web");
    assert_refused(export("demo", &["--runtime", &path("game/pack.toml")]), "not a program");
    folder.write("old", b"\x7fELF\0snout payload\0\x01");
    assert_refused(export("demo", &["--runtime", &path("old")]), "from another release");
}

#[test]
fn an_export_as_a_zip_holds_a_program_that_can_run_and_the_licences() {
    let folder = game();
    folder.write("runtime", b"\x7fELF");
    for _ in 0..2 {
        printed(run(&folder, &["export", "game", "--runtime", "runtime", "-o", "demo.zip"]));
    }
    assert_eq!(names_in(&folder, "demo.zip"), ["demo", "licences.txt"]);
    let mut zip = ZipArchive::new(fs::File::open(folder.path().join("demo.zip")).unwrap()).unwrap();
    assert_eq!(zip.by_name("demo").unwrap().unix_mode(), Some(0o100755));

    let licences = std::io::read_to_string(zip.by_name("licences.txt").unwrap()).unwrap();
    assert!(["Roblox Corporation", "Mozilla Public License", "Bitstream Vera"].iter().all(|it| licences.contains(it)));
    printed(run(&folder, &["export", "game", "-o", "demo"]));
    assert_eq!(printed(launch(&exported(folder.path(), "demo"), &["--licences"])).trim(), licences.trim());
}

#[test]
fn a_macos_runtime_gives_an_app_with_the_runtime_untouched() {
    let (folder, runtime) = (game_with_icon(), b"\xcf\xfa\xed\xfe and its signature");
    folder.write("snout", runtime);
    printed(run(&folder, &["export", "game", "-o", "Demo", "--runtime", "snout"]));
    let contents = folder.path().join("Demo.app/Contents");
    assert_eq!(fs::read(contents.join("MacOS/Demo")).unwrap(), runtime);
    let list = fs::read_to_string(contents.join("Info.plist")).unwrap();
    assert!(list.contains("<key>CFBundleExecutable</key><string>Demo</string>"), "{list}");
    assert!(list.contains("<string>Pigs &amp; &lt;Ghosts&gt;</string>"), "{list}");
    assert!(list.contains("<key>CFBundleIconFile</key><string>icon.icns</string>"), "{list}");
    let icons = fs::read(contents.join("Resources/icon.icns")).unwrap();
    assert_eq!(icons[..12], [b"icns".as_slice(), &(icons.len() as u32).to_be_bytes(), b"ic11"].concat());
    assert_is_icon(&icons[16..], 32);
    let entitlements = fs::read_to_string(contents.join("Resources/entitlements.plist")).unwrap();
    assert!(entitlements.contains("<key>com.apple.security.cs.allow-jit</key><true/>"), "{entitlements}");

    // With this system's runtime in its place, the bundle's pack and the mods beside it are found.
    let program = contents.join(format!("MacOS/Demo{}", std::env::consts::EXE_SUFFIX));
    fs::copy(snout().get_program(), &program).unwrap();
    folder.write("mods/hello/scripts/main.lua", "print('hello')");
    assert_eq!(printed(launch(&program, &HEADLESS)), "hello\nplaying\n");
}

#[test]
fn a_pack_beside_the_runtime_is_played_and_the_commands_still_work() {
    let folder = game();
    let program = folder.path().join(format!("demo{}", std::env::consts::EXE_SUFFIX));
    fs::copy(snout().get_program(), &program).unwrap();
    for name in ["game.snout", "demo.snout"] {
        folder.write("game/scripts/main.lua", format!("print('{name}')"));
        printed(run(&folder, &["pack", "game", "-o", name]));
        assert_eq!(printed(launch(&program, &HEADLESS)), format!("{name}\n"));
    }
    assert!(printed(launch(&program, &["pack", "--help"])).contains("FILE.snout"));
}

#[test]
fn a_shipped_game_does_not_reload() {
    let folder = game();
    printed(run(&folder, &["export", "game", "-o", "demo"]));
    folder.write("mods/a/scripts/main.lua", "print('as shipped')");
    let mut command = Command::new(exported(folder.path(), "demo"));
    let mut child = command.args(["--headless", "--watch", "--ticks", "60"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.by_ref().take(2).collect::<Vec<_>>(), ["as shipped", "playing"]);
    folder.write("mods/a/scripts/main.lua", "print('edited')");
    assert_eq!(lines.next(), None);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_mod_given_as_the_game_is_told_how_to_run() {
    let example = repository().join("examples/ghost-mod");
    assert_refused(play(&Folder::new(&[]), example.to_str().unwrap()), "give it with --mod");
}

#[test]
fn a_shipped_game_loads_the_mods_beside_it_and_outlives_the_bad_ones() {
    let folder = game();
    printed(run(&folder, &["export", "game", "-o", "demo"]));
    let says = |word: &str| format!("extend('game', {{ update = function() print('{word}') end }})");
    folder.write("source/scripts/main.lua", says("packed"));
    printed(run(&folder, &["pack", "source", "-o", "mods/a.snout"]));
    folder.write("mods/b/scripts/main.lua", says("folder"));
    folder.write("mods/c/scripts/main.lua", "extend('game', { update = function() error('oops') end })");
    folder.write("mods/d.snout", "half a download");
    folder.write("mods/README.txt", "Put mods here.");

    let output = launch(&exported(folder.path(), "demo"), &["--headless", "--ticks", "2"]);
    let notices = stderr(&output);
    assert_eq!(printed(output), "playing\npacked\nfolder\npacked\nfolder\n");
    assert_eq!(notices.lines().count(), 2, "{notices}");
    assert!(notices.contains("d.snout: it is not a pack"), "{notices}");
    assert!(notices.contains("mods/c is switched off: mods/c/scripts/main.lua:1: oops"), "{notices}");
}
