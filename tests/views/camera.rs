//! The camera.

use super::*;

const DOT: &str = "size = { 2, 2 }, view = { color = '#fff' }";

#[test]
fn it_moves_entities_and_their_drawing_but_not_the_games() {
    let mut play = play(
        "entity('e', { view = { sprite = 'tile.png', draw = function(e) draw.pixel(e.x, e.y, '#ff0') end } })
         entity('game', { view = { draw = function() draw.pixel(0, 0) end } })",
    );
    assert_eq!(play.eval("camera.position()"), "160 90");
    play.eval("spawn('e', { x = 1002, y = -498 }) camera.move(1160, -410)");
    shows(&mut play, "w.. .rg .by");
}

#[test]
fn one_of_a_kind_that_is_scaled_or_turned_reaches_into_view_from_further_off() {
    for change in ["scale = 2", "rotation = math.pi / 2"] {
        let mut play = showing("size = { 20, 60 }, view = { color = '#fff' }");
        play.eval("e.x, e.y = -15, 50 e = spawn('e', { x = -15, y = 50 })");
        assert_eq!(play.pixel(2, 50), "#000000");
        play.eval(&format!("e.view.{change}"));
        assert_eq!(play.pixel(2, 50), "#ffffff", "{change}");
    }
}

#[test]
fn it_follows_within_a_deadzone_until_it_lets_go() {
    let mut play = showing(DOT);
    play.eval("e.vx = 60 camera.follow(e)");
    assert_eq!(play.ticks(8).eval("camera.position()"), "10 2");
    play.eval("camera.follow(e, { deadzone = { 20, 20 } })");
    assert_eq!(play.ticks(10).eval("camera.position()"), "10 2");
    assert_eq!(play.ticks(5).eval("camera.position()"), "15 2");
    play.eval("camera.follow(nil)");
    assert_eq!(play.ticks(5).eval("camera.position()"), "15 2");
}

#[test]
fn it_stays_where_its_target_despawned() {
    let mut play = showing(DOT);
    play.eval("camera.follow(e) e:despawn()");
    assert_eq!(play.ticks(2).eval("camera.position()"), "2 2");
}

#[test]
fn what_it_follows_does_not_jitter() {
    for size in [2, 3] {
        let mut play = showing(&format!("size = {{ {size}, {size} }}, view = {{ color = '#fff' }}"));
        play.eval("e.vx, e.vy = 37, -23 camera.follow(e)");
        let first = ink(play.ticks(1));
        (0..20).for_each(|_| assert_eq!(ink(play.ticks(1)), first, "a box of {size}"));
    }
}

#[test]
fn it_keeps_to_the_map_and_centres_a_small_one() {
    let mut play = play("");
    assert_eq!(play.eval("map.load({ size = { 100, 50 } }) camera.move(0, 0) return camera.position()"), "160 90");
    assert_eq!(play.eval("camera.move(1e6, 1e6) return camera.position()"), "640 310");
    assert_eq!(play.eval("map.load({ size = { 100, 10 } }) camera.move(500, 0) return camera.position()"), "500 40");
}

#[test]
fn a_shake_stays_within_its_size_and_dies_away() {
    let mut play = showing(DOT);
    play.eval("e.x, e.y = 51, 51 camera.shake(4, 0.5)");
    let lefts: Vec<u32> = (0..30).map(|_| ink(play.ticks(1))[0]).collect();
    assert!(lefts.iter().all(|left| left.abs_diff(50) <= 4) && lefts.iter().any(|left| *left != 50), "{lefts:?}");
    assert_eq!(ink(play.ticks(1)), [50, 50, 52, 52]);
    assert_eq!(play.eval("camera.position()"), "160 90");
}

#[test]
fn what_hangs_over_the_edge_of_a_wrapped_map_shows_at_the_other() {
    let mut play = showing(DOT);
    play.eval("map.load({ size = { 32, 18 }, tile_size = 10, wrap = true }) spawn('e', { x = 0, y = 1 })");
    assert_eq!([0, 1, 318, 319].map(|x| play.pixel(x, 0)), ["#ffffff", "#000000", "#000000", "#ffffff"]);
}

#[test]
fn what_keeps_pace_with_it_holds_still() {
    for (ahead, options) in
        [(23.5, "nil"), (23.3, "nil"), (0.0, "{ smooth = 8, lead = { 30, 0 } }"), (9.7, "{ zoom = 3 }")]
    {
        let mut play = showing(DOT);
        play.eval(&format!(
            "local guide = spawn('e', {{ x = 2 + {ahead}, vx = 50 }})
             guide.view.visible, e.vx = false, 50
             camera.follow(guide, {options})"
        ));
        let first = ink(play.ticks(180));
        (0..24).for_each(|_| assert_eq!(ink(play.ticks(1)), first, "{ahead} behind, with {options}"));
    }
}

#[test]
fn it_catches_up_smoothly_and_looks_ahead() {
    let mut play = showing(DOT);
    play.eval("camera.follow(e, { smooth = 2 })");
    play.ticks(1).eval("e.x += 100");
    assert!((play.ticks(30).number("(camera.position())") - (102.0 - 100.0 * (-1.0f64).exp())).abs() < 1e-9);
    for speed in [20, -20] {
        play.eval(&format!("camera.follow(e, {{ lead = {{ 30, 0 }} }}) e.vx = {speed}"));
        assert_eq!(play.ticks(200).number("math.round(camera.position() - e.x)"), f64::from(speed) * 1.5);
    }
}

#[test]
fn it_glides_to_new_bounds_though_told_on_every_tick() {
    let follow = "camera.follow(e, { bounds = { e.x // 320 * 320, 0, 320, 180 }, glide = 0.5 })";
    let mut play = showing(&format!("{DOT}, update = function(e) {follow} end"));
    play.ticks(1).eval("e.x = 330");
    assert_eq!(
        [0, 15, 15, 9].map(|ticks| play.ticks(ticks).number("(camera.position())")),
        [160.0, 320.0, 480.0, 480.0]
    );
}

#[test]
fn zoom_magnifies_the_world_and_not_the_hud() {
    let mut play = play(
        "entity('e', { view = { sprite = 'tile.png' } })
         entity('game', { view = { draw = function() draw.pixel(0, 0) end } })",
    );
    play.eval("spawn('e', { x = 1, y = 1 }) camera.move(80, 45) camera.zoom(2)");
    shows(&mut play, "wrgg. rrgg. bb... bb... .....");
    play.ticks(1).eval("camera.zoom(8, 1)");
    assert_eq!([30, 30].map(|ticks| play.ticks(ticks).number("camera.zoom()")), [4.0, 8.0]);
    for zoom in ["0", "-1", "0.01", "65", "0 / 0"] {
        assert!(play.game.eval(&format!("camera.zoom({zoom})")).is_err(), "{zoom}");
    }
}

#[test]
fn conversions_agree_with_the_picture_under_zoom_and_shake() {
    for zoom in [1, 2, 5] {
        let mut play = showing(DOT);
        play.eval(&format!("camera.move(9.3, -4.6) camera.zoom({zoom}) camera.shake(5, 1)"));
        for _ in 0..8 {
            let [left, top, ..] = ink(play.ticks(1));
            assert_eq!(play.eval("camera.to_screen(1, 1)"), format!("{left} {top}"));
            assert_eq!(play.eval(&format!("camera.to_world({left}, {top})")), "1 1");
        }
    }
}

#[test]
fn a_split_shows_each_target_in_its_own_rectangle() {
    let mut play = showing("view = { sprite = 'tile.png', draw = function(e) draw.pixel(e.x + 2, e.y) end }");
    play.eval(
        "local far = spawn('e', { x = 900, y = 900 })
         far.view.fill = '#ff0'
         camera.split({ { follow = e, rect = { 0, 0, 2, 2 } }, { follow = far, rect = { 3, 0, 4, 4 }, zoom = 2 } })",
    );
    shows(&mut play, "rg.yyyy. b..yyyy. ...yy... ...yy... ........");
    assert_eq!(play.eval("camera.to_world(5, 2)"), "900 900");
    assert_eq!(play.eval("camera.to_screen(900, 900, 2)"), "5 2");
    assert!(play.game.eval("camera.position(3)").unwrap_err().message.contains("1 to 2"));
    assert!(
        play.game.eval("camera.split({ { rect = { 300, 0, 30, 9 } } })").unwrap_err().message.contains("320 by 180")
    );
    play.eval("camera.follow(e)");
    assert_eq!(ink(&mut play), [159, 89, 163, 91]);
}

#[test]
fn a_fade_holds_until_it_is_lifted_and_can_spare_the_hud() {
    let mut play = play("entity('game', { view = { background = '#fff', draw = function() draw.pixel(0, 0) end } })");
    play.eval("camera.fade('#000', 1)");
    assert_eq!(
        [0, 30, 30, 30].map(|ticks| play.ticks(ticks).pixel(0, 0)),
        ["#ffffff", "#7f7f7f", "#000000", "#000000"]
    );
    play.eval("camera.fade('#00f', 0, { hud = false })");
    shows(&mut play, "wb");
    play.eval("camera.fade(nil)");
    shows(play.ticks(30), "ww");
}
