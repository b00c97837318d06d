//! BMFont, in its three forms.

use image::{Rgba, RgbaImage};
use snout_assets::Assets;
use snout_assets::font::FontFile;

use crate::common::{Folder, Play};
use crate::{fuzzer, inked, script};

/// "A" is 2 by 2, and "é" is one pixel on a second page.
const TEXT: &str = r#"info face="Two words" size=8 padding=0,0,0,0
common lineHeight=6 base=4 scaleW=4 scaleH=2 pages=2 packed=0
page id=0 file="page 0.png"
page id=1 file="page 1.png"
chars count=2
char id=65   letter="""  x=0 y=0 width=2 height=2 xoffset=1 yoffset=2 xadvance=5 page=0 chnl=15
char id=233  x=3 y=1 width=1 height=1 xoffset=0 yoffset=3 xadvance=2 page=1 chnl=15
kernings count=1
kerning first=65 second=233 amount=-1
"#;

fn xml() -> String {
    let quoted =
        |pair: &str| pair.split_once('=').map(|(key, value)| format!(" {key}=\"{}\"", value.trim_matches('"')));
    let element = |line: &str| {
        let line = line.replace("\"page ", "\"page&#32;");
        format!("<{}{}/>\n", line.split(' ').next().unwrap(), line.split(' ').filter_map(quoted).collect::<String>())
    };
    format!("<?xml version=\"1.0\"?>\n<font>\n{}</font>", TEXT.lines().map(element).collect::<String>())
}

fn binary() -> Vec<u8> {
    let shorts = |shorts: &[i16]| shorts.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let block = |kind: u8, body: &[u8]| [&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat();
    [
        b"BMF\x03".to_vec(),
        block(1, &[0; 15]),
        block(2, &shorts(&[6, 4, 4, 2, 2, 0, 0, 0])[..15]),
        block(3, b"page 0.png\0page 1.png\0"),
        block(4, &shorts(&[65, 0, 0, 0, 2, 2, 1, 2, 5, 0x0f00, 233, 0, 3, 1, 1, 1, 0, 3, 2, 0x0f01])),
        block(5, &shorts(&[65, 0, 233, 0, -1])),
    ]
    .concat()
}

/// The first page is white on clear, and the second white on black.
fn play(description: impl AsRef<[u8]>, options: &str) -> Play {
    let text = script("draw.text('AéA\\né', 0, 0, { font = 'f' })");
    let folder = Folder::new(&[("scripts/main.lua", &format!("font('f', {{ file = 'ui/f.fnt', {options} }}) {text}"))]);
    folder.write("assets/ui/f.fnt", description);
    let mut pages = [RgbaImage::new(4, 2), RgbaImage::from_pixel(4, 2, Rgba([0, 0, 0, 255]))];
    (pages[0][(0, 0)], pages[0][(1, 1)], pages[1][(3, 1)]) = (Rgba([255; 4]), Rgba([255, 0, 255, 255]), Rgba([255; 4]));
    for (index, page) in pages.iter().enumerate() {
        page.save(folder.path().join(format!("assets/ui/page {index}.png"))).unwrap();
    }
    Play::start(folder, snout::options())
}

#[test]
fn each_form_draws_the_same() {
    let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [&TEXT.as_bytes()[..12], b"\xe9", TEXT[12..].trim_end().as_bytes()].concat();
    for form in [TEXT.into(), windows.into(), utf16, latin1, xml().into(), binary()] {
        assert_eq!(inked(&mut play(form, "")), [[1, 2], [7, 2], [2, 3], [4, 3], [8, 3], [0, 9]]);
    }
}

#[test]
fn an_edit_in_play_changes_the_font() {
    let mut play = play(TEXT, "");
    play.folder.edit("assets/ui/f.fnt", "lineHeight=6", "lineHeight=9");
    assert!(play.game.has_changed());
    play.game.reload().unwrap();
    assert_eq!(inked(&mut play).last(), Some(&[0, 12]));
}

#[test]
fn too_much_text_at_once_is_refused() {
    let mut play = play(TEXT.replace("xadvance=5", "xadvance=0"), "");
    play.folder.edit("scripts/main.lua", "'AéA\\né', 0, 0, {", "('A'):rep(2000), 0, 0, { scale = 64,");
    assert!(play.game.has_changed());
    play.game.reload().unwrap();
    play.game.draw();
    assert!(play.game.error().unwrap().message.contains("too much text to draw at once"));
}

#[test]
fn kerning_can_be_turned_off() {
    assert_eq!(inked(&mut play(TEXT, "kerning = false")), [[1, 2], [8, 2], [2, 3], [5, 3], [9, 3], [0, 9]]);
}

#[test]
fn a_glyph_keeps_its_colours_or_is_one_channel() {
    assert_eq!(play(TEXT, "").pixel(2, 3), "#ff00ff");
    let channel = |bit: u8| play(TEXT.replacen("chnl=15", &format!("chnl={bit}"), 1), "").pixel(2, 3);
    assert_eq!([channel(1), channel(2)], ["#ffffff", "#000000"]);
}

#[test]
fn a_wrong_file_is_named_with_its_line() {
    for (from, to, words) in [
        ("x=3", "x=4", "f.fnt:7: f.file: 'é' lies outside its image"),
        ("x=3", "x=three", "\"x\" must be a number"),
        ("page=1", "page=7", "there is no page 7"),
        ("width=2", "width=2000", "the limit is 1024 pixels"),
        ("page 1.png", "page1.png", "did you mean \"ui/page 1.png\"?"),
        ("page 1.png", "page 1.tga", "export the font with PNG pages"),
        ("page 1.png", "../../../x.png", "leads out of the pack"),
        ("id=1", "id=256", "from 0 to 255"),
    ] {
        let error = play(TEXT.replacen(from, to, 1), "").game.error().expect(to).to_string();
        assert!(error.starts_with("assets/ui/f.fnt:") && error.contains(words), "{error}");
    }
}

#[test]
fn a_truncated_file_is_an_error_that_names_it() {
    for whole in [TEXT.into(), xml().into(), binary()] {
        for length in [0, 3, whole.len() / 4, whole.len() / 2, whole.len() - 5] {
            let error = play(&whole[..length], "").game.error().expect("an error").to_string();
            assert!(error.contains("assets/ui/f.fnt") && error.contains("not a whole"), "{length}: {error}");
        }
    }
}

#[test]
fn fuzzed_files_never_panic() {
    let folder = play(TEXT, "").folder;
    fuzzer::fuzz(&[TEXT.into(), xml().into(), binary()], |bytes| {
        folder.write("assets/ui/f.fnt", bytes);
        let packs = [snout::folder::open(folder.path()).unwrap()];
        let page = |name: &str| Assets::default().image(&packs, name);
        let face = FontFile::read(&packs, "ui/f.fnt").and_then(|file| file.into_bmfont(page));
        face.map(|face| crate::exercise(face, "AéA AAéé")).is_ok()
    });
}
