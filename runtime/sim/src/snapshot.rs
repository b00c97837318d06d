//! Copies of the world, to go back to.
//!
//! A copy is a clone of the whole, so that nothing added to the world can be left out of it. Only what
//! watches the game, its stats and its trace, stays with the world in play.

use std::mem::{swap, take};

use crate::{FieldId, Handle, Value, World};

impl World {
    pub fn snapshot(&mut self) -> Self {
        let watchers = (take(&mut self.stats), self.trace.take());
        let copy = self.clone();
        (self.stats, self.trace) = watchers;
        copy
    }

    pub fn restore(&mut self, snapshot: &Self) {
        let mut copy = snapshot.clone();
        swap(&mut copy.stats, &mut self.stats);
        swap(&mut copy.trace, &mut self.trace);
        *self = copy;
    }

    /// The host's values in the fields of the living.
    pub fn each_held(&self, mut visit: impl FnMut(&Handle)) {
        for (def, table) in self.defs.kinds.iter().zip(&self.entities.tables) {
            for field in (0..def.fields.len()).map(FieldId::new) {
                for row in table.living() {
                    if let Value::Held(held) = table.field(row, field) {
                        visit(held);
                    }
                }
            }
        }
    }

    /// An estimate of the memory that a snapshot takes, which errs on the large side.
    pub fn snapshot_bytes(&self) -> usize {
        /// Its columns, its slot, and its place in the grids that find it.
        const ENTITY: usize = 200;
        const KIND: usize = 1500;
        const CONTACT: usize = 400;
        const PARTICLE: usize = 64;
        const TWEEN: usize = 160;
        const SCENT_CELL: usize = 6;
        let kinds = self.defs.kinds.iter().zip(&self.entities.tables);
        let kinds = kinds.map(|(def, table)| {
            let look = if table.looks.is_some() { size_of::<crate::defs::Look>() } else { 0 };
            let body = if table.bodies.is_some() { size_of::<crate::entities::Body>() } else { 0 };
            KIND + table.len() * (ENTITY + look + body + size_of::<Value>() * (def.fields.len() + def.timers))
        });
        let cells = size_of_val(self.map.tiles()) + self.map.cell_count() * self.defs.scents.len() * SCENT_CELL;
        let effects = self.particles.population() * PARTICLE + self.tweens.count() * TWEEN;
        size_of::<Self>() + kinds.sum::<usize>() + cells + effects + self.contacts.count() * CONTACT
    }
}
