//! Fonts: a face, and the faces to fall back on for the characters that it lacks.

mod atlas;
mod face;
mod kerning;
mod outlines;
mod stencil;

use std::rc::Rc;

pub use atlas::{Atlas, AtlasGlyph, Coverage};
pub use face::Face;
pub(crate) use stencil::{Run, Stencil};

/// Its faces share a baseline.
#[derive(Clone)]
pub struct Font {
    /// In the order in which they are searched. The last is the built-in one.
    faces: Vec<Rc<Face>>,
    /// From the top of a line.
    baseline: i32,
    line_height: u32,
}

/// One glyph of a [`Font`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct GlyphId {
    face: u32,
    index: u32,
}

impl Font {
    /// The font that needs no file.
    pub fn built_in() -> Self {
        let face = Rc::new(Face::built_in());
        Self { baseline: face.baseline, line_height: face.line_height, faces: vec![face] }
    }

    /// Lines are tall enough for each of `faces`, unless their height is given. `built_in` is the last resort.
    pub fn new(mut faces: Vec<Rc<Face>>, built_in: Rc<Face>, line_height: Option<u32>) -> Self {
        let baseline = faces.iter().map(|face| face.baseline).max().unwrap_or(0);
        let descent = faces.iter().map(|face| face.line_height as i32 - face.baseline).max().unwrap_or(0);
        faces.push(built_in);
        Self { faces, baseline, line_height: line_height.unwrap_or((baseline + descent).max(1) as u32) }
    }

    pub fn line_height(&self) -> u32 {
        self.line_height
    }

    #[inline(always)]
    pub(crate) fn find(&self, character: char) -> Option<GlyphId> {
        (0..).zip(&self.faces).find_map(
            #[inline(always)]
            |(face, it)| Some(GlyphId { face, index: it.find(character)? }),
        )
    }

    #[inline]
    fn face(&self, glyph: GlyphId) -> &Face {
        &self.faces[glyph.face as usize]
    }

    #[inline]
    pub(crate) fn advance(&self, glyph: GlyphId) -> i32 {
        self.face(glyph).advance(glyph.index)
    }

    #[inline]
    pub(crate) fn kerning(&self, left: GlyphId, right: GlyphId) -> i32 {
        if left.face == right.face { self.face(left).kerning(left.index, right.index) } else { 0 }
    }

    /// How far from the pen a glyph's ink can be.
    #[inline]
    pub(crate) fn reach(&self, glyph: GlyphId) -> i32 {
        self.face(glyph).reach + self.drop(glyph).abs()
    }

    /// How far down a glyph moves to stand on the font's baseline.
    #[inline]
    pub(crate) fn drop(&self, glyph: GlyphId) -> i32 {
        self.baseline - self.face(glyph).baseline
    }

    #[inline]
    pub(crate) fn stencil(&self, glyph: GlyphId) -> snout_sim::Result<&Stencil> {
        self.face(glyph).stencil(glyph.index)
    }
}
