//! Digests of the model, for telling whether two runs are the same.
//!
//! Both leave out how things are stored: gaps between rows, the order of a hash table, the host's keys.
//! Recordings hold the observable one, so a change to it needs a new format of recording.

use std::hash::{Hash, Hasher};

use crate::defs::Builtin;
use crate::{EntityId, FieldId, Handle, Value, World};

pub type WorldHasher = xxhash_rust::xxh3::Xxh3Default;

impl World {
    /// Covers all that can affect the future. `held` adds a value that the host holds.
    pub fn digest(&self, hasher: &mut WorldHasher, mut held: impl FnMut(&Handle, &mut WorldHasher)) {
        (self.tick, self.rng.get_seed(), self.entities.spawned).hash(hasher);
        for (def, table) in self.defs.kinds.iter().zip(&self.entities.tables) {
            for row in table.living() {
                let (body, look, state) = (table.body(row), table.look(row, def), &def.states[table.states[row]]);
                (table.ids[row], table.serials[row], &def.name, &state.name, table.on_ground(row)).hash(hasher);
                (table.clock, table.timers_of(row), table.covered.get(&table.ids[row]).filter(|it| !it.is_empty()))
                    .hash(hasher);
                (body.course.heading, body.course.wish, look.showing, look.since, look.tint).hash(hasher);
                (look.flip_x, look.flip_y, look.visible).hash(hasher);
                hasher.write(bytemuck::cast_slice(&[table.positions[row], table.velocities[row], body.impulse]));
                let numbers = [body.gravity, body.drag, body.course.pace, look.rotation, look.scale, look.alpha];
                hasher.write(bytemuck::cast_slice(&numbers));
                for value in &table.fields[row * table.field_count..][..table.field_count] {
                    std::mem::discriminant(value).hash(hasher);
                    match value {
                        Value::Nil => {}
                        Value::Bool(flag) => flag.hash(hasher),
                        Value::Number(number) => number.to_bits().hash(hasher),
                        Value::Entity(id) => id.hash(hasher),
                        Value::Held(handle) => held(handle, hasher),
                    }
                }
            }
        }
        self.contacts.hash(hasher);
        self.tweens.hash(hasher);
        (self.map.cols(), self.map.wraps(), self.map.tiles()).hash(hasher);
        for scent in 0..self.defs.scents.len() {
            hasher.write(bytemuck::cast_slice(self.scents.field(crate::ScentId::new(scent)).values()));
        }
        hasher.write(bytemuck::cast_slice(&[self.camera.center, self.map.tile_size()]));
    }

    /// Covers the entities, the map and the generator as scripts read them. Things go by their names, so the order
    /// of the definitions doesn't count. Timers, contacts and scent count when they come to have an effect.
    pub fn observable_digest(&self, hasher: &mut WorldHasher, mut held: impl FnMut(&Handle, &mut WorldHasher)) {
        let words = |hasher: &mut WorldHasher, words: &[u64]| hasher.write(bytemuck::cast_slice(words));
        words(hasher, &[self.tick.into(), self.rng.get_seed(), self.map.cols() as u64]);
        let mut kinds: Vec<_> = self.defs.kinds.iter().zip(&self.entities.tables).collect();
        kinds.sort_by_key(|(def, _)| &def.name);
        for (def, table) in kinds {
            let states: Vec<u64> = def.states.iter().map(|state| name_digest(&state.name)).collect();
            let mut fields: Vec<_> = def.fields.iter().map(|field| name_digest(&field.name)).zip(0..).collect();
            fields.sort_unstable();
            let kind = name_digest(&def.name);
            for row in table.living() {
                words(hasher, &[kind, self.serial_of(table.ids[row]), states[table.states[row].index()]]);
                words(hasher, &Builtin::ALL.map(|builtin| number_digest(table.builtin(row, builtin))));
                for (name, field) in fields.iter().copied() {
                    match table.field(row, FieldId::new(field)) {
                        Value::Nil => {}
                        Value::Bool(flag) => words(hasher, &[name, 1, (*flag).into()]),
                        Value::Number(number) => words(hasher, &[name, 2, number_digest(*number)]),
                        Value::Entity(id) => words(hasher, &[name, 3, self.serial_of(*id)]),
                        Value::Held(handle) => {
                            words(hasher, &[name, 4]);
                            held(handle, hasher);
                        }
                    }
                }
            }
        }
        let names: Vec<u64> = self.defs.tiles.iter().map(|tile| name_digest(&tile.name)).collect();
        for run in self.map.tiles().chunk_by(PartialEq::eq) {
            words(hasher, &[names[run[0].index()], run.len() as u64]);
        }
    }

    /// An entity's place in the spawn order, which unlike its id says nothing of how ids are given out. All the
    /// despawned are alike.
    pub fn serial_of(&self, id: EntityId) -> u64 {
        self.entities.find_alive(id).map_or(u64::MAX, |row| self.entities.serial(row))
    }
}

fn name_digest(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}

/// The sign of a zero, and the bits of a NaN, depend on how they were worked out.
fn number_digest(number: f64) -> u64 {
    if number.is_nan() { u64::MAX } else { (number + 0.0).to_bits() }
}
