//! `snout pack` and `snout export`, and the files that they make.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use common::{Folder, repository, snout, stderr, stdout};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const HEADLESS: [&str; 3] = ["--headless", "--ticks", "1"];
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
fn a_pack_holds_the_games_files_and_nothing_else() {
    let shipped = ["LICENSE.txt", "assets/été.txt", "lib/more.lua", "lib/util.lua", "pack.toml", "scripts/main.lua"];
    let left_out = "tests/a.lua scripts/.main.lua.swp scripts/main.lua~ scripts/#main.lua# scripts/main.lua.bak \
        assets/.DS_Store assets/Thumbs.db assets/old.snout .git/config .vscode/settings.json art/pig.psd notes.txt";
    let mut files: Vec<_> = shipped.into_iter().chain(left_out.split_whitespace()).map(|path| (path, "")).collect();
    files.push(("scripts/main.lua", "require('../lib/util')"));
    let folder = Folder::new(&files);
    fs::create_dir(folder.path().join("assets/empty")).unwrap();
    printed(run(&folder, &["pack", "-o", "out.snout"]));

    let zip = ZipArchive::new(fs::File::open(folder.path().join("out.snout")).unwrap()).unwrap();
    assert_eq!(zip.file_names().map(Result::unwrap).collect::<Vec<_>>(), [&["snout-format"], &shipped[..]].concat());
    printed(play(&folder, "out.snout"));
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
fn nothing_is_written_over_the_games_own_files() {
    let folder = game();
    assert_refused(run(&folder, &["pack", "game", "-o", "game/scripts/main.lua"]), "give --force");
    assert_refused(run(&folder, &["pack", "game", "-o", "game"]), "it is a folder");
    folder.write("runtime", b"\x7fELF");
    assert_refused(run(&folder, &["export", "game", "--runtime", "runtime", "-o", "runtime"]), "made from");
    assert_eq!(printed(play(&folder, "game")), "playing\n");
}

#[test]
fn export_checks_the_pack_first() {
    let faults = [
        ("game/scripts/main.lua", "entity('pig', { view = { sprite = 'pig.png' } })", "scripts/main.lua:1"),
        ("game/scripts/later.lua", "\nthis is not Lua", "scripts/later.lua:2"),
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
fn a_windows_runtime_gives_an_exe_with_no_console() {
    let mut header = vec![0; 512];
    header[..2].copy_from_slice(b"MZ");
    header[0x3c] = 0x80;
    header[0x80..0x82].copy_from_slice(b"PE");
    header[0xdc] = 3;
    let folder = game();
    folder.write("snout.exe", &header);
    let output = run(&folder, &["export", "game", "-o", "demo 1.0", "--runtime", "snout.exe"]);
    assert!(stderr(&output).contains("doesn't look like Snout"));

    header[0xdc] = 2;
    assert!(fs::read(folder.path().join("demo 1.0.exe")).unwrap().starts_with(&header));
    assert_refused(run(&folder, &["export", "game", "-o", "demo", "--runtime", "game/pack.toml"]), "not a program");
}

#[test]
fn a_macos_runtime_gives_an_app_with_the_runtime_untouched() {
    let (folder, runtime) = (game(), b"\xcf\xfa\xed\xfe and its signature");
    folder.write("snout", runtime);
    printed(run(&folder, &["export", "game", "-o", "Demo", "--runtime", "snout"]));
    let contents = folder.path().join("Demo.app/Contents");
    assert_eq!(fs::read(contents.join("MacOS/Demo")).unwrap(), runtime);
    let list = fs::read_to_string(contents.join("Info.plist")).unwrap();
    assert!(list.contains("<key>CFBundleExecutable</key><string>Demo</string>"), "{list}");
    assert!(list.contains("<string>Pigs &amp; &lt;Ghosts&gt;</string>"), "{list}");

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
