//! The entity that is the game.

use super::*;

#[test]
fn it_is_spawned_before_the_first_tick_whether_or_not_it_is_defined() {
    assert_eq!(play("").eval("game.kind, game.alive, world.tick()"), "game true 0");
    let mut play = play("entity('game', { init = function(self) print(self == game, world.tick()) end })");
    assert_eq!(said(&mut play), "true 0");
    refuses(&mut play, "spawn('game')", "only one");
    refuses(&mut play, "game:despawn()", "world.quit");
}

#[test]
fn a_star_leaves_it_out() {
    let mut play = play("entity('e', {})");
    assert_eq!(
        play.eval("spawn('e') return world.count('*'), game:is('*'), world.first('game') == game"),
        "1 false true"
    );
}

#[test]
fn a_pause_freezes_scent_and_all_but_the_unpausable() {
    let mut play = play(
        "scent('s', { model = 'trail', decay = 1 })
         entity('game', { initial = 'play', states = { play = {}, menu = { pause = true } },
             on = { { after = 0.2, run = stamp('game') } } })
         entity('e', { model = { vx = 60, updates = 0 }, emits = { s = 100 }, update = function(e) e.updates += 1 end,
             view = { animations = { spin = { 0, 1, 2, 3, 4, 5, 6, fps = 6 } } },
             on = { { after = 0.25, run = function(e) print(e.kind, world.tick()) end } } })
         entity('cursor', { extends = 'e', pausable = false })",
    );
    play.eval("map.load({ size = { 40, 1 } }) a, b = spawn('e'), spawn('cursor')");
    let facts = "a.x, a.updates, a.view.frame, b.x, b.updates, b.view.frame, world.smell('s', 0, 0)";
    assert_eq!(play.ticks(10).eval(facts), "10 10 1 10 10 1 98");
    play.eval("game:push('menu')");
    assert_eq!(play.ticks(20).eval(facts), "10 10 1 30 30 3 98");
    play.eval("game:pop()");
    assert_eq!(play.ticks(10).eval(facts), "20 20 2 40 40 4 88");
    assert_eq!(play.printed().last().unwrap(), "e 35");
}

#[test]
fn a_pause_holds_contacts_and_lets_messages_through() {
    let mut play = play(
        "entity('game', { initial = 'play', states = { play = {}, menu = { pause = true } } })
         entity('e', { size = { 4, 4 }, on = { { message = 'm', run = stamp('heard') } } })
         collide('e', 'e', { enter = stamp('enter'), stay = stamp('stay'), exit = stamp('exit') })",
    );
    play.eval("a = spawn('e') spawn('e')");
    play.ticks(1).eval("game:push('menu')");
    play.ticks(3).eval("a:send('m') game:pop()");
    assert_eq!(said(play.ticks(1)), "enter@1, heard@4, stay@5");
}
