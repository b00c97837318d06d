//! No body ends on the wrong side of what blocks it.

use fastrand::Rng;

use crate::common::{Play, error_of};
use crate::{assert_near, play_seeds, scene};

#[test]
fn random_scenes_keep_every_body_on_its_own_side() {
    assert!(play_seeds(include_str!("sides.lua"), 6, 90) > 1000.0);
}

#[test]
fn a_random_scene_plays_on_from_a_snapshot_as_it_did() {
    let mut play = Play::new(include_str!("sides.lua"));
    let snapshot = play.ticks(20).game.snapshot().unwrap();
    let expected = play.ticks(20).game.hash().unwrap();
    play.game.restore(&snapshot).unwrap();
    assert_eq!(play.ticks(20).game.hash().unwrap(), expected);
}

#[test]
fn too_many_bodies_within_reach_are_refused() {
    let error = error_of(
        "entity('wall', { size = { 1, 1 } })
        entity('shot', { size = { 1, 1 } }) collide('shot', 'wall', { response = 'block' })
        entity('game', { init = function()
            for i = 1, 2100 do spawn('wall', { x = 2 * i }) spawn('shot', { vx = 1e6 }) end
        end })",
    );
    assert!(error.to_string().starts_with("scripts/main.lua:2: movement: too many \"shot\" entities"), "{error}");
}

#[test]
fn bodies_come_out_of_random_walls_with_no_jump_and_never_go_deeper() {
    assert!(play_seeds(include_str!("buried.lua"), 4, 12) > 300.0);
}

#[test]
fn a_body_that_starts_in_the_walls_comes_out_by_the_nearest_side() {
    let room = "map.load({ tile_size = 16, rows = { '#####', '#   #', '#   #', '#####', '#####' }, legend = { ['#'] = 'wall' } })";
    for (shape, place, expected) in [
        ("size = { 12, 17 }", "x = 40, y = 40", [40.0, 39.5]),
        ("size = { 12, 12 }", "x = 14, y = 42", [22.0, 42.0]),
        ("size = { 12, 12 }", "x = 40, y = 56", [40.0, 42.0]),
        ("radius = 6", "x = 62, y = 47", [58.0, 42.0]),
        // Too tall for the room, it goes no deeper.
        ("size = { 12, 40 }", "x = 40, y = 32", [40.0, 32.0]),
    ] {
        let mut play = scene(&format!("entity('e', {{ {shape}, model = {{ gravity = 700 }} }})"), room);
        play.eval(&format!("a = spawn('e', {{ {place} }})"));
        assert_near(play.ticks(60), "a.x, a.y", &expected);
    }
}

#[test]
fn a_wall_that_is_laid_on_a_mover_pushes_it_out_but_leaves_scenery() {
    let mut play = scene(
        "entity('e', { size = { 4, 4 } })",
        "map.load({ size = { 9, 9 } }) a = spawn('e', { x = 9, y = 12, vy = 0.001 }) b = spawn('e', { x = 9, y = 12 })",
    );
    play.ticks(2).eval("map.set(1, 1, 'wall')");
    assert_near(play.ticks(1), "a.x, b.x", &[6.0, 9.0]);
}

const CRATES: &str =
    "entity('lift', { size = { 200, 4 } }) entity('crate', { size = { 8, 8 }, model = { gravity = 600 } })
    collide('crate', 'crate', { response = 'block' }) collide('crate', 'lift', { response = 'block' })";

#[test]
fn a_stack_rides_a_lift_in_any_spawn_order() {
    let mut rng = Rng::with_seed(1);
    for motion in ["a.vy = -5", "a.vx, a.vy = 70, -200", "a.vy = 90", "a:tween({ x = 60, y = -40 }, 1)"].repeat(3) {
        let mut levels: Vec<u32> = (0..rng.u32(2..40)).collect();
        rng.shuffle(&mut levels);
        let spawns: String =
            levels.iter().map(|level| format!("spawn('crate', {{ y = -6 - 8 * {level} }}) ")).collect();
        let mut play = scene(CRATES, &format!("{spawns} a = spawn('lift') {motion}"));
        play.ticks(50);
        for (index, level) in (1..).zip(&levels) {
            let code = format!("local e = world.all('crate')[{index}] return e.x - a.x, e.y - a.y, e.on_ground and 1");
            assert_near(&mut play, &code, &[0.0, -6.0 - 8.0 * f64::from(*level), 1.0]);
        }
    }
}

#[test]
fn a_pile_of_any_size_stays_on_its_floor() {
    for count in [3, 258, 1500] {
        let mut play = scene(CRATES, &format!("spawn('lift') for _ = 1, {count} do spawn('crate', {{ y = -10 }}) end"));
        let lowest = "local y = -math.huge for _, e in world.all('crate') do y = math.max(y, e.y) end return y";
        assert_near(play.ticks(40), lowest, &[-6.0]);
    }
}

#[test]
fn a_pusher_stops_for_a_body_with_nowhere_to_go_and_crushes_it() {
    for ceiling in ["map.set(0, 0, 'wall')", "spawn('slab', { x = 4, y = 6 })"] {
        let mut play = scene(
            "entity('e', { size = { 4, 10 }, model = { gravity = 900 } }) entity('slab', { size = { 8, 4 }, move = 'through' })
            collide('e', 'slab', { response = 'block', crush = function(e, slab, contact) print(e.kind, slab == b, contact.ny) end })",
            &format!("map.load({{ size = {{ 1, 9 }} }}) {ceiling} a = spawn('e', {{ x = 4, y = 23 }}) b = spawn('slab', {{ x = 4, y = 30, vy = -120 }})"),
        );
        assert!(play.ticks(4).printed().is_empty());
        play.ticks(2).printed();
        assert_eq!(play.ticks(2).printed(), ["e true -1"; 2]);
        assert_near(&mut play, "a.y, b.y, b.vy", &[13.0, 20.0, -120.0]);
        play.eval("b.vy = 60");
        assert!(play.ticks(3).printed().is_empty());
    }
}

#[test]
fn a_push_passes_along_a_row_and_stops_at_the_wall() {
    let mut play = scene(
        CRATES,
        "map.load({ rows = { '                    #' }, legend = { ['#'] = 'wall' } })
        for x = 120, 20, -20 do a = spawn('crate', { x = x, y = 4, gravity = 0 }) end
        b = spawn('lift', { x = -100, y = 4, vx = 300 })",
    );
    assert_near(play.ticks(60), "world.first('crate').x, a.x, b.x", &[156.0, 116.0, 12.0]);
}

#[test]
fn a_teleport_ends_knockback_and_setting_the_same_place_does_not() {
    let mut play = scene("entity('e', {})", "a, b = spawn('e'), spawn('e') a:impulse(300, 300) b:impulse(300, 0)");
    play.ticks(2).eval("a.x, b.x = 50, b.x");
    assert_near(play.ticks(90), "a.x, math.round(a.y), math.round(b.x)", &[50.0, 9.0, 30.0]);
}

#[test]
fn the_speed_of_the_world_scales_every_way_of_moving() {
    for (speed, ticks) in [(1.0, 120), (0.1, 1200), (4.0, 30)] {
        let mut play = scene(
            "entity('e', { size = { 4, 4 } }) entity('walker', { move = 'grid' })",
            &format!(
                "world.speed({speed}) map.load({{ size = {{ 40, 1 }} }})
                spawn('e', {{ vx = 30 }}) spawn('e'):impulse(300, 0) spawn('e'):tween({{ x = 80 }}, 4, {{ ease = 'linear' }})
                spawn('e', {{ gravity = 10 }}) spawn('walker', {{ x = 4, y = 4, vx = 20 }})"
            ),
        );
        let code = "local e = world.all('*') return e[1].x, math.round(e[2].x), e[3].x, e[4].vy, e[5].x";
        assert_near(play.ticks(ticks), code, &[60.0, 30.0, 40.0, 20.0, 44.0]);
    }
}
