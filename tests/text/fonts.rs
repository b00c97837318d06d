//! Fonts from images and outlines, the built-in one, and fallbacks.

use image::{Rgba, RgbaImage};

use crate::common::{Folder, Play};
use crate::{drawing, fuzzer, inked};

/// A TrueType font of 800 units to the em, with an ascent of 600 and a descent of 200. Its one character
/// is "A": a box from 100 to 300 across and from the baseline up to 300, with an advance of 500.
fn box_font() -> Vec<u8> {
    nested_box_font(0)
}

/// The same, but "A" is two copies of a glyph that is two copies of another, and so on, down to the box.
fn nested_box_font(depth: i16) -> Vec<u8> {
    let composites = (1..=depth).flat_map(|glyph| [-1, 100, 0, 300, 300, 0x22, glyph + 1, 0, 0x02, glyph + 1, 0]);
    let glyphs: Vec<_> =
        composites.chain([1, 100, 0, 300, 300, 3, 0, 0x0101, 0x0101, 100, 0, 200, 0, 0, 300, 0, -300]).collect();
    let starts: Vec<_> =
        [0].into_iter().chain((0..=depth).map(|glyph| 11 * glyph)).chain([glyphs.len() as i16]).collect();
    let tables: [(&[u8; 4], &[i16]); 7] = [
        (b"cmap", &[0, 1, 0, 3, 0, 12, 6, 12, 0, 65, 1, 1]),
        (b"glyf", &glyphs),
        (b"head", &[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 800, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 300, 300, 0, 0, 2, 0, 0]),
        (b"hhea", &[1, 0, 600, -200, 0, 500, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2]),
        (b"hmtx", &[500, 0, 500, 100]),
        (b"loca", &starts),
        (b"maxp", &[0, 0x5000, 2 + depth]),
    ];
    let bytes = |words: &[i16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let (mut directory, mut body) = (bytes(&[1, 0, tables.len() as i16, 0, 0, 0]), Vec::new());
    for (tag, words) in tables {
        let start = 12 + 16 * tables.len() + body.len();
        directory.extend(tag.iter().chain(&bytes(&[0, 0, 0, start as i16, 0, 2 * words.len() as i16])));
        body.extend(bytes(words));
    }
    [directory, body].concat()
}

/// A game that draws with the font "f". `dots.png` has frames of 4 by 2: a white pixel at the top
/// left, a yellow one in the third column of the second row, and nothing.
fn writing(font: &str, text: &str, style: &str) -> Play {
    let script = format!(
        "font('f', {{ {font} }})
         entity('game', {{ view = {{ draw = function() draw.text('{text}', 0, 0, {{ font = 'f', {style} }}) end }} }})"
    );
    let folder = Folder::new(&[("scripts/main.lua", &script)]);
    folder.write("assets/box.ttf", box_font());
    folder.write("assets/nested.ttf", nested_box_font(2));
    folder.write("assets/bomb.ttf", nested_box_font(30));
    folder.write("assets/cut.ttf", &box_font()[..150]);
    folder.write("assets/box.woff", "wOFF");
    let mut dots = RgbaImage::new(12, 2);
    (dots[(0, 0)], dots[(6, 1)]) = (Rgba([255; 4]), Rgba([255, 255, 0, 255]));
    dots.save(folder.path().join("assets/dots.png")).unwrap();
    Play::start(folder, snout::options())
}

const DOTS: &str = "file = 'dots.png', frame = { 4, 2 }, characters = 'aé_'";

#[test]
fn a_png_glyph_is_as_wide_as_its_ink_and_a_blank_one_half_a_frame() {
    let mut play = writing(DOTS, "aéa_a a\\na", "");
    assert_eq!(inked(&mut play), [[0, 0], [6, 0], [10, 0], [14, 0], [4, 1], [0, 2]]);
    assert_eq!(play.eval("draw.text_width('aéa', { font = 'f' })"), "7");
}

#[test]
fn a_png_font_is_ascii_from_the_space_unless_told() {
    assert_eq!(inked(&mut writing("file = 'dots.png', frame = { 4, 2 }", "!", "")), [[2, 1]]);
}

#[test]
fn the_colour_tints_a_glyph() {
    let mut play = writing(DOTS, "é", "color = '#0ff'");
    assert_eq!(play.pixel(2, 1), "#00ff00");
}

#[test]
fn an_outline_font_is_drawn_at_its_size_with_hard_edges() {
    let boxes = |corners: &[[u32; 2]], [width, height]: [u32; 2]| {
        let of_box = |[left, top]: [u32; 2]| (0..width * height).map(move |it| [left + it % width, top + it / width]);
        let mut pixels: Vec<_> = corners.iter().copied().flat_map(of_box).collect();
        pixels.sort_by_key(|[x, y]| (*y, *x));
        pixels
    };
    assert_eq!(
        inked(&mut writing("file = 'box.ttf', size = 8", "AA\\nA", "")),
        boxes(&[[1, 3], [6, 3], [1, 11]], [2, 3])
    );
    assert_eq!(inked(&mut writing("file = 'box.ttf', size = 16", "A", "")), boxes(&[[2, 6]], [4, 6]));
    let mut play = writing("file = 'box.ttf', size = 11", "A", "");
    let pixels = inked(&mut play);
    assert!(!pixels.is_empty() && pixels.iter().all(|[x, y]| play.pixel(*x, *y) == "#ffffff"));
}

#[test]
fn a_wrong_font_says_what_is_wrong() {
    for (font, style, words) in [
        ("file = 'dots.png'", "", "\"frame\""),
        ("file = 'dots.png', frame = { 4, 2 }, characters = 'abcd'", "", "no frame left for 'd'"),
        ("file = 'box.ttf'", "", "\"size\""),
        ("file = 'cut.ttf', size = 8", "", "assets/cut.ttf: not a whole, valid"),
        ("file = 'bx.ttf', size = 8", "", "did you mean \"box.ttf\"?"),
        ("file = 'box.woff', size = 8", "", "assets/box.woff: the font is in WOFF"),
        ("fallback = 'ff'", "", "did you mean \"f\"?"),
        (DOTS, "font = 'ff'", "did you mean \"f\"?"),
    ] {
        let mut play = writing(font, "a", style);
        play.game.draw();
        let error = play.game.error().expect(font).to_string();
        assert!(error.starts_with("scripts/main.lua:") && error.contains(words), "{error}");
    }
}

#[test]
fn a_glyph_of_a_billion_parts_is_refused() {
    let plain = inked(&mut writing("file = 'box.ttf', size = 8", "A", ""));
    assert_eq!(inked(&mut writing("file = 'nested.ttf', size = 8", "A", "")), plain);
    let mut play = writing("file = 'bomb.ttf', size = 8", "A", "");
    play.game.draw();
    assert!(play.game.error().unwrap().message.contains("too complex to draw"));
}

#[test]
fn a_truncated_outline_font_is_refused() {
    let whole = box_font();
    assert!((0..whole.len()).all(|length| snout_gfx::Face::from_outlines(whole[..length].to_vec(), 8).is_err()));
}

#[test]
fn a_fallback_stands_on_the_same_baseline_and_the_built_in_font_comes_last() {
    let fonts = format!("{DOTS}, fallback = 'box' }}) font('box', {{ file = 'box.ttf', size = 8, fallback = {{ 'f' }}");
    let mut play = writing(&fonts, "éA.", "");
    // The baseline is 6, where the box has it. The built-in full stop is in its glyph's second column.
    assert_eq!(inked(&mut play), [[5, 3], [6, 3], [5, 4], [6, 4], [2, 5], [5, 5], [6, 5], [10, 5]]);
    assert_eq!(play.eval("draw.text_size('é\\nA', { font = 'f' })"), "4 16");
    assert!(play.game.take_notices().is_empty());
}

#[test]
fn a_font_with_no_file_is_the_built_in_one() {
    let mut play = writing("line_height = 13", "Hi", "");
    assert_eq!(inked(&mut play), inked(&mut drawing("draw.text('Hi', 0, 0)")));
    assert_eq!(play.eval("select(2, draw.text_size('a\\nb', { font = 'f' }))"), "26");
}

#[test]
fn the_built_in_font_has_the_alphabets_of_europe() {
    let signs = "ȘșȚțҐґ–—‘’‚“”„‹›…•†‡‰′″№™−≈≠≤≥∞€₽₴₹₩₺₪₫₱₿←↑→↓▲▼◀▶■□●○★♥♪✓";
    let (font, style) = (snout_gfx::Font::built_in(), snout_gfx::Color::WHITE.into());
    for character in ('¡'..='ſ').chain('Ύ'..='Ρ').chain('Σ'..='ώ').chain('Ѐ'..='џ').chain(signs.chars()) {
        assert_eq!(snout_gfx::Layout::new(&font, &character.to_string(), &style).missing(), []);
    }
    let picture = |text: &str| inked(&mut drawing(&format!("draw.text('{text}', 0, 0)")));
    assert_eq!(picture("РОСА ΤΟΝ"), picture("POCA TON"));
    assert_eq!(picture("e\u{301}и\u{306}a\u{200b}\u{fe0f}"), picture("éйa"));
}

#[test]
fn a_missing_character_is_a_box_with_one_notice_that_players_dont_see() {
    let mut play = drawing("draw.text('a日日', 0, 0)");
    assert_eq!(inked(&mut play), inked(&mut drawing("draw.text('a\u{fffd}\u{fffd}', 0, 0)")));
    let notices = play.game.take_notices();
    assert!(
        notices.len() == 1 && notices[0].starts_with("scripts/main.lua:1: the font has no 日 (U+65E5);"),
        "{notices:?}"
    );
    play.game.draw();
    assert!(play.game.take_notices().is_empty());

    let mut shipped = Play::start(play.folder, snout_script::Options { is_shipped: true, ..snout::options() });
    shipped.game.draw();
    assert!(shipped.game.take_notices().is_empty());
}

#[test]
fn fuzzed_outline_fonts_never_panic() {
    fuzzer::fuzz(&[box_font(), nested_box_font(2)], |bytes| {
        snout_gfx::Face::from_outlines(bytes.to_vec(), 16).map(|face| crate::exercise(face, "AA A")).is_ok()
    });
}
