//! Recordings: making them, replaying them, and reading what anyone might send.

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
#[path = "../desktop/mod.rs"]
mod desktop;
#[path = "../live/mod.rs"]
mod live;

mod commands;
mod format;
mod sessions;
#[cfg(target_os = "linux")]
mod window;

use std::process::Output;

use common::{Folder, snout, stderr, stdout};
use live::MAIN;

const FILE: &str = "run.replay";

/// Takes in all that a recording holds, and leaves the engine's movement out. The fixture was recorded with it, so
/// it must stay as it is.
const TALLY: &str = r##"
tile("wall", {})
entity("note", { model = { text = "", about = none } })
entity("game", {
	model = { total = 0, notes = {}, lucky = false },
	init = function(self)
		map.load({ rows = { "# #" }, legend = { ["#"] = "wall" } })
		self.total = tonumber(args.start) or 0
	end,
	update = function(self)
		if world.tick() == 40 then
			self.total += save.get("bonus") or 0
			save.set("bonus", self.total)
		end
		local across, down = input.vector(2)
		local x, y = input.mouse()
		self.total += across + down + x - y + (if input.down("right") then 1 else 0)
		if input.pressed("a") or input.released("a") then
			self.lucky = math.random() < 0.5
			table.insert(self.notes, spawn("note", { text = input.text(), about = self }))
		end
	end,
})"##;

fn tally() -> Folder {
    Folder::new(&[(MAIN, TALLY), ("pack.toml", "name = 'tally'")])
}

/// Runs `snout` in a folder.
fn run(folder: &Folder, args: &str) -> Output {
    snout().args(args.split(' ')).current_dir(folder.path()).output().unwrap()
}

fn replay(folder: &Folder) -> Output {
    run(folder, "replay run.replay . --headless --hash")
}

fn read(folder: &Folder, path: &str) -> String {
    std::fs::read_to_string(folder.path().join(path)).unwrap()
}

/// Checks the exit code, and that something was said. Returns what was printed.
#[track_caller]
fn expect(output: Output, code: i32, words: &str) -> String {
    let said = stdout(&output) + &stderr(&output);
    assert!(output.status.code() == Some(code) && said.contains(words), "{}, no {words:?} in: {said}", output.status);
    stdout(&output)
}
