//! Adds the Lua values in fields to the world's hash, by what they hold and not by where they are.
//!
//! Recordings hold the observable hash, so every byte that goes into it is part of their format.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use snout_luau::Key;
use snout_sim::{Handle, Result, World, WorldHasher};

use super::{Call, Given, Light, LuaValue, Slot};

pub(crate) fn full(call: Call) -> Result<u64> {
    let (mut hasher, mut values) = (WorldHasher::new(), Values::new(call));
    call.cx.world.borrow().digest(&mut hasher, |held, hasher| values.add(held, hasher));
    Ok(hasher.finish())
}

/// Also returns the work that it took, in entities' worth.
pub(crate) fn observable(call: Call) -> Result<(u64, usize)> {
    const CELLS_PER_ENTITY: usize = 50;
    const ENTITIES_PER_VALUE: usize = 5;
    let (mut hasher, mut values) = (WorldHasher::new(), Values::new(call));
    let world = call.cx.world.borrow();
    world.observable_digest(&mut hasher, |held, hasher| values.add(held, hasher));
    let work = world.entities.population() + world.map.cell_count() / CELLS_PER_ENTITY;
    Ok((hasher.finish(), work + values.count * ENTITIES_PER_VALUE))
}

struct Values<'a> {
    call: Call<'a>,
    /// Numbers the tables met so far, so that sharing and cycles count too.
    tables: FxHashMap<u64, usize>,
    /// Tables that are held until they have been added.
    pending: Vec<Key>,
    count: usize,
}

impl<'a> Values<'a> {
    fn new(call: Call<'a>) -> Self {
        Self { call, tables: FxHashMap::default(), pending: Vec::new(), count: 0 }
    }

    fn add(&mut self, root: &Handle, hasher: &mut WorldHasher) {
        let luau = self.call.luau;
        luau.view(Given::held(root.key()), |value| self.add_one(value, hasher));
        while let Some(key) = self.pending.pop() {
            luau.view(Given::held(key), |value| self.add_one(value, hasher));
            luau.release(key);
        }
    }

    fn add_one(&mut self, value: LuaValue, hasher: &mut WorldHasher) {
        let world = &*self.call.cx.world.borrow();
        self.count += 1;
        shallow(world, value).hash(hasher);
        let (Some(address), known) = (value.table_address(), self.tables.len()) else { return };
        let number = *self.tables.entry(address).or_insert(known);
        number.hash(hasher);
        if number < known {
            return;
        }
        // A sum doesn't depend on the order of the keys. A table under a key that has no digest of its own is skipped.
        let (mut sum, mut nested) = (0u64, Vec::new());
        let Ok(()) = value.pairs(|key, value| {
            let key_digest = shallow(world, key);
            self.count += 1;
            sum = sum.wrapping_add(key_digest.wrapping_mul(shallow(world, value) | 1));
            if value.slot() == Slot::Table && matches!(key.slot(), Slot::String | Slot::Number(_) | Slot::Light(_)) {
                nested.push((key_digest, value.hold()));
            }
            Ok::<_, std::convert::Infallible>(())
        });
        sum.hash(hasher);
        nested.sort_by_key(|(key_digest, _)| *key_digest);
        self.pending.extend(nested.into_iter().map(|(_, table)| table));
    }
}

/// A digest of a value, in which all tables are alike, and all functions.
fn shallow(world: &World, value: LuaValue) -> u64 {
    /// What x86-64 makes of `0 / 0`. Other processors make other NaNs.
    const NAN: f64 = f64::from_bits(0xfff8 << 48);
    let mut hasher = WorldHasher::new();
    match value.slot() {
        Slot::Bool(flag) => ("boolean", flag).hash(&mut hasher),
        Slot::Number(number) if is_integer(number) => ("integer", number as i64).hash(&mut hasher),
        Slot::Number(number) => ("number", if number.is_nan() { NAN } else { number }.to_bits()).hash(&mut hasher),
        Slot::Light(bits) => {
            let entities = [Light(bits).entity(), Light(bits).viewed()];
            ("lightuserdata", entities.map(|id| id.map(|id| world.serial_of(id)))).hash(&mut hasher);
        }
        _ => value.type_name().hash(&mut hasher),
    }
    if let Some(text) = value.text() {
        hasher.write(text.bytes());
    } else if let Some(bytes) = value.buffer() {
        hasher.write(&bytes);
    } else if let Some(vector) = value.vector() {
        vector.map(|part| if part.is_nan() { 0xffc0 << 16 } else { part.to_bits() }).hash(&mut hasher);
    }
    hasher.finish()
}

/// Whether an `i64` holds it exactly, which it doesn't -0.
fn is_integer(number: f64) -> bool {
    number < i64::MAX as f64 && (number as i64 as f64).to_bits() == number.to_bits()
}
