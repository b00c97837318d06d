//! The few of Luau's own structures that Snout reads and writes directly, from `lstate.h` and `lobject.h`.
//!
//! A call into Luau's C API can't be inlined, and one `self.field` would take six of them. So values are
//! read off the stack, and those that the collector ignores are pushed on it, through these mirrors.
//! Nothing promises the layouts: mlua is pinned, and [`check`] compares them with the API at start-up.

use std::ffi::{c_int, c_void};

use mlua::ffi::{self, lua_State};

use super::{Light, Slot};
use crate::names::Word;

const _: () = assert!(cfg!(target_endian = "little"), "booleans and instructions are read as little-endian");

/// `TValue`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct RawValue {
    pub payload: u64,
    extra: c_int,
    pub tag: c_int,
}

/// `lua_State`.
#[repr(C)]
pub(super) struct RawThread {
    header: [u8; 7],
    pub top: *mut RawValue,
    pub base: *mut RawValue,
    global: *const c_void,
    frame: *const RawFrame,
    stack_and_frames: [*const c_void; 4],
    sizes: [c_int; 4],
    globals_and_lists: [*const c_void; 3],
    pub method: *const RawString,
    finalizers: *const c_void,
    pub data: *const c_void,
}

/// The start of `CallInfo`.
#[repr(C)]
struct RawFrame {
    base: *const RawValue,
    function: *const RawValue,
    end: *mut RawValue,
}

/// `TString`.
#[repr(C)]
pub(super) struct RawString {
    header: [u8; 3],
    /// Negative until the API has been asked for it, and if there is none.
    pub atom: i16,
    next: *const c_void,
    hash: u32,
    length: u32,
    bytes: [u8; 0],
}

/// `LuaTable`.
#[repr(C)]
pub(super) struct RawTable {
    header: [u8; 3],
    pub absent_metamethods: u8,
    pub is_frozen: u8,
    is_safe_environment: u8,
    pub log_nodes: u8,
    pub node_mask: u8,
    pub array_size: c_int,
    pub last_free: c_int,
    pub metatable: *const c_void,
    pub array: *mut RawValue,
    pub nodes: *mut c_void,
    gray_list: *const c_void,
}

/// `Closure`, for a Lua function.
#[repr(C)]
pub(super) struct RawClosure {
    header: [u8; 7],
    gray_list: *const c_void,
    pub environment: *const c_void,
    prototype: *const c_void,
    pub upvalues: [RawValue; 0],
}

impl RawValue {
    const NIL: Self = Self { payload: 0, extra: 0, tag: ffi::LUA_TNIL };

    /// Stores a value that needs no write barrier. `this` must be on a stack.
    #[inline(always)]
    pub unsafe fn write(this: *mut Self, tag: c_int, payload: u64) {
        // Luau copies a value with one wide load, which would wait for two narrow stores to retire.
        let whole: glam::Vec4 = unsafe { std::mem::transmute(Self { payload, extra: 0, tag }) };
        unsafe { this.cast::<glam::Vec4>().write_unaligned(whole) };
    }

    #[inline(always)]
    pub fn number(&self) -> Option<f64> {
        (self.tag == ffi::LUA_TNUMBER).then(|| f64::from_bits(self.payload))
    }

    #[inline(always)]
    pub fn slot(&self) -> Slot {
        if let Some(number) = self.number() {
            return Slot::Number(number);
        }
        match self.tag {
            ffi::LUA_TNIL => Slot::Nil,
            // A boolean is an `int` at the start of the payload, and the rest of that is left as it was.
            ffi::LUA_TBOOLEAN => Slot::Bool(self.payload as u32 != 0),
            ffi::LUA_TLIGHTUSERDATA => Slot::Light(Light(self.payload)),
            ffi::LUA_TSTRING => Slot::String,
            ffi::LUA_TTABLE => Slot::Table,
            ffi::LUA_TFUNCTION => Slot::Function,
            _ => Slot::Other,
        }
    }

    #[inline(always)]
    pub fn string(&self) -> Option<*const RawString> {
        (self.tag == ffi::LUA_TSTRING).then(|| self.address())
    }

    /// Of what the collector manages.
    #[inline(always)]
    pub fn address<T>(&self) -> *const T {
        std::ptr::with_exposed_provenance(self.payload as usize)
    }
}

// SAFETY, for these functions: `this` is live, and a thread is the running one.
impl RawThread {
    /// Whatever is outside the running function's part of the stack is nil.
    #[inline(always)]
    pub unsafe fn get<'a>(this: *const Self, index: c_int) -> &'a RawValue {
        unsafe {
            let (base, top) = ((*this).base, (*this).top);
            let value = if index > 0 { base.wrapping_add(index as usize - 1) } else { top.wrapping_offset(index as _) };
            if value < top && (index > 0 || value >= base) { &*value } else { &RawValue::NIL }
        }
    }

    /// Pushes a value that needs no write barrier, unless the function has used up its room.
    #[inline(always)]
    pub unsafe fn try_push(this: *mut Self, tag: c_int, payload: u64) -> bool {
        unsafe {
            let top = (*this).top;
            let has_room = top < (*(*this).frame).end;
            if has_room {
                RawValue::write(top, tag, payload);
                (*this).top = top.add(1);
            }
            has_room
        }
    }
}

impl RawString {
    #[inline(always)]
    pub unsafe fn word<'a>(this: *const Self) -> Word<'a> {
        unsafe {
            let bytes = std::slice::from_raw_parts((&raw const (*this).bytes).cast(), (*this).length as usize);
            Word { bytes, atom: (*this).atom.into() }
        }
    }
}

/// Panics unless the mirrors agree with the API. `state` must be the running thread.
pub(super) unsafe fn check(state: *mut lua_State) {
    let thread = state.cast::<RawThread>();
    unsafe {
        let data_agrees = (*thread).data == ffi::lua_getthreaddata(state);
        let count_agrees = (*thread).top.addr().wrapping_sub((*thread).base.addr())
            == ffi::lua_gettop(state) as usize * size_of::<RawValue>();
        assert!(
            data_agrees && count_agrees && (*(*thread).frame).base == (*thread).base,
            "Luau's threads have changed"
        );

        ffi::lua_pushlstring_(state, c"snout".as_ptr(), 5);
        let (mut length, mut atom) = (0, 0);
        let bytes = ffi::lua_tolstringatom(state, -1, &mut length, &mut atom);
        let word = RawThread::get(thread, -1).string().map(|string| RawString::word(string));
        let found = word.map(|word| (word.bytes.as_ptr().cast(), word.bytes.len(), word.atom));
        assert!(found == Some((bytes, length, atom)), "Luau's strings have changed");
        ffi::lua_pop(state, 1);
    }
}
