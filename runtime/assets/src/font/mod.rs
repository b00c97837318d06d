//! Fonts from a pack's files, told apart by their contents.

mod bmfont;

use std::sync::Arc;

use snout_gfx::{Atlas, Face, Image, Sheet};
use snout_sim::{Result, bail};

use crate::{Asset, Pack, picture};

#[derive(Clone, Copy)]
pub enum Format {
    /// An image with a frame for each glyph.
    Sheet,
    BmFont,
    /// TrueType or OpenType.
    Outlines,
}

pub struct FontFile<'a> {
    asset: Asset<'a>,
    bytes: Vec<u8>,
}

impl<'a> FontFile<'a> {
    pub fn read(packs: &'a [Pack], name: &str) -> Result<Self> {
        let asset = Asset::find(packs, name)?;
        let bytes = asset.decode(|bytes| match bytes.first_chunk() {
            Some(b"wOFF" | b"wOF2") => unsupported("WOFF"),
            Some(b"STAR") => unsupported("BDF"),
            Some(b"\x01fcp") => unsupported("PCF"),
            Some([b'M', b'Z', ..] | [0, 2 | 3, ..]) => unsupported("Windows's bitmap format"),
            _ => Ok(bytes),
        })?;
        Ok(Self { asset, bytes })
    }

    pub fn format(&self) -> Format {
        if bmfont::is_bmfont(&self.bytes) {
            Format::BmFont
        } else if picture::is_picture(&self.bytes) {
            Format::Sheet
        } else {
            Format::Outlines
        }
    }

    /// `size` is in pixels to the em.
    pub fn into_outlines(self, size: u32) -> Result<Face> {
        Face::from_outlines(self.bytes, size).map_err(|error| error.within(self.asset.pack.display(&self.asset.path)))
    }

    /// `image` loads one of its pages, by its name under `assets/`.
    pub fn into_bmfont(self, image: impl Fn(&str) -> Result<Arc<Image>>) -> Result<Face> {
        bmfont::read(&self.asset, &self.bytes, &image).map(Face::from_atlas)
    }
}

fn unsupported<T>(format: &str) -> Result<T> {
    bail!("the font is in {format}, which Snout doesn't read; save it as TrueType, OpenType or BMFont")
}

/// Without `characters`, the frames are printable ASCII in order, from the space.
pub fn from_sheet(sheet: &Sheet, characters: Option<&str>) -> Result<Face> {
    let atlas = match characters {
        Some(characters) => Atlas::from_sheet(sheet, characters.chars()),
        None => Atlas::from_sheet(sheet, (' '..='~').take(sheet.frame_count() as usize)),
    };
    atlas.map(Face::from_atlas)
}
