//! `draw.with` and `draw.layer`, as scripts use them. The `gfx` crate's tests compare their pixels with a model.

use super::*;

#[test]
fn a_transform_lasts_for_its_body() {
    for (options, picture) in [
        ("x = 1, y = 1", "w... .rg. .b.. ...."),
        ("x = 3, flip_x = true", "wgr. ..b. ...."),
        ("x = 3, rotation = math.pi / 2", "wbr. ..g. ...."),
        ("scale = 2, clip = { 1, 1, 2, 2 }", "w... .rg. .b.. ...."),
        ("x = 1, alpha = 0", "w... ...."),
    ] {
        let code = format!("draw.with({{ {options} }}, function() draw.sprite('tile.png', 0, 0) end) draw.pixel(0, 0)");
        shows(&mut drawing(&code), picture);
    }
}

#[test]
fn an_entity_gives_its_place_and_its_pose() {
    let mut play = showing("view = { draw = function(e) draw.with(e, function() draw.rect(0, 0, 2, 1) end) end }");
    shows(&mut play, ".... .... ..ww ....");
    play.eval("e.view.rotation = math.pi / 2");
    shows(&mut play, ".... .... .w.. .w..");
    play.eval("e.view.alpha = 0.5");
    assert_eq!(play.pixel(1, 2), "#808080");
}

#[test]
fn a_layer_takes_holes_and_fades_as_one_picture() {
    let hole = "draw.rect(0, 0, 4, 1, '#f00')
        draw.layer({ color = '#00f' }, function() draw.with({ blend = 'erase' }, function() draw.pixel(1, 0) end) end)";
    shows(&mut drawing(hole), "brbb bbbb");
    let mut play = drawing("draw.layer({ alpha = 0.5 }, function() draw.pixel(0, 0) draw.pixel(0, 0, '#f00') end)");
    assert_eq!(play.pixel(0, 0), "#800000");
}

#[test]
fn an_error_in_the_body_leaves_the_canvas_as_it_was() {
    let code = "for _ = 1, 20 do
            pcall(draw.with, { x = 9, alpha = 0 }, function() draw.layer(nil, function() error('no') end) end)
        end
        draw.pixel(1, 0)";
    shows(&mut drawing(code), ".w.");
}

#[test]
fn what_cannot_be_drawn_is_an_error_at_its_line() {
    for (code, words) in [
        ("draw.with({ rotaton = 1 }, print)", "\"rotation\""),
        ("draw.with({ scale = 0 / 0 }, print)", "finite"),
        ("draw.with({ clip = { 1, 2, 3 } }, print)", "four numbers"),
        ("draw.with({})", "a function"),
        ("local function deeper() draw.layer(nil, deeper) end deeper()", "limit is 8"),
        ("draw.polygon({ 1, 2, 3 })", "no y"),
        ("draw.polygon({ 1, math.huge })", "finite"),
        ("draw.polygon(table.create(9000, 1))", "4096"),
        ("draw.arc(0, 0, 0 / 0, 0, 1)", "finite"),
        ("draw.ellipse(0, 0, 1, 1e13)", "finite"),
        ("draw.line(0, 0, 1, 1, nil, -1)", "a width"),
        ("draw.panel('tile.png', 0, 0, 9, 9, { border = 1 })", "no middle"),
        ("draw.cells(buffer.fromstring('\\2'), 1, { '#fff' }, 0, 0)", "holds 2"),
        ("draw.cells(buffer.create(1), 0, { '#fff' }, 0, 0)", "columns"),
        ("draw.scent('smoke')", "smoke"),
    ] {
        let mut play = drawing(&format!("\n{code}"));
        play.game.draw();
        let error = play.game.error().expect(code);
        assert!(error.message.contains(words) && error.place.as_ref().is_some_and(|it| it.line == 2), "{error:#}");
    }
}
