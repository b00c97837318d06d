//! The safe API, used and misused. `.ci/sanitize` runs this under AddressSanitizer.

mod calls;
mod fields;
mod heap;
mod numbers;

use snout_luau::mlua::chunk::Compiler;
use snout_luau::mlua::state::{GcIncParams, GcMode};
use snout_luau::mlua::{FromLuaMulti, Table};
use snout_luau::{Call, Given, Key, Vm};

/// A VM whose collector is always at work, so that a missing anchor or barrier shows.
struct Lab {
    vm: Vm,
    /// The globals of the scripts, and the root of their snapshots.
    globals: Table,
    root: Key,
}

impl Lab {
    fn new(native_code: bool) -> Self {
        let vm = Vm::default();
        let lua = vm.lua();
        Vm::use_native_code(lua, native_code);
        lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(100).step_size(1)));
        // Level 2 keeps the names of upvalues.
        lua.set_compiler(Compiler::new().set_debug_level(2));
        lua.sandbox(true).unwrap();
        let prepare = |call: &Call| {
            let handler = call.hold_function(c"handler", |call| call.give(&[]));
            call.set_error_handler(handler);
            call.begin_epoch(0);
            let globals: Table = lua.load("return setmetatable({}, { __index = _G })").eval().unwrap();
            globals.set_safeenv(true);
            (call.hold_mlua(&globals).unwrap(), globals)
        };
        let (root, globals) = vm.enter(prepare).unwrap();
        Self { vm, globals, root }
    }

    /// Runs a test with native code, and again in the interpreter.
    fn both_ways(test: impl Fn(&Self)) {
        [true, false].into_iter().for_each(|native_code| test(&Self::new(native_code)));
    }

    #[track_caller]
    fn enter<T>(&self, work: impl FnOnce(&Call) -> T) -> T {
        self.vm.enter(work).unwrap()
    }

    #[track_caller]
    fn run<T: FromLuaMulti>(&self, code: &str) -> T {
        self.vm.lua().load(code).set_name("=test").set_environment(self.globals.clone()).eval().unwrap()
    }

    #[track_caller]
    fn check(&self, code: &str) {
        self.run::<()>(code);
    }

    fn define(&self, name: &str, function: impl Fn(&Call) + 'static) {
        self.enter(|call| {
            let function = call.hold_function(c"native", function);
            call.raw_set(self.root, Given::text(name), Given::held(function));
        });
    }

    fn collect(&self) {
        (0..2).for_each(|_| self.vm.lua().gc_collect().unwrap());
    }
}
