//! What reaches the canvas: views, layers, animation, `draw.*`, text and the camera.

mod common;

use common::{Folder, Play};
use image::{Rgba, RgbaImage};

/// Each colour that the tests use, by a letter. A dot is clear in an image, and black on the canvas.
const PALETTE: [(char, [u8; 3]); 6] = [
    ('.', [0, 0, 0]),
    ('r', [255, 0, 0]),
    ('g', [0, 255, 0]),
    ('b', [0, 0, 255]),
    ('y', [255, 255, 0]),
    ('w', [255; 3]),
];

/// Four frames of 2 by 2.
const SHEET: &str = "rgww bby. yygg yygg";

/// A game with `sheet.png`, the 2 by 2 `tile.png`, and the global `e`.
#[track_caller]
fn play(script: &str) -> Play {
    let folder = Folder::new(&[("scripts/main.lua", &format!("e = nil {script}")), ("assets/keep", "")]);
    for (name, picture) in [("sheet", SHEET), ("tile", "rg b.")] {
        let rows: Vec<&[u8]> = picture.split(' ').map(str::as_bytes).collect();
        let image = RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
            let letter = char::from(rows[y as usize][x as usize]);
            let [red, green, blue] = PALETTE.iter().find(|(it, _)| *it == letter).unwrap().1;
            Rgba([red, green, blue, if letter == '.' { 0 } else { 255 }])
        });
        image.save(folder.path().join(format!("assets/{name}.png"))).unwrap();
    }
    Play::start(folder, snout::options()).checked()
}

/// One entity of a kind with these keys, at 2, 2.
#[track_caller]
fn showing(kind: &str) -> Play {
    let mut play = play(&format!("entity('e', {{ {kind} }})"));
    play.eval("e = spawn('e', { x = 2, y = 2 })");
    play
}

#[track_caller]
fn drawing(code: &str) -> Play {
    play(&format!("entity('game', {{ view = {{ draw = function() {code} end }} }})"))
}

/// Checks the canvas's top left corner against rows of letters.
#[track_caller]
fn shows(play: &mut Play, expected: &str) {
    play.game.draw();
    let canvas = play.ticks(0).game.canvas();
    let letter = |x: usize, y: usize| {
        let channels = canvas.pixels()[y * canvas.size().x as usize + x].channels();
        PALETTE.iter().find(|(_, color)| *color == channels[..3]).map_or('?', |(letter, _)| *letter)
    };
    let row = |(y, row): (usize, &str)| (0..row.len()).map(|x| letter(x, y)).collect::<String>();
    assert_eq!(expected.split(' ').enumerate().map(row).collect::<Vec<_>>().join(" "), expected);
}

/// The left, top, right and bottom of all that isn't black, the last two exclusive.
fn ink(play: &mut Play) -> [u32; 4] {
    play.game.draw();
    let canvas = play.ticks(0).game.canvas();
    let inked = (0..).zip(canvas.pixels()).filter(|(_, pixel)| pixel.channels()[..3] != [0; 3]);
    inked
        .map(|(index, _)| (index % canvas.size().x, index / canvas.size().x))
        .fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
}

mod view {
    use super::*;

    #[test]
    fn the_canvas_clears_to_black_or_the_scenes_background() {
        let mut play = showing("size = { 2, 2 }, view = { color = '#f00' }, model = { vx = 60 }");
        shows(&mut play, ".... .rr. .rr. ....");
        shows(play.ticks(1), ".... ..rr ..rr ....");
        let mut play = self::play(
            "entity('game', { view = { background = '#00f' }, initial = 'day',
                 states = { day = {}, dusk = { view = { background = '#ff0000' } } } })",
        );
        shows(&mut play, "b");
        play.eval("game:go('dusk')");
        shows(&mut play, "r");
    }

    #[test]
    fn a_sprite_is_centred_unless_it_has_an_origin() {
        shows(&mut showing("view = { sprite = 'tile.png' }"), ".... .rg. .b.. ....");
        shows(&mut showing("view = { sprite = 'tile.png', origin = { 0, 2 } }"), "..rg ..b. .... ....");
    }

    #[test]
    fn frames_count_from_zero_across_and_then_down() {
        let mut play = showing("view = { sprite = 'sheet.png', frame = { 2, 2 } }");
        for (frame, picture) in ["... .rg .bb", "... .ww .y.", "... .yy .yy", "... .gg .gg"].into_iter().enumerate() {
            play.eval(&format!("e.view.frame = {frame}"));
            shows(&mut play, picture);
        }
        assert!(play.game.eval("e.view.frame = 4").unwrap_err().message.contains("0 to 3"));
    }

    #[test]
    fn the_controller_poses_the_picture() {
        for (change, picture) in [
            ("flip_x = true", ".... .gr. ..b. ...."),
            ("flip_y = true", ".... .b.. .rg. ...."),
            ("rotation = math.pi / 2", ".... .br. ..g. ...."),
            ("rotation = math.pi", ".... ..b. .gr. ...."),
            ("scale = 2", "rrgg rrgg bb.. bb.."),
            ("tint = '#ff0'", ".... .rg. .... ...."),
            ("alpha = 0", ".... .... .... ...."),
            ("visible = false", ".... .... .... ...."),
        ] {
            let mut play = showing("view = { sprite = 'tile.png' }");
            play.eval(&format!("e.view.{change}"));
            shows(&mut play, picture);
            shows(&mut showing(&format!("view = {{ sprite = 'tile.png', {change} }}")), picture);
        }
    }

    #[test]
    fn alpha_blends_with_what_is_under() {
        let mut play = showing("size = { 2, 2 }, view = { color = '#ff8000', alpha = 0.5 }");
        assert_eq!(play.pixel(1, 1), "#804000");
        play.eval("spawn('e', { x = 2, y = 2 })");
        assert_eq!(play.pixel(1, 1), "#c06000");
    }

    #[test]
    fn a_view_reads_back_and_belongs_to_one_entity() {
        let mut play = showing("view = { sprite = 'tile.png' }");
        let keys = "v.animation, v.frame, v.flip_x, v.flip_y, v.rotation, v.scale, v.tint, v.alpha, v.visible";
        play.eval("local v = e.view v.flip_y, v.rotation, v.scale, v.tint, v.alpha = true, 0.1, 3, '#123456', 0.3");
        assert_eq!(play.eval(&format!("local v = e.view return {keys}")), "nil 0 false true 0.1 3 #123456 0.3 true");
        assert_eq!(play.eval(&format!("local v = spawn('e').view return {keys}")), "nil 0 false false 0 1 nil 1 true");
    }

    #[test]
    fn a_states_view_lasts_as_long_as_the_state() {
        let mut play = showing(
            "view = { sprite = 'tile.png' }, initial = 'well',
             states = { well = {}, hurt = { view = { tint = '#f00' } }, dead = { view = { color = '#fff' } } }, size = { 2, 2 }",
        );
        play.eval("e.view.flip_x = true e:go('hurt')");
        shows(&mut play, "... ..r ...");
        play.eval("e:go('well')");
        shows(&mut play, "... .gr ..b");
        play.eval("e:go('dead')");
        shows(&mut play, "... .ww .ww");
    }

    #[test]
    fn face_turns_the_picture_the_way_it_last_moved() {
        let mut play = showing("view = { sprite = 'tile.png', face = 'flip' }");
        for (velocity, flipped) in [("-5, 0", "true"), ("0, 5", "true"), ("5, 5", "false"), ("0, 0", "false")] {
            play.eval(&format!("e.vx, e.vy = {velocity}"));
            assert_eq!(play.ticks(1).eval("e.view.flip_x"), flipped, "{velocity}");
        }
        let mut play = showing("view = { sprite = 'tile.png', face = 'rotate' }, model = { vy = 5 }");
        play.ticks(1).eval("e.vy = 0");
        assert_eq!(play.ticks(1).eval("math.deg(e.view.rotation)"), "90");
    }

    #[test]
    fn a_despawned_entity_is_not_drawn() {
        let mut play = showing("view = { sprite = 'tile.png', draw = function() draw.pixel(0, 0) end }");
        shows(&mut play, "w.. .rg");
        play.eval("e:despawn()");
        shows(&mut play, "... ...");
    }

    #[test]
    fn drawing_cannot_change_the_model() {
        for code in [
            "e.x = 1",
            "e.hp = 1",
            "e.view.alpha = 0",
            "e:go('only')",
            "e:send('m')",
            "e:impulse(1, 1)",
            "e:despawn()",
            "spawn('e')",
            "world.send('e', 'm')",
            "map.set(0, 0, nil)",
            "map.clear()",
            "camera.move(0, 0)",
        ] {
            let mut play = showing(&format!(
                "model = {{ hp = 3 }}, states = {{ only = {{}} }}, view = {{ draw = function() {code} end }}"
            ));
            let before = play.game.hash().unwrap();
            play.game.draw();
            assert!(play.game.error().expect(code).message.contains("draw"), "{code}");
            assert_eq!(play.game.hash().unwrap(), before, "{code}");
        }
    }

    #[test]
    fn only_a_draw_function_can_draw() {
        assert!(play("").game.eval("draw.pixel(0, 0)").unwrap_err().message.contains("draw function"));
    }
}

mod layers {
    use super::*;

    /// The colour on top where entities overlap, each given as its view's keys and its `y`, in spawn order.
    #[track_caller]
    fn top(views: &[(&str, u32)], expected: &str) {
        let kind = |(index, (view, _)): (usize, &(&str, u32))| {
            format!("entity('e{index}', {{ size = {{ 20, 20 }}, view = {{ {view} }} }})")
        };
        let mut play = play(&views.iter().enumerate().rev().map(kind).collect::<String>());
        for (index, (_, y)) in views.iter().enumerate() {
            play.eval(&format!("spawn('e{index}', {{ y = {y} }})"));
        }
        shows(&mut play, expected);
    }

    #[test]
    fn higher_layers_cover_lower_and_newer_entities_cover_older() {
        top(&[("color = '#f00'", 0), ("color = '#0f0'", 0)], "g");
        top(&[("color = '#f00', layer = 1", 0), ("color = '#0f0'", 0)], "r");
        top(&[("color = '#f00'", 0), ("color = '#0f0', layer = -0.5", 0)], "r");
        top(&[("draw = function() draw.pixel(0, 0) end", 0), ("color = '#0f0'", 0)], "g");
        top(&[("draw = function() draw.pixel(0, 0) end, layer = 1", 0), ("color = '#0f0'", 0)], "w");
    }

    #[test]
    fn with_y_sort_the_lower_on_screen_covers_the_higher() {
        top(&[("color = '#f00', y_sort = true", 5), ("color = '#0f0', y_sort = true", 4)], "r");
        top(&[("color = '#f00', y_sort = true", 5), ("color = '#0f0', y_sort = true, layer = 1", 4)], "g");
    }

    #[test]
    fn tiles_lie_under_the_entities_of_their_layer_and_the_game_over_all() {
        let mut play = play(
            "tile('floor', { view = { color = '#00f' } }) tile('roof', { view = { color = '#ff0', layer = 1 } })
             entity('e', { size = { 4, 2 }, view = { color = '#f00' } })
             entity('game', { view = { layer = -9, draw = function() draw.pixel(3, 0) end } })",
        );
        play.eval(
            "map.load({ rows = { 'ffrr' }, size = { 320, 180 }, tile_size = 1, legend = { f = 'floor', r = 'roof' } })",
        );
        play.eval("spawn('e', { x = 3, y = 1 })");
        shows(&mut play, "brywr. .rrrr.");
    }
}

mod animation {
    use super::*;

    const ANIMATED: &str = "view = { sprite = 'sheet.png', frame = { 2, 2 }, animation = 'walk',
        animations = { walk = { 0, 1, 3, fps = 30 }, fall = { 2, 3, fps = 20, loop = false }, slow = { 0, 1 } } }";

    fn frames(play: &mut Play, ticks: u32) -> String {
        (0..ticks).map(|_| (play.eval("e.view.frame"), play.ticks(1)).0).collect()
    }

    #[test]
    fn it_loops_at_its_rate_or_holds_its_last_frame() {
        let mut play = showing(ANIMATED);
        assert_eq!(frames(&mut play, 9), "001133001");
        shows(&mut play, "... .ww .y.");
        play.eval("e.view.animation = 'fall'");
        assert_eq!(frames(&mut play, 9), "222333333");
        play.eval("e.view.animation = 'slow'");
        assert_eq!(frames(&mut play, 17), "00000000111111100");
    }

    #[test]
    fn each_entitys_starts_when_it_spawns() {
        let mut play = showing(ANIMATED);
        play.ticks(3).eval("e = spawn('e')");
        assert_eq!(frames(&mut play, 4), "0011");
    }

    #[test]
    fn setting_the_one_that_plays_does_not_restart_it() {
        let mut play = showing(&format!("{ANIMATED}, update = function(e) e.view.animation = 'walk' end"));
        assert_eq!(frames(&mut play, 6), "001133");
    }

    #[test]
    fn setting_a_frame_or_no_animation_stops_it() {
        let mut play = showing(ANIMATED);
        play.ticks(2).eval("e.view.animation = nil");
        assert_eq!(frames(&mut play, 4), "1111");
        play.eval("e.view.animation = 'walk' e.view.frame = 2");
        assert_eq!((frames(&mut play, 4), play.eval("e.view.animation")), ("2222".into(), "nil".into()));
    }

    #[test]
    fn animation_end_fires_at_the_end_of_each_loop_and_once_without() {
        let mut play = showing(&format!(
            "{ANIMATED}, on = {{ {{ animation_end = true, run = function() print(world.tick()) end }},
                 {{ animation_end = 'fall', run = function() print('fell') end }} }}"
        ));
        play.ticks(13).eval("e.view.animation = 'fall'");
        assert_eq!(play.ticks(30).printed(), ["6", "12", "19", "fell"]);
    }

    #[test]
    fn a_state_plays_its_animation_from_the_start_each_time() {
        let mut play = showing(&format!(
            "{ANIMATED}, initial = 'up', on = {{ {{ message = 'trip', go = 'down', restart = true }} }},
             states = {{ up = {{}}, down = {{ view = {{ animation = 'fall' }}, on = {{ {{ animation_end = true, go = 'up' }} }} }} }}"
        ));
        play.ticks(1).eval("e:send('trip')");
        play.ticks(4).eval("e:send('trip')");
        assert_eq!(frames(&mut play, 10), "2223330011");
    }
}

mod shapes {
    use super::*;

    #[test]
    fn each_covers_the_pixels_that_it_should() {
        for (code, picture) in [
            ("draw.pixel(1, 0) draw.pixel(0.4, 0.6, '#f00')", ".w. r.."),
            ("draw.rect(1, 1, 3, 2, '#0f0')", "..... .ggg. .ggg. ....."),
            ("draw.rect(0, 0, 4, 3, '#0f0', 'line')", "gggg. g..g. gggg. ....."),
            ("draw.rect(3, 2, -2, -1) draw.rect(0, 0, 0, 3)", ".... .ww. ...."),
            ("draw.line(0, 0, 2, 2, '#00f') draw.line(3, 2, 3, 0)", "b..w. .b.w. ..bw. ....."),
            ("draw.circle(2, 2, 2, '#f00')", ".rrr.. rrrrr. rrrrr. rrrrr. .rrr.. ......"),
            ("draw.circle(2, 2, 2, '#f00', 'line')", ".rrr.. r...r. r...r. r...r. .rrr.. ......"),
            ("draw.sprite('tile.png', 1, 1)", ".... .rg. .b.. ...."),
            ("draw.sprite('tile.png', 1, 1, { flip_x = true })", ".... .gr. ..b. ...."),
            ("draw.sprite('tile.png', 0, 0, { scale = 2 })", "rrgg. rrgg. bb... bb... ....."),
            ("draw.sprite('tile.png', 1, 1, { origin = { 1, 1 }, rotation = math.pi })", ".b. gr. ..."),
            ("draw.sprite('sheet.png', -1, 0, { frame = { 2, 2 }, index = 1, tint = '#0f0' })", "g. .."),
        ] {
            shows(&mut drawing(code), picture);
        }
    }

    #[test]
    fn a_colour_has_four_spellings() {
        for (color, pixel) in
            [("#1a2", "#11aa22"), ("#F008", "#880000"), ("#12AB56", "#12ab56"), ("#ffffff40", "#404040")]
        {
            assert_eq!(drawing(&format!("draw.pixel(0, 0, '{color}')")).pixel(0, 0), pixel);
        }
    }

    #[test]
    fn huge_shapes_are_clipped() {
        for code in ["draw.rect(-1e9, -1e9, 2e9, 2e9)", "draw.circle(0, 0, 1e9)"] {
            assert_eq!(ink(&mut drawing(code)), [0, 0, 320, 180], "{code}");
        }
        assert_eq!(ink(&mut drawing("draw.line(-1e9, 7, 1e9, 7)")), [0, 7, 320, 8]);
    }
}

mod text {
    use super::*;

    #[test]
    fn text_width_is_the_width_of_the_ink() {
        for (text, style) in
            [("'Hello'", "nil"), ("2048", "nil"), ("'Éa\\nlonger'", "nil"), ("'Hello'", "{ scale = 3 }")]
        {
            let mut play = drawing(&format!("draw.text({text}, 10, 20, {style})"));
            let [left, _, right, _] = ink(&mut play);
            assert_eq!([left, right], [10, 10 + play.number(&format!("draw.text_width({text}, {style})")) as u32]);
        }
    }

    #[test]
    fn it_aligns_on_x() {
        let width = play("").number("draw.text_width('HH')") as u32;
        for (align, left) in [("left", 100), ("center", 100 - width / 2), ("right", 100 - width)] {
            assert_eq!(ink(&mut drawing(&format!("draw.text('HH', 100, 0, {{ align = '{align}' }})")))[0], left);
        }
    }

    #[test]
    fn lines_are_ten_pixels_apart_and_wrap_at_spaces() {
        let [left, top, right, bottom] = ink(&mut drawing("draw.text('HH HH', 0, 20)"));
        assert!(top >= 20 && bottom <= 30);
        for code in
            ["draw.text('HH HH\\nHH', 0, 20)".into(), format!("draw.text('HH HH HH', 0, 20, {{ width = {right} }})")]
        {
            assert_eq!(ink(&mut drawing(&code)), [left, top, right, bottom + 10], "{code}");
        }
    }

    #[test]
    fn it_is_white_unless_given_a_colour() {
        for (style, color) in [("nil", "#ffffff"), ("'#f00'", "#ff0000"), ("{ color = '#0f0' }", "#00ff00")] {
            let mut play = drawing(&format!("draw.text('H', 0, 0, {style})"));
            let [left, top, ..] = ink(&mut play);
            assert_eq!(play.pixel(left, top), color);
        }
    }
}

mod camera {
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
        assert_eq!(
            play.eval("map.load({ size = { 100, 10 } }) camera.move(500, 0) return camera.position()"),
            "500 40"
        );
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
}
