//! Debian's fonts, against FreeType. It reads the `kern` table, where Snout reads `GPOS`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use crate::common::{Folder, Play, repository, stderr, stdout};
use crate::{inked, script};

const FRENCH: &str = "« AVANT-hier, l’œuvre d’Yvette à 5 € » Çà…";
const RUSSIAN: &str = "Съешь ещё этих мягких булок, ГДЕ чай?";
// Some fonts give U+2F47 and U+65E5 one glyph.
const JAPANESE: &str = "日本語の火を消して、カギ子目一二。";

/// How much of each pixel FreeType covers, out of 255, and the text's width.
fn reference(path: &str, size: u32, text: &str) -> (BTreeMap<[i32; 2], i32>, String) {
    let program = repository().join("tests/text/draw_with_freetype.py");
    let output = Command::new("/usr/bin/python3").arg(program).args([path, &size.to_string(), text]).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let printed = stdout(&output);
    let (pixels, width) = printed.trim_end().rsplit_once('\n').unwrap();
    let mut coverage = BTreeMap::new();
    for line in pixels.lines() {
        let numbers: Vec<i32> = line.split(' ').map(|it| it.parse().unwrap()).collect();
        let most = coverage.entry([numbers[0], numbers[1]]).or_default();
        *most = numbers[2].max(*most);
    }
    (coverage, width.to_owned())
}

#[test]
#[ignore = "needs python3-freetype, fonts-dejavu-core, fonts-misaki and fonts-dotgothic16"]
fn glyphs_advances_and_kerning_are_freetypes() {
    // The two flatten curves differently, so a pixel that is close to half covered may go either way.
    for (file, size, text, doubt) in [
        ("dejavu/DejaVuSans.ttf", 13, FRENCH, 24),
        ("dejavu/DejaVuSerif.ttf", 20, FRENCH, 24),
        ("dejavu/DejaVuSans.ttf", 16, RUSSIAN, 24),
        ("misaki/misaki_gothic.ttf", 8, RUSSIAN, 0),
        ("misaki/misaki_gothic.ttf", 8, JAPANESE, 0),
        ("dotgothic16/DotGothic16-Regular.ttf", 16, JAPANESE, 4),
    ] {
        let path = format!("/usr/share/fonts/truetype/{file}");
        let draw = script(&format!("draw.text('{text}', 8, 8, {{ font = 'f' }})"));
        let main = format!("font('f', {{ file = 'f.ttf', size = {size} }}) {draw}");
        let folder = Folder::new(&[("scripts/main.lua", &main), ("pack.toml", "[window]\nwidth = 640")]);
        folder.write("assets/f.ttf", std::fs::read(&path).unwrap());
        let mut play = Play::start(folder, snout::options());
        let drawn: BTreeSet<_> = inked(&mut play).into_iter().map(|pixel| pixel.map(|it| it as i32 - 8)).collect();
        let (coverage, width) = reference(&path, size, text);
        assert_eq!(play.eval(&format!("draw.text_width('{text}', {{ font = 'f' }})")), width, "{file}");
        assert!(drawn.len() > 200 && play.game.take_notices().is_empty(), "{file}");
        for pixel in drawn.iter().chain(coverage.keys()) {
            let level = coverage.get(pixel).copied().unwrap_or(0);
            let agrees = if drawn.contains(pixel) { level >= 128 - doubt } else { level < 128 + doubt };
            assert!(agrees, "{file}: FreeType covers {level} of {pixel:?}");
        }
    }
}

#[test]
#[ignore = "needs fonts-dejavu-core"]
fn a_fuzzed_real_font_never_panics() {
    crate::fuzzer::fuzz(&[std::fs::read("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf").unwrap()], |bytes| {
        snout_gfx::Face::from_outlines(bytes.to_vec(), 12).map(|face| crate::exercise(face, FRENCH)).is_ok()
    });
}
