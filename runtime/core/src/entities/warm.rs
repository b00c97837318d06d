//! Brings rows into the cache before they are worked on one by one.
//!
//! An event touches a dozen columns, and in a large table each is a trip to memory that the next step
//! waits for. Reading them for many rows in a loop with nothing else in it makes the trips overlap.

use std::hint::black_box;

use super::{Entities, Row, Table};
use crate::Value;

impl Table {
    /// As many rows as are worth warming at once, and stay in the nearest cache.
    pub(crate) const WARMED: usize = 32;
    /// A table with fewer rows stays in the cache by itself.
    const LARGE: usize = 8192;

    #[inline]
    pub(crate) fn warm_for_movement(&self, rows: impl Iterator<Item = usize>) {
        black_box(rows.fold(0, |sum, row| sum ^ self.read_for_movement(row)));
    }

    #[inline]
    pub(crate) fn warm_for_timers(&self, rows: impl Iterator<Item = usize>) {
        black_box(rows.fold(0, |sum, row| sum ^ self.read_for_timers(row)));
    }

    #[inline(always)]
    fn read_for_movement(&self, row: usize) -> u64 {
        let motion = self.positions[row].x.to_bits() ^ self.velocities[row].x.to_bits();
        motion ^ u64::from(self.alive[row]) ^ u64::from(self.states[row].0)
    }

    #[inline(always)]
    fn read_for_timers(&self, row: usize) -> u64 {
        let timers = self.next_due[row] ^ self.timers.get(row * self.timer_count).map_or(0, |timer| timer.due);
        let state = self.states[row].0 ^ self.transitions[row] ^ u16::from(self.alive[row]);
        self.ids[row].0.get() ^ self.serials[row] ^ u64::from(timers) ^ u64::from(state)
    }
}

impl Entities {
    /// For a rule, which is likely to change its entity's state.
    #[inline]
    pub(crate) fn warm_for_rules(&self, rows: impl Iterator<Item = Row>) {
        self.warm(rows, |table, row| table.read_for_timers(row));
    }

    /// For a pair's handler, which is likely to read its parties' fields.
    #[inline]
    pub(crate) fn warm_for_handlers(&self, rows: impl Iterator<Item = Row>) {
        self.warm(rows, |table, row| {
            let field = matches!(table.fields.get(row * table.field_count), Some(Value::Nil));
            table.positions[row].x.to_bits() ^ u64::from(table.states[row].0) ^ u64::from(table.alive[row] ^ field)
        });
    }

    #[inline(always)]
    fn warm(&self, rows: impl Iterator<Item = Row>, read: impl Fn(&Table, usize) -> u64) {
        let mut sum = 0;
        for row in rows {
            let (table, row) = (&self.tables[row.kind], row.index());
            if table.len() >= Table::LARGE {
                sum ^= read(table, row) ^ u64::from(self.slots[table.ids[row].slot()].generation);
            }
        }
        black_box(sum);
    }
}
