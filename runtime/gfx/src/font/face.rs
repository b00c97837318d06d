//! The glyphs of one file at one size. Each is rasterised when it is first drawn, so a large font loads at once.

use std::cell::{Cell, OnceCell};

use glam::UVec2;

use super::outlines::Outlines;
use super::{Atlas, Stencil};
use crate::{Image, Sheet};
use snout_sim::{Result, bail, limits};

pub struct Face {
    source: Source,
    /// From the top of a line.
    pub(super) baseline: i32,
    pub(super) line_height: u32,
    /// No ink is further than this from the pen, which is at the top of the line.
    pub(super) reach: i32,
    pub(super) is_kerned: bool,
    /// The width of a space, if the source has none. Its index is one past the source's last.
    space: i32,
    stencils: Box<[OnceCell<Box<Stencil>>]>,
    /// The cost of those stencils together.
    cost: Cell<usize>,
}

enum Source {
    Atlas(Box<Atlas>),
    Outlines(Box<Outlines>),
}

impl Face {
    pub fn built_in() -> Self {
        let image = Image::from_png(include_bytes!("../../assets/font.png")).expect("the built-in font is a PNG");
        let sheet = Sheet::new(image.into(), Some(UVec2::new(6, 10))).expect("it has frames of this size");
        // A line for each row of frames.
        let characters = include_str!("../../assets/font.txt").lines().flat_map(str::chars);
        Self::from_atlas(Atlas::from_sheet(&sheet, characters).expect("it has a frame for each character"))
    }

    pub fn from_atlas(atlas: Atlas) -> Self {
        Self {
            baseline: atlas.baseline,
            line_height: atlas.line_height,
            reach: atlas.reach(),
            is_kerned: atlas.has_kerning(),
            space: atlas.space,
            stencils: vec![OnceCell::new(); atlas.len() + 1].into(),
            cost: Cell::new(0),
            source: Source::Atlas(atlas.into()),
        }
    }

    /// A TrueType or OpenType file at `size` pixels to the em, with hard edges.
    pub fn from_outlines(bytes: Vec<u8>, size: u32) -> Result<Self> {
        let outlines = Outlines::new(bytes, size)?;
        Ok(Self {
            baseline: outlines.baseline(),
            line_height: outlines.line_height(),
            reach: outlines.reach(),
            is_kerned: outlines.has_kerning(),
            space: size as i32 / 2,
            stencils: vec![OnceCell::new(); outlines.len() + 1].into(),
            cost: Cell::new(0),
            source: Source::Outlines(outlines.into()),
        })
    }

    #[must_use]
    pub fn with_kerning(self, is_kerned: bool) -> Self {
        Self { is_kerned: is_kerned && self.is_kerned, ..self }
    }

    fn spare_space(&self) -> u32 {
        self.stencils.len() as u32 - 1
    }

    pub(super) fn find(&self, character: char) -> Option<u32> {
        let found = match &self.source {
            Source::Atlas(atlas) => atlas.find(character),
            Source::Outlines(outlines) => outlines.find(character),
        };
        found.or_else(|| self.find_space(character))
    }

    fn find_space(&self, character: char) -> Option<u32> {
        match character {
            ' ' => Some(self.spare_space()),
            '\t' | '\u{a0}' | '\u{202f}' => self.find(' '),
            _ => None,
        }
    }

    pub(super) fn advance(&self, index: u32) -> i32 {
        match &self.source {
            _ if index == self.spare_space() => self.space,
            Source::Atlas(atlas) => atlas.advance(index),
            Source::Outlines(outlines) => outlines.advance(index),
        }
    }

    pub(super) fn kerning(&self, left: u32, right: u32) -> i32 {
        match &self.source {
            Source::Atlas(atlas) => atlas.kerning(left, right),
            Source::Outlines(outlines) => outlines.kerning(left, right),
        }
    }

    #[inline]
    pub(super) fn stencil(&self, index: u32) -> Result<&Stencil> {
        self.stencils[index as usize].get().map_or_else(|| self.rasterize(index), |stencil| Ok(stencil))
    }

    #[cold]
    fn rasterize(&self, index: u32) -> Result<&Stencil> {
        if self.cost.get() > limits::FONT_PIXELS {
            bail!("too many of this font's glyphs have been drawn: the limit is {} pixels", limits::FONT_PIXELS);
        }
        let stencil = match &self.source {
            _ if index == self.spare_space() => Stencil::default(),
            Source::Atlas(atlas) => atlas.rasterize(index),
            Source::Outlines(outlines) => outlines.rasterize(index)?,
        };
        self.cost.set(self.cost.get() + stencil.cost());
        Ok(self.stencils[index as usize].get_or_init(|| stencil.into()))
    }
}
