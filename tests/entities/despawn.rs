//! The end of an entity.

use super::*;

#[test]
fn it_is_at_once_not_alive_but_readable_until_the_tick_ends() {
    let mut play = play(
        "entity('e', { model = { hp = 3 }, on_despawn = function(e) print('gone', e.alive, e.hp) end })
         entity('game', { on = { { after = 0, run = function()
             a:despawn() a:despawn() print(a.alive, a.hp, a.kind, world.count('e'), world.first('e')) end } } })",
    );
    play.eval("a = spawn('e')");
    assert_eq!(said(play.ticks(1)), "gone false 3, false 3 e 0 nil");
    assert_eq!(play.eval("a:despawn() return a.alive"), "false");
    for code in ["return a.hp", "return a.x", "return a.kind", "a.x = 1", "a:send('m')", "return a.view.alpha"] {
        refuses(&mut play, code, "despawned");
    }
}

#[test]
fn it_gets_no_more_callbacks() {
    let mut play = play(
        "entity('e', { size = { 4, 4 }, update = say('update'), initial = 'one',
             on = { { every = 0, run = say('rule') }, { message = 'm', run = say('message') } },
             states = { one = { exit = say('exit') }, two = { enter = say('enter') } } })
         entity('rock', { size = { 4, 4 } }) collide('e', 'rock', say('touch'))
         entity('game', { on = { { after = 0, run = function() a:despawn() a:send('m') a:go('two') end } } })",
    );
    play.eval("a = spawn('e') spawn('rock')");
    assert_eq!(said(play.ticks(3)), "");
}

#[test]
fn a_kept_entity_is_never_mistaken_for_a_newer_one() {
    let mut play = play("entity('e', {})");
    play.eval("a = spawn('e') a:despawn()");
    for _ in 0..300 {
        assert_eq!(
            play.ticks(1).eval("b = spawn('e') local same = a == b or a.alive b:despawn() return same"),
            "false"
        );
    }
}

#[test]
fn the_survivors_of_a_crowd_keep_their_own_fields_states_and_timers() {
    let mut play = play(
        "entity('e', { model = { n = 0, wait = 0, woke = 0 }, initial = 'sleep', states = { up = {},
             sleep = { on = { { after = 'wait', go = 'up', run = function(e) e.woke = world.tick() end } } } } })",
    );
    play.eval("a = {} for n = 1, 200 do a[n] = spawn('e', { n = n, wait = n / 60, vx = 60 * n }) end");
    play.ticks(50).eval("for n, e in a do if n % 4 ~= 0 then e:despawn() end end");
    let check = "for _, e in world.all('e') do
            assert(a[e.n] == e and math.abs(e.x - 100 * e.n) < 1e-6 and e.woke == (e.n <= 100 and e.n or 0), e.n)
        end return world.count('e:up'), world.count('e:sleep')";
    assert_eq!(play.ticks(50).eval(check), "25 25");
}
