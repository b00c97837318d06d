//! The inspector and the rewind keys, in a real window. These are part of the `window` tests.

use crate::common::{self, Folder};
use crate::desktop::{Adapter, Desktop};

const GHOST: [u8; 3] = [0xff, 0x30, 0x90];
const PLAYER: [u8; 3] = [0x30, 0xc0, 0xff];

/// Its ghost runs away from the player that it should be chasing.
const GAME: &str = r##"scent("player", { model = "distance" })
tile("wall", { solid = true, view = { color = "#33305a" } })
local function report(self) print("ghost", self.state, world.tick()) end
entity("ghost", {
	size = { 12, 12 },
	view = { color = "#ff3090" },
	model = { speed = 12 },
	initial = "asleep",
	states = {
		asleep = { on = {
			{ smell = "player", above = 85, go = "flee" },
		} },
		chase = { enter = report, steer = { follow = "player", speed = "speed" } },
		flee = { enter = report, steer = { flee = "player", speed = "speed" } },
	},
})
entity("player", {
	size = { 12, 12 },
	view = { color = "#30c0ff" },
	emits = { player = 100 },
	initial = "walk",
	states = { walk = { steer = { input = true, speed = 90 } } },
	update = function(self)
		if input.down("left") or input.down("right") or input.down("down") then print("step", world.tick(), self.x, self.y) end
		if input.text() ~= "" then print("text", input.text()) end
		if input.pressed("click") then print("click", input.mouse()) end
		if input.pressed("b") then error("stubbed a toe") end
		if world.tick() % 10 == 0 then print("tick", world.tick()) end
	end,
})
input.bind("click", { "mouse_left" })
entity("game", { init = function()
	map.load({ tile_size = 16, legend = { W = "wall", P = "player", G = "ghost" }, rows = {
		"WWWWWWWWWWWWWWWWWWWW",
		"W                  W",
		"WP       W         W",
		"W        W         W",
		"W        W         W",
		"W        W     G   W",
		"W                  W",
		"W        W         W",
		"W        W         W",
		"W        W         W",
		"WWWWWWWWWWWWWWWWWWWW",
	} })
end })
"##;

fn folder() -> Folder {
    let manifest = "name = \"haunt\"\n[window]\nwidth = 320\nheight = 176\nscale = 3";
    Folder::new(&[("scripts/main.lua", GAME), ("pack.toml", manifest)])
}

fn first_number(line: &str) -> u32 {
    line.split(' ').next().unwrap().parse().unwrap()
}

fn wait_for_tick(desktop: &Desktop, tick: u32) {
    desktop.wait(&format!("tick {tick}"), || desktop.lines("tick ").pop().filter(|line| first_number(line) >= tick));
}

/// The window grows to make room, and the panels move with it.
fn open_the_inspector(desktop: &Desktop) {
    desktop.xdotool("key F3");
    desktop
        .wait("the panels to settle", || (desktop.read("Pick").x > 960 && desktop.read("Clear").y > 560).then_some(()));
}

fn rewind_see_why_fix_and_replay(adapter: Adapter) {
    let desktop = Desktop::play(folder(), adapter);
    assert_eq!(desktop.lines("drawing without a GPU").len(), usize::from(adapter == Adapter::None));

    // Play, with the inspector closed: the player comes near, and the ghost runs away.
    wait_for_tick(&desktop, 60);
    desktop.xdotool("keydown Right");
    let fled_at = first_number(&desktop.wait("the ghost to flee", || desktop.lines("ghost flee ").pop()));
    desktop.xdotool("keyup Right keydown Down");
    wait_for_tick(&desktop, fled_at + 40);
    desktop.xdotool("keyup Down");
    wait_for_tick(&desktop, fled_at + 200);
    desktop.keep_screenshot("1-played");

    desktop.xdotool("key F6 key F6 key F6");
    desktop.read("-3.00 s");
    desktop.keep_screenshot("2-rewound");

    open_the_inspector(&desktop);
    desktop.click(desktop.spot(GHOST));
    let change = desktop.read("asleep → flee");
    let (rule, line) = (desktop.read("smell player above 85"), desktop.read("main.lua:11"));
    assert!(rule.y > change.y && rule.y.abs_diff(line.y) < 4);
    desktop.keep_screenshot("3-why");

    // Back to a second before that, and fix it.
    desktop.click(change);
    desktop.read(&format!("tick {fled_at}"));
    desktop.xdotool("key F6");
    desktop.read("No change of state is on record.");
    desktop.folder.edit("scripts/main.lua", "go = \"flee\"", "go = \"chase\"");
    desktop.expect("reloaded ", "scripts/main.lua");
    desktop.read("smell player above 85 → chase");
    desktop.keep_screenshot("4-fixed");

    // No key is down, and yet the player takes the same steps at the same ticks.
    let played = desktop.lines("step ");
    let expected: Vec<&String> = played.iter().filter(|step| first_number(step) > fled_at - 60).collect();
    assert!(expected.len() > 40);
    desktop.xdotool("key F10");
    desktop.expect("ghost chase ", &fled_at.to_string());
    desktop.read("asleep → chase");
    desktop.read("paused");
    desktop.wait("the same steps", || {
        desktop.lines("step ")[played.len()..].iter().eq(expected.iter().copied()).then_some(())
    });
    desktop.keep_screenshot("5-replayed");
}

fn the_error_screen_can_be_inspected_and_rewound(adapter: Adapter) {
    let desktop = Desktop::play(folder(), adapter);
    wait_for_tick(&desktop, 70);
    desktop.xdotool("key x");
    desktop.wait("the error screen", || (desktop.count(PLAYER) == 0).then_some(()));
    open_the_inspector(&desktop);
    desktop.read("error: scripts/main.lua:27: stubbed a toe");
    desktop.keep_screenshot("error");
    desktop.xdotool("key F6");
    desktop.read("-1.00 s");
    desktop.spot(PLAYER);
}

crate::on_each_adapter!(rewind_see_why_fix_and_replay, the_error_screen_can_be_inspected_and_rewound);

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn keys_and_clicks_go_to_the_panels_or_to_the_game_and_never_both() {
    let desktop = Desktop::play(folder(), Adapter::None);
    open_the_inspector(&desktop);
    // A game's Tab doesn't hand the keys to a button.
    desktop.xdotool("key Tab key q");
    desktop.expect("text ", "q");

    let prompt = desktop.read("Lua, with the chosen entity as self");
    desktop.xdotool(&format!("mousemove --window WINDOW {} {} click 1 type print(\"sad\",6*7)", prompt.x, prompt.y));
    desktop.xdotool("key Left key Return");
    desktop.expect("sad ", "42");
    desktop.click(desktop.spot(GHOST));
    desktop.read("ghost #2");

    desktop.click(desktop.read("Pick"));
    desktop.click(desktop.spot(PLAYER));
    desktop.xdotool("key k");
    desktop.expect("text ", "k");
    assert_eq!((desktop.lines("text ").concat(), desktop.lines("step ").len()), ("qk".to_owned(), 0));
    assert_eq!(desktop.lines("click "), ["23 39"]);
}

const CUTSCENE: &str = r##"local function say(line)
	wait("next")
	print("said", line)
end
entity("elder", { size = { 12, 12 }, view = { color = "#ff3090" }, initial = "scene", states = {
	scene = { initial = "talk", on = { { message = "skip", go = "idle" } }, states = {
		talk = { script = function(self)
			say("hello")
			say("listen")
			say("farewell")
			self:go("leave")
		end },
		leave = { on = { { after = 9, go = "idle" } } },
	} },
	idle = { on = { { message = "next", go = "scene" } } },
} })
entity("game", {
	init = function() spawn("elder", { x = 160, y = 90 }) end,
	update = function() if world.tick() % 10 == 0 then print("tick", world.tick()) end end,
	on = { { pressed = "a", run = function() world.send("elder", "next") end } },
})
"##;

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_cutscene_survives_an_edit_an_error_and_its_fix_and_a_rewind_into_its_middle() {
    let files = folder();
    files.write("scripts/main.lua", CUTSCENE);
    let desktop = Desktop::play(files, Adapter::None);
    let save = |from: &str, to: &str| {
        let before = desktop.lines("reloaded ").len();
        desktop.folder.edit("scripts/main.lua", from, to);
        desktop.wait("the reload", || (desktop.lines("reloaded ").len() > before).then_some(()));
    };
    let next = |line: &str| {
        let before = desktop.lines("said ").len();
        desktop.xdotool("key z");
        assert_eq!(desktop.wait(line, || desktop.lines("said ").get(before).cloned()), line);
    };
    open_the_inspector(&desktop);
    desktop.click(desktop.spot(GHOST));
    next("hello");

    // It goes on, at its new line. The call that is under way ends with the old code, and the next has the fault.
    save("local function say", "-- Waits for the player.\nlocal function say");
    desktop.read("main.lua:10");
    save("\"said\", line", "\"said\", lime");
    next("listen");
    desktop.xdotool("key z");
    desktop.read("failed");
    desktop.keep_screenshot("cutscene-1-failed");

    save("lime", "line:upper()");
    desktop.expect("the script of ", "\"elder:talk\" starts again");
    desktop.read("say(\"hello\")");
    next("HELLO");
    next("LISTEN");
    let leave = desktop.read("leave");
    desktop.xdotool(&format!("mousemove --window WINDOW {} {} click 3", leave.x, leave.y));
    desktop.read("elder #1 enters leave");
    next("FAREWELL");
    desktop.expect("paused: ", "elder #1 enters leave");
    desktop.keep_screenshot("cutscene-2-paused");

    desktop.xdotool("key F7");
    desktop.read("say(\"farewell\")");
    desktop.keep_screenshot("cutscene-3-rewound");
    desktop.xdotool("key F8");
    desktop.read("live");
    next("FAREWELL");
    desktop.read("talk → leave");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn f12_saves_the_games_picture_and_with_shift_a_gif() {
    let desktop = Desktop::play(folder(), Adapter::None);
    wait_for_tick(&desktop, 30);
    desktop.folder.write("haunt-001.png", "mine");
    let saved = |keys: &str, name: &str| {
        desktop.xdotool(keys);
        desktop.wait(name, || desktop.lines("saved ").pop().filter(|path| path.ends_with(name)))
    };
    let picture = image::open(saved("key F12", "haunt-002.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(24, 40)].0), ((320, 176), PLAYER));
    let film = gif::Decoder::new(std::fs::File::open(saved("key shift+F12", "haunt-001.gif")).unwrap()).unwrap();
    assert_eq!((film.width(), film.height()), (640, 352));
    assert!(film.into_iter().map(Result::unwrap).count() > 1);
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn an_exported_game_has_none_of_it() {
    let folder = folder();
    let program = folder.path().join("dist/haunt");
    assert!(
        common::snout().arg("export").arg(folder.path()).arg("-o").arg(&program).output().unwrap().status.success()
    );
    let desktop = Desktop::run(std::process::Command::new(program), folder, Adapter::None);
    let before = desktop.screenshot();
    desktop.xdotool("key F3 key F6 key F12 key q");
    desktop.expect("text ", "q");
    wait_for_tick(&desktop, first_number(&desktop.wait("a tick", || desktop.lines("tick ").pop())) + 30);
    assert!(desktop.screenshot() == before && desktop.lines("saved ").is_empty());
}
