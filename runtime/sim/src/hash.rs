//! Digests of the model, for telling whether two runs are the same.
//!
//! Both leave out how things are stored: gaps between rows, the order of a hash table, the host's keys.
//! Recordings hold the observable one, so a change to it needs a new format of recording.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use crate::defs::{Builtin, ScentModel};
use crate::math::canonical_bits;
use crate::{EntityId, FieldId, Handle, Value, World};

/// A hasher whose result doesn't depend on the width of a pointer.
///
/// A slice of `usize` must be hashed item by item, since `Hash` hands over its raw bytes.
#[derive(Default)]
pub struct WorldHasher(Xxh3Default);

impl WorldHasher {
    pub fn new() -> Self {
        Self::default()
    }

    fn write_numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        self.write(bytemuck::cast_slice(&numbers.map(canonical_bits)));
    }

    /// A scent's values are never NaN, so only their zeros need one form.
    fn write_scent(&mut self, values: &[f32]) {
        const CHUNK: usize = 1024;
        let mut buffer = [0.0; CHUNK];
        for values in values.chunks(CHUNK) {
            buffer.iter_mut().zip(values).for_each(|(canonical, value)| *canonical = value + 0.0);
            self.write(bytemuck::cast_slice(&buffer[..values.len()]));
        }
    }
}

impl Hasher for WorldHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Lengths come through here.
    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    /// The discriminants of enums come through here.
    #[inline]
    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }
}

impl World {
    /// Covers all that can affect the future. `held` adds a value that the host holds.
    pub fn digest(&self, hasher: &mut WorldHasher, mut held: impl FnMut(&Handle, &mut WorldHasher)) {
        (self.tick, self.rng.get_seed(), self.entities.spawned).hash(hasher);
        for (def, table) in self.defs.kinds.iter().zip(&self.entities.tables) {
            for row in table.living() {
                let (body, look, state) = (table.body(row), table.look(row, def), &def.states[table.states[row]]);
                (table.ids[row], table.serials[row], &def.name, &state.name, table.on_ground(row)).hash(hasher);
                (table.clock, table.timers_of(row)).hash(hasher);
                for covered in table.covered_of(row) {
                    (covered.state, &covered.timers, covered.showing, covered.since).hash(hasher);
                }
                for (_, script) in table.scripts_of(row) {
                    (script.state, std::mem::discriminant(&script.waiting)).hash(hasher);
                }
                (body.course.heading, body.course.queued_turn, look.showing, look.since, look.tint).hash(hasher);
                (look.named, look.flip_x, look.flip_y, look.visible).hash(hasher);
                table.hash_style(row, hasher);
                for vector in [table.positions[row], table.velocities[row], body.impulse] {
                    hasher.write_numbers(vector.to_array());
                }
                hasher.write_numbers([
                    body.gravity,
                    body.drag,
                    body.course.speed,
                    look.rotation,
                    look.scale,
                    look.alpha,
                ]);
                if let Some(shape) = table.last_shapes.get(row) {
                    hasher.write_numbers([shape.half().x, shape.half().y, shape.arm().x, shape.arm().y]);
                }
                for value in &table.fields[row * table.field_count..][..table.field_count] {
                    std::mem::discriminant(value).hash(hasher);
                    match value {
                        Value::Nil => {}
                        Value::Bool(flag) => flag.hash(hasher),
                        Value::Number(number) => canonical_bits(*number).hash(hasher),
                        Value::Entity(id) => id.hash(hasher),
                        Value::Held(handle) => held(handle, hasher),
                    }
                }
            }
        }
        self.time.hash(hasher);
        self.contacts.hash(hasher);
        self.tweens.hash(hasher);
        self.attachments.hash(hasher);
        (self.map.cols(), self.map.wraps(), self.map.tiles()).hash(hasher);
        // A distance field follows from the rest, and may be waiting for a reader to bring it up to date.
        let is_derived = |scent: &usize| matches!(self.defs.scents[*scent].model, ScentModel::Distance { .. });
        for scent in (0..self.defs.scents.len()).filter(|scent| !is_derived(scent)) {
            hasher.write_scent(self.scents.field(crate::ScentId::new(scent)).values());
        }
        self.camera.numbers().for_each(|number| hasher.write_numbers([number]));
        hasher.write_numbers(self.map.tile_size().to_array());
    }

    /// Covers the entities, the map and the generator as scripts read them. Things go by their names, so the order
    /// of the definitions doesn't count. Timers, contacts and scent count only through their effects.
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
                words(hasher, &Builtin::ALL.map(|builtin| canonical_bits(table.builtin(row, builtin))));
                for (name, field) in fields.iter().copied() {
                    match table.field(row, FieldId::new(field)) {
                        Value::Nil => {}
                        Value::Bool(flag) => words(hasher, &[name, 1, (*flag).into()]),
                        Value::Number(number) => words(hasher, &[name, 2, canonical_bits(*number)]),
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

    /// An entity's place in the spawn order, which unlike its id says nothing of how ids are given out. All
    /// despawned entities give one value.
    pub fn serial_of(&self, id: EntityId) -> u64 {
        self.entities.find_alive(id).map_or(u64::MAX, |row| self.entities.serial(row))
    }
}

fn name_digest(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}
