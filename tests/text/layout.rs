//! Line breaks, sizes and `reveal`.

use snout_gfx::{Color, Font, Layout, TextStyle};

use crate::common::Play;
use crate::picture;

/// The lines of a text, with `|` between them, in as much room as `room` takes.
fn wrapped(text: &str, room: &str) -> String {
    let font = Font::built_in();
    let style = TextStyle { width: font.width(room, &Color::WHITE.into()), ..Color::WHITE.into() };
    font.lines(text, &style).collect::<Vec<_>>().join("|")
}

#[test]
fn lines_break_where_unicode_allows() {
    for (text, room, lines) in [
        ("one two   three", "one two", "one two|three"),
        ("a well-worn hat", "a well-wor", "a well-|worn hat"),
        ("火を消しておくれ。", "火を消しておくれ", "火を消しておく|れ。"),
        ("HP 10 を回復する", "HP 10 を回復", "HP 10 を回復|する"),
        ("Eh bien !", "Eh bien ", "Eh|bien !"),
        ("dit « non »", "dit « no", "dit|« non »"),
        ("ah non »", "ah non ", "ah|non »"),
        ("sagt »nein« zu", "sagt »nei", "sagt|»nein«|zu"),
        ("pay 5\u{a0}€", "pay 5 ", "pay|5\u{a0}€"),
        ("HHHHHHH", "HHH", "HHH|HHH|H"),
        ("  HHHH", "  HHH", "  HHH|H"),
        ("one\r\n\r\ntwo\n", "one two", "one||two"),
    ] {
        assert_eq!(wrapped(text, room), lines);
    }
}

#[test]
fn characters_that_share_a_slot_of_the_cache_keep_their_own_glyphs() {
    let (font, style) = (Font::built_in(), Color::WHITE.into());
    // Each pair is 1,024 apart, and the font lacks the last.
    for pair in [['!', 'С'], ['.', 'Ю'], ['i', '\u{469}']] {
        let alone = pair.map(|it| Font::built_in().width(&it.to_string(), &style) + 1.0);
        assert_ne!(alone[0], alone[1]);
        let text = String::from_iter(pair).repeat(3);
        assert_eq!(font.width(&text, &style) + 1.0, 3.0 * (alone[0] + alone[1]), "{text}");
    }
}

#[test]
fn a_soft_hyphen_shows_only_at_the_end_of_a_line() {
    let soft = |width| picture(&format!("draw.text('Schatz\u{ad}kiste', 0, 0, {{ width = {width} }})"));
    assert_eq!(soft(100), picture("draw.text('Schatzkiste', 0, 0)"));
    assert_eq!(soft(40), picture("draw.text('Schatz-\\nkiste', 0, 0)"));
}

#[test]
fn wrapping_loses_nothing_and_keeps_within_its_width() {
    let pieces = [
        "a", "W", "word", " ", "  ", "-", "\n", "\r\n", "日", "。", "e\u{301}", "\u{ad}", "\u{200b}", "« ", " »", "\t",
    ];
    let (font, mut random) = (Font::built_in(), fastrand::Rng::with_seed(1));
    let bare = |text: &str| text.replace(|it: char| it.is_whitespace() || it == '\u{200b}', "");
    for _ in 0..2000 {
        let text: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let style = TextStyle { width: random.u32(0..60).into(), ..Color::WHITE.into() };
        assert_eq!(bare(&font.lines(&text, &style).collect::<String>()), bare(&text));
        // Spaces may overhang, and a line has at least one character.
        if !text.contains([' ', '\t']) {
            assert!(Layout::new(&font, &text, &style).width() <= style.width.max(5.0), "{text:?} in {}", style.width);
        }
    }
}

#[test]
fn text_is_measured_outside_draw() {
    let mut play = Play::new("");
    for (arguments, size) in [
        ("'HH'", "9 10"),
        ("''", "0 0"),
        ("'HH HH H', { width = 10, reveal = 1, outline = '#f00' }", "9 30"),
        ("'H\\nH', { line_height = 7, scale = 2 }", "8 28"),
        ("'[#f00]HH[/]', { markup = true }", "9 10"),
    ] {
        assert_eq!(play.eval(&format!("draw.text_size({arguments})")), size, "{arguments}");
    }
    assert_eq!(play.eval("draw.text_length('[#f00]e\u{301}[/] 日\\r\\nx', { markup = true })"), "5");
}

#[test]
fn reveal_shows_characters_where_they_will_stay() {
    let revealed = |count| picture(&format!("draw.text('Hé HHH', 0, 0, {{ width = 20, reveal = {count} }})"));
    assert_eq!(revealed("4.9"), picture("draw.text('Hé\\nH', 0, 0)"));
    assert_eq!(revealed("math.huge"), picture("draw.text('Hé\\nHHH', 0, 0)"));
    assert!(revealed("0").is_empty() && revealed("-3").is_empty());
    assert_eq!(picture("draw.text('HH', 9, 0, { align = 'right', reveal = 1 })"), picture("draw.text('H', 0, 0)"));
}

#[test]
fn fuzzed_markup_never_panics() {
    let (font, style) = (Font::built_in(), TextStyle { width: 20.0, ..Color::WHITE.into() });
    let names = [("é".to_owned(), Color::BLACK)];
    crate::fuzzer::fuzz(&["[#f80]« a\u{ad}é [é]日。[/][[e\u{301}\r\n »[/]".into()], |bytes| {
        let markup = snout_gfx::Markup::parse(&String::from_utf8_lossy(bytes), &names);
        assert!(markup.colors.iter().all(|(offset, _)| markup.text.is_char_boundary(*offset)));
        font.lines(&markup.text, &style).count() > 0 && markup.colors.len() == 4
    });
}
