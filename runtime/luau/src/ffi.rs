//! The declarations of `cpp/`. The types are those of `snout/vm.h`.

use std::ffi::{c_char, c_int, c_void};

pub use mlua::ffi::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SnoutValue {
    pub type_: i16,
    pub atom: i16,
    pub size: u32,
    pub bits: u64,
}

impl SnoutValue {
    #[inline(always)]
    pub const fn new(type_: c_int, size: u32, bits: u64) -> Self {
        Self { type_: type_ as i16, atom: -1, size, bits }
    }

    #[inline(always)]
    pub fn is(&self, type_: c_int) -> bool {
        c_int::from(self.type_) == type_
    }
}

pub const SNOUT_HELD: c_int = 32;
pub const SNOUT_BYTES: c_int = 33;
pub const SNOUT_LIST: c_int = 34;
pub const SNOUT_RECORD: c_int = 35;
pub const SNOUT_LIGHTS: c_int = 36;
pub const SNOUT_NATIVE: c_int = 37;

/// `kFirstGameSerial` and `kAsideSerial`, of `snout/hooks.h`.
pub const FIRST_GAME_SERIAL: u64 = 1 << 32;
pub const ASIDE_SERIAL: u64 = 1 << 63;

#[repr(C)]
pub struct SnoutNative {
    pub run: unsafe extern "C-unwind" fn(*const Self, *mut lua_State, *const SnoutValue, usize),
    pub name: *const c_char,
}

/// A slot of Luau's stack, as it holds a number.
#[repr(C)]
pub struct TValue {
    pub number: f64,
    pub extra: c_int,
    pub type_: c_int,
}

pub type Otherwise = unsafe extern "C-unwind" fn(State) -> bool;

#[repr(C)]
pub struct SnoutFields {
    pub host: *const c_void,
    pub read_number: unsafe extern "C-unwind" fn(State, *const c_void, u64, usize, *mut TValue, Otherwise) -> bool,
    pub read: unsafe extern "C" fn(*const c_void, u64, usize, *mut SnoutValue) -> bool,
    pub write_number: unsafe extern "C-unwind" fn(State, *const c_void, u64, usize, f64, Otherwise) -> bool,
    pub write: unsafe extern "C" fn(*const c_void, u64, usize, *const SnoutValue) -> bool,
}

#[repr(C)]
pub struct SnoutMisuse {
    pub name: *const c_char,
    pub source: *const c_char,
    pub line: c_int,
}

#[repr(C)]
pub struct SnoutVm {
    opaque: [u8; 0],
}

pub type State = *mut lua_State;
pub type Visitor = unsafe extern "C-unwind" fn(*mut c_void, *const SnoutValue, usize) -> bool;
pub type Work = unsafe extern "C-unwind" fn(State, *mut c_void);

// These can't raise an error.
unsafe extern "C" {
    pub fn snout_free(vm: *mut SnoutVm);
    pub fn snout_set_fields(vm: *mut SnoutVm, fields: *const SnoutFields);
    pub fn snout_set_error_handler(vm: *mut SnoutVm, key: c_int);
    pub fn snout_wrapped_coroutine(value: *const SnoutValue) -> *mut lua_State;
    pub fn snout_failed_coroutine(state: *mut lua_State, level: c_int) -> *mut lua_State;
    pub fn snout_set_method(vm: *mut SnoutVm, atom: u16, key: c_int);
    pub fn snout_release(vm: *mut SnoutVm, key: c_int);
    pub fn snout_set_atom(string: *const SnoutValue, atom: i16);
    pub fn snout_buffer_bytes(buffer: *const SnoutValue, length: *mut usize) -> *const u8;
    pub fn snout_next_serial(state: State) -> *mut u64;
    pub fn snout_has_weak_tables(state: State) -> bool;
    pub fn snout_are_alike(state: State, first: c_int, second: c_int) -> bool;
    pub fn snout_begin_drawing(main: State, misuse: *mut SnoutMisuse) -> bool;
    pub fn snout_end_drawing(main: State);
}

unsafe extern "C-unwind" {
    pub fn snout_open(state: State) -> *mut SnoutVm;
    pub fn snout_push_reflection(state: State, own_source: *const c_char);
    pub fn snout_give(state: State, values: *const SnoutValue, count: usize);
    pub fn snout_hold(state: State, value: *const SnoutValue, key: c_int);
    pub fn snout_hold_top(state: State, key: c_int);
    pub fn snout_view(state: State, value: *const SnoutValue, visitor: Visitor, context: *mut c_void);
    pub fn snout_view_as_text(state: State, value: *const SnoutValue, visitor: Visitor, context: *mut c_void);
    pub fn snout_pairs(state: State, table: *const SnoutValue, visitor: Visitor, context: *mut c_void);
    pub fn snout_call(state: State, function: c_int, arguments: *const SnoutValue, count: usize);
    pub fn snout_call_for_results(
        state: State,
        function: c_int,
        arguments: *const SnoutValue,
        count: usize,
        visitor: Option<Visitor>,
        context: *mut c_void,
    );
    pub fn snout_call_protected(
        state: State,
        function: c_int,
        arguments: *const SnoutValue,
        count: usize,
        is_truthy: *mut bool,
    ) -> c_int;
    pub fn snout_protect(state: State, work: Work, context: *mut c_void) -> c_int;
    pub fn snout_forget_drawing(state: State);
    pub fn snout_clear_weak_tables(state: State, roots: *const c_int, count: usize);
    pub fn snout_reachable_bytes(state: State, roots: *const c_int, count: usize) -> u64;
    pub fn snout_capture(
        state: State,
        roots: *const c_int,
        count: usize,
        earlier: c_int,
        earlier_roots: usize,
        bytes: *mut u64,
        shared: *mut u64,
    ) -> c_int;
    pub fn snout_restore(state: State, reference: c_int, roots: usize);
}
