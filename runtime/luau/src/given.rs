//! Values on their way from Rust to Luau.

use std::ffi::c_int;
use std::marker::PhantomData;

use crate::Key;
use crate::ffi::{self, SnoutValue};

/// A plain value, or a description from which Luau makes a string or a table when it is handed over.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Given<'a>(pub(crate) SnoutValue, PhantomData<&'a ()>);

impl<'a> Given<'a> {
    pub const NIL: Self = Self::plain(ffi::LUA_TNIL, 0);

    #[inline(always)]
    const fn plain(type_: c_int, bits: u64) -> Self {
        Self(SnoutValue::new(type_, 0, bits), PhantomData)
    }

    /// One that is too long for Luau stays too long, and is an error when it is handed over.
    #[inline(always)]
    fn slice<T>(type_: c_int, items: &'a [T]) -> Self {
        let size = u32::try_from(items.len()).unwrap_or(u32::MAX);
        Self(SnoutValue::new(type_, size, items.as_ptr().expose_provenance() as u64), PhantomData)
    }

    #[inline(always)]
    pub const fn bool(flag: bool) -> Self {
        Self::plain(ffi::LUA_TBOOLEAN, flag as u64)
    }

    #[inline(always)]
    pub const fn number(number: f64) -> Self {
        Self::plain(ffi::LUA_TNUMBER, number.to_bits())
    }

    /// A light userdata, which has 64 bits on every system, and which scripts can't forge.
    #[inline(always)]
    pub const fn light(bits: u64) -> Self {
        Self::plain(ffi::LUA_TLIGHTUSERDATA, bits)
    }

    /// Whatever is held under a key, or else nil.
    #[inline(always)]
    pub const fn held(key: Key) -> Self {
        Self::plain(ffi::SNOUT_HELD, key as u64)
    }

    #[inline(always)]
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self::slice(ffi::SNOUT_BYTES, bytes)
    }

    #[inline(always)]
    pub fn text(text: &'a str) -> Self {
        Self::bytes(text.as_bytes())
    }

    #[inline(always)]
    pub fn list(items: &'a [Self]) -> Self {
        Self::slice(ffi::SNOUT_LIST, items)
    }

    /// A list of light userdata.
    #[inline(always)]
    pub fn lights(items: &'a [u64]) -> Self {
        Self::slice(ffi::SNOUT_LIGHTS, items)
    }

    /// A table of keys and their values.
    #[inline(always)]
    pub fn record(pairs: &'a [[Self; 2]]) -> Self {
        Self::slice(ffi::SNOUT_RECORD, pairs)
    }
}
