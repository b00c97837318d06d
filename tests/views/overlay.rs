//! The debug overlay of bodies.

use snout_gfx::Overlay;

use super::*;

fn overlaid(play: &mut Play, points: &[[u32; 2]]) -> Vec<String> {
    play.game.draw();
    let (game, mut canvas) = (&play.game, play.game.canvas().clone());
    Overlay { scent: None, boxes: true }.draw(&game.world(), &game.gallery(), game.font(), &mut canvas);
    points.iter().map(|[x, y]| canvas.pixels()[(y * 320 + x) as usize].to_string()).collect()
}

#[test]
fn it_outlines_each_bodys_own_shape_and_slopes() {
    let mut play = play(
        "tile('ramp', { solid = true, slope = { 0, 1 } })
         entity('ball', { radius = 10 }) entity('crate', { size = { 'w', 8 }, model = { w = 2 } })",
    );
    play.eval("map.load({ size = { 40, 23 } }) map.set(1, 1, 'ramp') camera.move(0, 0)");
    play.eval("spawn('ball', { x = 50, y = 50 }) spawn('crate', { x = 100, y = 50, w = 20 })");
    assert_eq!(overlaid(&mut play, &[[60, 50], [57, 57], [43, 43], [90, 50], [109, 50]]), ["#40ff80"; 5]);
    assert_eq!(overlaid(&mut play, &[[8, 16], [12, 12], [16, 8]]), ["#ffc040"; 3]);
    assert_eq!(overlaid(&mut play, &[[40, 40], [50, 50], [99, 50], [14, 14]]), ["#000000"; 4]);
    play.eval("camera.zoom(2) camera.move(0, 0)");
    assert_eq!(overlaid(&mut play, &[[180, 100], [181, 100], [120, 100]]), ["#40ff80", "#000000", "#40ff80"]);
}

#[test]
fn it_shows_the_route_to_a_goal() {
    let mut play =
        play("entity('ant', { size = { 2, 2 }, model = { goal = none }, steer = { to = 'goal', speed = 1 } })");
    play.eval(
        "map.load({ size = { 40, 23 } }) camera.move(0, 0) spawn('ant', { x = 20, y = 20 }).goal = { x = 100, y = 20 }",
    );
    assert_eq!(overlaid(play.ticks(2), &[[30, 20], [100, 20], [110, 20]]), ["#40c0ff", "#40c0ff", "#000000"]);
}
