//! Adds the Lua values in fields to the world's hash, by what they hold and not by where they are.

use std::ffi::c_void;
use std::hash::{Hash, Hasher};

use mlua::Value;
use rustc_hash::FxHashMap;
use snout_sim::{Handle, Result, World, WorldHasher};

use crate::vm::{Call, Light, OrError};

pub(crate) fn digest(call: Call) -> Result<u64> {
    let (mut hasher, mut values) = (WorldHasher::new(), Values::new(call));
    call.rt.world.borrow().digest(&mut hasher, |held, hasher| values.add_held(held, hasher));
    values.result.map(|()| hasher.finish())
}

/// Also returns the work that it took, in entities' worth.
pub(crate) fn observable(call: Call) -> Result<(u64, usize)> {
    const CELLS_PER_ENTITY: usize = 50;
    const ENTITIES_PER_VALUE: usize = 5;
    let (mut hasher, mut values) = (WorldHasher::new(), Values::new(call));
    let world = call.rt.world.borrow();
    world.observable_digest(&mut hasher, |held, hasher| values.add_held(held, hasher));
    let work = world.entities.population() + world.map.cell_count() / CELLS_PER_ENTITY;
    values.result.map(|()| (hasher.finish(), work + values.count * ENTITIES_PER_VALUE))
}

struct Values<'a> {
    call: Call<'a>,
    /// Numbers the tables met so far, so that sharing and cycles count too.
    tables: FxHashMap<*const c_void, usize>,
    count: usize,
    result: Result<()>,
}

impl<'a> Values<'a> {
    fn new(call: Call<'a>) -> Self {
        Self { call, tables: FxHashMap::default(), count: 0, result: Ok(()) }
    }

    fn add_held(&mut self, held: &Handle, hasher: &mut WorldHasher) {
        self.result = self.result.clone().and_then(|()| self.add(self.call.to_mlua(held)?, hasher));
    }

    fn add(&mut self, root: Value, hasher: &mut WorldHasher) -> Result<()> {
        let world = &*self.call.rt.world.borrow();
        let shallow = |value: &Value| shallow(world, value);
        let mut pending = vec![root];
        while let Some(value) = pending.pop() {
            self.count += 1;
            shallow(&value).hash(hasher);
            let Value::Table(table) = value else { continue };
            let count = self.tables.len();
            let number = *self.tables.entry(table.to_pointer()).or_insert(count);
            number.hash(hasher);
            if number == count {
                // Keys that are objects have no order that holds from run to run, so they are only counted.
                let mut nested = Vec::new();
                let mut sum = 0u64;
                let each = |key: Value, value: Value| {
                    self.count += 1;
                    sum = sum.wrapping_add(shallow(&key).wrapping_mul(shallow(&value) | 1));
                    if value.is_table()
                        && (key.is_string() || key.is_number() || key.is_integer() || key.is_light_userdata())
                    {
                        nested.push((shallow(&key), value));
                    }
                    Ok(())
                };
                table.for_each(each).or_error()?;
                sum.hash(hasher);
                nested.sort_by_key(|(key, _)| *key);
                pending.extend(nested.into_iter().map(|(_, value)| value));
            }
        }
        Ok(())
    }
}

/// A digest of a value, in which every table or function is alike.
fn shallow(world: &World, value: &Value) -> u64 {
    let mut hasher = WorldHasher::new();
    value.type_name().hash(&mut hasher);
    match value {
        Value::Boolean(flag) => flag.hash(&mut hasher),
        Value::Integer(number) => number.hash(&mut hasher),
        Value::Number(number) => number.to_bits().hash(&mut hasher),
        Value::LightUserData(light) => {
            let light = Light(light.0.addr() as u64);
            [light.entity(), light.viewed()].map(|id| id.map(|id| world.serial_of(id))).hash(&mut hasher);
        }
        Value::String(text) => hasher.write(&text.as_bytes()),
        Value::Buffer(buffer) => hasher.write(&buffer.to_vec()),
        Value::Vector(vector) => [vector.x(), vector.y(), vector.z()].map(f32::to_bits).hash(&mut hasher),
        _ => {}
    }
    hasher.finish()
}
