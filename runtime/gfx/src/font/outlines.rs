//! Glyphs from a TrueType or OpenType file. A pixel is inked if its glyph covers half of it.

use ab_glyph::{Font as _, FontVec, GlyphId, PxScaleFont, Rect, ScaleFont};
use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;

use super::Stencil;
use super::kerning::Kerning;
use crate::Color;
use snout_sim::math::Bound;
use snout_sim::{Error, Result};

pub(super) struct Outlines {
    font: FontVec,
    size: u32,
    /// In pixels from the ascender to the descender, which is how `ab_glyph` takes a size.
    height: f32,
    kerning: Kerning,
    symbols: FxHashMap<char, u16>,
}

impl Outlines {
    pub fn new(bytes: Vec<u8>, size: u32) -> Result<Self> {
        let unreadable = || Error::new("not a whole, valid TrueType or OpenType font");
        let font = FontVec::try_from_vec(bytes).map_err(|_| unreadable())?;
        let face = ttf_parser::Face::parse(font.font_data(), 0).map_err(|_| unreadable())?;
        let fits = |table: ttf_parser::TableRecord| {
            u64::from(table.offset) + u64::from(table.length) <= font.font_data().len() as u64
        };
        if !face.raw_face().table_records.into_iter().all(fits) || font.height_unscaled() <= 0.0 {
            return Err(unreadable());
        }
        let tables = face.tables();
        if tables.glyf.is_none() && tables.cff.is_none() && tables.cff2.is_none() {
            return Err(Error::new("this font has bitmaps and no outlines; export it as TrueType or BMFont"));
        }
        let height = size as f32 * font.height_unscaled() / f32::from(face.units_per_em());
        let (kerning, symbols) = (Kerning::new(&face), symbols(&face));
        Ok(Self { font, size, height, kerning, symbols })
    }

    fn scaled(&self) -> PxScaleFont<&FontVec> {
        self.font.as_scaled(self.height)
    }

    /// A damaged file's metrics and outlines are held to this.
    pub fn reach(&self) -> i32 {
        4 * self.size as i32
    }

    fn to_pixels(&self, length: f32) -> i32 {
        (length.round() as i32).clamp(-self.reach(), self.reach())
    }

    pub fn baseline(&self) -> i32 {
        self.to_pixels(self.scaled().ascent())
    }

    pub fn line_height(&self) -> u32 {
        self.to_pixels((self.height + self.scaled().line_gap()).at_least(1.0)) as u32
    }

    pub fn len(&self) -> usize {
        self.font.glyph_count()
    }

    pub fn find(&self, character: char) -> Option<u32> {
        let index = self.symbols.get(&character).copied().unwrap_or_else(|| self.font.glyph_id(character).0);
        (1..self.len()).contains(&index.into()).then_some(index.into())
    }

    pub fn advance(&self, index: u32) -> i32 {
        self.to_pixels(self.scaled().h_advance(GlyphId(index as u16)))
    }

    pub fn kerning(&self, left: u32, right: u32) -> i32 {
        let units = self.kerning.between(self.font.font_data(), [left as u16, right as u16]);
        if units == 0 { 0 } else { self.to_pixels(f32::from(units) * self.scaled().h_scale_factor()) }
    }

    pub fn rasterize(&self, index: u32) -> Stencil {
        let glyph = GlyphId(index as u16).with_scale_and_position(self.height, (0.0, self.baseline() as f32));
        let fits = |Rect { min, max }| [min.x, min.y, max.x, max.y].iter().all(|it| it.abs() <= self.reach() as f32);
        let Some(outline) = self.font.outline_glyph(glyph).filter(|outline| fits(outline.px_bounds())) else {
            return Stencil::default();
        };
        let bounds = outline.px_bounds();
        let size = UVec2::new(bounds.width() as u32, bounds.height() as u32);
        let mut stencil = Stencil::new(IVec2::new(bounds.min.x as i32, bounds.min.y as i32), size);
        outline.draw(|x, y, coverage| {
            if coverage >= 0.5 {
                stencil.push(UVec2::new(x, y), Color::WHITE);
            }
        });
        stencil
    }
}

/// Older pixel fonts often have no Unicode table, and keep ASCII at its own codes or at U+F000 past them.
fn symbols(face: &ttf_parser::Face) -> FxHashMap<char, u16> {
    let tables = || face.tables().cmap.into_iter().flat_map(|cmap| cmap.subtables);
    if tables().any(|table| table.is_unicode()) {
        return FxHashMap::default();
    }
    let find = |code: u32| tables().find_map(|table| table.glyph_index(0xf000 + code).or(table.glyph_index(code)));
    (' '..='~').filter_map(|character| Some((character, find(character.into())?.0))).collect()
}
