//! A state's `script`, and `wait`.

use super::{Play, play, refuses, said};

fn actor(script: &str) -> Play {
    play(&format!(
        r#"entity("actor", {{ initial = "act", states = {{ act = {{ script = function(self) {script} end }}, other = {{}} }} }})
        entity("game", {{ init = function() a = spawn("actor") end, initial = "on", states = {{ on = {{}}, off = {{ pause = true }} }} }})"#
    ))
}

#[test]
fn it_waits_for_time_a_tick_a_condition_and_a_message() {
    let mut play = actor(
        "stamp('start')() wait(0.5) stamp('time')() wait() stamp('tick')()
         print(wait(function() return b end), world.tick()) print(wait('answer')) self:go('other') wait() print('never')",
    );
    assert_eq!(said(play.ticks(40)), "start@0, time@30, tick@31");
    play.eval("a:send('answer', 'early') b = 7");
    assert_eq!(said(play.ticks(5)), "7 41");
    play.eval("a:send('other', 1) a:send('answer', 'yes', 2)");
    assert_eq!((said(play.ticks(5)), play.eval("a.state")), ("yes 2".to_owned(), "other".to_owned()));
}

#[test]
fn it_ends_with_its_state_or_its_entity_and_starts_again_on_entering() {
    let mut play = actor("stamp('start')() wait(10 / 60) stamp('end')()");
    play.ticks(5).eval("a:go('other') a:go('act')");
    play.ticks(20).eval("a:go('other') a:go('act') a:despawn()");
    assert_eq!(said(play.ticks(20)), "start@0, start@5, end@15, start@25");
}

#[test]
fn it_stands_still_while_covered_or_paused_and_loses_no_message() {
    for (stop, go_on) in [("a:push('other')", "a:pop()"), ("game:go('off')", "game:go('on')")] {
        let mut play = actor("wait(10 / 60) stamp('time')() stamp(wait('answer'))()");
        play.ticks(4).eval(stop);
        play.ticks(20).eval(go_on);
        play.ticks(10).eval(&format!("{stop} a:send('answer', 'yes')"));
        play.ticks(20).eval(go_on);
        assert_eq!(said(play.ticks(5)), "time@30, yes@55", "{stop}");
    }
}

#[test]
fn a_script_that_pushes_a_state_waits_from_the_pop() {
    let mut play = actor("self:push('other') wait(10 / 60) stamp('back')()");
    play.ticks(30).eval("a:pop()");
    assert_eq!(said(play.ticks(30)), "back@40");
}

#[test]
fn wait_is_refused_outside_a_script() {
    let mut play = actor("");
    refuses(&mut play, "wait(1)", "only be used in a state's `script`");
    for (code, words) in [
        ("coroutine.wrap(wait)(1)", "only be used in a state's `script`"),
        ("table.sort({ 1, 2 }, function() wait(1) end)", "in a callback"),
        ("wait(-1)", "seconds from 0 up"),
        ("wait({})", "seconds from 0 up"),
    ] {
        let mut play = actor(&format!("wait() {code}"));
        play.game.tick();
        let error = play.game.error().unwrap();
        assert!(error.message.contains(words) && error.place.as_ref().unwrap().line == 2, "{error}");
    }
}

#[test]
fn an_error_shows_the_lines_inside_a_script_or_a_wrapped_coroutine() {
    let scene = "local function walk(npc) npc.x = 3 end\nlocal function scene() coroutine.yield()\nwalk(nil) end\n";
    for game in [
        "entity('game', { states = { s = { script = scene } } })",
        "local step = coroutine.wrap(function() coroutine.yield() local go = coroutine.wrap(scene) go() go() end)
         entity('game', { init = function() step() end, update = function() step() end })",
    ] {
        let mut play = Play::new(&format!("{scene}{game}"));
        play.game.tick();
        let error = play.game.error().unwrap();
        assert_eq!(error.traceback[..2], ["scripts/main.lua:1 in walk", "scripts/main.lua:3 in scene"]);
        assert!(error.entity.is_some());
    }
}
