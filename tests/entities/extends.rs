//! What a kind inherits.

use super::*;

const GHOST: &str = "entity('ghost', { tags = { 'enemy' }, size = { 4, 4 }, model = { speed = 40, hp = 3 },
    init = say('ghost'), initial = 'roam', on = { { message = 'boo', run = say('eek') } },
    states = { roam = { enter = say('+roam'), steer = { wander = true, speed = 'speed' } } } })";

#[test]
fn a_child_inherits_all_that_it_does_not_change_pairs_included() {
    let mut play = play(&format!(
        "{GHOST} entity('stalker', {{ extends = 'ghost', model = {{ speed = 60 }} }})
         entity('pig', {{ size = {{ 40, 40 }} }}) collide('pig', 'ghost', function(_, ghost) print(ghost.kind) end)"
    ));
    play.eval("a = spawn('stalker') spawn('pig')");
    assert_eq!(said(play.ticks(1)), "ghost, +roam, stalker");
    assert_eq!(play.eval("a.speed, a.hp, math.round(math.sqrt(a.vx ^ 2 + a.vy ^ 2))"), "60 3 60");
    assert_eq!(play.eval("a:is('ghost'), a:is('enemy'), spawn('ghost'):is('stalker')"), "true true false");
    assert_eq!(play.eval("world.count('ghost'), world.first('ghost:roam') == a"), "2 true");
}

#[test]
fn a_child_adds_rules_and_tags_and_replaces_callbacks() {
    let mut play = play(&format!(
        "{GHOST} entity('imp', {{ extends = 'ghost', tags = {{ 'small' }}, init = say('imp'),
             on = {{ {{ message = 'boo', run = say('ha') }} }}, states = {{ roam = {{ steer = {{ input = true }} }} }} }})"
    ));
    play.eval("a = spawn('imp') a:send('boo')");
    assert_eq!(said(&mut play), "imp, +roam, eek, ha");
    assert_eq!(play.key("right", true).ticks(1).eval("a:is('small'), a:is('enemy'), a.vx, a.vy"), "true true 40 0");
}

#[test]
fn a_state_or_an_animation_named_on_merges_like_any_other() {
    let mut play = play(
        "entity('lamp', { initial = 'on', view = { animations = { on = { 1, 2 } } },
             states = { on = { enter = say('lit') }, off = {} } })
         entity('torch', { extends = 'lamp', view = { animations = { on = { 5 } } }, states = { on = { tags = { 'hot' } } } })",
    );
    assert_eq!(play.eval("a = spawn('torch') return a:is('hot'), a.view.frame"), "true 5");
    assert_eq!(said(&mut play), "lit");
}

#[test]
fn keys_inherited_through_a_metatable_count() {
    let mut play = play(
        "local Base = { update = say('update'), new = function() end, model = { hp = 1 } } Base.__index, Base.class = Base, Base
         local Orc = setmetatable({ init = say('init') }, Base)
         entity('orc', setmetatable({ model = { hp = 3 } }, { __index = Orc }))",
    );
    assert_eq!(play.eval("spawn('orc').hp"), "3");
    assert_eq!(said(play.ticks(1)), "init, update");
}

#[test]
fn a_key_that_is_set_too_late_is_an_error() {
    for late in ["function def.update() end", "def.states.b = {}", "table.insert(def.on, { after = 1, go = 'a' })"] {
        let error =
            error_of(&format!("local def = {{ states = {{ a = {{}} }}, on = {{}} }}\nentity('bat', def)\n{late}"));
        assert!(error.message.contains("is set after") && error.place.as_ref().unwrap().line == 2, "{error}");
    }
    let mut reused =
        play("local def = {} entity('a', def) def.init = say('b') entity('b', def) function def.helper() end");
    reused.eval("spawn('a') spawn('b')");
    assert_eq!(said(&mut reused), "b");
}
