//! `--record`, `snout replay`, recordings as tests, and what a shipped game leaves.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Folder, repository, snout};
use crate::{FILE, MAIN, expect, read, replay, run, tally};

const RECORD: &str = "--headless --ticks 100 --record run.replay --hash";

#[test]
fn a_replay_has_the_seed_the_arguments_and_the_saved_data_and_writes_no_saves() {
    let folder = tally();
    folder.edit(MAIN, "or 0\n\tend", "+ math.random()\n\tend");
    folder.write("saves/game-tally/game.save", "{\"format\":1}\n[\"bonus\",1000]\n");
    let hash =
        expect(run(&folder, &format!("{RECORD} --seed 18446744073709551615 --arg start=5 --saves saves")), 0, "");
    let saved = read(&folder, "saves/game-tally/game.save");
    assert!(saved.contains("1005."), "{saved}");
    assert_eq!(expect(replay(&folder), 0, "the same as recorded up to tick 100"), hash);
    assert_eq!(read(&folder, "saves/game-tally/game.save"), saved);
}

#[test]
fn changed_logic_is_reported_at_the_first_tick_found_to_differ() {
    let folder = tally();
    expect(run(&folder, RECORD), 0, "");
    folder.edit(MAIN, "save.get(\"bonus\") or 0", "save.get(\"bonus\") or 1");
    expect(
        replay(&folder),
        1,
        "run.replay: the game differs from the recording at tick 60; they were the same at tick 30",
    );
    expect(run(&folder, "replay run.replay --headless --ticks 59"), 0, "up to tick 30");
    folder.edit(MAIN, "self.total += save", "world.quit() self.total += save");
    expect(replay(&folder), 1, "at tick 40; the game quits there");
}

#[test]
fn changed_looks_and_a_new_order_of_definitions_are_no_difference() {
    let folder = tally();
    expect(run(&folder, RECORD), 0, "");
    folder.edit(
        MAIN,
        "tile(\"wall\", {})",
        "tile('lava', {}) entity('bee', {}) tile('wall', { view = { color = '#ff0000' } })",
    );
    folder.edit(MAIN, "total = 0, notes = {}", "notes = {}, spare = none, total = 0");
    expect(replay(&folder), 0, "up to tick 100");
}

#[test]
fn a_difference_mentions_a_missing_mod() {
    let (folder, root) = (Folder::new(&[]), repository());
    let file = folder.path().join(FILE);
    let with = |args: &[&str]| snout().args(args).arg(&file).current_dir(root).output().unwrap();
    folder.write("mod/scripts/main.lua", "extend('game', { init = function(self) self.lives = 9 end })");
    let path = folder.path().join("mod");
    let path = path.to_str().unwrap();
    expect(with(&["--headless", "--ticks", "5", "--mod", path, "--record"]), 0, "");
    expect(with(&["replay", "--headless", "--mod", path]), 0, "up to tick 5");
    expect(with(&["replay", "--headless"]), 1, "mods: recorded with \"mod\", replayed with \"none\"");
}

#[test]
fn a_recording_outlives_a_kill() {
    let folder = tally();
    folder.edit(
        MAIN,
        "\t\tlocal across",
        "if world.tick() == 100 then print('there') while true do end end\nlocal across",
    );
    let mut command = snout();
    command.args(["--headless", "--record", FILE]).current_dir(folder.path()).stdout(Stdio::piped());
    let mut game = command.spawn().unwrap();
    BufReader::new(game.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    game.kill().and_then(|()| game.wait()).unwrap();
    expect(replay(&folder), 0, "ends at tick 90, because the file is cut short");
}

#[test]
fn a_recording_in_the_tests_folder_is_a_test() {
    let folder = tally();
    expect(run(&folder, RECORD), 0, "");
    folder.write("tests/walk.replay", read(&folder, FILE));
    expect(run(&folder, "test"), 0, "ok      tests/walk.replay\n1 passed, 0 failed");
    expect(run(&folder, "test --filter swim"), 1, "no test has");
    folder.edit(MAIN, "x - y", "x - y + 1");
    expect(run(&folder, "test"), 1, "tests/walk.replay: the game differs from the recording at tick 30");
}

#[test]
fn only_a_recording_is_written_over() {
    let folder = tally();
    expect(run(&folder, "--headless --ticks 1 --record scripts/main.lua"), 1, "it is not a recording");
    expect(run(&folder, "--headless --ticks 1 --record no/such/folder"), 1, "can't record to no/such/folder");
    (0..2).for_each(|_| _ = expect(run(&folder, RECORD), 0, ""));
}

#[test]
fn a_shipped_game_that_fails_leaves_what_brings_the_error_back() {
    for (callback, closing) in [("update = function(self)", "end"), ("view = { draw = function(self)", "end }")] {
        let main = format!("entity('game', {{ {callback}\nassert(world.tick() < 70, 'boom') {closing} }})");
        let folder = Folder::new(&[("game/scripts/main.lua", &main), ("game/pack.toml", "name = 'demo'")]);
        expect(run(&folder, "pack game -o dist/demo.snout"), 0, "");
        let program = folder.path().join(format!("dist/demo{}", std::env::consts::EXE_SUFFIX));
        // A link spares a copy, and another test's child can't be holding it open for writing.
        let runtime = env!("CARGO_BIN_EXE_snout");
        std::fs::hard_link(runtime, &program).or_else(|_| std::fs::copy(runtime, &program).map(drop)).unwrap();
        let mut command = Command::new(program);
        command.args(["--headless", "--render", "--saves", "saves"]).current_dir(folder.path());
        expect(command.output().unwrap(), 1, "send error.txt and error.replay from saves");
        assert!(read(&folder, "saves/game-demo/error.txt").starts_with("error: scripts/main.lua:2: boom"));

        let replay = || run(&folder, "replay saves/game-demo/error.replay game --headless");
        expect(replay(), 1, "at tick 70 of saves/game-demo/error.replay");
        folder.edit("game/scripts/main.lua", "< 70", "< 700");
        expect(replay(), 0, "the recorded error didn't come back: scripts/main.lua:2: boom");
    }
}
