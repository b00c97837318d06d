//! How the world's values appear in Lua. An entity is a light userdata that holds its id, so it costs Lua no memory.

use std::num::NonZeroU64;

use snout_sim::{EntityId, Value};

use super::{Given, LuaValue, Slot};

/// The bits of a light userdata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Light(pub u64);

impl Light {
    /// `none`, which declares a field with no value.
    pub const NONE: u64 = 1 << 62;
    /// Set in an entity's id, this makes it the entity's view.
    const VIEW: u64 = 1 << 61;

    /// Zero for a value of any other type.
    #[inline(always)]
    pub fn of(value: LuaValue) -> Self {
        Self(if let Slot::Light(bits) = value.slot() { bits } else { 0 })
    }

    #[inline(always)]
    pub fn entity(self) -> Option<EntityId> {
        NonZeroU64::new(self.0).filter(|_| self.0 < Self::VIEW).map(EntityId)
    }

    /// The entity whose view this is.
    pub fn viewed(self) -> Option<EntityId> {
        Self(self.0 ^ Self::VIEW).entity()
    }

    #[inline(always)]
    pub fn give_entity(id: EntityId) -> Given<'static> {
        Given::light(id.0.get())
    }

    pub fn give_view(id: EntityId) -> Given<'static> {
        Given::light(id.0.get() | Self::VIEW)
    }
}

/// A field's value, for Lua. A held one must stay held until it has been handed over.
#[inline(always)]
pub(crate) fn given(value: &Value) -> Given<'static> {
    match value {
        Value::Number(number) => Given::number(*number),
        Value::Nil => Given::NIL,
        Value::Bool(flag) => Given::bool(*flag),
        Value::Entity(id) => Light::give_entity(*id),
        Value::Held(held) => Given::held(held.key()),
    }
}

/// A Lua value as a field holds it, unless that takes a handle.
#[inline(always)]
pub(crate) fn plain_value(slot: Slot) -> Option<Value> {
    match slot {
        Slot::Number(number) => Some(Value::Number(number)),
        Slot::Nil | Slot::Light(Light::NONE) => Some(Value::Nil),
        Slot::Bool(flag) => Some(Value::Bool(flag)),
        Slot::Light(bits) => Light(bits).entity().map(Value::Entity),
        _ => None,
    }
}

/// A number, or any other value's type, as a message puts it.
pub(crate) fn describe(value: LuaValue) -> String {
    match value.slot() {
        Slot::Nil | Slot::Light(Light::NONE) => "nil".to_owned(),
        Slot::Number(number) if number.abs() < 1e15 => number.to_string(),
        Slot::Number(number) => format!("{number:e}"),
        Slot::Light(bits) if Light(bits).entity().is_some() => "an entity".to_owned(),
        Slot::Light(_) => "an entity's view".to_owned(),
        _ => format!("a {}", value.type_name()),
    }
}
