//! The binding to Luau, and the runtime's only `unsafe` code. This file has the calls into it and out of it.
//!
//! mlua's own callbacks cost several times what reading a field may, so the API's functions work on
//! Luau's stack directly, through [`Call`]. These invariants make that sound:
//!
//! - A `Call` exists only inside a C function that Luau is running, or in [`Call::enter`], so its
//!   state is live, and is the running thread's.
//! - The main thread's data points at the [`Runtime`], which is boxed and outlives its own `Lua`.
//! - Any index can be read, and a push grows the stack if it must. What pushes an unknown number of
//!   values calls [`Call::reserve`] first, for a clear error.
//! - Luau's errors are C++ exceptions, which run destructors as they unwind Rust's frames. Whatever
//!   can raise one runs under [`Call::protect`], and none passes through a callback of mlua's.
#![allow(unsafe_code)]

mod heap;
mod held;
mod layout;
#[cfg(unix)]
mod shortcut;
mod values;

use std::ffi::{CStr, c_char, c_int, c_void};

use mlua::ffi::{self, lua_State};
use snout_sim::{EntityId, Error, Handle, Result};

use super::trace::Frame;
use crate::runtime::Runtime;
use layout::RawThread;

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
                #[cfg(unix)]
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
    pub fn call_update(self, function: &Handle, entity: EntityId, dt: f64) {
        self.push_borrowed(function.key());
        self.push_entity(entity);
        self.push_number(dt);
        self.call_unprotected(2, Some(0));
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
