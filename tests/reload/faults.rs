//! Break, save, fix, save.

use std::time::{Duration, Instant};

use crate::common::Folder;
use crate::{Live, MAIN};

const GAME: &str = "local score = 0
--[[top]]
entity('pig', { initial = 'nap', states = { nap = { update = function(self)
    --[[update]]
end } } })
entity('game', { model = { shown = 0 }, init = function() spawn('pig') spawn('pig') end, update = function(self)
    score += 1 self.shown = score
end, view = { draw = function()
    --[[draw]]
end } })";

const ENDLESS: [&str; 6] = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "while true do xpcall(function() while true do end end, function() while true do end end) end",
    "coroutine.wrap(function() while true do end end)()",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "string.find(('a'):rep(99), ('a*'):rep(99) .. 'b')",
];

fn playing() -> Live {
    let mut live = Live::new(GAME);
    live.ticks(5);
    live
}

fn impatient() -> Live {
    let mut live = playing();
    live.session.game.limit_script_time(Duration::from_millis(100));
    live
}

/// Saves a fault that stops the load, and then its fix.
fn survives_at_load(mut live: Live, fault: &str, expected: &str) {
    let error = live.try_save(|folder| folder.write(MAIN, GAME.replace("--[[top]]", fault).replace("+= 1", "+= 100")));
    let error = error.expect_err(fault).to_string();
    assert!(error.starts_with("scripts/main.lua:2: ") && error.contains(expected), "{fault}: {error}");
    assert_eq!(live.ticks(1).eval("game.shown"), "6", "the old code plays on");
    assert_ne!(live.pixel(0, 0), "#000000", "under a banner");
    assert_eq!(live.pixel(0, 100), "#000000");
    live.save(|folder| folder.write(MAIN, GAME.replace("+= 1", "+= 10")));
    assert_eq!(live.ticks(1).eval("game.shown"), "16");
    assert_eq!(live.pixel(0, 0), "#000000");
}

/// Saves a fault that stops a callback, and then its fix.
fn survives_in_play(mut live: Live, fault: &str, expected: &str) {
    live.edit("--[[update]]", fault);
    live.session.advance(10);
    let error = live.session.game.error().expect(fault);
    assert!(error.to_string().starts_with("scripts/main.lua:4: ") && error.message.contains(expected), "{error}");
    assert!(error.entity.as_ref().is_some_and(|it| it.starts_with("pig") && it.ends_with("state nap")), "{error:#}");
    assert_eq!(live.eval("game.shown, world.tick()"), "6 6", "the tick finishes, and the game pauses");
    assert_ne!(live.pixel(0, 100), "#000000", "on the error screen");
    live.save(|folder| folder.write(MAIN, GAME));
    assert_eq!(live.ticks(1).eval("game.shown"), "7");
    assert_eq!(live.pixel(0, 100), "#000000");
}

#[test]
fn a_fault_at_load() {
    survives_at_load(playing(), "local = 1", "Expected identifier");
    survives_at_load(playing(), "goto done", "continue");
    survives_at_load(playing(), "entity('bee', { sise = { 1, 1 } })", "did you mean \"size\"");
    survives_at_load(playing(), "error('oops')", "oops");
    survives_at_load(playing(), "spawn('pig')", "top level");
}

#[test]
fn an_endless_loop_at_load() {
    ENDLESS.iter().for_each(|fault| survives_at_load(impatient(), fault, "endless loop"));
}

#[test]
fn a_fault_in_play() {
    survives_in_play(playing(), "local x = nil + 1", "arithmetic");
    survives_in_play(playing(), "self.hp = 1", "unknown field");
    survives_in_play(playing(), "local function f() return 1 + f() end f()", "stack overflow");
}

#[test]
fn an_endless_loop_in_play() {
    ENDLESS.iter().for_each(|fault| survives_in_play(impatient(), fault, "endless loop"));
}

#[test]
fn a_fault_in_draw() {
    for fault in ["error('oops')", ENDLESS[0]] {
        let mut live = impatient();
        live.edit("--[[draw]]", fault);
        assert_ne!(live.pixel(0, 100), "#000000");
        assert_eq!(live.session.game.error().unwrap().place.as_ref().unwrap().line, 9);
        live.save(|folder| folder.write(MAIN, GAME));
        assert_eq!(live.ticks(1).pixel(0, 100), "#000000");
    }
}

#[test]
fn a_fix_that_does_not_load_leaves_the_game_paused() {
    let mut live = playing();
    live.edit("--[[update]]", "error('oops')");
    live.session.advance(1);
    live.try_save(|folder| folder.edit(MAIN, "error('oops')", "(")).unwrap_err();
    live.session.advance(10);
    assert_eq!(live.eval("world.tick()"), "6");
    live.save(|folder| folder.write(MAIN, GAME));
    assert_eq!(live.ticks(1).eval("game.shown"), "7");
}

const HALF_A_LEVEL: &str = "paid = 0
    entity('orc', { model = { hp = 0 }, init = function(self) self.hp = TYPO end }) entity('hero', {})
    entity('game', { on = { { pressed = 'a', run = function()
        paid += 1
        map.load({ rows = { 'o o H' }, legend = { o = 'orc', H = 'hero' } })
    end } } })";

#[test]
fn a_fix_runs_the_tick_that_failed_again_with_its_input() {
    let ask = "world.tick(), paid, world.count('orc'), world.count('hero')";
    let mut live = Live::new(HALF_A_LEVEL);
    live.ticks(5).key("z", true).session.advance(1);
    live.key("z", false).session.advance(9);
    live.try_save(|folder| folder.edit(MAIN, "TYPO", "(")).unwrap_err();
    live.save(|folder| folder.write(MAIN, HALF_A_LEVEL.replace("TYPO", "OTHER_TYPO")));
    assert!(live.session.game.error().unwrap().message.contains("OTHER_TYPO"));
    assert_eq!(live.edit("OTHER_TYPO", "3"), "reloaded scripts/main.lua\ntick 6, which failed, has run again");
    assert_eq!(live.eval(ask), "6 1 2 1");
    assert_eq!(live.ticks(1).touch(), "reloaded scripts/main.lua");
    assert_eq!(live.eval(ask), "7 1 2 1");
}

#[test]
fn a_fix_with_no_history_says_that_the_tick_is_half_done() {
    let mut live = Live::new(&format!("hoard = nil {HALF_A_LEVEL}"));
    live.session.eval("hoard = buffer.create(70e6)").unwrap();
    live.key("z", true).session.advance(1);
    assert!(live.edit("TYPO", "3").contains("with no history, tick 1 stays half done"));
}

#[test]
fn the_banner_of_a_save_that_did_not_load_shrinks_to_a_line() {
    let mut live = playing();
    live.try_save(|folder| folder.edit(MAIN, "--[[top]]", "(")).unwrap_err();
    live.session.banner_shrinks_at = Instant::now() + Duration::from_secs(60);
    assert_ne!(live.pixel(0, 20), "#000000");
    live.session.banner_shrinks_at = Instant::now();
    assert!(live.pixel(0, 0) != "#000000" && live.pixel(0, 20) == "#000000");
}

#[test]
fn a_long_notice_is_cut_short_and_soon_goes() {
    let mut live = playing();
    live.session.announce(vec!["a long notice ".repeat(99)]);
    assert!(live.pixel(319, 179) != "#000000" && live.pixel(319, 130) == "#000000");
    assert!(live.session.notice.unwrap().1 <= Instant::now() + Duration::from_secs(4));
}

#[test]
fn a_game_that_failed_to_start_starts_on_the_next_good_save() {
    let faults = [
        ("--[[top]]", "("),
        ("--[[top]]", "entity('bee', { sise = 1 })"),
        ("spawn('pig') spawn('pig')", "spawn('pig') error('oops')"),
        (
            "init = function() spawn('pig') spawn('pig') end",
            "states = { a = { enter = function() spawn('pig') error('oops') end } }",
        ),
    ];
    for (from, to) in faults {
        let mut live = Live::start(Folder::new(&[(MAIN, &GAME.replace(from, to))]));
        assert_ne!(live.pixel(0, 100), "#000000", "{to}");
        live.try_save(|folder| folder.edit(MAIN, "score = 0", "score = 1")).unwrap_err();
        live.save(|folder| folder.write(MAIN, GAME));
        assert_eq!(live.ticks(1).eval("game.shown, world.count('pig')"), "1 2", "{to}");
    }
}

#[test]
fn a_good_reload_is_confirmed_in_a_corner() {
    let mut live = playing();
    assert_eq!(live.pixel(319, 179), "#000000");
    assert_eq!(live.touch(), "reloaded scripts/main.lua");
    assert_ne!(live.pixel(319, 179), "#000000");
}

#[test]
fn a_restart_starts_over_with_the_files_as_they_are() {
    let mut live = playing();
    live.edit("+= 1", "+= 10");
    live.session.restart();
    assert_eq!(live.ticks(1).eval("game.shown, world.tick()"), "10 1");
    live.edit("+= 10", "+= 100");
    assert_eq!(live.ticks(1).eval("game.shown"), "110");
}
