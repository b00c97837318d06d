//! Walking on sloped tiles.

use crate::{assert_near, play_seeds, scene};

#[test]
fn no_walker_snags_or_leaves_the_ground_on_random_hills() {
    assert!(play_seeds(include_str!("slopes.lua"), 6, 240) > 10_000.0);
}

const RAMP: &str = "tile('ramp', { solid = true, slope = { 0, 1 } }) entity('e', { size = { 4, 4 }, model = { gravity = 600 } })
    entity('ball', { radius = 2, model = { gravity = 600 } }) collide('ball', 'ramp', { response = 'bounce', restitution = 0 })
    function lay_out() map.load({ rows = { '   /', '  /#', ' /##', '####' }, legend = { ['#'] = 'wall', ['/'] = 'ramp' } }) end";

#[test]
fn a_walker_stands_on_a_slope_and_jumps_off_it() {
    let mut play = scene(RAMP, "lay_out() a = spawn('e', { x = 18 })");
    assert_near(play.ticks(60), "a.x, a.y, a.on_ground and 1", &[18.0, 10.0, 1.0]);
    play.eval("a.vy = -130");
    assert_near(play.ticks(1), "a.x, a.y, a.on_ground and 1 or 0", &[18.0, 8.0, 0.0]);
}

#[test]
fn a_ball_that_bounces_rolls_down_a_slope() {
    let mut play = scene(RAMP, "lay_out() a = spawn('ball', { x = 28, y = 4 - 2 * math.sqrt(2) })");
    assert_near(play.ticks(12), "a.vx, a.vy", &[-60.0, 60.0]);
}

#[test]
fn the_back_of_a_slope_is_a_wall() {
    let mut play = scene(RAMP, "lay_out() a = spawn('e', { x = 50, y = 4, vx = -600, gravity = 0 })");
    assert_near(play.ticks(5), "a.x, a.y", &[34.0, 4.0]);
}
