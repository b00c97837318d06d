//! A call in progress: holding Lua's values, calling its functions, and giving results.

use std::ffi::CStr;
use std::sync::PoisonError;

use smallvec::SmallVec;
use snout_luau::Key;
use snout_luau::mlua::{self, FromLua, IntoLua};
use snout_sim::{DVec2, EntityId, Handle, Result, Value};

use super::light::given;
use super::{Context, Given, Light, LuaValue, OrError, plain_value};
use crate::limits;

/// What a function of the API is handed, and what [`super::Vm::enter`] gives.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub luau: &'a snout_luau::Call<'a>,
    pub cx: &'a Context,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(luau: &'a snout_luau::Call<'a>, cx: &'a Context) -> Self {
        Self { luau, cx }
    }

    /// Runs `work`, and turns a Lua error inside it into an `Err`.
    pub fn protect<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.luau.protect(work).unwrap_or_else(|failure| Err(self.cx.caught(failure)))
    }

    /// Calls a held function for one result.
    pub fn run(self, function: &Handle, arguments: &[Value]) -> Result<Value> {
        let arguments: SmallVec<[_; 4]> = arguments.iter().map(given).collect();
        self.protect(|| Ok(self.luau.call_for_results(function.key(), &arguments, |all| self.value(all.argument(1)))))
    }

    /// Runs the runtime's own Lua, which always ends, and must not be stopped half way.
    pub fn without_limits<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let lua = self.luau.lua();
        let (limit, before) = (lua.set_memory_limit(0).or_error()?, lua.used_memory());
        let result = self.cx.watchdog.without_time_limit(|| self.protect(work));
        // Its garbage must not use up the game's memory.
        let is_wasteful =
            lua.used_memory().saturating_sub(before) > limits::LUA_BYTES.saturating_sub(lua.used_memory());
        let collected = if is_wasteful { lua.gc_collect() } else { Ok(()) };
        lua.set_memory_limit(limit).and(collected).or_error().and(result)
    }

    /// Makes a Lua function of a Rust one, whose error is raised at the script's line.
    pub(super) fn hold_function(self, name: &'static CStr, function: impl Fn(Call) -> Result<()> + 'static) -> Key {
        let cx = self.cx.this.upgrade().expect("it is in use");
        self.luau.hold_function(name, move |luau| {
            let call = Call::new(luau, &cx);
            if let Err(error) = function(call) {
                call.raise(error);
            }
        })
    }

    /// Makes the values of dropped handles garbage.
    pub(super) fn free_released(self) {
        let mut released = self.cx.released.lock().unwrap_or_else(PoisonError::into_inner);
        released.drain(..).for_each(|key| self.luau.release(key));
    }

    pub(super) fn handle(self, key: Key) -> Handle {
        self.free_released();
        Handle::new(key, &self.cx.released)
    }

    pub fn hold(self, value: LuaValue) -> Handle {
        self.handle(value.hold())
    }

    pub fn hold_given(self, value: Given) -> Handle {
        self.handle(self.luau.hold(value))
    }

    pub fn hold_mlua(self, value: impl IntoLua) -> Result<Handle> {
        Ok(self.handle(self.luau.hold_mlua(value).or_error()?))
    }

    /// Any value, as a field holds it.
    #[inline]
    pub fn value(self, value: LuaValue) -> Value {
        plain_value(value.slot()).unwrap_or_else(|| Value::Held(self.hold(value)))
    }

    pub fn value_from_mlua(self, value: impl IntoLua) -> Result<Value> {
        Ok(self.view(&Value::Held(self.hold_mlua(value)?), |value| self.value(value)))
    }

    /// Not for an entity, which mlua can't hold on every system.
    pub fn to_mlua<T: FromLua>(self, held: &Handle) -> Result<T> {
        self.luau.to_mlua(Given::held(held.key())).and_then(|value| T::from_lua(value, &self.luau.lua())).or_error()
    }

    /// Sets a key of one of mlua's tables to a value that mlua may not be able to hold.
    pub fn set_key(self, table: &mlua::Table, key: &str, value: Given) -> Result<()> {
        self.luau.raw_set(self.hold_mlua(table)?.key(), Given::text(key), value);
        Ok(())
    }

    /// Shows a field's value as Lua has it.
    pub fn view<T>(self, value: &Value, look: impl FnOnce(LuaValue) -> T) -> T {
        self.luau.view(given(value), look)
    }

    /// Gives the running function its results.
    #[inline(always)]
    pub fn give(self, results: impl Results) -> Result<()> {
        results.give(self.luau);
        Ok(())
    }
}

pub(crate) trait Results {
    fn give(self, luau: &snout_luau::Call);
}

macro_rules! results {
    ($($type:ty => |$value:pat_param| [$($given:expr),*];)*) => {$(
        impl Results for $type {
            #[inline(always)]
            fn give(self, luau: &snout_luau::Call) {
                let $value = self;
                luau.give(&[$($given),*]);
            }
        }
    )*};
}

results! {
    Given<'_> => |given| [given];
    f64 => |number| [Given::number(number)];
    usize => |count| [Given::number(count as f64)];
    bool => |flag| [Given::bool(flag)];
    &str => |text| [Given::text(text)];
    DVec2 => |point| [Given::number(point.x), Given::number(point.y)];
    &Handle => |held| [Given::held(held.key())];
    &Value => |value| [given(value)];
    EntityId => |id| [Light::give_entity(id)];
    &[EntityId] => |ids| [Given::lights(bytemuck::cast_slice(ids))];
}

impl<A: Results, B: Results> Results for (A, B) {
    #[inline(always)]
    fn give(self, luau: &snout_luau::Call) {
        self.0.give(luau);
        self.1.give(luau);
    }
}

impl<T: Results> Results for Option<T> {
    #[inline(always)]
    fn give(self, luau: &snout_luau::Call) {
        self.map_or_else(|| Given::NIL.give(luau), |results| results.give(luau));
    }
}
