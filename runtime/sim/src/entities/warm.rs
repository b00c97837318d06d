//! Brings rows into the cache before they are worked on one by one.
//!
//! An event touches a dozen columns, and in a large table each is a trip to memory that the next step
//! waits for. Reading them for many rows in a loop with nothing else in it makes the trips overlap.

use std::hint::black_box;

use glam::DVec2;

use super::{Entities, Row, Table};
use crate::Value;
use crate::map::Map;

impl Table {
    /// As many rows as are worth warming at once, and stay in the nearest cache.
    pub(crate) const WARMED: usize = 32;
    /// A table with fewer rows stays in the cache by itself.
    const LARGE: usize = 8192;

    #[inline]
    pub(crate) fn warm_for_paths(&self, rows: impl Iterator<Item = usize>) {
        black_box(rows.fold(0, |sum, row| sum ^ self.read_path(row)));
    }

    /// For a sweep, which also reads the tiles around where the row was going.
    #[inline]
    pub(crate) fn warm_for_sweeps(&self, rows: impl Iterator<Item = (usize, DVec2)>, map: &Map) {
        black_box(rows.fold(0, |sum, (row, start)| {
            let (cell, cols) = (map.layout().index(start) as usize, map.cols());
            let tile = |cell: usize| map.tiles().get(cell).map_or(0, |tile| tile.0);
            let around = tile(cell.wrapping_sub(cols)) ^ tile(cell) ^ tile(cell.wrapping_add(cols));
            sum ^ self.read_path(row) ^ u64::from(around ^ self.states[row].0 ^ u16::from(self.alive[row]))
        }));
    }

    #[inline]
    pub(crate) fn warm_for_timers(&self, rows: impl Iterator<Item = usize>) {
        black_box(rows.fold(0, |sum, row| sum ^ self.read_for_timers(row)));
    }

    #[inline(always)]
    fn read_path(&self, row: usize) -> u64 {
        self.positions[row].x.to_bits() ^ self.velocities[row].x.to_bits()
    }

    #[inline(always)]
    fn read_for_timers(&self, row: usize) -> u64 {
        let timers = self.next_due[row] ^ self.timers.get(row * self.timer_count).map_or(0, |timer| timer.due);
        let state = self.states[row].0 ^ self.transitions[row] ^ u16::from(self.alive[row]);
        self.ids[row].0.get() ^ self.serials[row] ^ u64::from(timers) ^ u64::from(state)
    }
}

impl Entities {
    /// For a rule, which is likely to change its entity's state or velocity.
    #[inline]
    pub(crate) fn warm_for_rules(&self, rows: impl Iterator<Item = Row>) {
        self.warm(rows, |table, row| {
            table.read_for_timers(row) ^ table.velocities[row].x.to_bits() ^ self.read_slot(table, row)
        });
    }

    #[inline]
    pub(crate) fn warm_for_touches(&self, rows: impl Iterator<Item = Row>) {
        self.warm(rows, |table, row| table.read_path(row) ^ table.serials[row] ^ u64::from(table.alive[row]));
    }

    /// For a pair's handler, which is likely to read its parties' fields, and to despawn and spawn.
    #[inline]
    pub(crate) fn warm_for_handlers(&self, rows: impl Iterator<Item = Row>) {
        self.warm(rows, |table, row| {
            let field = matches!(table.fields.get(row * table.field_count), Some(Value::Nil));
            let state = table.states[row].0 ^ u16::from(table.alive[row] ^ field);
            table.positions[row].x.to_bits()
                ^ u64::from(state)
                ^ u64::from(table.next_due[row])
                ^ self.read_slot(table, row)
        });
        let next_ids = self.vacant.iter().rev().take(Table::WARMED);
        black_box(next_ids.fold(0, |sum, id| sum ^ self.slots[id.slot()].generation));
    }

    #[inline(always)]
    fn read_slot(&self, table: &Table, row: usize) -> u64 {
        self.slots[table.ids[row].slot()].generation.into()
    }

    #[inline(always)]
    fn warm(&self, rows: impl Iterator<Item = Row>, read: impl Fn(&Table, usize) -> u64) {
        let mut sum = 0;
        for row in rows {
            let (table, row) = (&self.tables[row.kind], row.index());
            if table.len() >= Table::LARGE {
                sum ^= read(table, row);
            }
        }
        black_box(sum);
    }
}
