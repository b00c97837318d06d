//! Brings rows into the cache before a script's callbacks work on them one by one.
//!
//! A callback touches a dozen columns, and in a large table each is a cache miss that the next step waits for. Reading
//! them for many rows, in a loop with nothing else in it, makes the misses overlap.

use super::{Entities, Row};
use crate::Value;

/// A table with fewer rows stays in the cache by itself.
const LARGE: usize = 8192;

impl Entities {
    #[inline]
    pub(crate) fn prefetch(&self, rows: impl Iterator<Item = Row>) {
        let mut sum = 0;
        for (table, row) in rows.map(|row| (&self.tables[row.kind], row.index())).filter(|it| it.0.len() >= LARGE) {
            let field = matches!(table.fields.get(row * table.field_count), Some(Value::Nil));
            let timer = table.timers.get(row * table.timer_count).map_or(0, |timer| timer.due);
            let generation = self.slots[table.ids[row].slot()].generation;
            let is_active = table.activation(row, 1) != super::Activation::default();
            sum ^= table.positions[row].x.to_bits() ^ table.velocities[row].x.to_bits() ^ table.serials[row];
            sum ^= u64::from(timer ^ table.next_due[row] ^ generation ^ u32::from(table.states[row].0));
            sum ^= u64::from(table.alive[row] ^ field ^ is_active);
        }
        std::hint::black_box(sum);
    }
}
