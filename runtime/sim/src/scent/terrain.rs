//! What the map means to one scent, as a byte for each cell, kept up to date edit by edit.

use std::collections::BTreeMap;

use super::CellValue;
use crate::defs::Defs;
use crate::map::{Cell, Map};
use crate::{ScentId, TileId};

/// The bits that count a cell's open neighbours.
pub(super) const NEIGHBOURS: u8 = 0b111;
pub(super) const CLOSED: u8 = 0b1000;
/// Within a step of an obstacle or the map's edge, diagonals included, where steering may need its slow path.
pub(super) const NEAR_WALL: u8 = 0b1_0000;
/// On the map's edge, where a neighbour isn't simply one cell or one row along.
pub(super) const EDGE: u8 = 0b10_0000;
/// Holds an emitter in this tick.
pub(super) const SOURCE: u8 = 0b100_0000;

#[derive(Clone, Default)]
pub(super) struct Terrain {
    pub cells: Vec<u8>,
    emitting_tiles: BTreeMap<u32, f32>,
    /// For each tile, `CLOSED` and `NEAR_WALL` if it makes its cell closed and its neighbours near a wall.
    tile_flags: Vec<u8>,
    /// The map's revision that it is up to date with, and how many of the map's listed edits that takes in.
    pub revision: Option<u64>,
    pub edits_seen: usize,
}

impl Terrain {
    pub fn unknown(map: &Map) -> Self {
        Self { cells: vec![NEAR_WALL | EDGE; map.cell_count()], ..Self::default() }
    }

    /// What a copy takes on the heap, at most.
    pub fn bytes(&self) -> usize {
        const TREE_ENTRY: usize = 24;
        self.cells.len() + self.tile_flags.len() + self.emitting_tiles.len() * TREE_ENTRY
    }

    #[inline]
    pub fn is_open(&self, cell: usize) -> bool {
        self.cells[cell] & CLOSED == 0
    }

    pub fn emitters(&self) -> impl Iterator<Item = CellValue> {
        self.emitting_tiles
            .iter()
            .map(|(cell, value)| CellValue { cell: *cell, value: *value })
            .filter(|it| self.is_open(it.cell as usize))
    }

    /// Catches up with the map's edits, empties the cells that have closed, and says whether any
    /// opened or closed.
    pub fn refresh(&mut self, scent: ScentId, defs: &Defs, map: &Map, values: &mut [f32]) -> bool {
        if self.revision.replace(map.revision()) == Some(map.revision()) {
            return false;
        }
        let strength =
            |tile: TileId| defs.tiles[tile].emits.iter().find(|(id, _)| *id == scent).map(|(_, value)| *value);
        let Some(edits) = map.edits() else {
            let tile_flags = (0..defs.tiles.len()).map(|index| {
                let closed = defs.is_wall(TileId::new(index), &defs.scents[scent].through);
                (u8::from(closed) * CLOSED) | (u8::from(closed || defs.pairs.obstacles[index]) * NEAR_WALL)
            });
            self.tile_flags = tile_flags.collect();
            self.classify_all(map);
            values
                .iter_mut()
                .zip(&self.cells)
                .for_each(|(value, cell)| *value = if cell & CLOSED == 0 { *value } else { 0.0 });
            let any_emits = (0..defs.tiles.len()).any(|tile| strength(TileId::new(tile)).is_some());
            let tiles = (0..).zip(map.tiles()).take_while(|_| any_emits);
            self.emitting_tiles = tiles.filter_map(|(cell, tile)| Some((cell, strength(*tile)?))).collect();
            return true;
        };
        let mut changed = false;
        for &index in &edits[std::mem::replace(&mut self.edits_seen, edits.len())..] {
            let (tile, cell) = (map.tiles()[index as usize], map.cell_of(index as usize));
            match strength(tile) {
                Some(strength) => self.emitting_tiles.insert(index, strength),
                None => self.emitting_tiles.remove(&index),
            };
            for near in
                (-1..=1).flat_map(|y| (-1..=1).map(move |x| cell + Cell::new(x, y))).filter_map(|it| map.index(it))
            {
                let classified = self.classify(map, near);
                changed |= (std::mem::replace(&mut self.cells[near], classified) ^ classified) & CLOSED != 0;
            }
            if !self.is_open(index as usize) {
                values[index as usize] = 0.0;
            }
        }
        changed
    }

    fn classify(&self, map: &Map, index: usize) -> u8 {
        let cell = map.cell_of(index);
        let tile_flags =
            |x, y| map.index(cell + Cell::new(x, y)).map_or(CLOSED, |index| self.tile_flags[map.tiles()[index]]);
        let on_edge = cell.cmpeq(Cell::ZERO).any() || cell.cmpeq(map.size() - 1).any();
        combine([-1, 0, 1].map(|y| [-1, 0, 1].map(|x| tile_flags(x, y)))) | (u8::from(on_edge) * (NEAR_WALL | EDGE))
    }

    /// The inside goes by rows, in a form that the compiler vectorises; the edge goes cell by cell.
    fn classify_all(&mut self, map: &Map) {
        let (cols, rows) = (map.cols(), map.rows());
        let tile_flags: Vec<u8> = map.tiles().iter().map(|tile| self.tile_flags[*tile]).collect();
        for row in 1..rows.saturating_sub(1) {
            let [above, middle, below] =
                [row - 1, row, row + 1].map(|row| tile_flags[row * cols..][..cols].array_windows());
            for (cell, ((above, middle), below)) in
                self.cells[row * cols + 1..].iter_mut().zip(above.zip(middle).zip(below))
            {
                *cell = combine([*above, *middle, *below]);
            }
        }
        let sides = (0..rows).flat_map(|row| [row * cols, row * cols + cols - 1]);
        for index in (0..cols).chain((rows - 1) * cols..rows * cols).chain(sides) {
            self.cells[index] = self.classify(map, index);
        }
    }
}

/// A cell's byte, from the flags of the nine tiles around it.
#[inline]
fn combine(around: [[u8; 3]; 3]) -> u8 {
    let closed_sides = [around[0][1], around[1][0], around[1][2], around[2][1]].map(|side| (side & CLOSED) / CLOSED);
    let any = around.as_flattened().iter().fold(0, |any, tile_flags| any | tile_flags);
    (4 - closed_sides.iter().sum::<u8>()) | (around[1][1] & CLOSED) | (any & NEAR_WALL)
}
