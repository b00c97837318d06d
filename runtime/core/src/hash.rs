//! A digest of the model, for telling whether two runs are the same.
//!
//! It covers what can affect the future, and leaves out how that is stored: gaps between rows, the
//! order of a hash table, the host's keys.

use std::hash::{Hash, Hasher};

use crate::{Handle, Value, World};

pub type WorldHasher = xxhash_rust::xxh3::Xxh3Default;

impl World {
    /// `held` adds a value that the host holds.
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
}
