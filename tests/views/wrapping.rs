//! The seam of a wrapped map.

use super::*;

const SCENE: &str = "
    tile('stone', { solid = true, view = { color = '#44f' } })
    entity('e', { size = { 9, 9 }, view = { sprite = 'sheet.png', rotation = 1, scale = 3, outline = '#ff0' } })
    entity('lamp', { view = { sprite = 'sheet.png', light = { radius = 30, shadows = true }, draw = function(e)
        draw.circle(e.x, e.y, 9, '#0f08')
        draw.line(e.x - 14, e.y - 9, e.x + 12, e.y + 11)
        draw.with(e, function() draw.polygon({ -12, 0, 9, -11, 7, 13 }, '#f008') end)
    end } })
    entity('game', { view = { ambient = '#888', background = '#333' } })
    function stage(cols, rows, col, row)
        map.load({ size = { cols, rows }, tile_size = 10, wrap = true })
        map.set((col - 2) % cols, (row - 1) % rows, 'stone')
        map.set(col + 1, row, 'stone')
        spawn('lamp', { x = col * 10 + 2, y = row * 10 + 3 })
        e = spawn('e', { x = col * 10 + 6, y = row * 10 + 1 })
        world.particles(e.x, e.y, { count = 50, speed = { 20, 200 }, life = 1, size = 3 })
    end";

fn picture(code: &str) -> Vec<snout_sim::Color> {
    let mut play = play(SCENE);
    play.eval(code);
    play.ticks(10).game.draw();
    play.ticks(0).game.canvas().pixels().to_vec()
}

#[test]
fn what_is_drawn_over_one_edge_comes_in_at_the_other() {
    let (middle, seam) = (picture("stage(32, 18, 16, 9)"), picture("stage(32, 18, 0, 0)"));
    for (index, pixel) in seam.iter().enumerate() {
        let (x, y) = (index % 320, index / 320);
        assert_eq!(*pixel, middle[(y + 90) % 180 * 320 + (x + 160) % 320], "at {x}, {y}");
    }
}

#[test]
fn a_camera_on_the_seam_shows_what_it_would_anywhere() {
    for zoom in [1, 2] {
        let at = |cell: &str| picture(&format!("stage(50, 40, {cell}) camera.follow(e, {{ zoom = {zoom} }})"));
        assert!(at("0, 0") == at("25, 20"), "at a zoom of {zoom}");
    }
}

#[test]
fn a_smooth_camera_crosses_the_seam_the_short_way() {
    let mut play = play(SCENE);
    play.eval("stage(50, 40, 48, 20) map.set(49, 20, nil) camera.follow(e, { smooth = 8 }) e.vx = 60");
    for _ in 0..60 {
        let x = play.ticks(1).number("(camera.to_screen(e.x, e.y))");
        assert!((159.0..170.0).contains(&x), "{x}");
    }
    assert!(play.number("(camera.position())") < 50.0);
}
