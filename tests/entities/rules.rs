//! Triggers, and what they set off.

use super::*;

/// What an entity with these rules prints in some ticks.
#[track_caller]
fn fired(rules: &str, ticks: u32) -> String {
    let mut play = play(&format!("entity('e', {{ on = {{ {rules} }} }})"));
    play.eval("spawn('e')");
    said(play.ticks(ticks))
}

#[test]
fn a_duration_is_rounded_to_at_least_one_tick() {
    for (seconds, tick) in [(0.0, 1), (0.001, 1), (0.024, 1), (0.026, 2), (0.1, 6), (0.35, 21), (1.0, 60)] {
        assert_eq!(fired(&format!("{{ after = {seconds}, run = stamp('') }}"), 130), format!("@{tick}"));
    }
    assert_eq!(fired("{ after = math.huge, run = stamp('') }", 130), "");
}

#[test]
fn every_repeats_without_drift() {
    assert_eq!(fired("{ every = 0.11, run = stamp('') }", 30), "@7, @14, @21, @28");
}

#[test]
fn a_range_is_drawn_afresh_each_time() {
    let fired = fired("{ every = { 0.1, 0.2 }, run = stamp('') }", 3000);
    let ticks: Vec<u32> = fired.split(", ").map(|tick| tick[1..].parse().unwrap()).collect();
    let gaps: std::collections::BTreeSet<u32> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!(gaps, (6..=12).collect());
}

#[test]
fn when_guards_a_rule_and_an_after_that_it_refuses_is_spent() {
    let odd = "when = function() return world.tick() % 2 == 1 end";
    assert_eq!(fired(&format!("{{ every = 0, {odd}, run = stamp('') }}"), 6), "@1, @3, @5");
    assert_eq!(fired(&format!("{{ after = 2 / 60, {odd}, run = stamp('') }}"), 6), "");
}

#[test]
fn when_alone_is_asked_on_every_tick() {
    let rule = "{ when = function() return world.tick() % 3 ~= 0 end, run = stamp('') }";
    assert_eq!(fired(rule, 6), "@1, @2, @4, @5");
}

#[test]
fn a_states_timers_start_on_entry_and_an_entitys_at_its_spawn() {
    let mut play = play(
        "entity('e', { initial = 'one', on = { { after = 10 / 60, run = stamp('old') } },
             states = { one = { on = { { after = 10 / 60, run = stamp('one') } } },
                        two = { on = { { after = 10 / 60, run = stamp('two') } } } } })",
    );
    play.ticks(3).eval("a = spawn('e')");
    play.ticks(4).eval("a:go('two')");
    assert_eq!(said(play.ticks(30)), "old@13, two@17");
}

#[test]
fn init_and_enter_can_choose_a_timers_duration() {
    let mut play = play(
        "entity('e', { model = { life = 9, nap = 9 }, lifetime = 'life', on_despawn = stamp('gone'),
             init = function(e) e.life = 0.2 end,
             states = { doze = { enter = function(e) e.nap = 0.1 end, on = { { after = 'nap', run = stamp('up') } } } } })",
    );
    play.eval("spawn('e')");
    assert_eq!(said(play.ticks(30)), "up@6, gone@12");
}

#[test]
fn restart_lets_go_enter_the_current_state_again() {
    let mut play = play(
        "entity('e', { on = { { message = 'poke', go = 'hurt' }, { message = 'hit', go = 'hurt', restart = true } },
             states = { hurt = { enter = stamp('+'), exit = stamp('-'), on = { { after = 0.1, run = stamp('well') } } } } })",
    );
    play.eval("a = spawn('e')");
    play.ticks(2).eval("a:send('poke')");
    play.ticks(2).eval("a:send('hit')");
    assert_eq!(said(play.ticks(20)), "+@0, -@4, +@4, well@10");
}

#[test]
fn a_field_rule_fires_each_tick_that_it_strictly_holds() {
    let mut play = play(
        "entity('e', { model = { n = 0 }, update = function(e) e.n += 1 end, on = {
             { field = 'n', below = 2, run = stamp('low') },
             { field = 'n', above = 2, below = 5, run = stamp('mid') },
             { field = 'x', above = 5, run = stamp('far') } } })",
    );
    play.eval("spawn('e', { vx = 60 })");
    assert_eq!(said(play.ticks(7)), "low@1, low@2, mid@4, mid@5, far@7");
}

#[test]
fn a_smell_rule_sees_this_ticks_scent() {
    let mut play = play(
        "scent('s', { model = 'trail', decay = 1 }) entity('skunk', { emits = { s = 3 } })
         entity('nose', { on = { { smell = 's', above = 1, run = stamp('ugh') }, { smell = 's', below = 1, run = stamp('ah') } } })",
    );
    play.eval("map.load({ size = { 1, 1 } }) a = spawn('skunk') spawn('nose')");
    play.ticks(1).eval("a:despawn()");
    assert_eq!(said(play.ticks(4)), "ugh@1, ugh@2, ah@4, ah@5");
}

#[test]
fn pressed_and_released_fire_once_even_for_a_tap_within_a_tick() {
    let mut play = play(
        "entity('game', { on = { { pressed = 'a', run = stamp('down') }, { released = 'a', run = stamp('up') } } })",
    );
    play.key("space", true).ticks(3).key("space", false).ticks(3).key("z", true).key("z", false).ticks(3);
    assert_eq!(said(&mut play), "down@1, up@4, down@7, up@7");
}

#[test]
fn one_press_makes_one_change_of_state() {
    let mut play = play(
        "entity('game', { initial = 'play', states = { play = { on = { { pressed = 'start', push = 'menu' } } },
             menu = { on = { { pressed = 'start', pop = true } } } } })",
    );
    assert_eq!(play.key("enter", true).ticks(3).eval("game.state"), "menu");
    assert_eq!(play.key("enter", false).ticks(1).key("enter", true).ticks(3).eval("game.state"), "play");
}

#[test]
fn a_message_is_delivered_at_once_with_its_arguments() {
    let mut play = play(
        "entity('e', { on = { { message = 'hit', when = function(_, n) return n > 1 end,
             run = function(self, ...) print(self == a, select('#', ...), ...) end } } })",
    );
    play.eval("a = spawn('e') a:send('hit', 1) a:send('hit', 2, nil, 'x', nil) a:send('unheard') print('sent')");
    assert_eq!(said(&mut play), "true 4 2 nil x nil, sent");
}

#[test]
fn world_send_reaches_those_that_matched_when_it_was_called() {
    let mut play = play(
        "entity('e', { model = { n = 0 }, on = { { message = 'split', run = function(e, word)
             print(word, e.n) spawn('e', { n = 9 }) b:despawn() end } } })",
    );
    play.eval("spawn('e', { n = 1 }) b = spawn('e', { n = 2 }) spawn('e', { n = 3 }) world.send('e', 'split', 'hi')");
    assert_eq!(said(&mut play), "hi 1, hi 3");
}

#[test]
fn rules_run_in_spawn_order_a_states_before_the_entitys() {
    let mut play = play(
        "local function rule(word) return { every = 1, run = function(e) print(e.kind .. e.x .. word) end } end
         for _, kind in { 'p', 'q' } do
             entity(kind, { on = { rule('c') }, states = { only = { on = { rule('a'), rule('b') } } } })
         end",
    );
    play.eval("spawn('q', { x = 1 }) spawn('p', { x = 2 }) spawn('q', { x = 3 })");
    assert_eq!(said(play.ticks(60)), "q1a, q1b, q1c, p2a, p2b, p2c, q3a, q3b, q3c");
}

#[test]
fn triggers_are_sampled_before_any_rule_runs() {
    let mut play = play(
        "entity('e', { model = { n = 0 }, on = { { after = 0, run = function(e) e.n = 1 end },
             { field = 'n', below = 1, run = stamp('was low') }, { field = 'n', above = 0, run = stamp('high') } } })",
    );
    play.eval("spawn('e')");
    assert_eq!(said(play.ticks(2)), "was low@1, high@2");
}

#[test]
fn a_rule_is_dropped_only_if_its_own_state_has_been_left() {
    let mut play = play(
        "entity('boss', { on = { { after = 0, run = function() a:go('two') a:go('one') end } } })
         entity('e', { initial = 'one', on = { { after = 0, run = say('own') } },
             states = { one = { on = { { after = 0, run = stamp('one') } } }, two = {} } })",
    );
    play.eval("spawn('boss') a = spawn('e')");
    assert_eq!(said(play.ticks(5)), "own, one@2");
}

#[test]
fn run_comes_before_go_and_can_overrule_it() {
    let mut play = play(
        "entity('e', { initial = 'one', states = { one = {}, two = {}, three = {} },
             on = { { message = 'm', go = 'two', run = function(e, other) print(e.state) if other then e:go(other) end end } } })",
    );
    play.eval("a, b = spawn('e'), spawn('e') a:send('m') b:send('m', 'three') print(a.state, b.state)");
    assert_eq!(said(&mut play), "one, one, two three");
}

#[test]
fn a_lifetime_ends_even_on_a_tick_that_changes_the_state() {
    let mut play = play(
        "entity('e', { lifetime = 0.1, on_despawn = stamp('gone'), initial = 'one',
             states = { one = { on = { { after = 0.1, go = 'two' } } }, two = {} } })",
    );
    play.eval("spawn('e')");
    assert_eq!(said(play.ticks(20)), "gone@6");
}

#[test]
fn a_rule_whose_state_is_covered_first_runs_after_the_pop() {
    let mut play = play(
        r#"entity("k", { initial = "swing", states = {
            swing = { on = { { after = 5 / 60, push = "hurt" }, { after = 5 / 60, run = stamp("done"), go = "idle" } } },
            hurt = { on = { { after = 10 / 60, pop = true } } }, idle = {} } })
        entity("game", { init = function() a = spawn("k") end })"#,
    );
    assert_eq!(play.ticks(14).eval("a.state"), "hurt");
    assert_eq!((said(play.ticks(10)), play.eval("a.state")), ("done@15".to_owned(), "idle".to_owned()));
}

#[test]
fn a_press_that_changes_the_scene_reaches_nothing_that_it_woke() {
    let mut play = play(
        r#"local function sees(who) return function() if input.pressed("a") then print(who) end end end
        entity("hero", { size = { 4, 4 }, update = sees("hero") })
        entity("sign", { size = { 4, 4 } })
        collide("hero", "sign", { stay = sees("sign") })
        entity("game", { init = function() spawn("hero") spawn("sign") end, update = sees("game"), initial = "play", states = {
            play = { update = sees("play"), on = { { pressed = "a", push = "menu" } } },
            menu = { pause = true, update = sees("menu"), on = { { pressed = "a", pop = true } } },
            polled = { pause = true, update = function(self) if input.pressed("a") then self:go("free") end end },
            free = { on = { { pressed = "b", go = "next" } } }, next = {} } })"#,
    );
    let tap = |play: &mut Play, keys: &[&str]| {
        keys.iter().for_each(|key| _ = play.key(key, true).key(key, false));
        said(play.ticks(2))
    };
    assert_eq!([tap(&mut play, &["z"]), tap(&mut play, &["z"])], ["game", "game"]);
    play.eval("game:go('polled')");
    assert_eq!(tap(&mut play, &["z"]), "game");
    assert_eq!(tap(&mut play, &["z", "x"]), "game, hero, sign");
}
