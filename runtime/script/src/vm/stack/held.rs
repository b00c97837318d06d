//! Keeps values alive off the stack, in Luau's registry, each under a key.

use std::ffi::c_int;
use std::num::NonZeroU64;
use std::sync::PoisonError;

use mlua::ffi;
use snout_sim::{Handle, Result};

use super::Call;
use super::layout::{RawTable, RawValue};
use crate::vm::OrError;

// SAFETY, for every block below: the invariants at the top of `mod.rs`.
impl Call<'_> {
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

    /// Where a held function is, which never changes.
    pub fn address(self, function: &Handle) -> NonZeroU64 {
        self.push_held(function);
        scopeguard::defer!(self.pop(1));
        NonZeroU64::new(self.raw(-1).payload).expect("a function has an address")
    }

    #[inline]
    pub fn push_held(self, held: &Handle) {
        self.push_key(held.key());
    }

    #[inline]
    pub(super) fn push_key(self, key: c_int) {
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, key) };
    }

    /// Pushes a function with no write barrier, so its key must be held until it has left the stack.
    #[inline(always)]
    pub(super) fn push_borrowed(self, key: c_int) {
        match self.held(key) {
            Some(function) if function.tag == ffi::LUA_TFUNCTION => self.push_raw(function.tag, function.payload),
            _ => self.push_key(key),
        }
    }

    /// What a key stands for, if the registry has it in its array, as it has nearly all.
    #[inline(always)]
    pub(super) fn held(self, key: c_int) -> Option<RawValue> {
        let registry = unsafe { &*std::ptr::with_exposed_provenance::<RawTable>(self.rt.calls.registry.get()) };
        let place = (key as u32).wrapping_sub(1);
        (place < registry.array_size as u32).then(|| unsafe { *registry.array.add(place as usize) })
    }
}
