//! `save`: what comes back, where it is kept, and what it survives.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use common::{Folder, Play, error_of, repository, snout, stdout, with_saves};
use snout_script::save::DEEPEST;
use snout_script::{Game, Options};
use snout_sim::Rng;

const FILE: &str = "game-demo/game.save";

/// `same` tells 0 from -0, and takes NaN to be itself. `sample` is what the fixture holds.
const HELPERS: &str = r#"
function same(a, b)
    if type(a) == "number" and type(b) == "number" then return (a == b and 1 / a == 1 / b) or (a ~= a and b ~= b) end
    if type(a) ~= "table" or type(b) ~= "table" then return a == b end
    for key, value in a do if not same(value, b[key]) then return false end end
    for key in b do if a[key] == nil then return false end end
    return true
end
sample = {
    list = { 1, "two", false, { {} } },
    sparse = { [1] = "a", [3] = "c", [1e9] = "far", [-1] = "before", [0.5] = "half" },
    mixed = { 10, 20, ["1"] = "not the first", [true] = "yes", [1 / 0] = "last", ["\255"] = "raw" },
    lookalikes = { { ["$pairs"] = { 1, 2 } }, { ["$bytes"] = "x" }, { ["$number"] = "inf" } },
    numbers = { 0.1, -0, 2 ^ 53 + 2, 2 ^ 63, -2 ^ 63, 1e308, 5e-324, 1 / 0, -1 / 0, 0 / 0 },
    strings = { "", "a\0b", "line\r\nend\n", "\"\\", "é猪🐷\u{2028}", "\xff\xfe\x80", "\u{feff}" },
}
"#;

fn options(saves: &Folder) -> Options {
    with_saves(saves.path(), "demo")
}

fn start(saves: &Folder) -> Play {
    Play::start(Folder::new(&[("scripts/main.lua", HELPERS)]), options(saves)).checked()
}

/// Runs some Lua in a run of its own.
fn once(saves: &Folder, code: &str) -> String {
    let mut play = start(saves);
    let result = play.eval(code);
    play.ticks(1);
    result
}

/// All but the locks.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with(".lock"));
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn any_table_and_string_comes_back_equal_in_the_next_run() {
    let saves = Folder::new(&[]);
    once(&saves, r#"save.set("all", sample) save.set("\255", 1) save.set("\254", 2) save.set("off", false)"#);
    let read = r#"same(save.get("all"), sample), save.get("\255"), save.get("\254"), save.get("off"), save.get("no")"#;
    assert_eq!(once(&saves, read), "true 1 2 false nil");
}

#[test]
fn random_values_come_back_equal() {
    let make = r#"
        local function make(depth)
            local choice = math.random(if depth == 0 then 3 else 5)
            if choice == 1 then return math.random(-2, 6) end
            if choice == 2 then return (math.random() - 0.5) * 10 ^ math.random(-300, 300) end
            if choice == 3 then return string.char(math.random(0, 255), math.random(0, 255)) end
            local made = {}
            for index = 1, math.random(0, 6) do made[if math.random(3) == 1 then make(0) else index] = make(depth - 1) end
            return made
        end"#;
    let saves = Folder::new(&[]);
    once(&saves, &format!("{make} for n = 1, 500 do save.set(tostring(n), make(4)) end"));
    let check = "for n = 1, 500 do if not same(save.get(tostring(n)), make(4)) then return n end end return true";
    assert_eq!(once(&saves, &format!("{make} {check}")), "true");
}

/// The fixture is never made again: every later release must read what the first one wrote.
#[test]
fn a_save_of_format_1_opens() {
    let saves = Folder::new(&[]);
    saves.write(FILE, fs::read(repository().join("tests/fixtures/format-1.save")).unwrap());
    assert_eq!(once(&saves, r#"same(save.get("all"), sample), save.get("best")"#), "true 1250");
}

#[test]
fn values_are_copied_both_ways_and_nil_removes_one() {
    let saves = Folder::new(&[]);
    let code = r#"local t = { 1 } save.set("t", t) t[1] = 2 save.get("t")[1] = 3 return save.get("t")[1]"#;
    assert_eq!(once(&saves, code), "1");
    once(&saves, r#"save.set("t", nil)"#);
    assert_eq!(once(&saves, r#"save.get("t")"#), "nil");
}

#[test]
fn top_level_code_can_read_and_a_restart_keeps_the_data() {
    let saves = Folder::new(&[]);
    let main = r#"local runs = save.get("runs") or 0
        entity("game", { init = function() print(runs) save.set("runs", runs + 1) end })"#;
    let mut play = Play::start(Folder::new(&[("scripts/main.lua", main)]), options(&saves));
    play.game.restart();
    assert_eq!(play.printed(), ["0", "1"]);
}

#[test]
fn what_cannot_be_saved_is_refused_with_its_key_path() {
    let cases = [
        ("{ bag = { 1, { use = print } } }", "can't save slot.bag[2].use: it is a function"),
        ("{ ['two words'] = game }", "can't save slot[\"two words\"]: it is an entity"),
        ("{ seen = { [{}] = true } }", "can't save slot.seen: one of its keys is a table"),
        ("(function() local t = {} t.me = t return t end)()", "can't save slot.me: it is a table that contains itself"),
        ("string.rep('x', 17 * 2 ^ 20)", "the limit for saved data is 16 MiB"),
        ("(function() local t = {} for _ = 1, 50 do t = { t, t } end return t end)()", "1000000 values"),
    ];
    let mut play = Play::new("");
    play.eval("save.set('slot', 'old')");
    for (value, expected) in cases {
        let error = play.game.eval(&format!("save.set('slot', {value})")).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
        assert_eq!(play.eval("save.get('slot')"), "old");
    }
    assert_eq!(
        error_of("\nsave.get(1)").to_string(),
        "scripts/main.lua:2: the key of a saved value must be a string, not 1"
    );
    let error = error_of("entity('game', { view = { draw = function() save.set('a', 1) end } })");
    assert!(error.message.contains("not allowed in draw"), "{error}");
}

#[test]
fn the_deepest_table_that_is_taken_can_be_read_again() {
    let saves = Folder::new(&[]);
    let nest = |depth| format!("local t = '\\255' for _ = 1, {depth} do t = {{ [true] = t }} end");
    once(&saves, &format!("{} save.set('t', t)", nest(DEEPEST)));
    assert_eq!(once(&saves, &format!("{} return same(save.get('t'), t)", nest(DEEPEST))), "true");
    let error = start(&saves).game.eval(&format!("{} save.set('t', t)", nest(DEEPEST + 1))).unwrap_err();
    assert!(error.message.contains("nested more than"), "{error}");
}

#[test]
fn the_size_limit_counts_all_keys_and_frees_what_is_removed() {
    let mut play = Play::new("big = string.rep('x', 9 * 2 ^ 20)");
    play.eval("save.set('a', big)");
    assert!(play.game.eval("save.set('b', big)").unwrap_err().message.contains("16 MiB"));
    assert_eq!(play.eval("save.set('a', nil) save.set('b', big) return save.get('b') == big"), "true");
}

#[test]
fn each_damaged_file_is_kept_aside_and_reported() {
    let saves = Folder::new(&[]);
    once(&saves, "save.set('best', 1250) save.set('name', 'Pig')");
    let sound = fs::read_to_string(saves.path().join(FILE)).unwrap();
    let without_last_line = &sound[..sound.rfind('[').unwrap()];
    let damages = [&sound.replace("1250", "1350"), &sound[..sound.len() - 4], without_last_line, "", "\0\0\0\0", "[]"];
    for (number, damaged) in (1..).zip(damages) {
        saves.write(FILE, damaged);
        let mut play = start(&saves);
        assert_eq!(play.eval("save.get('best')"), "nil");
        play.eval("save.set('best', 7)");
        let notices = play.ticks(1).game.take_notices();
        assert!(notices.len() == 1 && notices[0].ends_with(&format!("game.save.damaged-{number}")), "{notices:?}");
        assert_eq!(once(&saves, "save.get('best')"), "7");
    }
    for (number, damaged) in (1..).zip(damages) {
        assert_eq!(fs::read_to_string(saves.path().join(format!("{FILE}.damaged-{number}"))).unwrap(), damaged);
    }
}

#[test]
fn a_save_edited_by_hand_opens() {
    let saves = Folder::new(&[(FILE, "\u{feff}{ \"format\": 1 }\r\n[ \"best\", 5 ]\r\n\r\n")]);
    assert_eq!(once(&saves, "save.get('best')"), "5");
}

#[test]
fn a_save_from_a_newer_release_is_left_alone() {
    let newer = "{\"format\":2}\nwhatever it is by then";
    let saves = Folder::new(&[(FILE, newer)]);
    let mut play = start(&saves);
    assert_eq!(play.eval("save.set('best', 7) return save.get('best')"), "7");
    assert!(play.ticks(1).game.take_notices()[0].contains("format 2, which is from a newer Snout"));
    assert_eq!(fs::read_to_string(saves.path().join(FILE)).unwrap(), newer);
    assert_eq!(files(saves.path()).len(), 1);
}

#[test]
fn a_write_that_fails_is_reported_once_and_tried_again() {
    let saves = Folder::new(&[]);
    let mut play = start(&saves);
    play.eval("save.set('best', 7)");
    saves.write("game-demo", "in the folder's way");
    let notices = play.ticks(3).game.take_notices();
    assert!(notices.len() == 1 && notices[0].starts_with("can't save to"), "{notices:?}");
    fs::remove_file(saves.path().join("game-demo")).unwrap();
    play.ticks(1);
    assert_eq!(once(&saves, "save.get('best')"), "7");
}

#[test]
fn two_copies_of_a_game_keep_each_others_keys() {
    let saves = Folder::new(&[]);
    once(&saves, "save.set('kept', 0) save.set('changed', 0) save.set('removed', 0)");
    let mut copies = [start(&saves), start(&saves)];
    copies.iter_mut().for_each(|copy| _ = copy.eval("save.get('kept')"));
    let steps =
        ["save.set('a', 1) save.set('changed', 1) save.set('removed', nil)", "save.set('b', 2)", "save.set('a', 3)"];
    for (number, step) in steps.into_iter().enumerate() {
        copies[number % 2].eval(step);
        copies[number % 2].ticks(1);
    }
    let all = "save.get('kept'), save.get('changed'), save.get('removed'), save.get('a'), save.get('b')";
    assert_eq!(once(&saves, all), "0 1 nil 3 2");
}

#[test]
fn copies_that_write_at_every_tick_lose_nothing() {
    let main = "entity('game', { update = function() save.set(args.name .. world.tick(), true) end })";
    let (game, saves) = (Folder::new(&[("pack.toml", "name = 'demo'"), ("scripts/main.lua", main)]), Folder::new(&[]));
    let copy = |name| {
        let mut command = snout();
        command.arg(game.path()).args(["--headless", "--ticks", "60", "--arg", name, "--saves"]).arg(saves.path());
        command.spawn().unwrap()
    };
    ["name=a", "name=b", "name=c"].map(copy).iter_mut().for_each(|child| assert!(child.wait().unwrap().success()));
    assert_eq!(fs::read_to_string(saves.path().join(FILE)).unwrap().matches("true").count(), 180);
}

#[test]
fn a_tick_that_fails_writes_none_of_its_keys() {
    let saves = Folder::new(&[]);
    let main = "entity('game', { update = function() save.set('paid', world.tick()) assert(world.tick() < 3) end })";
    let mut play = Play::start(Folder::new(&[("scripts/main.lua", main)]), options(&saves));
    (0..3).for_each(|_| play.game.tick());
    play.game.restart();
    assert_eq!(once(&saves, "save.get('paid')"), "2");
}

#[test]
fn no_name_leads_out_of_the_folder_or_into_anothers_data() {
    let long = "é".repeat(300);
    let names = [
        "../../up",
        "..",
        ".",
        "/root",
        "a\\\\..",
        "con",
        "",
        "pig",
        "Pig",
        "%50ig",
        "game",
        "a\\u0000",
        &long,
        &format!("{long}2"),
    ];
    let pack = |name: &str| {
        let main = "assert(save.get('mine') == nil, 'it has read the data of another') save.set('mine', true)";
        Folder::new(&[("pack.toml", &format!("name = \"{name}\"")), ("scripts/main.lua", main)])
    };
    let outer = Folder::new(&[]);
    let root = outer.path().join("one/two/saves");
    let run = |folders: &[Folder]| {
        let packs = folders.iter().map(|folder| snout::folder::open(folder.path()).unwrap());
        let mut game = Game::start(packs.collect(), with_saves(&root, "demo"));
        assert_eq!((game.error(), game.take_notices()), (None, vec![]));
    };
    names.iter().for_each(|name| run(&[pack(name)]));
    run(&["host"].iter().chain(&names).map(|name| pack(name)).collect::<Vec<_>>());

    let written = files(outer.path());
    assert_eq!(written.len(), 2 * names.len() + 1);
    assert!(written.iter().all(|path| path.ancestors().nth(2) == Some(&root)), "{written:#?}");
}

#[cfg(unix)]
#[test]
fn a_headless_run_neither_reads_nor_writes_the_players_saves() {
    let game =
        Folder::new(&[("pack.toml", "name = 'demo'"), ("scripts/main.lua", "print(save.get('n')) save.set('n', 2)")]);
    let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let (file, kept) = (format!("{data}/snout/{FILE}"), "{\"format\":1}\n[\"n\",1]\n");
    let home = Folder::new(&[(&file, kept)]);
    let run = |args: &[&str]| {
        let mut command = snout();
        command.arg(game.path()).args(["--headless", "--ticks", "1"]).args(args).current_dir(home.path());
        stdout(&command.env("HOME", home.path()).env_remove("XDG_DATA_HOME").output().unwrap())
    };
    assert_eq!([run(&[]), run(&["--watch"])], ["nil\n", "nil\n"]);
    assert_eq!(fs::read_to_string(home.path().join(&file)).unwrap(), kept);
    assert_eq!(run(&["--saves", &format!("{data}/snout")]), "1\n");
}

#[test]
fn killing_the_game_never_loses_the_last_complete_save() {
    // Each tick first prints the count that the tick before it saved.
    let main = r#"
        local function padding(count) return string.rep(tostring(count % 10), 20000) end
        entity("game", { update = function()
            local count = save.get("count") or 0
            assert(count == 0 or save.get("padding") == padding(count), "the keys of one tick have come apart")
            print(count)
            save.set("count", count + 1)
            save.set("padding", padding(count + 1))
        end })"#;
    let (game, saves) = (Folder::new(&[("scripts/main.lua", main)]), Folder::new(&[]));
    let (mut rng, mut complete) = (Rng::with_seed(6), 0);
    let command = || {
        let mut command = snout();
        command.arg(game.path()).args(["--headless", "--saves"]).arg(saves.path());
        command
    };
    for _ in 0..40 {
        let mut child = command().stdout(Stdio::piped()).spawn().unwrap();
        let mut counts = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse::<u64>());
        let [found, next] = [(); 2].map(|()| counts.next().expect("the game has failed").unwrap());
        std::thread::sleep(Duration::from_micros(rng.u64(..15_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(found >= complete, "{complete} was saved, and {found} was found");
        complete = counts.flatten().last().unwrap_or(next);
    }
    assert!(command().args(["--ticks", "1"]).output().unwrap().status.success());
    assert_eq!(files(saves.path()).len(), 1, "nothing was found damaged, and nothing unfinished is left");
}
