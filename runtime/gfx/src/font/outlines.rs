//! Glyphs from a TrueType or OpenType file. A pixel is inked if its glyph covers half of it.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use glam::{UVec2, Vec2};
use read_fonts::model::Font;
use read_fonts::model::glyph::outline::{ControlBoundsSink, DrawMemory, DrawOptions, OutlineGlyph, PathSink};
use read_fonts::types::GlyphId;
use read_fonts::{FontRef, TableRecord};

use super::Stencil;
use super::kerning::Kerning;
use crate::Color;
use snout_sim::{Error, Result, bail};

/// In one glyph. The most ornate have a few thousand.
const MOST_SEGMENTS: usize = 16_384;

pub(super) struct Outlines {
    font: Font,
    size: u32,
    pixels_per_unit: f32,
    /// The ascent, and the height of a line, in font units.
    line: [f32; 2],
    kerning: Kerning,
}

impl Outlines {
    pub fn new(bytes: Vec<u8>, size: u32) -> Result<Self> {
        let unreadable = || Error::new("not a whole, valid TrueType, OpenType or BMFont file");
        let fits = |table: &TableRecord| u64::from(table.offset()) + u64::from(table.length()) <= bytes.len() as u64;
        let is_whole =
            FontRef::from_index(&bytes, 0).is_ok_and(|it| it.table_directory().table_records().iter().all(fits));
        let font = Font::new(bytes, 0).filter(|_| is_whole).ok_or_else(unreadable)?;
        let line = font.metrics().h_line().ok_or_else(unreadable)?;
        if font.outline_glyphs().is_empty() {
            bail!("this font has no outlines; export it as TrueType or BMFont");
        }
        let [ascent, descent, gap] = [line.ascender, line.descender, line.line_gap].map(|it| it.to_f64() as f32);
        let (pixels_per_unit, kerning) = (size as f32 / f32::from(font.units_per_em()), Kerning::new(&font));
        Ok(Self { font, size, pixels_per_unit, line: [ascent, ascent + descent.abs() + gap], kerning })
    }

    /// A damaged file's metrics and outlines are held to this.
    pub fn reach(&self) -> i32 {
        4 * self.size as i32
    }

    fn to_pixels(&self, units: f32) -> i32 {
        ((units * self.pixels_per_unit).round() as i32).clamp(-self.reach(), self.reach())
    }

    pub fn baseline(&self) -> i32 {
        self.to_pixels(self.line[0])
    }

    pub fn line_height(&self) -> u32 {
        self.to_pixels(self.line[1]).max(1) as u32
    }

    pub fn len(&self) -> usize {
        self.font.num_glyphs().min(u16::MAX.into()) as usize
    }

    pub fn find(&self, character: char) -> Option<u32> {
        self.font.charmap().map_unicode(character).map(GlyphId::to_u32).filter(|index| (*index as usize) < self.len())
    }

    pub fn advance(&self, index: u32) -> i32 {
        self.to_pixels(self.font.glyph_metrics().h_advance(index.into()))
    }

    pub fn has_kerning(&self) -> bool {
        self.kerning.has_pairs
    }

    pub fn kerning(&self, left: u32, right: u32) -> i32 {
        self.to_pixels(self.kerning.between(&self.font, [left as u16, right as u16]) as f32)
    }

    pub fn rasterize(&self, index: u32) -> Result<Stencil> {
        let damaged = || Error::new(format!("glyph {index} of the font is damaged, or too complex to draw"));
        let glyph = self.font.outline_glyphs().get(index.into()).ok_or_else(damaged)?;
        let mut bounds = ControlBoundsSink::new();
        trace(&glyph, &mut bounds).ok_or_else(damaged)?;
        let Some(bounds) = bounds.bounding_box() else { return Ok(Stencil::default()) };
        let (scale, pen) = (Vec2::new(1.0, -1.0) * self.pixels_per_unit, Vec2::Y * self.baseline() as f32);
        let low = (Vec2::new(bounds.x_min, bounds.y_max) * scale).floor() + pen;
        let high = (Vec2::new(bounds.x_max, bounds.y_min) * scale).ceil() + pen;
        if ![low, high].iter().all(|corner| corner.abs().cmple(Vec2::splat(self.reach() as f32)).all()) {
            return Ok(Stencil::default());
        }
        let mut stencil = Stencil::new(low.as_ivec2(), (high - low).as_uvec2());
        let (rasterizer, origin) = (Rasterizer::new(stencil.size.x as usize, stencil.size.y as usize), point(0.0, 0.0));
        let mut filler = Filler { rasterizer, scale, offset: pen - low, start: origin, last: origin, segments: 0 };
        trace(&glyph, &mut filler).filter(|()| filler.segments <= MOST_SEGMENTS).ok_or_else(damaged)?;
        filler.rasterizer.for_each_pixel_2d(|x, y, coverage| {
            if coverage >= 0.5 {
                stencil.push(UVec2::new(x, y), Color::WHITE);
            }
        });
        Ok(stencil)
    }
}

/// In font units.
fn trace(glyph: &OutlineGlyph, sink: &mut dyn PathSink) -> Option<()> {
    glyph.draw(&DrawOptions::new(), DrawMemory::Scratch, sink).ok().map(drop)
}

/// Feeds a path to a rasteriser, up to [`MOST_SEGMENTS`].
struct Filler {
    rasterizer: Rasterizer,
    scale: Vec2,
    offset: Vec2,
    /// Of the contour.
    start: Point,
    last: Point,
    segments: usize,
}

impl Filler {
    fn place(&self, x: f32, y: f32) -> Point {
        (Vec2::new(x, y) * self.scale + self.offset).to_array().into()
    }

    fn add(&mut self, end: Point, draw: impl FnOnce(&mut Rasterizer, Point, Point)) {
        self.segments += 1;
        if self.segments <= MOST_SEGMENTS {
            draw(&mut self.rasterizer, std::mem::replace(&mut self.last, end), end);
        }
    }
}

impl PathSink for Filler {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.place(x, y);
        self.last = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(self.place(x, y), Rasterizer::draw_line);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let control = self.place(control_x, control_y);
        self.add(self.place(x, y), |rasterizer, from, to| rasterizer.draw_quad(from, control, to));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let (first, second) = (self.place(first_x, first_y), self.place(second_x, second_y));
        self.add(self.place(x, y), |rasterizer, from, to| rasterizer.draw_cubic(from, first, second, to));
    }

    fn close(&mut self) {
        self.add(self.start, Rasterizer::draw_line);
    }
}
