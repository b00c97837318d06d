//! Values that Luau shows to Rust.

use std::borrow::Cow;
use std::ffi::{CStr, c_void};

use crate::call::activation;
use crate::ffi::{self, SnoutValue};
use crate::{Activation, Call, Key};

/// A value that is anchored on Luau's stack for as long as `'a` lasts.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) raw: &'a SnoutValue,
}

/// What a value is, with its contents if they are plain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Nil,
    Bool(bool),
    Number(f64),
    Light(u64),
    String,
    Table,
    Function,
    Other,
}

impl Slot {
    #[inline(always)]
    pub(crate) fn of(raw: &SnoutValue) -> Self {
        match raw.type_.into() {
            ffi::LUA_TNUMBER => Self::Number(f64::from_bits(raw.bits)),
            ffi::LUA_TNIL => Self::Nil,
            ffi::LUA_TBOOLEAN => Self::Bool(raw.bits != 0),
            ffi::LUA_TLIGHTUSERDATA => Self::Light(raw.bits),
            ffi::LUA_TSTRING => Self::String,
            ffi::LUA_TTABLE => Self::Table,
            ffi::LUA_TFUNCTION => Self::Function,
            _ => Self::Other,
        }
    }
}

/// A string of Luau's.
#[derive(Clone, Copy)]
pub struct Text<'a>(&'a SnoutValue);

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        let start = std::ptr::with_exposed_provenance(self.0.bits as usize);
        // SAFETY: these are a string's address and length. It is anchored for `'a`, and strings never move or change.
        unsafe { std::slice::from_raw_parts(start, self.0.size as usize) }
    }

    pub fn to_str(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The number that has been given to this string. Luau forgets it along with the string.
    #[inline(always)]
    pub fn atom(self) -> Option<usize> {
        usize::try_from(self.0.atom).ok()
    }

    /// Takes effect when the string is next shown. One over `i16::MAX` is ignored.
    pub fn set_atom(self, atom: usize) {
        // SAFETY: this describes an anchored string.
        unsafe { ffi::snout_set_atom(self.0, i16::try_from(atom).unwrap_or(-1)) }
    }
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn slot(self) -> Slot {
        Slot::of(self.raw)
    }

    #[inline(always)]
    pub fn text(self) -> Option<Text<'a>> {
        self.raw.is(ffi::LUA_TSTRING).then_some(Text(self.raw))
    }

    pub fn vector(self) -> Option<[f32; 3]> {
        let SnoutValue { bits, size, .. } = *self.raw;
        self.raw.is(ffi::LUA_TVECTOR).then(|| [bits as u32, (bits >> 32) as u32, size].map(f32::from_bits))
    }

    /// A copy of a buffer's contents.
    pub fn buffer(self) -> Option<Vec<u8>> {
        self.raw.is(ffi::LUA_TBUFFER).then(|| {
            let mut length = 0;
            // SAFETY: this describes an anchored buffer, and no Lua runs before the bytes are copied.
            unsafe { std::slice::from_raw_parts(ffi::snout_buffer_bytes(self.raw, &mut length), length) }.to_vec()
        })
    }

    /// Up to `levels` of the functions that a coroutine is in, innermost first, if `coroutine.wrap` made this of it.
    pub fn activations(self, levels: u16) -> Vec<Activation> {
        // SAFETY: the value is anchored, and keeps its coroutine alive.
        unsafe {
            let thread = ffi::snout_wrapped_coroutine(self.raw);
            (0..if thread.is_null() { 0 } else { levels }).map_while(|level| activation(thread, level)).collect()
        }
    }

    /// Tells apart the tables that are alive at one time. It differs from run to run.
    pub fn table_address(self) -> Option<u64> {
        self.raw.is(ffi::LUA_TTABLE).then_some(self.raw.bits)
    }

    /// As `type` gives it.
    pub fn type_name(self) -> &'static str {
        // SAFETY: the type is one of Luau's, whose names are static strings.
        let name = unsafe { CStr::from_ptr(ffi::lua_typename(self.call.state, self.raw.type_.into())) };
        name.to_str().unwrap_or_default()
    }

    /// As `tostring` gives it, which may run a script.
    pub fn display(self) -> Cow<'a, str> {
        if let Some(text) = self.text() {
            return text.to_str();
        }
        let mut shown = String::new();
        let mut visit = |values: &[SnoutValue]| {
            shown = Text(&values[0]).to_str().into_owned();
            true
        };
        // SAFETY: the value is anchored in this call's VM, and the visitor is shown one string.
        unsafe { ffi::snout_view_as_text(self.call.state, self.raw, visitor_for(&visit), context_of(&mut visit)) };
        shown.into()
    }

    /// Keeps the value alive under a key, until that is released.
    pub fn hold(self) -> Key {
        // SAFETY: the value is anchored in this call's VM.
        unsafe { self.call.hold_raw(self.raw) }
    }

    /// Visits the keys and values of a table, with no metamethods. Anything else has none.
    #[inline]
    pub fn pairs<E>(self, mut each: impl FnMut(Value, Value) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        let mut visit = |pair: &[SnoutValue]| {
            result = each(self.call.value(&pair[0]), self.call.value(&pair[1]));
            result.is_ok()
        };
        if self.raw.is(ffi::LUA_TTABLE) {
            // SAFETY: it is a table that is anchored in this call's VM.
            unsafe { ffi::snout_pairs(self.call.state, self.raw, visitor_for(&visit), context_of(&mut visit)) };
        }
        result
    }
}

/// The C function that calls a closure of this type, given its [`context_of`].
pub(crate) fn visitor_for<F: FnMut(&[SnoutValue]) -> bool>(_: &F) -> ffi::Visitor {
    unsafe extern "C-unwind" fn visit<F: FnMut(&[SnoutValue]) -> bool>(
        context: *mut c_void,
        values: *const SnoutValue,
        count: usize,
    ) -> bool {
        // SAFETY: C++ passes on the closure that came with this function, and an array that outlives the call.
        unsafe { (*context.cast::<F>())(std::slice::from_raw_parts(values, count)) }
    }
    visit::<F>
}

pub(crate) fn context_of<F>(closure: &mut F) -> *mut c_void {
    std::ptr::from_mut(closure).cast()
}
