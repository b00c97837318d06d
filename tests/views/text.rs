//! `draw.text`.

use super::*;

#[test]
fn text_width_is_the_width_of_the_ink() {
    for (text, style) in [("'Hello'", "nil"), ("2048", "nil"), ("'Éa\\nlonger'", "nil"), ("'Hello'", "{ scale = 3 }")]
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
