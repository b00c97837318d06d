//! Turns text into glyphs in lines. Lengths here are in the font's pixels, before scaling.

use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::{TextStyle, breaks};
use crate::Font;
use crate::font::{GlyphId, Letter};

const SOFT_HYPHEN: char = '\u{ad}';
/// How many of the missing characters are kept, to be named.
const MOST_MISSING: usize = 8;

pub struct Layout<'a> {
    pub(super) font: &'a Font,
    pub(super) style: &'a TextStyle,
    pub(super) glyphs: SmallVec<[Glyph; 24]>,
    pub(super) lines: SmallVec<[Line; 2]>,
    characters: u32,
    missing: Vec<char>,
}

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub id: GlyphId,
    /// Where its character is in the text, in bytes.
    pub offset: u32,
    /// The same, in characters.
    pub character: u32,
    /// From the start of its line.
    pub x: i64,
    pub role: Role,
    advance: i32,
    /// With the glyph before it.
    kerning: i32,
    may_start_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Ink,
    /// It may overhang the end of a line.
    Space,
    /// It becomes ink if a line breaks after it.
    SoftHyphen,
}

pub(super) struct Line {
    pub glyphs: Range<usize>,
    pub width: i64,
    bytes: Range<usize>,
}

impl<'a> Layout<'a> {
    /// It is large, so it is built in the caller's frame.
    #[inline(always)]
    pub fn new(font: &'a Font, text: &str, style: &'a TextStyle) -> Self {
        let (glyphs, lines, missing) = (SmallVec::new(), SmallVec::new(), Vec::new());
        let mut layout = Self { font, style, glyphs, lines, characters: 0, missing };
        layout.add_text(text);
        layout
    }

    /// Of the widest line, in the canvas's pixels.
    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| line.width).max().unwrap_or(0) as f64 * f64::from(self.style.scale)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * f64::from(self.line_height() * self.style.scale)
    }

    /// As `reveal` counts them.
    pub fn characters(&self) -> u32 {
        self.characters
    }

    /// The first few characters that the font has no glyph for.
    pub fn missing(&self) -> &[char] {
        &self.missing
    }

    pub(super) fn line_height(&self) -> u32 {
        self.style.line_height.unwrap_or(self.font.line_height())
    }

    fn add_text(&mut self, text: &str) {
        let mut start = 0;
        for with_end in text.split_inclusive('\n') {
            let paragraph = with_end.trim_end_matches(['\n', '\r']);
            let first = self.glyphs.len();
            self.add_glyphs(paragraph, start);
            self.add_lines(first, paragraph, start);
            self.characters += u32::from(with_end.ends_with('\n'));
            start += with_end.len();
        }
    }

    fn add_glyphs(&mut self, paragraph: &str, start: usize) {
        let mut previous = None;
        for (offset, character) in breaks::characters(paragraph) {
            let mut code_points = character.chars();
            match (code_points.next(), code_points.next()) {
                (Some(only), None) => self.add_glyph(only, start + offset, &mut previous),
                _ => character.nfc().for_each(|part| self.add_glyph(part, start + offset, &mut previous)),
            }
            self.characters += 1;
        }
    }

    #[inline(always)]
    fn add_glyph(&mut self, code_point: char, offset: usize, previous: &mut Option<GlyphId>) {
        let (shown, role) = match code_point {
            '!'..='~' => (code_point, Role::Ink),
            ' ' | '\t' | '\u{3000}' => (code_point, Role::Space),
            SOFT_HYPHEN => ('-', Role::SoftHyphen),
            _ if breaks::is_invisible(code_point) => return,
            _ => (code_point, Role::Ink),
        };
        let Letter { id, advance, .. } = match self.font.find(shown) {
            Some(letter) => letter,
            None => self.substitute(shown),
        };
        let left = if role == Role::SoftHyphen { None } else { previous.replace(id) };
        self.glyphs.push(Glyph {
            id,
            offset: offset as u32,
            character: self.characters,
            x: 0,
            role,
            advance,
            kerning: if let Some(left) = left { self.font.kerning(left, id) } else { 0 },
            may_start_line: false,
        });
    }

    #[cold]
    fn substitute(&mut self, lacking: char) -> Letter {
        let shown = if lacking.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
        if shown != ' ' && self.missing.len() < MOST_MISSING && !self.missing.contains(&lacking) {
            self.missing.push(lacking);
        }
        self.font.find(shown).expect("the built-in face has it")
    }

    /// Makes lines of a paragraph, whose glyphs are those from `first` on and whose text is at the byte `start`.
    fn add_lines(&mut self, mut first: usize, paragraph: &str, start: usize) {
        let mut first_byte = start;
        if self.style.width.is_finite() {
            let mut starts = breaks::line_starts(paragraph).peekable();
            for glyph in &mut self.glyphs[first..] {
                while starts.next_if(|offset| start + offset <= glyph.offset as usize).is_some() {
                    glyph.may_start_line = true;
                }
            }
            while let Some((next, is_allowed)) = self.next_line(first) {
                let spaces = self.glyphs[first..next].iter().rev().take_while(|it| it.role == Role::Space).count();
                if is_allowed && self.glyphs[next - 1].role == Role::SoftHyphen {
                    self.glyphs[next - 1].role = Role::Ink;
                }
                self.add_line(first..next - spaces, first_byte..self.glyphs[next - spaces].offset as usize);
                (first, first_byte) = (next, self.glyphs[next].offset as usize);
            }
        }
        self.add_line(first..self.glyphs.len(), first_byte..start + paragraph.len());
    }

    /// The glyph that starts the line after the one that `first` starts, unless all the rest fit; and whether that
    /// is a place to break, and not a cut through a word.
    fn next_line(&self, first: usize) -> Option<(usize, bool)> {
        // The last glyph's advance includes a pixel of spacing.
        let room = self.style.width / f64::from(self.style.scale) + 1.0;
        let (head, rest) = self.glyphs[first..].split_first()?;
        let mut pen = head.step() - i64::from(head.kerning);
        let (mut before, mut has_ink, mut best) = (head, head.role == Role::Ink, None);
        for (index, glyph) in (first + 1..).zip(rest) {
            let hyphen_fits = before.role != Role::SoftHyphen || (pen + i64::from(before.advance)) as f64 <= room;
            if glyph.may_start_line && has_ink && hyphen_fits {
                best = Some(index);
            }
            pen += glyph.step();
            if pen as f64 > room && glyph.role == Role::Ink && glyph.character != before.character {
                return Some((best.unwrap_or(index), best.is_some()));
            }
            (before, has_ink) = (glyph, has_ink || glyph.role == Role::Ink);
        }
        None
    }

    fn add_line(&mut self, range: Range<usize>, bytes: Range<usize>) {
        let glyphs = &mut self.glyphs[range.clone()];
        let mut pen = glyphs.first().map_or(0, |first| -i64::from(first.kerning));
        for glyph in glyphs {
            glyph.x = pen + i64::from(glyph.kerning);
            pen += glyph.step();
        }
        self.lines.push(Line { glyphs: range, width: (pen - 1).max(0), bytes });
    }
}

impl Glyph {
    /// How far it moves the pen.
    fn step(&self) -> i64 {
        if self.role == Role::SoftHyphen { 0 } else { i64::from(self.kerning + self.advance) }
    }
}

impl Font {
    /// The text of each line, once it is wrapped.
    pub fn lines<'a>(&self, text: &'a str, style: &TextStyle) -> impl Iterator<Item = &'a str> + use<'a> {
        Layout::new(self, text, style).lines.into_iter().map(|line| &text[line.bytes])
    }

    pub fn width(&self, text: &str, style: &TextStyle) -> f64 {
        Layout::new(self, text, style).width()
    }
}
