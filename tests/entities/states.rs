//! Going between states.

use super::*;

const DOOR: &str = "entity('door', { initial = 'shut', init = say('init'), states = {
    shut = { enter = say('+shut'), exit = say('-shut'), on = { { after = 10 / 60, run = stamp('creak') } } },
    open = { enter = say('+open'), exit = say('-open') },
    stuck = { enter = say('+stuck'), exit = say('-stuck') },
} })";

fn door() -> Play {
    let mut play = play(DOOR);
    play.eval("a = spawn('door')");
    assert_eq!(said(&mut play), "init, +shut");
    play
}

#[test]
fn init_sees_the_fields_given_to_spawn() {
    let mut play = play("entity('e', { model = { hp = 1 }, init = function(self) print(self.x, self.hp) end })");
    play.eval("spawn('e', { x = 12, hp = 5 })");
    assert_eq!(said(&mut play), "12 5");
}

#[test]
fn go_runs_exit_then_enter_at_once() {
    let mut play = door();
    play.eval("a:go('open') print(a.state)");
    assert_eq!(said(&mut play), "-shut, +open, open");
}

#[test]
fn going_to_the_current_state_does_nothing() {
    let mut play = door();
    play.ticks(5).eval("a:go('shut')");
    assert_eq!(said(play.ticks(20)), "creak@10");
}

#[test]
fn push_and_pop_keep_the_covered_states_timers_and_skip_its_callbacks() {
    let mut play = door();
    play.ticks(4).eval("a:push('open')");
    play.ticks(50).eval("a:push('stuck') a:pop()");
    play.ticks(50).eval("a:pop() print(a.state)");
    assert_eq!(said(play.ticks(20)), "+open, +stuck, -stuck, -open, shut, creak@110");
    refuses(&mut play, "a:pop()", "nothing was pushed");
}

#[test]
fn go_replaces_only_the_top_state_unless_it_names_a_covered_one() {
    let mut play = door();
    assert_eq!(play.eval("a:push('open') a:go('stuck') a:pop() return a.state"), "shut");
    play.printed();
    play.eval("a:push('open') a:go('shut')");
    assert_eq!(said(&mut play), "+open, -open, -shut, +shut");
    refuses(&mut play, "a:pop()", "nothing was pushed");
}

#[test]
fn go_in_init_skips_the_initial_state() {
    let mut play = play(&format!("{DOOR} entity('gap', {{ extends = 'door', init = function(e) e:go('open') end }})"));
    assert_eq!(play.eval("spawn('gap').state"), "open");
    assert_eq!(said(play.ticks(20)), "+open");
}

#[test]
fn go_inside_exit_is_an_error() {
    let mut play =
        play("entity('e', { initial = 'one', states = { one = { exit = function(e) e:go('two') end }, two = {} } })");
    refuses(&mut play, "spawn('e'):go('two')", "inside exit");
}

#[test]
fn nesting_ends_at_64() {
    let mut play = play(
        "local function on_to(state) return function(e) e.left -= 1 if e.left > 0 then e:go(state) end end end
         entity('e', { model = { left = 0 }, initial = 'idle',
             states = { idle = {}, ping = { enter = on_to('pong') }, pong = { enter = on_to('ping') } } })",
    );
    assert_eq!(play.eval("a = spawn('e', { left = 64 }) a:go('ping') return a.left"), "0");
    refuses(&mut play, "spawn('e', { left = 66 }):go('ping')", "64");
    play.eval("b = spawn('e') for _ = 1, 64 do b:push('idle') end");
    refuses(&mut play, "b:push('idle')", "64");
}

#[test]
fn a_state_adds_tags_and_changes_emits() {
    let mut play = play(
        "scent('s', { model = 'distance' }) scent('t', { model = 'distance' })
         entity('e', { tags = { 'beast' }, emits = { s = 5, t = 7 }, initial = 'calm',
             states = { calm = {}, wild = { tags = { 'deadly' }, emits = { s = 9 } } } })",
    );
    let facts = "a:is('beast'), a:is('deadly'), a:is('e:wild'), a:is('*:calm'), a:smell('s'), a:smell('t')";
    play.eval("map.load({ size = { 2, 2 } }) a = spawn('e')");
    assert_eq!(play.ticks(1).eval(facts), "true false false true 5 7");
    play.eval("a:go('wild')");
    assert_eq!(play.ticks(1).eval(facts), "true true true false 9 7");
}
