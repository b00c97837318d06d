//! Glyphs that are rectangles of images: the frames of a sheet, or the characters of a BMFont.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;

use super::Stencil;
use crate::{Color, Image, Sheet};
use snout_sim::{Result, bail};

pub struct Atlas {
    /// From the top of a line.
    pub(super) baseline: i32,
    pub(super) line_height: u32,
    /// The width of a space, if it has no glyph.
    pub(super) space: i32,
    glyphs: Vec<AtlasGlyph>,
    indices: FxHashMap<char, u32>,
    kerning: FxHashMap<[u32; 2], i32>,
}

pub struct AtlasGlyph {
    pub image: Arc<Image>,
    pub corner: UVec2,
    pub size: UVec2,
    /// From the pen to the rectangle's corner.
    pub offset: IVec2,
    pub advance: i32,
    pub coverage: Coverage,
}

/// What in an image's pixels gives a glyph's shape.
#[derive(Clone, Copy)]
pub enum Coverage {
    /// Their alpha, and the glyph keeps their colours.
    Colors,
    /// One of red, green, blue and alpha, and the glyph is white.
    Channel(usize),
}

impl Atlas {
    pub fn new(baseline: i32, line_height: u32) -> Self {
        let (glyphs, indices, kerning) = Default::default();
        Self { baseline, line_height, space: line_height.div_ceil(4) as i32, glyphs, indices, kerning }
    }

    /// A glyph in each frame, as wide as its ink reaches and one pixel more. A blank one is half a frame wide.
    pub fn from_sheet(sheet: &Sheet, characters: impl IntoIterator<Item = char>) -> Result<Self> {
        let (size, stride) = (sheet.frame_size(), sheet.image().size().x);
        let mut atlas = Self { space: size.x as i32 / 2, ..Self::new(size.y as i32, size.y) };
        for (frame, character) in characters.into_iter().enumerate() {
            let Ok(frame) = sheet.check_frame(frame as f64) else {
                bail!("the image has no frame left for {character:?}")
            };
            let (image, start) = (Arc::clone(sheet.image()), sheet.start_of(frame) as u32);
            let corner = UVec2::new(start % stride, start / stride);
            let mut glyph =
                AtlasGlyph { image, corner, size, offset: IVec2::ZERO, advance: 0, coverage: Coverage::Colors };
            glyph.advance = glyph.last_ink().map_or(atlas.space, |last| last.x as i32 + 2);
            atlas.add(character, glyph)?;
        }
        // These stand on the baseline in any design.
        let standing = "HEx10".chars().find_map(|it| atlas.glyphs[atlas.find(it)? as usize].last_ink());
        atlas.baseline = standing.map_or(atlas.baseline, |last| last.y as i32 + 1);
        Ok(atlas)
    }

    pub fn add(&mut self, character: char, glyph: AtlasGlyph) -> Result<()> {
        let size = glyph.image.size();
        if glyph.size.min_element() > 0 && glyph.corner.saturating_add(glyph.size).cmpgt(size).any() {
            bail!("{character:?} lies outside its image, which is {} by {}", size.x, size.y);
        }
        self.indices.insert(character, self.glyphs.len() as u32);
        self.glyphs.push(glyph);
        Ok(())
    }

    /// Does nothing unless both have been added.
    pub fn kern(&mut self, [left, right]: [char; 2], amount: i32) {
        if let (Some(left), Some(right)) = (self.find(left), self.find(right)) {
            self.kerning.insert([left, right], amount);
        }
    }

    pub fn len(&self) -> usize {
        self.glyphs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.glyphs.is_empty()
    }

    pub(super) fn reach(&self) -> i32 {
        self.glyphs.iter().map(|glyph| (glyph.offset.abs() + glyph.size.as_ivec2()).max_element()).max().unwrap_or(0)
    }

    pub(super) fn find(&self, character: char) -> Option<u32> {
        self.indices.get(&character).copied()
    }

    pub(super) fn has_kerning(&self) -> bool {
        !self.kerning.is_empty()
    }

    pub(super) fn advance(&self, index: u32) -> i32 {
        self.glyphs[index as usize].advance
    }

    #[inline]
    pub(super) fn kerning(&self, left: u32, right: u32) -> i32 {
        self.kerning.get(&[left, right]).copied().unwrap_or(0)
    }

    pub(super) fn rasterize(&self, index: u32) -> Stencil {
        let glyph = &self.glyphs[index as usize];
        let mut stencil = Stencil::new(glyph.offset, glyph.size);
        glyph.pixels().for_each(|(pixel, color)| stencil.push(pixel, color));
        stencil
    }
}

impl AtlasGlyph {
    fn pixels(&self) -> impl Iterator<Item = (UVec2, Color)> {
        (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| UVec2::new(x, y))).map(|pixel| {
            let at = self.corner + pixel;
            let color = self.image.pixels()[(at.y * self.image.size().x + at.x) as usize];
            match self.coverage {
                Coverage::Colors => (pixel, color),
                Coverage::Channel(channel) => (pixel, Color::new([255, 255, 255, color.channels()[channel]])),
            }
        })
    }

    /// The last column and the last row that have ink.
    fn last_ink(&self) -> Option<UVec2> {
        self.pixels().filter(|(_, color)| color.alpha() > 0).map(|(pixel, _)| pixel).reduce(UVec2::max)
    }
}
