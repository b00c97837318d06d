//! The structure of an Aseprite file: its layers, and the cels of each frame. No pixels are read here.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use snout_gfx::Image;
use snout_sim::{Result, UVec2};

use super::bytes::Bytes;
use super::cel::{Cel, Tileset};
use super::{FRAMES, LAYERS, PIXELS, check_count, damaged};

const FILE_MAGIC: u16 = 0xa5e0;
pub(super) const FRAME_MAGIC: u16 = 0xf1fa;

const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
pub(super) const LAYER: u16 = 0x2004;
pub(super) const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

pub(super) struct File<'a> {
    pub header: &'a [u8],
    pub size: UVec2,
    pub bytes_per_pixel: usize,
    pub transparent_index: u8,
    has_layer_opacity: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: FxHashMap<u32, Tileset<'a>>,
    pub tags: Option<Bytes<'a>>,
}

pub(super) struct Layer {
    pub flags: u16,
    /// Whether it and all the groups around it are.
    pub is_visible: bool,
    depth: u16,
    pub blend_mode: u16,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    /// The type and the body of the palette chunk in force, if the sprite is indexed.
    pub palette: Option<(u16, &'a [u8])>,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut rest = Bytes(bytes);
        let header = rest.take(128)?;
        let mut fields = Bytes(header);
        let (magic, count) = (fields.skip(4)?.word()?, fields.word()?);
        let (size, depth) = (UVec2::from(fields.pair()?.map(u32::from)), fields.word()?);
        if magic != FILE_MAGIC || count == 0 || ![8, 16, 32].contains(&depth) {
            return Err(damaged("its header is wrong"));
        }
        Image::check_size(size)?;
        check_count("frames", count.into(), FRAMES as u64)?;
        check_count("pixels", u64::from(size.element_product()) * u64::from(count), PIXELS)?;
        let mut file = Self {
            header,
            size,
            bytes_per_pixel: usize::from(depth / 8),
            has_layer_opacity: fields.dword()? & 1 != 0,
            transparent_index: fields.skip(10)?.byte()?,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: FxHashMap::default(),
            tags: None,
        };
        (0..count).try_for_each(|_| file.frame(rest.block()?))?;
        Ok(file)
    }

    fn frame(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        if bytes.word()? != FRAME_MAGIC {
            return Err(damaged("a frame's header is wrong"));
        }
        let (few_chunks, milliseconds, many_chunks) = (bytes.word()?, bytes.word()?, bytes.skip(2)?.dword()?);
        let palette = self.frames.last().and_then(|frame| frame.palette);
        let mut frame = Frame { milliseconds, palette, cels: BTreeMap::new() };
        for _ in 0..if many_chunks > 0 { many_chunks } else { few_chunks.into() } {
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
                TILESET => _ = self.tilesets.insert(chunk.dword()?, Tileset::parse(chunk)?),
                // An old palette may follow the new one, for old readers.
                OLD_PALETTE | OLDEST_PALETTE if matches!(frame.palette, Some((PALETTE, _))) => {}
                kind @ (PALETTE | OLD_PALETTE | OLDEST_PALETTE) if self.bytes_per_pixel == 1 => {
                    frame.palette = Some((kind, palette_body(kind, chunk)?));
                }
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn layer(&mut self, mut chunk: Bytes) -> Result<()> {
        const VISIBLE: u16 = 1;
        const REFERENCE: u16 = 64;
        const TILEMAP: u16 = 2;
        check_count("layers", self.layers.len() as u64 + 1, LAYERS as u64)?;
        let (flags, kind, depth) = (chunk.word()?, chunk.word()?, chunk.word()?);
        let (blend_mode, opacity) = (chunk.skip(4)?.word()?, chunk.byte()?);
        chunk.skip(3)?.string()?;
        let group = self.layers.iter().rfind(|layer| layer.depth < depth);
        self.layers.push(Layer {
            flags,
            is_visible: flags & (VISIBLE | REFERENCE) == VISIBLE && group.is_none_or(|group| group.is_visible),
            depth,
            blend_mode,
            opacity: if self.has_layer_opacity { opacity } else { u8::MAX },
            tileset: (kind == TILEMAP).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }
}

/// A palette is read again for each frame, so it must be small.
fn palette_body<'a>(kind: u16, chunk: Bytes<'a>) -> Result<&'a [u8]> {
    const LARGEST: usize = 1 << 16;
    let last_color = if kind == PALETTE { { chunk }.skip(8)?.dword()? } else { 0 };
    if chunk.0.len().max(last_color as usize) > LARGEST {
        Err(damaged("its palette is too large"))
    } else {
        Ok(chunk.0)
    }
}
