//! Copies of the world, to go back to.
//!
//! A copy holds the game's state and the particles. It has no scratch space, no stats and no trace.

use std::mem::take;
use std::rc::Rc;

use crate::defs::{Look, Style};
use crate::entities::{Body, Script, Table, Timer};
use crate::{FieldId, Handle, Value, World};

impl World {
    /// Only between ticks.
    pub fn snapshot(&self) -> Self {
        Self {
            defs: Rc::clone(&self.defs),
            entities: self.entities.clone(),
            map: self.map.clone(),
            map_ids: self.map_ids.clone(),
            scents: self.scents.clone(),
            contacts: self.contacts.clone(),
            tweens: self.tweens.clone(),
            attachments: self.attachments.clone(),
            input: self.input.clone(),
            camera: self.camera.clone(),
            rng: self.rng.clone(),
            time: self.time.clone(),
            tick: self.tick,
            particles: self.particles.clone(),
            stats: Default::default(),
            trace: None,
            workers: self.workers.clone(),
            scratch: Default::default(),
        }
    }

    /// Drops the scratch space, whose indexes are of the entities as they were.
    pub fn restore(&mut self, snapshot: &Self) {
        *self = Self { stats: take(&mut self.stats), trace: self.trace.take(), ..snapshot.snapshot() };
    }

    /// The host's values in the fields and the scripts of living entities.
    pub fn each_held(&self, mut visit: impl FnMut(&Handle)) {
        self.each_held_by_scripts(&mut visit);
        self.contacts.held().for_each(&mut visit);
        self.each_held_by_fields(visit);
    }

    pub fn each_held_by_fields(&self, mut visit: impl FnMut(&Handle)) {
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

    pub fn each_held_by_scripts(&self, visit: impl FnMut(&Handle)) {
        self.entities.tables.iter().flat_map(|table| table.scripts.values()).flat_map(Script::held).for_each(visit);
    }

    /// An estimate of the memory that a snapshot takes, which errs on the large side.
    pub fn snapshot_bytes(&self) -> usize {
        /// The columns that every row has.
        const ROW: usize = 64;
        const PARTICLE: usize = 64;
        const TWEEN: usize = 160;
        let table_bytes = |table: &Table| {
            let look = if table.looks.is_some() { size_of::<Look>() } else { 0 };
            let body = if table.bodies.is_some() { size_of::<Body>() } else { 0 };
            let slots = table.field_count * size_of::<Value>()
                + table.timer_count * size_of::<Timer>()
                + table.depth * size_of::<u32>();
            let members: usize = table.members.iter().map(|rows| size_of_val(rows) + rows.len() / 8).sum();
            let scripts = table.scripts.len() * 2 * size_of::<Script>();
            let shown = table.styles.len() * 2 * size_of::<Style>() + size_of_val(&table.before.positions[..]);
            size_of::<Table>()
                + shown
                + scripts
                + members
                + size_of_val(&*table.last_shapes)
                + table.covered_bytes()
                + table.len() * (ROW + look + body + slots)
        };
        let entities = self.entities.id_bytes() + self.entities.tables.iter().map(table_bytes).sum::<usize>();
        let effects = self.particles.population() * PARTICLE + self.tweens.count() * TWEEN + self.attachments.bytes();
        size_of::<Self>() + entities + self.map.bytes() + self.scents.bytes() + self.contacts.bytes() + effects
    }
}
