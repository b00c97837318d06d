//! Sizes by state and by field.

use crate::{assert_near, scene};

const HERO: &str = "tile('plank', { solid = true }) entity('slab', { size = { 80, 8 } }) entity('raft', { size = { 80, 8 } })
    entity('e', { size = { 6, 14 }, model = { gravity = 600 }, initial = 'stand', states = { stand = {}, duck = { size = { 6, 6 } } } })
    collide('e', 'slab', { response = 'block' }) collide('e', 'raft', { response = 'one_way' }) collide('e', 'plank', { response = 'one_way' })";

#[test]
fn a_body_ducks_and_stands_with_its_feet_on_any_floor() {
    for floor in
        ["map.set(0, 3, 'wall')", "map.set(0, 3, 'plank')", "spawn('slab', { y = 28 })", "spawn('raft', { y = 28 })"]
    {
        let mut play =
            scene(HERO, &format!("map.load({{ size = {{ 4, 4 }} }}) {floor} a = spawn('e', {{ x = 4, y = 17 }})"));
        play.ticks(2);
        for (state, y) in [("duck", 21.0), ("stand", 17.0)] {
            play.eval(&format!("a:go('{state}')"));
            assert_near(play.ticks(1), "a.y, a.on_ground and 1", &[y, 1.0]);
        }
    }
}

#[test]
fn a_body_that_stands_up_in_a_tunnel_stays_in_it_and_walks_out() {
    let mut play = scene(
        HERO,
        "map.load({ rows = { '', '####', '', '############' }, legend = { ['#'] = 'wall' } })
        a = spawn('e', { x = 8, y = 21 }) a:go('duck')",
    );
    play.ticks(2).eval("a:go('stand')");
    let y = play.ticks(20).number("a.y");
    assert!((16.0..24.0).contains(&y), "{y}");
    play.eval("a.vx = 60");
    assert_near(play.ticks(50), "a.y, a.x > 50 and 1", &[17.0, 1.0]);
}

#[test]
fn growing_eases_a_body_out_of_what_blocks_it() {
    for wall in ["map.set(0, 0, 'wall')", "spawn('slab', { x = 4, y = 4 })"] {
        let mut play = scene(
            "entity('e', { size = { 'w', 4 }, model = { w = 4 } }) entity('slab', { size = { 8, 8 } })
            collide('e', 'slab', { response = 'block' })",
            &format!(
                "map.load({{ size = {{ 9, 1 }} }}) {wall} a = spawn('e', {{ x = 10, y = 4 }}) a:tween({{ w = 30 }}, 0.2)"
            ),
        );
        assert_near(play.ticks(20), "a.x, a.y", &[23.0, 4.0]);
    }
}

#[test]
fn each_entity_touches_by_its_own_size() {
    let mut play = scene(
        "entity('rock', { size = { 'w', 'w' }, model = { w = 2 } }) entity('e', { size = { 2, 2 } })
        collide('e', 'rock', function(_, rock) print(rock.x) end)",
        "spawn('e') for x = 10, 400, 10 do a = spawn('rock', { x = x }) end",
    );
    assert!(play.ticks(3).printed().is_empty());
    play.eval("a.w = 800");
    assert_eq!(play.ticks(1).printed(), ["400"]);
}
