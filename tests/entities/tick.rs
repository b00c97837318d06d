//! The order of a tick.

use super::*;

#[test]
fn the_phases_come_in_order() {
    let mut play = play(
        "scent('s') entity('rock', { size = { 2, 2 } })
         local function report(phase) return function(e)
             print(phase, input.down('right'), e:smell('s'), e.vx, e.x, (camera.position())) end end
         entity('e', { size = { 2, 2 }, emits = { s = 5 }, steer = { input = true, speed = 60 },
             on = { { every = 0, run = report('rule') } }, update = report('update') })
         collide('e', 'rock', report('pair'))",
    );
    play.eval("map.load({ size = { 99, 1 } }) a = spawn('e', { x = 404 }) spawn('rock', { x = 406 }) camera.follow(a)");
    play.key("right", true).ticks(1);
    assert_eq!(said(&mut play), "rule true 5 0 404 404, update true 5 0 404 404, pair true 5 60 405 404");
    assert_eq!(play.eval("(camera.position())"), "405");
}

#[test]
fn updates_run_in_spawn_order_a_states_first_with_a_sixtieth_of_a_second() {
    let mut play = play(
        "local function report(word) return function(e, dt) print(e.kind .. e.x .. word, dt * 60) end end
         entity('p', { update = report('') })
         entity('q', { update = report('b'), states = { only = { update = report('a') } } })",
    );
    play.eval("spawn('q', { x = 1 }) spawn('p', { x = 2 }) spawn('q', { x = 3 })");
    assert_eq!(said(play.ticks(1)), "q1a 1, q1b 1, p2 1, q3a 1, q3b 1");
}

#[test]
fn an_entity_spawned_in_any_phase_is_first_updated_and_first_moves_in_the_next_tick() {
    for spawner in [
        "entity('gun', { on = { { after = 0, run = fire } } })",
        "entity('gun', { update = function() if not a then fire() end end })",
        "entity('gun', { size = { 2, 2 } }) collide('gun', 'gun', fire)",
    ] {
        for how in ["'free'", "'through'", "'grid'", "'free', steer = { speed = 60 }"] {
            let mut play = play(&format!(
                "local function fire() a = a or spawn('shot', {{ x = 4, y = 4, vx = 60 }}) end
                 entity('shot', {{ update = stamp(''), move = {how} }}) {spawner}"
            ));
            play.eval("spawn('gun') spawn('gun')");
            assert_eq!(play.ticks(1).eval("a.x"), "4", "{spawner} {how}");
            assert_eq!(play.ticks(1).eval("a.x"), "5", "{spawner} {how}");
            assert_eq!(said(&mut play), "@2");
        }
    }
}

#[test]
fn scripts_have_no_wall_clock() {
    assert_eq!(play("").ticks(90).eval("os.clock(), os.time(), os.date"), "1.5 1 nil");
}

#[test]
fn drawing_does_not_disturb_the_worlds_generator() {
    let roll = |draws: u32| {
        let mut play = play("entity('game', { view = { draw = function() math.random() end } })");
        (0..draws).for_each(|_| play.game.draw());
        play.ticks(1).eval("math.random()")
    };
    assert_eq!(roll(0), roll(3));
}
