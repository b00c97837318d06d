//! Where text may be cut: into the characters that a reader sees, and into lines.

use unicode_segmentation::UnicodeSegmentation;

/// Grapheme clusters, with their offsets.
pub(super) fn characters(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (offset, &text[offset..]);
        let character = match rest.as_bytes() {
            [0x20..0x80, 0..0x80, ..] | [0..0x80] => &rest[..1],
            _ => rest.graphemes(true).next()?,
        };
        offset += character.len();
        Some((start, character))
    })
}

/// The offsets at which a line may start, by Unicode's algorithm.
pub(super) fn line_starts(paragraph: &str) -> impl Iterator<Item = usize> {
    let offsets = unicode_linebreak::linebreaks(paragraph).map(|(offset, _)| offset);
    offsets.filter(|offset| !is_inside_guillemet(paragraph.split_at(*offset)))
}

/// French puts spaces inside « and », which stay with their words. German's »word« has none.
fn is_inside_guillemet((before, after): (&str, &str)) -> bool {
    let opens = before.strip_suffix("« ").is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '(']));
    let closes = after.strip_prefix('»').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    opens || closes
}

/// Whether it only guides breaking, joining, direction or the choice of a glyph.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character,
        '\r' | '\u{34f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}
