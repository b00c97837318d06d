//! Indexes of a table's positions, each built only when the queries between two moves would pay for it.
//!
//! Whether an index exists depends on what was asked before, even by a `draw`, so it must never change an answer.
//! A search finds the same rows either way, but in another order, unless [`Table::expect_ordered_search`] came first.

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

#[derive(Default)]
pub(crate) struct Locator {
    pub grid: Lazy<Grid>,
    pub tree: Lazy<Tree>,
    /// The table's revision and population when the grid was built.
    grid_built_for: (u64, usize),
    /// The size of the wrapped map that the tree's points were brought inside.
    tree_wrapped_to: Option<DVec2>,
    /// Half the box of each row.
    half: DVec2,
    items: Vec<Item>,
}

/// An index, and the rows that are out of date in it.
#[derive(Default)]
pub(crate) struct Lazy<T> {
    pub index: T,
    /// The rows before this are in the index. It is 0 while there is none.
    pub indexed: usize,
    /// Indexed rows that have teleported since, as a list and as a set.
    moved: Vec<u32>,
    has_moved: FixedBitSet,
    /// Rows looked at one by one since the index was last built or dropped.
    scanned: usize,
}

impl<T> Lazy<T> {
    fn reset(&mut self, indexed: usize) {
        self.moved.drain(..).for_each(|row| self.has_moved.remove(row as usize));
        self.has_moved.grow(indexed);
        (self.indexed, self.scanned) = (indexed, 0);
    }

    #[inline]
    fn note_teleport(&mut self, row: usize) {
        if row < self.indexed && !self.has_moved.put(row) {
            self.moved.push(row as u32);
        }
    }

    /// The rows that a search must look at one by one.
    pub fn unindexed(&self, rows: usize) -> impl Iterator<Item = usize> {
        self.moved.iter().map(|row| *row as usize).chain(self.indexed..rows)
    }

    /// Counts a search, and says whether it is time to build the index.
    fn is_due(&mut self, rows: usize, cost: usize) -> bool {
        let unindexed = rows - self.indexed + self.moved.len();
        self.scanned += unindexed;
        unindexed > FEW && self.scanned > cost * rows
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
    /// Readies [`Self::search`] for one more use.
    pub(crate) fn expect_search(&mut self, kind: KindId, def: &KindDef) {
        self.scratch.locator.half = def.half.unwrap_or_default();
        if self.scratch.locator.grid.is_due(self.ids.len(), GRID_COST) {
            self.build_grid(kind);
        }
    }

    /// Readies [`Self::search`] for many uses, each visiting rows in an order that depends only on the table.
    pub(crate) fn expect_ordered_search(&mut self, kind: KindId, def: &KindDef) {
        self.scratch.locator.half = def.half.unwrap_or_default();
        let is_fresh = self.scratch.locator.grid.indexed > 0
            && self.scratch.locator.grid_built_for == (self.revision, self.population());
        if self.len() > FEW && !is_fresh {
            self.build_grid(kind);
        }
    }

    fn build_grid(&mut self, kind: KindId) {
        let (half, mut items) = (self.scratch.locator.half, std::mem::take(&mut self.scratch.locator.items));
        let bounds = |center: DVec2| Bounds::new([center - half, center + half]);
        items.extend(self.living().map(|row| Item { bounds: bounds(self.positions[row]), row: Row::new(kind, row) }));
        self.scratch.locator.grid.index.build(&mut items);
        self.scratch.locator.grid.reset(self.ids.len());
        self.scratch.locator.grid_built_for = (self.revision, self.population());
        self.scratch.locator.items = items;
    }

    pub(crate) fn expect_nearest(&mut self, map: &Map) {
        let (tree, rows) = (&mut self.scratch.locator.tree, self.ids.len());
        let wrapped_to = map.wraps().then(|| map.extent());
        if std::mem::replace(&mut self.scratch.locator.tree_wrapped_to, wrapped_to) != wrapped_to {
            tree.reset(0);
        }
        if tree.is_due(rows, TREE_COST) {
            let living = (0..rows).filter(|row| self.alive[*row]);
            tree.index.build(living.map(|row| (map.wrap(self.positions[row]), row as u32)));
            tree.reset(rows);
        }
    }

    /// Visits the living rows whose boxes may touch `area`, until `visit` returns false. It also gets
    /// the shift that takes `area` to the row's side of a wrapped map.
    #[inline]
    pub(crate) fn search(&self, map: &Map, area: [DVec2; 2], mut visit: impl FnMut(usize, DVec2) -> bool) {
        let Lazy { index: grid, indexed, moved, has_moved, .. } = &self.scratch.locator.grid;
        let (mut going, mut unindexed) = (true, (&[][..], 0));
        if *indexed > 0 && map.can_shift(area, grid.extent) {
            map.shifts(area, grid.extent, |shift| {
                let is_current = |row: usize| self.alive[row] && (moved.is_empty() || !has_moved.contains(row));
                let area = area.map(|corner| corner + shift);
                going = going && grid.search(area, |row| !is_current(row.index()) || visit(row.index(), shift));
            });
            unindexed = (moved, *indexed);
        }
        let rows = unindexed.0.iter().map(|row| *row as usize).chain(unindexed.1..self.len());
        let (middle, half, extent) = (area[0].midpoint(area[1]), self.scratch.locator.half, map.extent());
        let meets_one_copy = (area[1] - middle + half).cmplt(extent / 2.0).all();
        for row in rows.filter(|row| self.alive[*row]) {
            let position = self.positions[row];
            // Adding 0 turns -0 into the 0 that the grid gives.
            let nearest = if map.wraps() { ((position - middle) / extent).round() + 0.0 } else { DVec2::ZERO };
            if !map.wraps() || meets_one_copy {
                going = going && visit(row, nearest * extent);
            } else {
                map.shifts(area.map(|corner| corner + nearest * extent), [position - half, position + half], |shift| {
                    // Whole laps times the extent, so that it rounds as the grid's shift does.
                    going = going && visit(row, (nearest + (shift / extent).round()) * extent);
                });
            }
            if !going {
                return;
            }
        }
    }
}
