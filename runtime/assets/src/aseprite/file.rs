//! The structure of an Aseprite file: its layers, and the cels of each frame. No pixels are read here.

use std::collections::BTreeMap;
use std::rc::Rc;

use snout_gfx::Image;
use snout_sim::{Result, UVec2};

use super::bytes::Bytes;
use super::cel::{Cel, ColorMode, Tileset};
use super::errors::{MAX_LAYERS, MAX_PIXELS, check_count, damaged};
use super::palette::Palette;
use super::slices::Slices;
use crate::limits;

pub(super) const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;

const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(super) struct Sprite<'a> {
    pub size: UVec2,
    pub color_mode: ColorMode,
    has_layer_opacity: bool,
    /// If so, the old palette chunks only repeat it for old readers.
    has_new_palette: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<SpriteFrame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Option<Bytes<'a>>,
    pub slices: Slices,
}

pub(super) struct Layer {
    pub is_background: bool,
    /// False if it is hidden, in a hidden group, or a reference layer.
    pub is_visible: bool,
    depth: u16,
    pub blend_mode: u16,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

pub(super) struct SpriteFrame<'a> {
    pub milliseconds: u16,
    pub palette: Rc<Palette>,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

impl<'a> Sprite<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut rest = Bytes(bytes);
        let mut fields = Bytes(rest.take(128)?);
        let (magic, count) = (fields.skip(4)?.word()?, fields.word()?);
        let (size, depth) = (UVec2::from(fields.pair()?.map(u32::from)), fields.word()?);
        let (flags, transparent) = (fields.dword()?, fields.skip(10)?.byte()?);
        let color_mode = match (magic, count, depth) {
            (FILE_MAGIC, 1.., 32) => ColorMode::Rgba,
            (FILE_MAGIC, 1.., 16) => ColorMode::Grayscale,
            (FILE_MAGIC, 1.., 8) => ColorMode::Indexed { transparent },
            _ => return Err(damaged("its header is wrong")),
        };
        Image::check_size(size)?;
        check_count("frames", count.into(), limits::ANIMATION_FRAMES)?;
        check_count("pixels", u64::from(size.element_product()) * u64::from(count), MAX_PIXELS)?;
        let mut sprite = Self {
            size,
            color_mode,
            has_layer_opacity: flags & 1 != 0,
            has_new_palette: false,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            tags: None,
            slices: Slices::default(),
        };
        (0..count).try_for_each(|_| sprite.frame(rest.block()?))?;
        Ok(sprite)
    }

    fn frame(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        if bytes.word()? != FRAME_MAGIC {
            return Err(damaged("a frame's header is wrong"));
        }
        let (old_count, milliseconds, chunk_count) = (bytes.word()?, bytes.word()?, bytes.skip(2)?.dword()?);
        let palette = self.frames.last().map(|frame| Rc::clone(&frame.palette)).unwrap_or_default();
        let mut frame = SpriteFrame { milliseconds, palette, cels: BTreeMap::new() };
        for _ in 0..if chunk_count > 0 { chunk_count } else { old_count.into() } {
            let mut chunk = bytes.block()?;
            match chunk.word()? {
                LAYER => self.layer(chunk)?,
                CEL => {
                    let layer = usize::from(chunk.word()?);
                    if layer >= self.layers.len() {
                        return Err(damaged("a cel is on a layer that isn't there"));
                    }
                    let linked = |frame: u16| self.frames.get(usize::from(frame))?.cels.get(&layer).copied();
                    frame.cels.insert(layer, Cel::parse(chunk, linked)?);
                }
                TAGS => self.tags = Some(chunk),
                SLICE => self.slices.add(chunk, self.size)?,
                TILESET => _ = self.tilesets.insert(chunk.dword()?, Tileset::parse(chunk)?),
                // Only an indexed sprite needs its palette.
                _ if !matches!(self.color_mode, ColorMode::Indexed { .. }) => {}
                PALETTE => {
                    self.has_new_palette = true;
                    Rc::make_mut(&mut frame.palette).update(chunk)?;
                }
                kind @ (OLD_PALETTE | OLDEST_PALETTE) if !self.has_new_palette => {
                    let bits = if kind == OLD_PALETTE { 8 } else { 6 };
                    Rc::make_mut(&mut frame.palette).update_from_old(chunk, bits)?;
                }
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn layer(&mut self, mut chunk: Bytes) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const TILEMAP: u16 = 2;
        check_count("layers", self.layers.len() as u64 + 1, MAX_LAYERS)?;
        let (flags, kind, depth) = (chunk.word()?, chunk.word()?, chunk.word()?);
        let (blend_mode, opacity) = (chunk.skip(4)?.word()?, chunk.byte()?);
        chunk.skip(3)?.string()?;
        let group = self.layers.iter().rfind(|layer| layer.depth < depth);
        self.layers.push(Layer {
            is_background: flags & BACKGROUND != 0,
            is_visible: flags & (VISIBLE | REFERENCE) == VISIBLE && group.is_none_or(|group| group.is_visible),
            depth,
            blend_mode,
            opacity: if self.has_layer_opacity { opacity } else { u8::MAX },
            tileset: (kind == TILEMAP).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }
}
