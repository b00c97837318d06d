//! A bit for each cell of a map, set if its tile can stop anything.
//!
//! Many movers read cells all over the map, and the bits fit in the cache when the tiles would not.

use std::sync::Arc;

use crate::TileId;

/// Stands for one arrangement of obstacles. It is equal only to its own clones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edition(Option<Arc<()>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    /// For each tile, whether it is one. Empty until the bits have been built.
    tiles: Vec<bool>,
    bytes: Vec<u8>,
    edition: Edition,
}

impl Obstacles {
    /// Builds the bits for `cells`, unless that has been done for the same `tiles`.
    pub fn define(&mut self, tiles: &[bool], cells: &[TileId]) {
        if self.tiles != tiles {
            let byte = |cells: &[TileId]| cells.iter().rev().fold(0, |byte, tile| byte << 1 | u8::from(tiles[*tile]));
            let bytes = cells.chunks(8).map(byte).chain([0]).collect();
            *self = Self { tiles: tiles.to_vec(), bytes, edition: Edition(Some(Arc::new(()))) };
        }
    }

    pub fn set(&mut self, cell: usize, tile: TileId) {
        match self.tiles.get(tile.index()) {
            Some(stops) => {
                if *stops || self.bits_from(cell as u32) & 1 != 0 {
                    // This parts it from its clones, and allocates only if it has any.
                    self.edition.0.as_mut().map(Arc::make_mut);
                }
                self.bytes[cell / 8] = self.bytes[cell / 8] & !(1 << (cell % 8)) | u8::from(*stops) << (cell % 8)
            }
            None => *self = Self::default(),
        }
    }

    pub fn edition(&self) -> Edition {
        self.edition.clone()
    }

    /// Whether no obstacle has come, gone or changed since `edition` was taken from these.
    #[inline]
    pub fn is_edition(&self, edition: &Edition) -> bool {
        self.edition.0.as_ref().zip(edition.0.as_ref()).is_some_and(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// The bits of `cell` and at least the next eight. Past the map's end, they are garbage.
    #[inline(always)]
    pub fn bits_from(&self, cell: u32) -> u16 {
        let window = self.bytes.get(cell as usize / 8..).and_then(<[u8]>::first_chunk);
        window.map_or(u16::MAX, |window| u16::from_le_bytes(*window) >> (cell % 8))
    }
}
