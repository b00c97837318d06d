//! A view's picture and its pose.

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
