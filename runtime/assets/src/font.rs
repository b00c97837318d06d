//! Fonts from a pack's files: a PNG with a frame for each glyph, or TrueType or OpenType outlines.

use snout_gfx::{Font, Sheet};
use snout_sim::Result;

use crate::asset::Asset;
use crate::pack::{self, Pack};

pub fn is_bitmap(name: &str) -> bool {
    pack::extension(name) == "png"
}

/// Without `characters`, the frames are printable ASCII in order, from the space.
pub fn from_sheet(sheet: &Sheet, characters: Option<&str>) -> Result<Font> {
    match characters {
        Some(characters) => Font::from_sheet(sheet, characters.chars()),
        None => Font::from_sheet(sheet, (' '..='~').take(sheet.frame_count() as usize)),
    }
}

/// `size` is in pixels to the em.
pub fn from_outlines(packs: &[Pack], name: &str, size: u32) -> Result<Font> {
    Asset::find(packs, name)?.decode(|bytes| Font::from_outlines(&bytes, size))
}
