//! Indexes of a table's positions, each built only when enough is asked between two moves to pay for it.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::{Row, Table};
use crate::KindId;
use crate::defs::KindDef;
use crate::map::Map;
use crate::spatial::{Bounds, Grid, Item, Tree};

/// So few rows are always quicker to scan.
const FEW: usize = 16;
/// What building each index costs, in scans of the table.
const GRID_COST: usize = 4;
const TREE_COST: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Locator {
    pub grid: Lazy<Grid>,
    pub tree: Lazy<Tree>,
    items: Vec<Item>,
}

/// An index, and the rows that it is wrong about.
#[derive(Clone, Default)]
pub(crate) struct Lazy<T> {
    pub index: T,
    /// The rows before this are in the index. It is 0 while there is none.
    pub filed: usize,
    /// Filed rows that have teleported since, as a list and as a set.
    strays: Vec<u32>,
    is_stray: FixedBitSet,
    /// Rows looked at one by one since the index was last built or dropped.
    scanned: usize,
}

impl<T> Lazy<T> {
    fn reset(&mut self, filed: usize) {
        self.strays.drain(..).for_each(|row| self.is_stray.remove(row as usize));
        self.is_stray.grow(filed);
        (self.filed, self.scanned) = (filed, 0);
    }

    #[inline]
    fn note_teleport(&mut self, row: usize) {
        if row < self.filed && !self.is_stray.put(row) {
            self.strays.push(row as u32);
        }
    }

    /// The rows that a search must look at one by one.
    pub fn unfiled(&self, rows: usize) -> impl Iterator<Item = usize> {
        self.strays.iter().map(|row| *row as usize).chain(self.filed..rows)
    }

    /// Counts a search, and says whether it is time to build the index.
    fn is_due(&mut self, rows: usize, cost: usize) -> bool {
        let unfiled = rows - self.filed + self.strays.len();
        self.scanned += unfiled;
        unfiled > FEW && self.scanned > cost * rows
    }
}

impl Locator {
    pub fn invalidate(&mut self) {
        self.grid.reset(0);
        self.tree.reset(0);
    }

    #[inline]
    pub fn note_teleport(&mut self, row: usize) {
        self.grid.note_teleport(row);
        self.tree.note_teleport(row);
    }
}

impl Table {
    /// Readies [`Self::search`] for one more use or, if `many`, for a great many.
    pub(crate) fn expect_search(&mut self, kind: KindId, def: &KindDef, many: bool) {
        if !self.locator.grid.is_due(self.ids.len(), if many { 0 } else { GRID_COST }) {
            return;
        }
        let (half, mut items) = (def.half.unwrap_or_default(), std::mem::take(&mut self.locator.items));
        let bounds = |center: DVec2| Bounds::new([center - half, center + half]);
        items.extend(self.living().map(|row| Item { bounds: bounds(self.positions[row]), row: Row::new(kind, row) }));
        self.locator.grid.index.build(&mut items);
        self.locator.grid.reset(self.ids.len());
        self.locator.items = items;
    }

    pub(crate) fn expect_nearest(&mut self) {
        let (tree, rows) = (&mut self.locator.tree, self.ids.len());
        if tree.is_due(rows, TREE_COST) {
            tree.index.build((0..rows).filter(|row| self.alive[*row]).map(|row| (self.positions[row], row as u32)));
            tree.reset(rows);
        }
    }

    /// Visits the living rows whose boxes may touch `area`, until `visit` returns false. It also gets
    /// the shift that takes `area` to the row's side of a wrapped map.
    #[inline]
    pub(crate) fn search(&self, map: &Map, area: [DVec2; 2], mut visit: impl FnMut(usize, DVec2) -> bool) {
        let Lazy { index: grid, filed, strays, is_stray, .. } = &self.locator.grid;
        let mut going = true;
        if *filed > 0 {
            map.shifts(area, grid.extent, |shift| {
                let filed_here = |row: usize| self.alive[row] && (strays.is_empty() || !is_stray.contains(row));
                let area = area.map(|corner| corner + shift);
                going = going && grid.search(area, |row| !filed_here(row.index()) || visit(row.index(), shift));
            });
        }
        let middle = area[0].midpoint(area[1]);
        for row in self.locator.grid.unfiled(self.len()).filter(|row| self.alive[*row]) {
            // A whole number of laps, exactly as the grid's search would have it.
            let laps = || ((self.positions[row] - middle) / map.extent()).round() * map.extent();
            if !(going && visit(row, if map.wraps() { laps() } else { DVec2::ZERO })) {
                return;
            }
        }
    }
}
