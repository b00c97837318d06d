//! The binding to Luau's C API, and the only `unsafe` code in Snout.
//!
//! mlua's own callbacks cost several times what reading a field may, so the API's functions work on
//! Luau's stack directly, through [`Call`]. These invariants make that sound:
//!
//! - A `Call` exists only inside a C function that Luau is running, or in [`Call::enter`], so its
//!   state is live, and is the running thread's.
//! - The main thread's data points at the [`Runtime`], which is boxed and outlives its own `Lua`.
//! - Luau accepts any positive index, and gives a C function room for 20 more values. What pushes an
//!   unknown number calls [`Call::reserve`] first.
//! - Luau's errors are C++ exceptions, which run destructors as they unwind Rust's frames. Whatever
//!   can raise one runs under [`Call::protect`], and none passes through a callback of mlua's.
#![allow(unsafe_code)]

mod layout;
#[cfg(all(unix, target_endian = "little"))]
mod shortcut;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::swap;
use std::num::NonZeroU64;
use std::sync::PoisonError;

use mlua::ffi::{self, lua_State};
use snout_core::{Error, Handle, Result};

use super::OrError;
use super::trace::Frame;
use crate::names::Word;
use crate::runtime::Runtime;
use layout::{RawClosure, RawString, RawTable, RawThread, RawValue};

/// A function of the API. It pushes its results, and returns how many.
#[derive(Clone, Copy)]
pub(crate) struct Native(ffi::lua_CFunction);

/// Makes a C function for a Rust one, into which the Rust one is inlined.
pub(crate) fn native<F: Fn(Call) -> Result<usize> + Copy>(_: F) -> Native {
    unsafe extern "C-unwind" fn trampoline<F: Fn(Call) -> Result<usize> + Copy>(state: *mut lua_State) -> c_int {
        const { assert!(size_of::<F>() == 0, "a native can't capture anything") };
        // SAFETY: `F` is `Copy` and has no data, and `native` was given one.
        let function: F = unsafe { std::mem::zeroed() };
        // SAFETY: Luau is calling this on its running thread.
        let call = unsafe { Call::on(state) };
        match function(call) {
            Ok(results) => results as c_int,
            Err(error) => call.raise(error),
        }
    }
    Native(trampoline::<F>)
}

/// The bits of a light userdata, which scripts can't forge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Light(pub u64);

const _: () = assert!(size_of::<*mut c_void>() == size_of::<u64>(), "an entity's id needs a 64-bit pointer");

/// What is at an index of the stack. Whatever is past the top is nil.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Nil,
    Bool(bool),
    Number(f64),
    Light(Light),
    String,
    Table,
    Function,
    Other,
}

/// One running C function's view of the machine.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    state: *mut lua_State,
    pub rt: &'a Runtime,
}

// SAFETY, for every block below: the invariants at the top of this file.
impl<'a> Call<'a> {
    /// Connects a runtime to its machine, and runs `work` under protection from outside any script.
    pub fn enter<T>(rt: &'a Runtime, work: impl FnOnce(Call<'a>) -> Result<T>) -> Result<T> {
        let state = rt.lua.current_thread().state();
        unsafe {
            ffi::lua_setthreaddata(state, std::ptr::from_ref(rt).cast_mut().cast());
            if (*ffi::lua_callbacks(state)).useratom.replace(assign_atom).is_none() {
                layout::check(state);
                rt.calls.registry.set(ffi::lua_topointer(state, ffi::LUA_REGISTRYINDEX).expose_provenance());
                #[cfg(all(unix, target_endian = "little"))]
                shortcut::install(state);
            }
        }
        let call = Self { state, rt };
        call.free_released();
        call.protect(work)
    }

    /// A coroutine has none until it first calls the API.
    #[inline(always)]
    unsafe fn runtime(state: *mut lua_State) -> Option<&'a Runtime> {
        unsafe { (*state.cast::<RawThread>()).data.cast::<Runtime>().as_ref() }
    }

    #[inline(always)]
    unsafe fn on(state: *mut lua_State) -> Self {
        Self { state, rt: unsafe { Self::runtime(state).unwrap_or_else(|| &*adopt_coroutine(state)) } }
    }

    #[inline(always)]
    fn thread(self) -> *mut RawThread {
        self.state.cast()
    }

    /// Good until the stack next changes.
    #[inline(always)]
    fn raw(self, index: c_int) -> &'a RawValue {
        unsafe { RawThread::get(self.thread(), index) }
    }

    #[inline(always)]
    fn push_raw(self, tag: c_int, payload: u64) {
        #[cold]
        fn grow(state: *mut lua_State) {
            unsafe { ffi::luaL_checkstack(state, 1, c"pushing a value".as_ptr()) }
        }
        while !unsafe { RawThread::try_push(self.thread(), tag, payload) } {
            grow(self.state);
        }
    }

    /// Runs `work` on a stack of its own, and turns a Lua error inside it into an `Err`.
    pub fn protect<T>(self, work: impl FnOnce(Call<'a>) -> Result<T>) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        let mut run: &mut dyn FnMut() = &mut || result = work.take().map(|work| work(self));
        unsafe extern "C-unwind" fn trampoline(state: *mut lua_State) -> c_int {
            unsafe {
                let run = ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut()>();
                ffi::lua_settop(state, 0);
                (*run)();
            }
            0
        }
        self.reserve(3)?;
        let [handler, runner] = *self.rt.calls.entry_points.get_or_init(|| {
            // The first call comes before any script has used up the memory.
            [native(super::trace::catch), Native(trampoline)].map(|function| {
                self.push_native(c"snout", function);
                let key = unsafe { ffi::lua_ref(self.state, -1) };
                self.pop(1);
                key
            })
        });
        self.push_key(handler);
        self.push_key(runner);
        self.push_light(Light(std::ptr::from_mut(&mut run).expose_provenance() as u64));
        self.finish_protected(1)?;
        self.pop(2);
        result.expect("the work ran, as it didn't fail")
    }

    /// Calls a held function with the `count` values that `push` pushes, and says whether its result
    /// was truthy. An error in `push` itself is left to an outer [`Self::protect`].
    #[inline]
    pub fn call_protected(self, function: &Handle, push: impl FnOnce() -> usize) -> Result<bool> {
        self.push_borrowed(self.rt.calls.entry_points.get().expect("set on entry")[0]);
        self.push_borrowed(function.key());
        self.finish_protected(push())?;
        let truthy = self.truthy(-1);
        self.pop(2);
        Ok(truthy)
    }

    /// Calls a held function as `update`, and keeps no result.
    #[inline(always)]
    pub fn call_update(self, function: &Handle, entity: Light, dt: f64) {
        self.push_borrowed(function.key());
        self.push_light(entity);
        self.push_number(dt);
        self.call_unprotected(2, Some(0));
    }

    /// Pushes a function with no write barrier, so its key must be held until it has left the stack.
    #[inline(always)]
    fn push_borrowed(self, key: c_int) {
        match self.held_function(key) {
            Some(function) => self.push_raw(ffi::LUA_TFUNCTION, function),
            None => self.push_key(key),
        }
    }

    /// The address of a held function, if the registry has it in its array, as it has nearly all.
    #[inline(always)]
    fn held_function(self, key: c_int) -> Option<u64> {
        let registry = unsafe { &*std::ptr::with_exposed_provenance::<RawTable>(self.rt.calls.registry.get()) };
        let place = (key as u32).wrapping_sub(1);
        let value = (place < registry.array_size as u32).then(|| unsafe { &*registry.array.add(place as usize) })?;
        (value.tag == ffi::LUA_TFUNCTION).then_some(value.payload)
    }

    /// Leaves the handler and one result on the stack or, after an error, nothing.
    #[inline]
    fn finish_protected(self, count: usize) -> Result<()> {
        let status = unsafe { ffi::lua_pcall(self.state, count as c_int, 1, -2 - count as c_int) };
        if status == ffi::LUA_OK {
            return Ok(());
        }
        self.pop(2);
        Err(self.caught(status == ffi::LUA_ERRMEM))
    }

    /// Calls the function under `count` arguments. `None` keeps all of its results.
    #[inline]
    pub fn call_unprotected(self, count: usize, results: Option<usize>) {
        unsafe { ffi::lua_call(self.state, count as c_int, results.map_or(ffi::LUA_MULTRET, |it| it as c_int)) }
    }

    #[cold]
    #[inline(never)]
    fn raise(self, error: Error) -> ! {
        self.push_text(&self.note_raised(error));
        unsafe { ffi::lua_error(self.state) }
    }

    /// The function `level` calls up from this one.
    pub fn frame(self, level: usize) -> Option<Frame> {
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            let text =
                |text: *const c_char| (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned());
            (ffi::lua_getinfo(self.state, level as c_int, c"snl".as_ptr(), &mut info) != 0).then(|| Frame {
                source: text(info.source).unwrap_or_default(),
                line: u32::try_from(info.currentline).ok(),
                function: text(info.name),
            })
        }
    }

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

    #[inline]
    pub fn count(self) -> usize {
        unsafe { (*self.thread()).top.offset_from_unsigned((*self.thread()).base) }
    }

    pub fn reserve(self, count: usize) -> Result<()> {
        let granted = c_int::try_from(count).is_ok_and(|count| unsafe { ffi::lua_checkstack(self.state, count) } != 0);
        if granted { Ok(()) } else { Err(Error::new("too many values at once")) }
    }

    #[inline]
    pub fn pop(self, count: usize) {
        assert!(count <= self.count());
        unsafe { (*self.thread()).top = (*self.thread()).top.sub(count) }
    }

    /// Moves the top value down to `index`.
    pub fn insert(self, index: c_int) {
        unsafe { ffi::lua_insert(self.state, index) }
    }

    #[inline(always)]
    pub fn slot(self, index: c_int) -> Slot {
        let value = self.raw(index);
        if let Some(number) = value.number() {
            return Slot::Number(number);
        }
        match value.tag {
            ffi::LUA_TNIL => Slot::Nil,
            ffi::LUA_TBOOLEAN => Slot::Bool(self.truthy(index)),
            ffi::LUA_TLIGHTUSERDATA => Slot::Light(Light(value.payload)),
            ffi::LUA_TSTRING => Slot::String,
            ffi::LUA_TTABLE => Slot::Table,
            ffi::LUA_TFUNCTION => Slot::Function,
            _ => Slot::Other,
        }
    }

    #[inline]
    pub fn truthy(self, index: c_int) -> bool {
        self.raw(index).tag != ffi::LUA_TNIL && unsafe { ffi::lua_toboolean(self.state, index) != 0 }
    }

    /// Zero for anything else.
    #[inline(always)]
    pub fn light(self, index: c_int) -> Light {
        let value = self.raw(index);
        Light(if value.tag == ffi::LUA_TLIGHTUSERDATA { value.payload } else { 0 })
    }

    /// Good for as long as the string stays on the stack.
    #[inline(always)]
    pub fn word(self, index: c_int) -> Option<Word<'a>> {
        let string = self.raw(index).string()?;
        unsafe {
            if (*string).atom < 0 {
                std::hint::cold_path();
                ffi::lua_tolstringatom(self.state, index, &mut 0, &mut 0);
            }
            Some(RawString::word(string))
        }
    }

    /// Any value as `tostring` gives it, which may run a script. It stays on the stack.
    pub fn stringify(self, index: c_int) -> &'a [u8] {
        let mut length = 0;
        unsafe { std::slice::from_raw_parts(ffi::luaL_tolstring(self.state, index, &mut length).cast(), length) }
    }

    /// The name after the colon, in `__namecall`.
    #[inline(always)]
    pub fn method(self) -> Word<'a> {
        unsafe {
            let name = (*self.thread()).method;
            assert!(!name.is_null(), "only a method call runs `__namecall`");
            if (*name).atom < 0 {
                std::hint::cold_path();
                ffi::lua_namecallatom(self.state, &mut 0);
            }
            RawString::word(name)
        }
    }

    pub fn type_name(self, index: c_int) -> &'static str {
        let name = unsafe { CStr::from_ptr(ffi::lua_typename(self.state, ffi::lua_type(self.state, index).max(0))) };
        name.to_str().unwrap_or_default()
    }

    /// Visits a table's pairs, with no metamethods, as the indices of each key and value.
    #[inline]
    pub fn pairs(self, table: c_int, mut visit: impl FnMut(c_int, c_int) -> Result<()>) -> Result<()> {
        assert!(table > 0 && self.slot(table) == Slot::Table);
        let (top, mut position) = (self.count() as c_int, 0);
        loop {
            position = unsafe { ffi::lua_rawiter(self.state, table, position) };
            if position < 0 {
                return Ok(());
            }
            let visited = visit(top + 1, top + 2);
            unsafe { ffi::lua_settop(self.state, top) };
            visited?;
        }
    }

    /// Where a held function is, which never changes.
    pub fn address(self, function: &Handle) -> NonZeroU64 {
        self.push_held(function);
        scopeguard::defer!(self.pop(1));
        NonZeroU64::new(self.raw(-1).payload).expect("a function has an address")
    }

    /// Keeps a value that isn't nil alive, off the stack.
    pub fn hold(self, index: c_int) -> Handle {
        self.free_released();
        Handle::new(unsafe { ffi::lua_ref(self.state, index) }, &self.rt.released)
    }

    pub fn free_released(self) {
        for key in self.rt.released.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            unsafe { ffi::lua_unref(self.state, key) };
        }
    }

    /// Hands a held value to mlua's safe API.
    pub fn to_mlua(self, held: &Handle) -> Result<mlua::Value> {
        unsafe { self.rt.lua.exec_raw((), |state| _ = ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, held.key())) }
            .or_error()
    }

    /// Holds a value from mlua's safe API.
    pub fn hold_mlua(self, value: impl mlua::IntoLua) -> Result<Handle> {
        let mut key = ffi::LUA_REFNIL;
        unsafe { self.rt.lua.exec_raw::<()>(value, |state| key = ffi::lua_ref(state, -1)) }.or_error()?;
        Ok(Handle::new(key, &self.rt.released))
    }

    #[inline]
    fn push_key(self, key: c_int) {
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, key) };
    }

    #[inline]
    pub fn push_held(self, held: &Handle) {
        self.push_key(held.key());
    }

    #[inline]
    pub fn push_nil(self) {
        self.push_raw(ffi::LUA_TNIL, 0);
    }

    #[inline]
    pub fn push_bool(self, flag: bool) {
        self.push_raw(ffi::LUA_TBOOLEAN, flag.into());
    }

    #[inline]
    pub fn push_number(self, number: f64) {
        self.push_raw(ffi::LUA_TNUMBER, number.to_bits());
    }

    #[inline]
    pub fn push_light(self, light: Light) {
        self.push_raw(ffi::LUA_TLIGHTUSERDATA, light.0);
    }

    pub fn push_text(self, text: &str) {
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) }
    }

    /// Luau keeps the pointer to the name.
    pub fn push_native(self, name: &'static CStr, function: Native) {
        unsafe { ffi::lua_pushcfunctiond(self.state, function.0, name.as_ptr()) }
    }

    /// Pushes a list of what `push` pushes for each item.
    pub fn push_list<T>(self, items: impl Iterator<Item = T>, push: impl Fn(T)) {
        unsafe { ffi::lua_createtable(self.state, items.size_hint().0.min(1 << 24) as c_int, 0) };
        for (index, item) in (1..).zip(items) {
            push(item);
            unsafe { ffi::lua_rawseti_(self.state, -2, index) };
        }
    }

    /// Pushes a table with room for `keys` calls of [`Self::set_key`].
    pub fn push_table(self, keys: c_int) {
        unsafe { ffi::lua_createtable(self.state, 0, keys) }
    }

    /// Pops a value into the table under it.
    pub fn set_key(self, key: &CStr) {
        unsafe { ffi::lua_rawsetfield(self.state, -2, key.as_ptr()) }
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

    pub fn push_copy(self, index: c_int) {
        unsafe { ffi::lua_pushvalue(self.state, index) }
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

/// Points a new coroutine at the runtime, as the main thread does.
#[cold]
unsafe fn adopt_coroutine(state: *mut lua_State) -> *const Runtime {
    unsafe {
        let data = ffi::lua_getthreaddata(ffi::lua_mainthread(state));
        ffi::lua_setthreaddata(state, data);
        data.cast()
    }
}

unsafe extern "C-unwind" fn assign_atom(state: *mut lua_State, text: *const c_char, length: usize) -> i16 {
    // SAFETY: Luau passes a live thread, and a string of that length.
    let (call, bytes) = unsafe { (Call::on(state), std::slice::from_raw_parts(text.cast(), length)) };
    // With no atom, a name is still found, by its text.
    call.rt.names.try_borrow_mut().map_or(-1, |mut names| names.atom(bytes))
}
