//! Pixel fonts, and text layout.

use ab_glyph::{Font as _, FontRef, Rect, ScaleFont};
use glam::{DVec2, UVec2};
use rustc_hash::FxHashMap;

use crate::canvas::Pixel;
use crate::{Canvas, Color, Image, Sheet};
use snout_sim::math::Bound;
use snout_sim::{Error, Result, bail, limits};

#[derive(Clone, Debug, Default)]
struct Glyph {
    advance: u32,
    /// The pixels that aren't clear, with their offsets from the pen.
    ink: Vec<([i16; 2], Color)>,
}

#[derive(Clone, Debug)]
pub struct Font {
    glyphs: FxHashMap<char, Glyph>,
    /// The fallback for a character that the font lacks.
    missing: Glyph,
    line_height: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub color: Color,
    pub align: Align,
    /// Lines wrap at this many pixels.
    pub width: f64,
    pub scale: u32,
}

impl From<Color> for TextStyle {
    fn from(color: Color) -> Self {
        Self { color, align: Align::Left, width: f64::INFINITY, scale: 1 }
    }
}

impl Font {
    /// The font that needs no file: ASCII and Latin-1.
    pub fn built_in() -> Self {
        let image = Image::from_png(include_bytes!("../assets/font.png")).expect("the built-in font is a PNG");
        let sheet = Sheet::new(image.into(), Some(UVec2::new(6, 10))).expect("it has frames of this size");
        let characters = (' '..='~').chain([char::REPLACEMENT_CHARACTER]).chain('\u{a0}'..='\u{ff}');
        Self::from_sheet(&sheet, characters).expect("it has a frame for each character")
    }

    /// Reads a glyph from each frame. A glyph is as wide as its ink reaches, and one pixel more; a
    /// blank one is half a frame wide.
    pub fn from_sheet(sheet: &Sheet, characters: impl IntoIterator<Item = char>) -> Result<Self> {
        let (size, stride) = (sheet.frame_size(), sheet.image.size().x as usize);
        let mut glyphs = FxHashMap::default();
        for (frame, character) in characters.into_iter().enumerate() {
            let Ok(frame) = sheet.check_frame(frame as f64) else {
                bail!("the image has no frame left for {character:?}")
            };
            let pixels = &sheet.image.pixels[sheet.start_of(frame)..];
            let offsets = (0..size.y as i16).flat_map(|y| (0..size.x as i16).map(move |x| [x, y]));
            let colors = offsets.map(|[x, y]| ([x, y], pixels[y as usize * stride + x as usize]));
            let ink: Vec<_> = colors.filter(|(_, color)| color.alpha() > 0).collect();
            let advance = ink.iter().map(|([x, _], _)| *x as u32 + 2).max().unwrap_or(size.x / 2);
            glyphs.insert(character, Glyph { advance, ink });
        }
        Ok(Self::new(glyphs, size.x / 2, size.y))
    }

    /// Draws the glyphs of a TrueType or OpenType file at `size` pixels to the em, with hard edges.
    pub fn from_outlines(bytes: &[u8], size: u32) -> Result<Self> {
        let unreadable = || Error::new("not a whole, valid TrueType or OpenType font");
        let face = FontRef::try_from_slice(bytes).map_err(|_| unreadable())?;
        let face = face.as_scaled(size as f32 * face.height_unscaled() / face.units_per_em().ok_or_else(unreadable)?);
        let (baseline, reach) = (face.ascent().round(), 4.0 * size as f32);
        let (mut glyphs, mut inked) = (FxHashMap::default(), 0);
        for (id, character) in face.codepoint_ids() {
            let mut ink = Vec::new();
            let outline = face.outline_glyph(id.with_scale_and_position(face.scale(), (0.0, baseline)));
            let fits = |Rect { min, max }| [min.x, min.y, max.x, max.y].iter().all(|edge| edge.abs() <= reach);
            if let Some(outline) = outline.filter(|outline| fits(outline.px_bounds())) {
                let corner = outline.px_bounds().min;
                let at = |x: u32, y: u32| [corner.x as i16 + x as i16, corner.y as i16 + y as i16];
                outline.draw(|x, y, coverage| ink.extend((coverage >= 0.5).then(|| (at(x, y), Color::WHITE))));
            }
            inked += ink.len() + 1;
            if inked > limits::FONT_PIXELS {
                bail!("the font is too large at this size: the limit is {} pixels in all", limits::FONT_PIXELS);
            }
            glyphs.insert(character, Glyph { advance: face.h_advance(id).round().at_most(reach) as u32, ink });
        }
        Ok(Self::new(glyphs, size / 2, (face.height() + face.line_gap()).round().at_most(reach).at_least(1.0) as u32))
    }

    fn new(mut glyphs: FxHashMap<char, Glyph>, space: u32, line_height: u32) -> Self {
        glyphs.entry(' ').or_insert(Glyph { advance: space, ink: Vec::new() });
        let missing = [char::REPLACEMENT_CHARACTER, '?', ' '].iter().find_map(|it| glyphs.get(it)).cloned();
        Self { glyphs, missing: missing.unwrap_or_default(), line_height }
    }

    pub fn line_height(&self) -> u32 {
        self.line_height
    }

    fn glyph(&self, character: char) -> &Glyph {
        self.glyphs.get(&if character == '\t' { ' ' } else { character }).unwrap_or(&self.missing)
    }

    fn line_width(&self, line: &str, scale: u32) -> i64 {
        let advances: i64 = line.chars().map(|character| i64::from(self.glyph(character).advance)).sum();
        (advances - 1).max(0) * i64::from(scale)
    }

    /// Breaks text at newlines, at spaces to keep within the style's width, and inside a word that is
    /// too long for any line.
    pub fn lines<'a>(&'a self, text: &'a str, style: &TextStyle) -> impl Iterator<Item = &'a str> + use<'a> {
        let room = style.width / f64::from(style.scale) + 1.0;
        text.lines().flat_map(move |paragraph| {
            let mut rest = Some(paragraph);
            std::iter::from_fn(move || {
                let (text, mut pen, mut space) = (rest.take()?, 0.0, None);
                for (index, character) in text.char_indices().take_while(|_| room.is_finite()) {
                    pen += f64::from(self.glyph(character).advance);
                    if character == ' ' {
                        space = Some(index).filter(|index| *index > 0);
                    } else if pen > room && index > 0 {
                        let (line, more) = text.split_at(space.unwrap_or(index));
                        rest = Some(more.trim_start_matches(' '));
                        return Some(line.trim_end_matches(' '));
                    }
                }
                Some(text)
            })
        })
    }

    /// The width of the widest line.
    pub fn width(&self, text: &str, style: &TextStyle) -> f64 {
        self.lines(text, style).map(|line| self.line_width(line, style.scale)).max().unwrap_or(0) as f64
    }
}

impl Canvas {
    /// Draws text with its top at `position`, and returns its height.
    pub fn text(&mut self, font: &Font, text: &str, position: DVec2, style: &TextStyle) -> f64 {
        let (anchor, scale) = (self.pixel_at(position), i64::from(style.scale));
        let (mut top, height) = (anchor.y, i64::from(font.line_height) * scale);
        for line in font.lines(text, style) {
            let mut pen = match style.align {
                Align::Left => anchor.x,
                Align::Center => anchor.x - font.line_width(line, style.scale) / 2,
                Align::Right => anchor.x - font.line_width(line, style.scale),
            };
            for glyph in line.chars().map(|character| font.glyph(character)) {
                let corner = Pixel::new(pen, top);
                pen += i64::from(glyph.advance) * scale;
                if self.clipped([corner - height, Pixel::new(pen, top + height) + height]).is_none() {
                    continue;
                }
                for ([x, y], ink) in &glyph.ink {
                    let pixel = corner + Pixel::new((*x).into(), (*y).into()) * scale;
                    let color = if *ink == Color::WHITE { style.color } else { ink.times(style.color) };
                    if scale == 1 { self.plot(pixel, color) } else { self.fill([pixel, pixel + scale], color) }
                }
            }
            top += height;
        }
        (top - anchor.y) as f64
    }
}
