//! The bridge between Luau and the world: calls in both directions, names, errors and the time limit.
//!
//! It is the bottom of this crate, and knows nothing of the API's functions or of the services that they use.

mod arguments;
mod call;
mod compile;
mod context;
pub(crate) mod digest;
mod errors;
mod fields;
mod host;
mod library;
mod light;
pub(crate) mod locate;
mod names;
mod point;
mod watchdog;

use std::rc::Rc;

use snout_luau::mlua::Lua;
use snout_luau::mlua::state::{GcIncParams, GcMode};
use snout_sim::{Result, World};

pub(crate) use call::Call;
pub(crate) use compile::{PRELUDE_NAME, bytecode, compile};
pub(crate) use context::{Context, Helpers, Stage};
pub(crate) use errors::{OrError, place_in};
pub(crate) use fields::read_field;
pub(crate) use host::number_entry;
pub(crate) use library::Library;
pub(crate) use light::{Light, describe, given, plain_value};
pub(crate) use names::Member;
pub(crate) use snout_luau::{Given, Slot, Text, Value as LuaValue};
pub use watchdog::{OnStall, Timer};

use crate::limits;

/// How Luau runs. It changes a game's speed and memory, and never its course.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Whether scripts are compiled to machine code, where the system has a code generator.
    pub native_code: bool,
    /// The size to which the heap grows before it is collected, as a percentage of what is alive. A large heap only
    /// doubles, whatever this is.
    pub collector_goal: u16,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { native_code: true, collector_goal: 300 }
    }
}

/// A Luau VM, and the world that its scripts play in.
pub(crate) struct Vm {
    pub cx: Rc<Context>,
    luau: snout_luau::Vm,
}

impl Vm {
    pub fn new(world: World, timer: Timer, tuning: Tuning) -> Self {
        let luau = snout_luau::Vm::default();
        snout_luau::Vm::use_native_code(luau.lua(), tuning.native_code);
        luau.lua().gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(tuning.collector_goal.into())));
        let cx = Context::new(world, watchdog::Watchdog::guard(luau.lua(), timer));
        let connect = |luau: &snout_luau::Call| {
            luau.set_error_handler(Call::new(luau, &cx).hold_function(c"snout", errors::catch));
            luau.set_fields(Rc::clone(&cx));
        };
        luau.enter(connect).expect("there is no limit on memory yet");
        Self { cx, luau }
    }

    pub fn lua(&self) -> &Lua {
        self.luau.lua()
    }

    /// Runs `work` from outside any script, with the full time limit, and catches a Lua error in it.
    pub fn enter<T>(&self, work: impl FnOnce(Call) -> Result<T>) -> Result<T> {
        let cx = &*self.cx;
        cx.watchdog.reset();
        let result = self.luau.enter(|luau| {
            let call = Call::new(luau, cx);
            call.free_released();
            work(call)
        });
        let result = result.unwrap_or_else(|failure| Err(cx.caught(failure)));
        // Luau doesn't collect before it runs out of memory, so what filled it may be garbage by now.
        if self.lua().used_memory() > limits::LUA_BYTES / 2 && (result.is_err() || cx.error().is_some()) {
            cx.watchdog.reset();
            self.lua().gc_collect().or_error()?;
        }
        result
    }

    /// Runs work that reports its own errors, and reports one that cuts it short.
    pub fn run(&self, work: impl FnOnce(Call)) {
        let work = |call: Call| {
            work(call);
            Ok(())
        };
        self.enter(work).unwrap_or_else(|error| self.cx.report(error));
    }
}
