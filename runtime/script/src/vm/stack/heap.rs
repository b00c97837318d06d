//! Looks inside functions, tables and coroutines, and rewires them, for reload and rewind.

use std::ffi::{CStr, c_int};
use std::mem::swap;

use mlua::ffi;
use snout_sim::Result;

use super::layout::{RawClosure, RawTable, RawValue};
use super::{Call, Slot};
use crate::vm::OrError;

// SAFETY, for every block below: the invariants at the top of `mod.rs`.
impl<'a> Call<'a> {
    /// The chunk that the function at a positive index is from.
    pub fn source_of(self, index: c_int) -> Option<&'a CStr> {
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            // A negative level is an index from the top, and anything but a function there gives 0.
            let level = index - 1 - ffi::lua_gettop(self.state);
            (level < 0 && ffi::lua_getinfo(self.state, level, c"s".as_ptr(), &mut info) != 0)
                .then(|| CStr::from_ptr(info.source))
        }
    }

    /// Pushes a value's metatable, whatever `__metatable` says, or nil.
    pub fn push_metatable(self, index: c_int) {
        if unsafe { ffi::lua_getmetatable(self.state, index) } == 0 {
            self.push_nil();
        }
    }

    /// Pops a table or nil into a table's metatable or a function's environment.
    pub fn set_context(self, index: c_int) {
        match (self.slot(index), self.slot(-1)) {
            (Slot::Table, Slot::Table | Slot::Nil) => unsafe { ffi::lua_setmetatable(self.state, index) },
            (Slot::Function, Slot::Table) => unsafe { ffi::lua_setfenv(self.state, index) },
            slots => unreachable!("{slots:?} is no table and metatable, nor function and environment"),
        };
    }

    pub fn push_environment(self, function: c_int) {
        unsafe { ffi::lua_getfenv(self.state, function) }
    }

    /// Pushes the `number`th upvalue, from 1, of a function, and returns its name.
    pub fn push_upvalue(self, function: c_int, number: c_int) -> Option<&'a CStr> {
        let name = unsafe { ffi::lua_getupvalue(self.state, function, number) };
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })
    }

    /// Pops a value into an upvalue of a function.
    pub fn set_upvalue(self, function: c_int, number: c_int) {
        unsafe { ffi::lua_setupvalue(self.state, function, number) };
    }

    /// Where a Lua function keeps an upvalue, if that is a cell which other functions can share.
    fn shared_upvalue(self, function: c_int, number: c_int) -> Option<*mut RawValue> {
        let is_lua =
            self.slot(function) == Slot::Function && unsafe { ffi::lua_iscfunction(self.state, function) } == 0;
        assert!(is_lua && self.push_upvalue(function, number).is_some(), "no such upvalue");
        self.push_environment(function);
        unsafe {
            let (value_type, environment) = (ffi::lua_type(self.state, -2), ffi::lua_topointer(self.state, -1));
            self.pop(2);
            let closure = ffi::lua_topointer(self.state, function).cast_mut().cast::<RawClosure>();
            assert!((*closure).environment == environment, "Luau has changed the layout of its closures");
            let upvalue = (&raw mut (*closure).upvalues).cast::<RawValue>().add(number as usize - 1);
            // A variable that is never assigned to is copied into the function, and has no cell.
            ((*upvalue).tag != value_type).then_some(upvalue)
        }
    }

    /// Like Lua 5.2's `lua_upvalueid`, which Luau lacks.
    pub fn upvalue_cell(self, function: c_int, number: c_int) -> Option<usize> {
        self.shared_upvalue(function, number).map(|upvalue| unsafe { (*upvalue).payload as usize })
    }

    /// Like Lua 5.2's `lua_upvaluejoin`, which Luau lacks. Each argument is a function and a number.
    pub fn share_upvalue(self, to: (c_int, c_int), from: (c_int, c_int)) {
        assert!(!self.rt.lua.gc_is_running(), "there is no write barrier here, so it needs `without_collector`");
        if let (Some(to), Some(from)) = (self.shared_upvalue(to.0, to.1), self.shared_upvalue(from.0, from.1)) {
            unsafe { *to = *from };
        }
    }

    /// Runs `work` with the collector stopped between two cycles, and so with no limit on memory.
    pub fn without_collector<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let lua = &self.rt.lua;
        let limit = lua.set_memory_limit(0).or_error()?;
        scopeguard::defer! {
            lua.gc_restart();
            if lua.used_memory() > limit / 2 {
                _ = lua.gc_collect();
            }
            _ = lua.set_memory_limit(limit);
        }
        lua.gc_collect().or_error()?;
        lua.gc_stop();
        work()
    }

    /// Pushes a copy of a table with the same layout and no metatable, and returns the bytes that it takes.
    pub fn push_table_copy(self, table: c_int) -> usize {
        assert!(self.slot(table) == Slot::Table);
        unsafe {
            ffi::lua_clonetable(self.state, table);
            self.push_nil();
            ffi::lua_setmetatable(self.state, -2);
            let storage = &*ffi::lua_topointer(self.state, -1).cast::<RawTable>();
            size_of::<RawTable>() + size_of::<RawValue>() * (storage.array_size as usize + (2 << storage.log_nodes))
        }
    }

    /// Gives a table the contents of another, laid out alike, which no call of the API can do.
    pub fn fill_table(self, table: c_int, from: c_int) {
        assert!(!self.rt.lua.gc_is_running(), "there is no write barrier here, so it needs `without_collector`");
        assert!(self.slot(table) == Slot::Table && unsafe { ffi::lua_getreadonly(self.state, table) } == 0);
        self.push_table_copy(from);
        unsafe {
            let [old, new] =
                [table, -1].map(|index| ffi::lua_topointer(self.state, index).cast_mut().cast::<RawTable>());
            let (old, new) = (&mut *old, &mut *new);
            assert!(new.metatable.is_null() && new.is_frozen == 0, "Luau has changed the layout of its tables");
            // The copy is left with the old storage, for the collector to free.
            swap(&mut old.absent_metamethods, &mut new.absent_metamethods);
            swap(&mut old.log_nodes, &mut new.log_nodes);
            swap(&mut old.node_mask, &mut new.node_mask);
            swap(&mut old.array_size, &mut new.array_size);
            swap(&mut old.last_free, &mut new.last_free);
            swap(&mut old.array, &mut new.array);
            swap(&mut old.nodes, &mut new.nodes);
        }
        self.pop(1);
    }

    /// Pushes the function of a coroutine that has not started, or nil.
    pub fn push_body(self, coroutine: c_int) {
        unsafe {
            let thread = ffi::lua_tothread(self.state, coroutine);
            if !thread.is_null() && ffi::lua_type(thread, 1) == ffi::LUA_TFUNCTION {
                ffi::lua_xpush(thread, self.state, 1);
            } else {
                self.push_nil();
            }
        }
    }
}
