//! Reads values off the stack, and pushes them on it.

use std::ffi::{CStr, c_int};

use mlua::ffi::{self, lua_State};
use snout_sim::{Error, Result};

use super::layout::{RawString, RawThread, RawValue};
use super::{Call, Light, Native, Slot};
use crate::names::Word;

// SAFETY, for every block below: the invariants at the top of `mod.rs`.
impl<'a> Call<'a> {
    #[inline(always)]
    fn thread(self) -> *mut RawThread {
        self.state.cast()
    }

    /// Good until the stack next changes.
    #[inline(always)]
    pub(super) fn raw(self, index: c_int) -> &'a RawValue {
        unsafe { RawThread::get(self.thread(), index) }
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
        self.raw(index).slot()
    }

    #[inline]
    pub fn truthy(self, index: c_int) -> bool {
        !matches!(self.slot(index), Slot::Nil | Slot::Bool(false))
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

    /// A string's, for as long as it stays on the stack.
    #[inline]
    pub fn bytes(self, index: c_int) -> Option<&'a [u8]> {
        Some(unsafe { RawString::word(self.raw(index).string()?) }.bytes)
    }

    /// Any value as `tostring` gives it, which may run a script.
    pub fn stringify(self, index: c_int) -> String {
        unsafe { ffi::luaL_tolstring(self.state, index, &mut 0) };
        scopeguard::defer!(self.pop(1));
        String::from_utf8_lossy(self.bytes(-1).unwrap_or_default()).into_owned()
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

    #[inline(always)]
    pub(super) fn push_raw(self, tag: c_int, payload: u64) {
        #[cold]
        fn grow(state: *mut lua_State) {
            unsafe { ffi::luaL_checkstack(state, 1, c"pushing a value".as_ptr()) }
        }
        while !unsafe { RawThread::try_push(self.thread(), tag, payload) } {
            grow(self.state);
        }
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

    pub fn push_copy(self, index: c_int) {
        unsafe { ffi::lua_pushvalue(self.state, index) }
    }
}
