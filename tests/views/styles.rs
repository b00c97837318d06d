//! The keys of a view that recolour it, stretch it or change its picture.

use super::*;

#[test]
fn a_script_a_kind_and_draw_sprite_take_the_same_keys() {
    for (change, picture) in [
        ("fill = '#fff'", ".... .ww. .w.. ...."),
        ("outline = '#ff0'", ".yy. yrgy yby. .y.."),
        ("palette = { ['#f00'] = '#00f', ['#0000ff'] = '#ff0' }", ".... .bg. .y.. ...."),
        ("scale_x = 2", ".... rrgg bb.. ...."),
        ("scale_y = -1", ".... .b.. .rg. ...."),
        ("blend = 'multiply'", ".... .... .... ...."),
    ] {
        let mut play = showing("view = { sprite = 'tile.png' }");
        play.eval(&format!("e.view.{change}"));
        shows(&mut play, picture);
        shows(&mut showing(&format!("view = {{ sprite = 'tile.png', {change} }}")), picture);
        shows(&mut drawing(&format!("draw.sprite('tile.png', 2, 2, {{ origin = {{ 1, 1 }}, {change} }})")), picture);
    }
}

#[test]
fn each_blend_mode_mixes_with_what_is_under() {
    for (blend, pixel) in [("normal", "#80ff00"), ("add", "#c0ffc0"), ("multiply", "#208000"), ("erase", "#000000")] {
        let mut play = play(&format!(
            "entity('e', {{ size = {{ 2, 2 }}, view = {{ color = '#80ff00', blend = '{blend}' }} }})
             entity('game', {{ view = {{ background = '#4080c0' }}, init = function() spawn('e') end }})"
        ));
        assert_eq!([play.pixel(0, 0), play.pixel(1, 1)], [pixel, "#4080c0"], "{blend}");
    }
}

#[test]
fn a_script_changes_the_picture_and_the_layer_of_one_entity() {
    let mut play = showing("size = { 2, 2 }, view = { sprite = 'tile.png', frame = { 2, 2 } }");
    play.eval("spawn('e', { x = 3, y = 2 }) e.view.sprite = 'sheet.png' e.view.frame = 2");
    shows(&mut play, ".... .yrg .yb.");
    play.eval("e.view.layer = 1 e.view.color = '#fff'");
    shows(&mut play, ".... .wwg .ww.");
    assert_eq!(play.eval("e.view.sprite, e.view.color, e.view.layer"), "nil #ffffff 1");
    play.eval("e.view.color = nil");
    shows(&mut play, ".... ..rg ..b.");
}

#[test]
fn a_colour_fills_the_shape_of_its_body() {
    shows(&mut showing("radius = 2, view = { color = '#fff' }"), ".ww. wwww wwww .ww.");
    let mut play = showing("size = { 'w', 'w' }, model = { w = 2 }, view = { color = '#fff' }");
    play.eval("e.w = 4");
    shows(&mut play, "wwww. wwww. wwww. wwww. .....");
    let mut play = self::play("tile('ramp', { solid = true, slope = { 0, 1 }, view = { color = '#fff' } })");
    play.eval("map.load({ size = { 80, 45 }, tile_size = 4 }) map.set(0, 0, 'ramp')");
    shows(&mut play, "...w. ..ww. .www. wwww. .....");
}

#[test]
fn a_state_resets_only_the_keys_that_it_sets() {
    let mut play = showing(
        "view = { sprite = 'tile.png', outline = '#00f' }, initial = 'well',
         states = { well = {}, hurt = { view = { fill = '#fff', outline = false } } }",
    );
    let keys = "e.view.fill, e.view.outline, e.view.scale_x";
    assert_eq!(play.eval(&format!("e.view.scale_x = 3 e:go('hurt') return {keys}")), "#ffffff nil 3");
    assert_eq!(play.eval(&format!("e.view.fill = '#f00' e:go('well') return {keys}")), "nil #0000ff 3");
}

#[test]
fn a_reload_keeps_what_play_changed_and_takes_the_new_defaults() {
    let mut play = showing("view = { sprite = 'tile.png', frame = { 2, 2 }, outline = '#00f' }");
    play.eval("e.view.sprite = 'sheet.png'");
    play.folder.edit("scripts/main.lua", "outline = '#00f'", "tint = '#0ff'");
    play.game.reload().unwrap();
    shows(&mut play, ".... ..g. .bb. ....");
}

#[test]
fn a_rewind_brings_back_the_style_of_its_time() {
    let mut play = showing("view = { sprite = 'tile.png' }");
    play.eval("e.view.fill = '#ff0'");
    let (snapshot, hash) = (play.game.snapshot().unwrap(), play.game.hash().unwrap());
    play.eval("e.view.fill = nil");
    assert_ne!(play.game.hash().unwrap(), hash);
    play.game.restore(&snapshot).unwrap();
    shows(&mut play, "... .yy .y.");
}

#[test]
fn a_stored_entity_comes_back_with_every_key() {
    let describe = "local v = e.view
        return v.sprite, v.color, v.layer, v.scale_x, v.scale_y, v.fill, v.outline, v.blend,
            v.palette and v.palette['#ff0000'], v.light and `{v.light.radius} {v.light.color} {v.light.shadows} {v.light.offset[2]}`";
    for change in [
        "v.sprite, v.layer, v.scale_x, v.scale_y, v.fill = 'sheet.png', 2, 3, 4, '#1234'",
        "v.color, v.blend, v.palette, v.light = '#abc', 'add', { ['#f00'] = '#0f0' }, { color = '#f80', shadows = true, offset = { 1, 2 } }",
        "v.sprite, v.outline, v.light = nil, nil, nil",
    ] {
        let mut play = showing("view = { sprite = 'tile.png', outline = '#00f', light = { radius = 9 } }");
        play.eval(&format!("local v = e.view {change}"));
        let before = play.eval(describe);
        play.eval("save.set('room', world.store('e')) e:despawn() e = world.restore(save.get('room'))[1]");
        assert_eq!(play.eval(describe), before);
    }
}

#[test]
fn a_wrong_value_is_named_and_changes_nothing() {
    let mut play = showing("view = { sprite = 'tile.png' }");
    for (change, words) in [
        ("blend = 'ad'", "\"add\""),
        ("sprite = 'tiles.png'", "tile.png"),
        ("scale_x = 0 / 0", "finite"),
        ("palette = { red = '#fff' }", "red"),
        ("palette = { ['#f00'] = '#fff', ['#ff0000'] = '#000' }", "twice"),
        ("light = { raduis = 3 }", "\"radius\""),
        ("light = { radius = 1e9 }", "1024"),
        ("ambient = '#000'", "only the game"),
    ] {
        let error = play.game.eval(&format!("e.view.{change}")).unwrap_err().to_string();
        assert!(error.contains(words), "{change}: {error}");
        shows(&mut play, ".... .rg. .b.. ....");
    }
}

#[test]
fn a_particle_goes_through_its_sprites_frames() {
    let mut play = play("");
    play.eval("world.particles(1, 1, { count = 1, speed = 0, life = 1, sprite = 'sheet.png', frame = { 2, 2 } })");
    shows(&mut play, "rg. bb.");
    shows(play.ticks(35), "yy. yy.");
    shows(play.ticks(30), "... ...");
}
