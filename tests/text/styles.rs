//! Colour tags, outlines and shadows.

use std::collections::{BTreeMap, BTreeSet};

use snout_gfx::Color;

use crate::picture;

#[test]
fn tags_nest_and_span_lines() {
    let tagged =
        "draw.text('H[#f00]H[key]H H[/]H[/]H', 0, 0, { width = 15, color = '#00f', markup = { key = '#0f0' } })";
    let apart = "for i, color in { '#00f', '#f00', '#0f0', '#0f0', '#f00', '#00f' } do
        draw.text('H', (i - 1) % 3 * 5, (i - 1) // 3 * 10, color) end";
    assert_eq!(picture(tagged), picture(apart));
}

#[test]
fn what_is_not_a_tag_is_text() {
    for (marked, plain) in [("[Space] [#ff] [/] [] [é", "[Space] [#ff] [/] [] [é"), ("[[#f00]a[[[#fff]", "[#f00]a[")]
    {
        let marked = picture(&format!("draw.text('{marked}', 0, 0, {{ markup = true }})"));
        assert_eq!(marked, picture(&format!("draw.text('{plain}', 0, 0)")));
    }
}

#[test]
fn the_colours_alpha_fades_a_tag() {
    let tagged = picture("draw.text('[#f00]H', 0, 0, { markup = true, color = '#fff8' })");
    assert_eq!(tagged, picture("draw.text('H', 0, 0, '#f008')"));
}

#[test]
fn an_outline_or_a_shadow_covers_each_pixel_once_and_none_under_a_glyph() {
    let around = || (-1..=1).flat_map(|y| (-1..=1).map(move |x| [x, y])).collect::<Vec<_>>();
    for (key, offsets) in [("outline", around()), ("shadow", vec![[1, 1]])] {
        for (alpha, scale) in [("ff", 1), ("ff", 3), ("80", 1), ("80", 2)] {
            let text = |style: &str| picture(&format!("draw.text('Wég_\\nÉ.%', 9, 9, {{ scale = {scale}, {style} }})"));
            let glyphs: BTreeSet<_> = text("").into_iter().map(|(pixel, _)| pixel).collect();
            let shade = |color: &str| Color::parse(&format!("{color}{alpha}")).unwrap().over(Color::BLACK);
            let mut expected = BTreeMap::new();
            for ([x, y], [dx, dy]) in glyphs.iter().flat_map(|pixel| offsets.iter().map(move |it| (pixel, it))) {
                expected.insert([x.strict_add_signed(dx * scale), y.strict_add_signed(dy * scale)], shade("#0000ff"));
            }
            expected.extend(glyphs.iter().map(|pixel| (*pixel, shade("#ff0000"))));
            let drawn = text(&format!("color = '#ff0000{alpha}', {key} = '#00f'"));
            assert_eq!(BTreeMap::from_iter(drawn), expected, "{key} {alpha} {scale}");
        }
    }
}

#[test]
fn a_shadow_does_not_show_through_a_faded_outline() {
    let with =
        |style: &str| picture(&format!("draw.text('Wég', 9, 9, {{ color = '#fff8', outline = '#00f', {style} }})"));
    let (outlined, shadowed) = (with(""), with("shadow = '#f00'"));
    assert!(shadowed.len() > outlined.len() && outlined.iter().all(|pixel| shadowed.contains(pixel)));
}

#[test]
fn text_follows_draw_with() {
    let scaled =
        picture("draw.with({ x = 4, y = 6, scale = 2 }, function() draw.text('Hé', 1, 1, { outline = '#00f' }) end)");
    assert_eq!(scaled, picture("draw.text('Hé', 6, 8, { outline = '#00f', scale = 2 })"));
}

#[test]
fn text_is_clipped_at_every_edge() {
    let at = |x: i32, y: i32| picture(&format!("draw.text('Wg', {x}, {y}, {{ outline = '#00f', shadow = '#0f0' }})"));
    for (x, y) in [(-11, 50), (-4, -5), (320, 50), (315, 176), (50, -11), (50, 179)] {
        let moved = at(50, 50).into_iter().filter_map(|([px, py], color)| {
            let pixel = [px.checked_add_signed(x - 50)?, py.checked_add_signed(y - 50)?];
            (pixel[0] < 320 && pixel[1] < 180).then_some((pixel, color))
        });
        assert_eq!(at(x, y), moved.collect::<Vec<_>>(), "{x} {y}");
    }
}
