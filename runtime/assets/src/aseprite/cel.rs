//! The pixels of one layer in one frame, however they are stored.

use std::cell::OnceCell;
use std::io::Read;

use glam::{IVec2, UVec2};
use snout_sim::{Result, bail};

use super::bytes::Bytes;
use super::errors::{MAX_PIXELS, check_count, damaged};

const RAW: u16 = 0;
const LINKED: u16 = 1;
const COMPRESSED: u16 = 2;
const TILEMAP: u16 = 3;

#[derive(Clone, Copy)]
pub(super) enum ColorMode {
    Rgba,
    Grayscale,
    Indexed { transparent: u8 },
}

impl ColorMode {
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grayscale => 2,
            Self::Indexed { .. } => 1,
        }
    }
}

/// Counts pixels before they are made, since a few bytes can ask for billions.
#[derive(Default)]
pub(super) struct PixelBudget(u64);

impl PixelBudget {
    fn spend(&mut self, size: UVec2, count: u32) -> Result<usize> {
        // Decompressing has an overhead, however small the result.
        const MIN_PIXELS: u64 = 256;
        let pixels = size.as_u64vec2().element_product().saturating_mul(count.into());
        self.0 = self.0.saturating_add(pixels.max(MIN_PIXELS));
        check_count("pixels in its layers", self.0, MAX_PIXELS).map(|()| pixels as usize)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub position: IVec2,
    pub opacity: u8,
    pub z_index: i16,
    kind: u16,
    body: Bytes<'a>,
}

pub(super) struct Tileset<'a> {
    count: u32,
    size: UVec2,
    /// `None` if the tiles are kept in another file.
    compressed: Option<&'a [u8]>,
    pixels: OnceCell<Vec<u8>>,
}

impl<'a> Cel<'a> {
    /// `linked` finds the cel of the same layer in an earlier frame.
    pub fn parse(mut chunk: Bytes<'a>, linked: impl Fn(u16) -> Option<Self>) -> Result<Self> {
        let (position, opacity, kind, z_index) =
            (chunk.pair()?, chunk.byte()?, chunk.word()?, chunk.word()?.cast_signed());
        let position = position.map(|it| i32::from(it.cast_signed())).into();
        chunk.skip(5)?;
        if kind != LINKED {
            return Ok(Self { position, opacity, z_index, kind, body: chunk });
        }
        Ok(Self { z_index, ..linked(chunk.word()?).ok_or_else(|| damaged("a cel is linked to one that isn't there"))? })
    }

    /// Its size, and its pixels in the file's colour mode.
    pub fn pixels(
        &self,
        mode: ColorMode,
        tileset: Option<&Tileset>,
        budget: &mut PixelBudget,
    ) -> Result<(UVec2, Vec<u8>)> {
        let mut body = self.body;
        let size = body.pair()?.map(u32::from).into();
        let count = budget.spend(size, 1)?;
        match (self.kind, tileset) {
            (RAW, _) => Ok((size, body.take(count * mode.bytes_per_pixel())?.to_vec())),
            (COMPRESSED, _) => Ok((size, inflate(body.0, count * mode.bytes_per_pixel())?)),
            (TILEMAP, Some(tileset)) => tileset.draw(mode, size, body, budget),
            _ => Err(damaged("a cel is of an unknown type")),
        }
    }
}

impl<'a> Tileset<'a> {
    pub fn parse(mut chunk: Bytes<'a>) -> Result<Self> {
        const LINKS_TO_FILE: u32 = 1;
        const HAS_TILES: u32 = 2;
        let (flags, count, size) = (chunk.dword()?, chunk.dword()?, chunk.pair()?.map(u32::from).into());
        chunk.skip(16)?.string()?;
        chunk.skip(if flags & LINKS_TO_FILE != 0 { 8 } else { 0 })?;
        let compressed = if flags & HAS_TILES != 0 { Some(chunk.skip(4)?.0) } else { None };
        Ok(Self { count, size, compressed, pixels: OnceCell::new() })
    }

    fn pixels(&self, mode: ColorMode, budget: &mut PixelBudget) -> Result<&[u8]> {
        if let Some(pixels) = self.pixels.get() {
            return Ok(pixels);
        }
        let Some(compressed) = self.compressed else {
            bail!("a tileset must be inside the sprite, not in another file")
        };
        let pixels = inflate(compressed, budget.spend(self.size, self.count)? * mode.bytes_per_pixel())?;
        Ok(self.pixels.get_or_init(|| pixels))
    }

    /// Draws a tilemap of `grid` tiles.
    fn draw(
        &self,
        mode: ColorMode,
        grid: UVec2,
        mut body: Bytes,
        budget: &mut PixelBudget,
    ) -> Result<(UVec2, Vec<u8>)> {
        let (bits, size, depth) = (body.word()?, grid * self.size, mode.bytes_per_pixel());
        if bits != 32 || size.max_element() > u16::MAX.into() {
            return Err(damaged("a tilemap is of an unknown type or size"));
        }
        let [id, flip_x, flip_y, diagonal] = [body.dword()?, body.dword()?, body.dword()?, body.dword()?];
        let (cells, tiles) =
            (inflate(body.skip(10)?.0, 4 * grid.element_product() as usize)?, self.pixels(mode, budget)?);
        let clear = [if let ColorMode::Indexed { transparent } = mode { transparent } else { 0 }; 4];
        let mut pixels = Vec::with_capacity(budget.spend(size, 1)? * depth);
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            let (cell, mut within) = (at / self.size, at % self.size);
            let cell = u32::from_le_bytes(cells.as_chunks().0[(cell.y * grid.x + cell.x) as usize]);
            within =
                UVec2::select([flip_x, flip_y].map(|flip| cell & flip != 0).into(), self.size - 1 - within, within);
            within = if cell & diagonal != 0 { UVec2::new(within.y, within.x) } else { within };
            pixels.extend(if cell & id < self.count && within.cmplt(self.size).all() {
                &tiles[(((cell & id) * self.size.y + within.y) * self.size.x + within.x) as usize * depth..][..depth]
            } else {
                &clear[..depth]
            });
        }
        Ok((size, pixels))
    }
}

/// Decompresses exactly `length` bytes, and ignores any more.
fn inflate(compressed: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    flate2::bufread::ZlibDecoder::new(compressed).read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
