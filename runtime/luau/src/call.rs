//! Calls into Luau, and the Rust functions that it calls.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::rc::Rc;

use mlua::{IntoLua, Lua};

use crate::ffi::{self, SnoutNative, SnoutValue};
use crate::value::{context_of, visitor_for};
use crate::vm::Shared;
use crate::{Given, Key, Value};

/// A running thread of the VM, as a Rust function that it has called sees it, or as [`crate::Vm::enter`] does.
///
/// Any method may raise a Lua error, if only for lack of memory. That unwinds to the nearest protected call.
pub struct Call<'a> {
    pub(crate) state: ffi::State,
    arguments: &'a [SnoutValue],
    pub(crate) shared: &'a Shared,
}

/// Why a protected call failed. The error's value has gone to the error handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Error,
    OutOfMemory,
}

/// A function that is running.
pub struct Activation {
    /// The name of its chunk.
    pub source: String,
    pub line: Option<u32>,
    pub function: Option<String>,
}

#[repr(C)]
struct Native<F> {
    header: SnoutNative,
    shared: *const Shared,
    function: F,
}

impl<'a> Call<'a> {
    /// # Safety
    ///
    /// `state` must be a running thread of the VM that `shared` belongs to, under a protected call.
    #[inline(always)]
    pub(crate) unsafe fn new(state: ffi::State, arguments: &'a [SnoutValue], shared: &'a Shared) -> Self {
        Self { state, arguments, shared }
    }

    pub fn lua(&self) -> Lua {
        self.shared.lua.upgrade()
    }

    #[inline(always)]
    pub(crate) fn value<'b>(&'b self, raw: &'b SnoutValue) -> Value<'b> {
        Value { call: self, raw }
    }

    #[inline(always)]
    pub fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    /// Counting from 1. One that was left out is nil.
    #[inline(always)]
    pub fn argument(&self, number: usize) -> Value<'_> {
        self.value(self.arguments.get(number.wrapping_sub(1)).unwrap_or(&Given::NIL.0))
    }

    /// Adds to the running function's results. What is given inside a visitor or a protected call is dropped.
    #[inline(always)]
    pub fn give(&self, values: &[Given]) {
        // SAFETY: a `Given` is a `SnoutValue` whose pointers are live, and none is an address in a VM.
        unsafe { ffi::snout_give(self.state, values.as_ptr().cast(), values.len()) }
    }

    /// Raises a string as an error.
    #[cold]
    pub fn raise(&self, message: &str) -> ! {
        self.give(&[Given::text(message)]);
        // SAFETY: the error's value is on top of the stack.
        unsafe { ffi::lua_error(self.state) }
    }

    /// Shows a value as Luau has it.
    pub fn view<T>(&self, value: Given, look: impl FnOnce(Value) -> T) -> T {
        once(
            |values| look(self.value(&values[0])),
            // SAFETY: as in `give`.
            |visitor, context| unsafe { ffi::snout_view(self.state, &value.0, visitor, context) },
        )
    }

    /// Keeps a value alive under a key, until that is released.
    pub fn hold(&self, value: Given) -> Key {
        // SAFETY: as in `give`.
        unsafe { self.hold_raw(&value.0) }
    }

    /// # Safety
    ///
    /// Any pointer in `value` must be live, and any object this VM's.
    pub(crate) unsafe fn hold_raw(&self, value: &SnoutValue) -> Key {
        // SAFETY: the caller vouches for the value, and the key is not negative.
        self.shared.with_new_key(|key| unsafe { ffi::snout_hold(self.state, value, key) })
    }

    /// Lets a held value go. The key may then be given out again.
    pub fn release(&self, key: Key) {
        self.shared.release(key);
    }

    /// Sets a key of a held table, with no metamethod. Anything else that is held is left alone.
    pub fn raw_set(&self, table: Key, key: Given, value: Given) {
        self.give(&[Given::held(table), key, value]);
        // SAFETY: the three values have just been pushed, and are all popped unless an error is raised.
        unsafe {
            let height = ffi::lua_gettop(self.state) - 3;
            if ffi::lua_type(self.state, -3) == ffi::LUA_TTABLE {
                ffi::lua_rawset(self.state, -3);
            }
            ffi::lua_settop(self.state, height);
        }
    }

    pub fn hold_mlua(&self, value: impl IntoLua) -> mlua::Result<Key> {
        let mut key = -1;
        // SAFETY: mlua runs this under protection, with the one value on top of the stack.
        unsafe {
            self.lua()
                .exec_raw::<()>(value, |state| key = self.shared.with_new_key(|key| ffi::snout_hold_top(state, key)))
        }?;
        Ok(key)
    }

    /// A light userdata loses its high half there on a 32-bit system.
    pub fn to_mlua(&self, value: Given) -> mlua::Result<mlua::Value> {
        // SAFETY: mlua runs this under protection, and the rest is as in `give`.
        unsafe { self.lua().exec_raw((), |state| ffi::snout_give(state, &value.0, 1)) }
    }

    /// Makes a Lua function, and holds it. The closure is kept until the VM closes.
    pub fn hold_function<F: Fn(&Call) + 'static>(&self, name: &'static CStr, function: F) -> Key {
        let header = SnoutNative { run: run_native::<F>, name: name.as_ptr() };
        let native = Rc::new(Native { header, shared: self.shared, function });
        let value = SnoutValue::new(ffi::SNOUT_NATIVE, 0, Rc::as_ptr(&native).expose_provenance() as u64);
        self.shared.keep(native);
        // SAFETY: a `Native` starts with its header, and now lasts as long as the VM.
        unsafe { self.hold_raw(&value) }
    }

    /// Calls a held function, and drops its results.
    #[inline(always)]
    pub fn call(&self, function: Key, arguments: &[Given]) {
        // SAFETY: as in `give`.
        unsafe { ffi::snout_call(self.state, function, arguments.as_ptr().cast(), arguments.len()) }
    }

    /// Calls a held function, and shows its results as the arguments of another call.
    pub fn call_for_results<T>(&self, function: Key, arguments: &[Given], look: impl FnOnce(&Call) -> T) -> T {
        let (first, count) = (arguments.as_ptr().cast(), arguments.len());
        once(
            |results| look(&Call { arguments: results, ..*self }),
            // SAFETY: as in `give`.
            |visitor, context| unsafe {
                ffi::snout_call_for_results(self.state, function, first, count, Some(visitor), context)
            },
        )
    }

    /// Calls a held function with this call's arguments, and gives its results.
    pub fn forward(&self, function: Key) {
        let (first, count) = (self.arguments.as_ptr(), self.arguments.len());
        // SAFETY: the arguments are anchored in this VM.
        unsafe { ffi::snout_call_for_results(self.state, function, first, count, None, std::ptr::null_mut()) }
    }

    /// Calls a held function, catches its error, and says whether its first result was truthy.
    #[inline(always)]
    pub fn call_protected(&self, function: Key, arguments: &[Given]) -> Result<bool, Failure> {
        let (first, count, mut is_truthy) = (arguments.as_ptr().cast(), arguments.len(), false);
        // SAFETY: as in `give`.
        check(unsafe { ffi::snout_call_protected(self.state, function, first, count, &mut is_truthy) })?;
        Ok(is_truthy)
    }

    /// Runs `work`, and catches a Lua error in it.
    pub fn protect<T>(&self, work: impl FnOnce() -> T) -> Result<T, Failure> {
        unsafe extern "C-unwind" fn run(_: ffi::State, context: *mut c_void) {
            // SAFETY: the context is the one below, which outlives the call.
            unsafe { (*context.cast::<&mut dyn FnMut()>())() }
        }
        let (mut work, mut result) = (Some(work), None);
        let mut closure: &mut dyn FnMut() = &mut || result = work.take().map(|work| work());
        // SAFETY: `run` gets the context that it expects. This call itself raises nothing.
        check(unsafe { ffi::snout_protect(self.state, run, context_of(&mut closure)) })?;
        Ok(result.expect("the work ran, as it didn't fail"))
    }

    /// The name after the colon, in `__namecall`.
    pub fn method_name(&self) -> Option<String> {
        // SAFETY: the thread keeps the name alive, and it is copied at once.
        unsafe { copy_text(ffi::lua_namecallatom(self.state, std::ptr::null_mut())) }
    }

    /// The function `level` calls up from the running one.
    pub fn activation(&self, level: u16) -> Option<Activation> {
        // SAFETY: it is this call's own thread.
        unsafe { activation(self.state, level) }
    }

    /// In an error handler, the functions of the coroutines that the error has come out of, innermost first. It looks
    /// at no more than `levels` of each.
    pub fn failed_activations(&self, levels: u16) -> Vec<Activation> {
        let mut threads = Vec::new();
        // SAFETY: each coroutine is kept alive by a function on the stack of the one before.
        unsafe {
            let mut thread = ffi::snout_failed_coroutine(self.state, 1);
            while !thread.is_null() && threads.len() < levels.into() {
                threads.push(thread);
                thread = ffi::snout_failed_coroutine(thread, 0);
            }
            threads.iter().rev().flat_map(|thread| (0..levels).map_while(|level| activation(*thread, level))).collect()
        }
    }
}

/// # Safety
///
/// `thread` must be live.
pub(crate) unsafe fn activation(thread: *mut ffi::lua_State, level: u16) -> Option<Activation> {
    // SAFETY: `lua_Debug` is plain data, and the strings that Luau puts in it are those of a function on the stack.
    unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        (ffi::lua_getinfo(thread, level.into(), c"snl".as_ptr(), &mut info) != 0).then(|| Activation {
            source: copy_text(info.source).unwrap_or_default(),
            line: u32::try_from(info.currentline).ok(),
            function: copy_text(info.name),
        })
    }
}

/// # Safety
///
/// `text` must be null or a live C string.
pub(crate) unsafe fn copy_text(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

#[inline(always)]
fn check(status: c_int) -> Result<(), Failure> {
    match status {
        ffi::LUA_OK => Ok(()),
        ffi::LUA_ERRMEM => Err(Failure::OutOfMemory),
        _ => Err(Failure::Error),
    }
}

/// Has `show` call a visitor once, and returns what `look` makes of its values.
fn once<T>(look: impl FnOnce(&[SnoutValue]) -> T, show: impl FnOnce(ffi::Visitor, *mut c_void)) -> T {
    let (mut look, mut result) = (Some(look), None);
    let mut visit = |values: &[SnoutValue]| {
        result = look.take().map(|look| look(values));
        true
    };
    show(visitor_for(&visit), context_of(&mut visit));
    result.expect("the visitor ran, as nothing was raised")
}

unsafe extern "C-unwind" fn run_native<F: Fn(&Call)>(
    header: *const SnoutNative,
    state: ffi::State,
    arguments: *const SnoutValue,
    count: usize,
) {
    // SAFETY: this function is only ever put in the header of a `Native<F>`, which lasts as long as the VM.
    let native = unsafe { &*header.cast::<Native<F>>() };
    // SAFETY: it is what keeps the `Native` alive.
    let shared = unsafe { &*native.shared };
    // SAFETY: C++ has described the arguments in an array of its own, and they stay on the stack until this returns.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, count) };
    // SAFETY: Luau is calling a function on this thread, which it does only under protection.
    shared.guarding_against_panic(|| (native.function)(&unsafe { Call::new(state, arguments, shared) }));
}
