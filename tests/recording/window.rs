//! Recordings made and played in a real window.

use std::process::Command;

use crate::common::{Folder, repository, snout};
use crate::desktop::{Adapter, Desktop};
use crate::{FILE, MAIN, expect, read, run};

/// Added to the maze game.
const PROBE: &str = r#"
extend("game", { on = { { every = 0.25, run = function(self) print("score", self.score) end } } })"#;

/// Closes the window, and returns what `--hash` printed.
fn close(desktop: &mut Desktop) -> String {
    desktop.xdotool("key alt+F4");
    desktop.expect_clean_exit();
    let is_hash = |line: &String| line.len() == 16 && u64::from_str_radix(line, 16).is_ok();
    desktop.wait("the hash", || desktop.lines("").into_iter().find(is_hash))
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_maze_game_recorded_in_a_window_replays_without_one_and_in_another() {
    let folder = Folder::copy_of(repository());
    folder.write(MAIN, read(&folder, MAIN) + PROBE);
    let mut command = snout();
    command.args(["--record", FILE, "--hash"]);
    let mut desktop = Desktop::run(command, folder, Adapter::None);
    desktop.xdotool("mousemove --window WINDOW 100 100 key Return keydown Left");
    desktop.wait("a score", || desktop.lines("score ").pop().filter(|score| score != "0"));
    desktop.xdotool("keyup Left keydown Up mousemove --window WINDOW 50 70 key Right Down Left");
    let reports = desktop.lines("score ").len();
    desktop.wait("a second of play", || (desktop.lines("score ").len() >= reports + 4).then_some(()));
    let hash = close(&mut desktop);

    for threads in [1, 2] {
        let replay = run(&desktop.folder, &format!("replay {FILE} . --headless --hash --threads {threads}"));
        assert_eq!(expect(replay, 0, "because the run ended").lines().last(), Some(&*hash));
    }

    let mut command = snout();
    command.args(["replay", "--hash"]).arg(desktop.folder.path().join(FILE)).arg(desktop.folder.path());
    let mut second = Desktop::run(command, Folder::new(&[]), Adapter::None);
    second.wait("the end", || second.lines("the game is the same as recorded").pop());
    assert_eq!(close(&mut second), hash);

    desktop.folder.edit("scripts/game.lua", "self.score += amount", "self.score += 2 * amount");
    expect(run(&desktop.folder, &format!("replay {FILE} . --headless")), 1, "differs from the recording at tick");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn an_exported_game_that_fails_says_what_to_send() {
    let main = "entity('game', { view = { background = '#204060' }, on = { { pressed = 'a', run = function(self)
        self.x = nil + 1
    end } } })";
    let folder = Folder::new(&[(MAIN, main), ("pack.toml", "name = 'demo'")]);
    expect(run(&folder, "export . -o dist/demo"), 0, "");
    let desktop = Desktop::run(Command::new(folder.path().join("dist/demo")), folder, Adapter::None);
    desktop.xdotool("key space");
    let place =
        desktop.wait("a report", || desktop.lines("To report this, send error.txt and error.replay from ").pop());
    desktop.wait("the error screen", || (desktop.count([0x20, 0x40, 0x60]) == 0).then_some(()));
    desktop.keep_screenshot("report");
    let mut replay = snout();
    replay.args(["replay", &format!("{place}/error.replay"), "--headless"]).current_dir(desktop.folder.path());
    expect(replay.output().unwrap(), 1, "scripts/main.lua:2: attempt to perform arithmetic");
}
