//! The shapes and pictures of `draw.*`.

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
    for (color, pixel) in [("#1a2", "#11aa22"), ("#F008", "#880000"), ("#12AB56", "#12ab56"), ("#ffffff40", "#404040")]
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

#[test]
fn the_arguments_of_each_reach_the_canvas() {
    for (code, picture) in [
        ("draw.polygon({ 0, 0, 3, 0, 3, 2, 2, 2, 2, 1, 0, 1 }, '#f00')", "rrr. ..r. ...."),
        ("draw.polygon({ 0, 0, 3, 0, 0, 3 }, nil, 'line')", "wwww w.w. ww.. w..."),
        ("draw.ellipse(2, 1, 2, 0, '#0f0')", "...... ggggg. ......"),
        ("draw.arc(0, 0, 2, 0, math.pi / 2)", "www. .ww. .w.. ...."),
        ("draw.line(1, 1, 2, 1, '#00f', 3)", ".bb. .bb. .bb. ...."),
        ("draw.rect(0, 0, 5, 5, nil, 'line', 2)", "wwwww wwwww ww.ww"),
        ("draw.panel('sheet.png', 0, 0, 5, 4, { border = { 1, 1, 2, 2 } })", "rggww. bbby.. yyygg. yyygg. ......"),
        ("draw.cells(buffer.fromstring('\\0\\1\\1'), 2, { '#f00', '#00f' }, 1, 0, { scale_x = 2 })", ".rrbb. .bb..."),
        ("draw.pixel(0, 0, draw.rgb(300, 255, -4))", "y."),
    ] {
        shows(&mut drawing(code), picture);
    }
    assert_eq!(play("").eval("draw.rgb(1, 2, 3.6, 128)"), "#01020480");
}

#[test]
fn scent_is_shaded_over_the_map_from_any_draw() {
    for kind in ["e", "game"] {
        let mut play = play(&format!(
            "scent('way', {{ model = 'distance' }}) entity('source', {{ emits = {{ way = 2 }} }})
             entity('{kind}', {{ view = {{ draw = function() draw.scent('way', {{ color = '#0f0' }}) end }} }})"
        ));
        play.eval("map.load({ size = { 80, 45 } }) spawn('source', { x = 20, y = 4 }) camera.move(168, 0)");
        play.eval(if kind == "e" { "spawn('e')" } else { "" });
        assert_eq!([8, 16, 24].map(|x| play.ticks(1).pixel(x, 0)), ["#00ff00", "#008000", "#000000"], "{kind}");
    }
}
