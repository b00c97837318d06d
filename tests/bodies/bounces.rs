//! Round bodies, masses and restitution.

use fastrand::Rng;

use crate::common::error_of;
use crate::{assert_near, play_seeds, scene};

#[test]
fn a_swept_circle_stops_where_fine_steps_do_at_up_to_a_million_pixels_a_second() {
    assert!(play_seeds(include_str!("swept.lua"), 6, 160) > 100.0);
}

#[test]
fn a_bounce_works_on_relative_velocity_and_spends_the_rest_of_the_tick() {
    for shape in ["size = { 4, 4 }", "radius = 2"] {
        let definitions = format!(
            "entity('ball', {{ {shape} }}) entity('bat', {{ size = {{ 4, 30 }} }})
            collide('ball', 'bat', {{ response = 'bounce' }}) collide('ball', 'wall', {{ response = 'bounce' }})"
        );
        for vx in [50.0, 0.0, -50.0] {
            let mut play = scene(
                &definitions,
                &format!("b = spawn('bat', {{ vx = 200 }}) a = spawn('ball', {{ x = 30, vx = {vx} }})"),
            );
            assert_near(play.ticks(30), "a.vx, b.vx", &[400.0 - vx, 200.0]);
        }
        let mut play = scene(
            &definitions,
            "map.load({ size = { 20, 1 } }) map.set(10, 0, 'wall') a = spawn('ball', { x = 77, y = 4, vx = 600 })",
        );
        assert_near(play.ticks(1), "a.x, a.vx", &[69.0, -600.0]);
    }
}

#[test]
fn a_bouncing_box_goes_along_a_corridor_that_just_fits_it() {
    let mut play = scene(
        "entity('e', { size = { 8, 8 } }) collide('e', 'wall', { response = 'bounce' })",
        "map.load({ rows = { '#########', '', '#########' }, legend = { ['#'] = 'wall' } })
        a = spawn('e', { x = 4, y = 12, vx = 60, vy = 60 })",
    );
    assert_near(play.ticks(30), "a.x, a.y", &[34.0, 12.0]);
}

const SUMS: &str = "function sums()
    local x, y, energy = 0, 0, 0
    for _, e in world.all('ball') do x += e.m * e.vx y += e.m * e.vy energy += e.m * (e.vx ^ 2 + e.vy ^ 2) end
    return x / 1e3, y / 1e3, energy / 1e6
end";

#[test]
fn momentum_is_kept_and_so_is_energy_at_a_restitution_of_1() {
    let mut rng = Rng::with_seed(1);
    for round in 0..12 {
        let (restitution, shape) = ([1.0, 0.6, 0.0][round % 3], ["radius = 4", "size = { 8, 8 }"][round % 2]);
        let mut play = scene(
            &format!(
                "{SUMS} entity('ball', {{ {shape}, mass = 'm', model = {{ m = 1 }} }}) c = 0
                collide('ball', 'ball', {{ response = 'bounce', restitution = {restitution}, enter = function() c += 1 end }})"
            ),
            "map.load({ size = { 12, 12 }, wrap = true })",
        );
        for place in 0..36 {
            let [vx, vy, m] = [rng.f64() * 800.0 - 400.0, rng.f64() * 800.0 - 400.0, 0.2 + rng.f64() * 5.0];
            let (x, y) = (place % 6 * 16, place / 6 * 16);
            play.eval(&format!("spawn('ball', {{ x = {x}, y = {y}, vx = {vx}, vy = {vy}, m = {m} }})"));
        }
        let before: Vec<f64> = play.eval("sums()").split(' ').map(|sum| sum.parse().unwrap()).collect();
        assert!(play.ticks(60).number("c") > 30.0);
        let kept = if restitution == 1.0 { 3 } else { 2 };
        assert_near(&mut play, &format!("unpack({{ sums() }}, 1, {kept})"), &before[..kept]);
        assert!(restitution == 1.0 || play.number("select(3, sums())") < before[2] / 2.0);
    }
}

#[test]
fn without_a_mass_the_second_party_is_immovable() {
    for (mass, expected) in [("", [-60.0, 0.0]), ("mass = 3", [-30.0, 30.0])] {
        let mut play = scene(
            &format!(
                "entity('cue', {{ radius = 2, mass = 1 }}) entity('ball', {{ radius = 2, {mass} }})
                collide('cue', 'ball', {{ response = 'bounce' }})"
            ),
            "a, b = spawn('cue', { vx = 60 }), spawn('ball', { x = 8 })",
        );
        assert_near(play.ticks(10), "a.vx, b.vx", &expected);
    }
}

#[test]
fn a_break_leaves_no_ball_overlapping_or_off_the_table() {
    let main = "tile('cushion', { solid = true }) entity('ball', { radius = 4, mass = 1, model = { drag = 0.6 } })
        collide('ball', 'ball', { response = 'bounce', restitution = 0.95 })
        collide('ball', 'cushion', { response = 'bounce', restitution = 0.8 })
        tally = 0
        entity('game', { init = function()
            map.load({ size = { 34, 18 } })
            for i = 0, 33 do map.set(i, 0, 'cushion') map.set(i, 17, 'cushion') end
            for i = 0, 17 do map.set(0, i, 'cushion') map.set(33, i, 'cushion') end
            local apart = 8 + math.random(0, 1) * math.random() / 10
            for row = 0, 4 do for place = 0, row do
                spawn('ball', { x = 190 + row * apart * math.sqrt(0.75), y = 72 + (place - row / 2) * apart })
            end end
            spawn('ball', { x = 60, y = 72 + math.random(0, 1) * math.random() * 3, vx = 1200 })
        end, update = function()
            tally = 0
            for i, a in world.all('ball') do
                assert(math.abs(a.x - 136) < 124.01 and math.abs(a.y - 72) < 60.01, 'off the table')
                assert(#world.near('ball', a.x, a.y, 7.99) == 1, 'overlapping')
                tally += #world.near('ball', a.x, a.y, 9) == 1 and 1 or 0
            end
        end })";
    assert!(play_seeds(main, 8, 180) > 8.0 * 10.0, "the balls should have scattered");
}

#[test]
fn a_dropped_ball_keeps_its_height_at_a_restitution_of_1_and_settles_below_that() {
    for (restitution, height) in [(1.0, 100.0), (0.7, 0.0)] {
        let mut play = scene(
            &format!(
                "entity('ball', {{ radius = 2, update = function(self) c = math.max(c, -self.y) end }}) c = 0
                entity('floor', {{ size = {{ 8, 4 }} }})
                collide('ball', 'floor', {{ response = 'bounce', restitution = {restitution} }})"
            ),
            "spawn('floor', { y = 4 }) spawn('ball', { y = -100, gravity = 600 })",
        );
        play.ticks(1200).eval("c = 0");
        let reached = play.ticks(100).number("c");
        assert!((reached - height).abs() < 0.5, "{reached}");
    }
}

#[test]
fn balls_come_to_rest_in_a_hollow() {
    for count in [1, 12] {
        let mut play = scene(
            "tile('up', { solid = true, slope = { 0, 1 } }) tile('down', { solid = true, slope = { 1, 0 } })
            entity('ball', { radius = 3, model = { gravity = 300, drag = 0.5 } })
            for _, other in { 'ball', 'wall', 'up', 'down' } do collide('ball', other, { response = 'bounce', restitution = 0.5 }) end",
            &format!(
                "map.load({{ tile_size = 32, rows = {{ '#  #', '#  #', '#du#' }}, legend = {{ ['#'] = 'wall', u = 'up', d = 'down' }} }})
                for i = 1, {count} do spawn('ball', {{ x = 40 + i % 6 * 8.5, y = 30 + i // 6 * 9 }}) end"
            ),
        );
        play.ticks(600).eval("a = {} for _, e in world.all('ball') do a[e] = { e.x, e.y } end");
        let moved = "local most = 0 for e, it in a do most = math.max(most, math.abs(e.x - it[1]), math.abs(e.y - it[2])) end return most";
        let moved = play.ticks(31).number(moved);
        assert!(moved < 0.01, "{count} balls move by up to {moved}");
    }
}

#[test]
fn a_deep_heap_of_balls_gathers_no_speed() {
    let mut play = scene(
        "entity('ball', { radius = 3, mass = 1, model = { gravity = 300 } })
        for _, other in { 'ball', 'wall' } do collide('ball', other, { response = 'bounce', restitution = 0.5 }) end",
        "map.load({ size = { 8, 14 } })
        for i = 0, 13 do map.set(0, i, 'wall') map.set(7, i, 'wall') map.set(i % 8, 13, 'wall') end
        for i = 0, 71 do spawn('ball', { x = 12 + i % 6 * 8 + math.random() - 0.5, y = 4 + i // 6 * 8 }) end",
    );
    let fastest =
        "local most = 0 for _, e in world.all('ball') do most = math.max(most, math.abs(e.vy)) end return most";
    let fastest = play.ticks(360).number(fastest);
    assert!(fastest < 25.0, "{fastest}");
}

#[test]
fn a_swung_capsule_throws_a_ball_that_it_would_have_skipped() {
    let mut play = scene(
        "entity('ball', { radius = 2 }) entity('flipper', { radius = 2, length = 30, angle = 'angle', model = { angle = 0.5 } })
        collide('ball', 'flipper', { response = 'bounce', restitution = 0 })",
        "a, b = spawn('ball', { x = 20 }), spawn('flipper')",
    );
    play.ticks(1).eval("b.angle = -0.5");
    let speed = play.ticks(1).number("math.sqrt(a.vx ^ 2 + a.vy ^ 2)");
    assert!((1700.0..2000.0).contains(&speed), "it is met at 1,200, and slides outwards; but it leaves at {speed}");
    assert_eq!(play.eval("a.y * math.cos(0.5) + a.x * math.sin(0.5) < -3.98, b.angle"), "true -0.5");
}

#[test]
fn round_bodies_touch_by_their_outlines_and_say_when() {
    let mut play = scene(
        "entity('ball', { radius = 5 }) tile('dot', {})
        collide('ball', 'ball', function(_, _, contact) print(string.format('%.3f %.1f %.1f', contact.time, contact.nx, contact.ny)) end)
        collide('ball', 'dot', function() print('dot') end)",
        "map.load({ size = { 9, 9 } }) map.set(5, 5, 'dot') spawn('ball', { x = 36, y = 36 })
        spawn('ball') spawn('ball', { x = 8, y = 8 }) spawn('ball', { x = -18, y = -6, vx = 1200 })",
    );
    assert_eq!(play.ticks(1).printed(), ["0.500 0.8 0.6"]);
}

#[test]
fn separate_shares_by_mass() {
    let mut play = scene(
        "entity('light', { radius = 5, mass = 1 }) entity('heavy', { radius = 5, mass = 3 })
        collide('light', 'heavy', { response = 'separate' })",
        "a, b = spawn('light'), spawn('heavy', { x = 6 })",
    );
    assert_near(play.ticks(5), "a.x, b.x", &[-3.0, 7.0]);
}

#[test]
fn a_key_that_its_response_would_ignore_is_an_error() {
    for (rule, message) in [
        ("response = 'block', restitution = 0.5", "only for response = \"bounce\""),
        ("response = 'bounce', restitution = -1", "from 0 to 10"),
        ("response = 'separate', crush = print", "a response that pushes"),
    ] {
        let error = error_of(&format!("entity('e', {{ radius = 1 }})\ncollide('e', 'e', {{ {rule} }})")).to_string();
        assert!(error.starts_with("scripts/main.lua:2:") && error.contains(message), "{error}");
    }
}
