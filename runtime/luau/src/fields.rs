//! Fields and methods on light userdata, with no call of a metamethod. Names go by their atoms.

use std::ffi::c_void;
use std::rc::Rc;

use crate::ffi::{self, SnoutFields, SnoutValue};
use crate::{Call, Given, Key, Slot};

/// Serves `light.name` where the name is a constant. Each method may decline, and then the next one or the metamethod
/// runs. A name with no atom comes as a huge one. A panic here aborts.
pub trait Fields: 'static {
    /// Numbers go first and apart, since their way can be so short that it saves no registers.
    fn read_number(&self, light: u64, atom: usize) -> Option<f64>;

    /// A value that Luau would have to allocate counts as declining.
    fn read(&self, light: u64, atom: usize) -> Option<Given<'static>>;

    fn write_number(&self, light: u64, atom: usize, number: f64) -> bool;

    fn write(&self, light: u64, atom: usize, value: Slot) -> bool;
}

impl Call<'_> {
    pub fn set_fields<F: Fields>(&self, fields: Rc<F>) {
        let functions = SnoutFields {
            host: Rc::as_ptr(&fields).cast(),
            read_number: read_number::<F>,
            read: read::<F>,
            write_number: write_number::<F>,
            write: write::<F>,
        };
        self.shared.keep(fields);
        // SAFETY: the functions are for the host's type, and the host now lasts as long as the VM.
        unsafe { ffi::snout_set_fields(self.shared.vm, &functions) }
    }

    /// Makes `light:name()` call a held function, where the name has this atom.
    pub fn set_method(&self, atom: u16, function: Option<Key>) {
        // SAFETY: `vm` lasts as long as `shared`, and C++ checks the key at each use.
        unsafe { ffi::snout_set_method(self.shared.vm, atom, function.unwrap_or(-1)) }
    }
}

/// `otherwise` may raise a Lua error, so its callers must let one through, but no panic.
#[inline(always)]
extern "C" fn aborting_on_panic<T>(work: impl FnOnce() -> T) -> T {
    work()
}

unsafe extern "C-unwind" fn read_number<F: Fields>(
    state: ffi::State,
    host: *const c_void,
    light: u64,
    atom: usize,
    result: *mut ffi::TValue,
    otherwise: ffi::Otherwise,
) -> bool {
    // SAFETY: `set_fields` pairs this function with a live `F`.
    let Some(number) = aborting_on_panic(|| unsafe { &*host.cast::<F>() }.read_number(light, atom)) else {
        // SAFETY: C++ passes the function with the thread that it is for.
        return unsafe { otherwise(state) };
    };
    // SAFETY: it is a slot of the running function, and any slot may hold a number.
    unsafe { ((*result).number, (*result).type_) = (number, ffi::LUA_TNUMBER) };
    true
}

unsafe extern "C" fn read<F: Fields>(host: *const c_void, light: u64, atom: usize, result: *mut SnoutValue) -> bool {
    // SAFETY: `set_fields` pairs this function with a live `F`, and C++ passes room for a value.
    unsafe { (*host.cast::<F>()).read(light, atom).map(|value| result.write(value.0)) }.is_some()
}

unsafe extern "C-unwind" fn write_number<F: Fields>(
    state: ffi::State,
    host: *const c_void,
    light: u64,
    atom: usize,
    number: f64,
    otherwise: ffi::Otherwise,
) -> bool {
    // SAFETY: `set_fields` pairs this function with a live `F`, and C++ passes `otherwise` with the thread that it is for.
    unsafe { aborting_on_panic(|| (*host.cast::<F>()).write_number(light, atom, number)) || otherwise(state) }
}

unsafe extern "C" fn write<F: Fields>(host: *const c_void, light: u64, atom: usize, value: *const SnoutValue) -> bool {
    // SAFETY: `set_fields` pairs this function with a live `F`, and C++ passes a value that it has described.
    unsafe { (*host.cast::<F>()).write(light, atom, Slot::of(&*value)) }
}
