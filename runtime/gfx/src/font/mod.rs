//! Fonts: a face, and the faces to fall back on for the characters that it lacks.

mod atlas;
mod face;
mod kerning;
mod outlines;
mod stencil;

use std::cell::Cell;
use std::rc::Rc;

pub use atlas::{Atlas, AtlasGlyph, Coverage};
pub use face::Face;
pub(crate) use stencil::{Run, Stencil};

/// Enough for an alphabet, or for the characters on one screen of Japanese.
const CACHED_CHARACTERS: usize = 1024;

/// Its faces share a baseline.
#[derive(Clone)]
pub struct Font {
    /// In the order in which they are searched. The last is the built-in one.
    faces: Vec<Rc<Face>>,
    /// From the top of a line.
    baseline: i32,
    line_height: u32,
    /// How far from the pen any glyph's ink can be.
    pub(crate) reach: i32,
    is_kerned: bool,
    /// Direct-mapped, since finding a glyph means a search of each face's tables.
    cache: Box<[Cell<Option<Letter>>; CACHED_CHARACTERS]>,
}

/// The glyph that shows a character, and how far it moves the pen.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    character: char,
    pub id: GlyphId,
    pub advance: i32,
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
        Self::new(vec![Rc::clone(&face)], face, None)
    }

    /// Lines are tall enough for each of `faces`, unless their height is given. `built_in` is the last resort.
    pub fn new(mut faces: Vec<Rc<Face>>, built_in: Rc<Face>, line_height: Option<u32>) -> Self {
        let baseline = faces.iter().map(|face| face.baseline).max().unwrap_or(0);
        let descent = faces.iter().map(|face| face.line_height as i32 - face.baseline).max().unwrap_or(0);
        let line_height = line_height.unwrap_or((baseline + descent).max(1) as u32);
        faces.push(built_in);
        let (is_kerned, cache) = (faces.iter().any(|face| face.is_kerned), Box::new([const { Cell::new(None) }; _]));
        let reach = faces.iter().map(|face| face.reach + (baseline - face.baseline).abs()).max().unwrap_or(0);
        Self { faces, baseline, line_height, reach, is_kerned, cache }
    }

    pub fn line_height(&self) -> u32 {
        self.line_height
    }

    #[inline(always)]
    pub(crate) fn find(&self, character: char) -> Option<Letter> {
        let slot = &self.cache[character as usize % CACHED_CHARACTERS];
        if slot.get().is_none_or(|cached| cached.character != character) {
            slot.set(self.search(character));
        }
        slot.get()
    }

    #[cold]
    #[inline(never)]
    fn search(&self, character: char) -> Option<Letter> {
        let id = (0..).zip(&self.faces).find_map(|(face, it)| Some(GlyphId { face, index: it.find(character)? }))?;
        Some(Letter { character, id, advance: self.face(id).advance(id.index) })
    }

    #[inline]
    fn face(&self, glyph: GlyphId) -> &Face {
        &self.faces[glyph.face as usize]
    }

    #[inline(always)]
    pub(crate) fn kerning(&self, left: GlyphId, right: GlyphId) -> i32 {
        let is_kerned = self.is_kerned && left.face == right.face && self.face(left).is_kerned;
        if is_kerned { self.face(left).kerning(left.index, right.index) } else { 0 }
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
