//! States within states.

use super::{error_of, play, said};

/// Each state says when it is entered and left.
const HERO: &str = r#"
local function state(name, rest)
	rest = rest or {}
	rest.enter, rest.exit = rest.enter or say("+" .. name), say("-" .. name)
	return rest
end
entity("hero", { initial = "ground", states = {
	ground = state("ground", { initial = "stand", tags = { "grounded" },
		on = { { every = 10 / 60, run = stamp("step") } },
		states = { stand = state("stand"), run = state("run"), hurt = state("hurt") } }),
	air = state("air", { states = { jump = state("jump", { initial = "rise", states = { rise = state("rise"), fall = state("fall") } }) } }),
	picky = state("picky", { initial = "one", enter = function(self) print("+picky") self:go("two") end,
		states = { one = state("one"), two = state("two") } }),
	menu = state("menu"),
} })
entity("game", { init = function() a = spawn("hero") end })"#;

#[track_caller]
fn assert_steps(steps: &[(&str, &str, &str)]) {
    let mut play = play(HERO);
    assert_eq!(said(&mut play), "+ground, +stand");
    for (code, heard, state) in steps {
        play.eval(code);
        assert_eq!((&*said(&mut play), &*play.eval("a.state")), (*heard, *state), "{code}");
    }
}

#[test]
fn go_exits_from_the_inside_out_and_enters_from_the_outside_in() {
    assert_steps(&[
        ("a:go('run')", "-stand, +run", "run"),
        ("a:go('ground')", "", "run"),
        ("a:go('air')", "-run, -ground, +air, +jump, +rise", "rise"),
        ("a:go('fall')", "-rise, +fall", "fall"),
        ("a:go('run')", "-fall, -jump, -air, +ground, +run", "run"),
        ("a:go('picky')", "-run, -ground, +picky, +two", "two"),
    ]);
}

#[test]
fn a_push_shares_parents_and_leaving_one_leaves_all_inside_it() {
    assert_steps(&[
        ("a:push('hurt')", "+hurt", "hurt"),
        ("a:pop()", "-hurt", "stand"),
        ("a:push('hurt') a:go('fall')", "+hurt, -hurt, -stand, -ground, +air, +jump, +fall", "fall"),
        ("a:push('menu') a:go('rise')", "+menu, -menu, -fall, +rise", "rise"),
        ("a:push('menu') a:go('air')", "+menu, -menu, -rise, -jump, -air, +air, +jump, +rise", "rise"),
        ("print((pcall(a.pop, a)))", "false", "rise"),
    ]);
}

#[test]
fn a_shared_parent_keeps_its_timers_and_a_covered_one_holds_them() {
    let mut play = play(HERO);
    play.ticks(4).eval("a:go('run')");
    play.ticks(4).eval("a:push('hurt')");
    play.ticks(4).eval("a:pop() a:push('menu')");
    play.ticks(50).eval("a:pop()");
    let steps: Vec<String> = play.ticks(10).printed().into_iter().filter(|it| it.starts_with("step")).collect();
    assert_eq!(steps, ["step@10", "step@70"]);
}

#[test]
fn selectors_match_parents_and_an_inner_state_is_more_specific() {
    let mut play = play(
        r#"entity("hero", { size = { 4, 4 }, initial = "fall", states = {
            air = { tags = { "light" }, initial = "rise", states = { rise = {}, fall = {} } }, stand = {} } })
        entity("spike", { size = { 4, 4 } })
        collide("hero:air", "spike", say("air"))
        collide("hero:fall", "spike", say("fall"))
        entity("game", { init = function() a = spawn("hero") spawn("spike") end })"#,
    );
    assert_eq!(
        play.eval("a:is('hero:air'), a:is('light'), a:is('hero:rise'), world.count('*:air')"),
        "true true false 1"
    );
    play.ticks(1).eval("a:go('rise')");
    assert_eq!(said(play.ticks(1)), "fall, air");
}

#[test]
fn updates_run_from_the_inside_out_and_settings_are_inherited() {
    let mut play = play(
        r#"entity("hero", { update = say("kind"), initial = "air", states = {
            air = { update = say("air"), view = { alpha = 0.5 }, steer = { speed = 60 }, initial = "rise", states = {
                rise = { update = function(self) print("rise") self:go("fall") end, view = { scale = 2 } },
                fall = { update = function(self) print("fall") self:go("stand") end } } },
            ground = { update = say("ground"), states = { stand = {} } } } })
        entity("game", { init = function() a = spawn("hero", { vx = 1 }) end })"#,
    );
    assert_eq!(play.eval("a.view.alpha, a.view.scale"), "0.5 2");
    play.eval("a.view.alpha = 0.25");
    assert_eq!(said(play.ticks(1)), "rise, air, kind");
    assert_eq!(play.eval("a.view.alpha, a.view.scale, a.vx"), "0.25 1 60");
    assert_eq!(said(play.ticks(2)), "fall, kind, ground, kind");
    assert_eq!(play.eval("a.view.alpha"), "1");
}

#[test]
fn mistakes_in_nesting_are_named() {
    for (states, words) in [
        ("p = { states = { p = {} } }", "a state named \"p\" already"),
        ("p = { states = { a = {}, b = {} } }", "initial = one of [\"a\", \"b\"]"),
        ("p = { initial = 'rsie', states = { rise = {} } }", "did you mean \"rise\""),
        ("p = { initial = 'p' }", "unknown state \"p\""),
    ] {
        let error = error_of(&format!("\nentity('k', {{ states = {{ {states} }} }})"));
        assert!(error.message.contains(words) && error.place.as_ref().unwrap().line == 2, "{error}");
    }
}
