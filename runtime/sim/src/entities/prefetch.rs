//! Brings rows into the cache before detection or a script's callbacks work on them one by one.
//!
//! A callback touches a dozen columns, and in a large table each is a cache miss that the next step waits for.

use prefetch_index::prefetch_index;

use super::{Entities, Row, Table};
use crate::{ScentId, World};

/// A table with fewer rows stays in the cache by itself.
const LARGE: usize = 8192;
/// How many items ahead of its use a row is prefetched.
pub(crate) const AHEAD: usize = 6;

impl Table {
    /// Only what pair detection reads.
    #[inline(always)]
    pub(crate) fn prefetch_path(&self, row: usize) {
        if self.len() >= LARGE {
            prefetch_index(&self.serials, row);
            prefetch_index(&self.alive, row);
            prefetch_index(&self.positions, row);
            prefetch_index(&self.velocities, row);
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        if self.len() >= LARGE {
            self.prefetch_path(row);
            prefetch_index(&self.ids, row);
            prefetch_index(&self.states, row);
            prefetch_index(&self.activations, row * self.depth);
            prefetch_index(&self.fields, row * self.field_count);
            prefetch_index(&self.timers, row * self.timer_count);
            prefetch_index(&self.next_due, row);
        }
    }
}

impl World {
    /// Prefetches the scent round a later row. Scripts run in the order of rows, so that will most likely ask for it.
    #[inline(always)]
    pub(crate) fn prefetch_scent(&self, row: Row, scent: ScentId) {
        let table = self.table(row);
        if let Some(position) = table.positions.get(row.index() + AHEAD).filter(|_| table.len() >= LARGE) {
            let (values, cell) = (self.scents.field(scent).values(), self.map.layout().inner_index(*position) as usize);
            for cell in [cell.wrapping_sub(self.map.cols()), cell, cell.wrapping_add(self.map.cols())] {
                prefetch_index(values, cell);
            }
        }
    }
}

impl Entities {
    /// For the items at and after `index`. A slot is found through its row, so it follows half way behind.
    #[inline(always)]
    pub(crate) fn prefetch<T, R: Iterator<Item = Row>>(&self, items: &[T], index: usize, rows: impl Fn(&T) -> R) {
        if let Some(far) = items.get(index + AHEAD) {
            rows(far).for_each(|row| self.tables[row.kind].prefetch(row.index()));
            rows(&items[index + AHEAD / 2]).for_each(|row| prefetch_index(&self.slots, self.id(row).slot()));
        }
    }
}
