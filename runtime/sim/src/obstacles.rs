//! A bit for each cell of a map, set if its tile can stop anything.
//!
//! Many movers read cells all over the map, and the bits fit in the cache when the tiles would not.

use crate::TileId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    /// For each tile, whether it is one. Empty until the bits have been built.
    tiles: Vec<bool>,
    bytes: Vec<u8>,
}

impl Obstacles {
    /// Builds the bits for `cells`, unless that has been done for the same `tiles`.
    pub fn define(&mut self, tiles: &[bool], cells: &[TileId]) {
        if self.tiles != tiles {
            let byte = |cells: &[TileId]| cells.iter().rev().fold(0, |byte, tile| byte << 1 | u8::from(tiles[*tile]));
            *self = Self { tiles: tiles.to_vec(), bytes: cells.chunks(8).map(byte).chain([0]).collect() };
        }
    }

    pub fn set(&mut self, cell: usize, tile: TileId) {
        match self.tiles.get(tile.index()) {
            Some(stops) => {
                self.bytes[cell / 8] = self.bytes[cell / 8] & !(1 << (cell % 8)) | u8::from(*stops) << (cell % 8)
            }
            None => *self = Self::default(),
        }
    }

    /// The bits of `cell` and at least the next eight. Past the map's end, they are garbage.
    #[inline(always)]
    pub fn bits_from(&self, cell: u32) -> u16 {
        let window = self.bytes.get(cell as usize / 8..).and_then(<[u8]>::first_chunk);
        window.map_or(u16::MAX, |window| u16::from_le_bytes(*window) >> (cell % 8))
    }
}
