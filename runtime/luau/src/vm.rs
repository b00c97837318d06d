//! A virtual machine, and what its calls share.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int};
use std::rc::Rc;

use mlua::{Lua, WeakLua};

use crate::{Call, Failure, ffi};

/// Names a value that is held alive. One that holds nothing reads as nil.
pub type Key = i32;

pub struct Vm {
    lua: Lua,
    pub(crate) shared: Rc<Shared>,
}

/// The `Lua` owns one too, since a clone of it can outlive the [`Vm`] and still call its functions.
pub(crate) struct Shared {
    pub vm: *mut ffi::SnoutVm,
    pub main: ffi::State,
    pub lua: WeakLua,
    /// What C++ has pointers to.
    kept: RefCell<Vec<Rc<dyn Any>>>,
    free_keys: RefCell<Vec<Key>>,
    unused_key: Cell<Key>,
    /// References into the registry, of snapshots that have been dropped.
    pub dropped_snapshots: Rc<RefCell<Vec<c_int>>>,
    /// The next serial number for an object that is made aside.
    pub aside_serial: Cell<u64>,
    pub is_drawing: Cell<bool>,
    is_poisoned: Cell<bool>,
}

impl Default for Vm {
    fn default() -> Self {
        let lua = Lua::new();
        let main = lua.current_thread().state();
        let mut vm = std::ptr::null_mut();
        // SAFETY: mlua runs this under protection, and the VM is new.
        unsafe { lua.exec_raw::<()>((), |state| vm = ffi::snout_open(state)) }.expect("there is memory for a table");
        let shared = Rc::new(Shared {
            vm,
            main,
            lua: lua.weak(),
            kept: RefCell::default(),
            free_keys: RefCell::default(),
            unused_key: Cell::new(0),
            dropped_snapshots: Rc::default(),
            aside_serial: Cell::new(ffi::ASIDE_SERIAL),
            is_drawing: Cell::new(false),
            is_poisoned: Cell::new(false),
        });
        lua.set_app_data(Rc::clone(&shared));
        Self { lua, shared }
    }
}

impl Vm {
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// Runs `work` on the main thread, and catches a Lua error in it.
    ///
    /// # Panics
    ///
    /// If a panic has unwound through Lua's frames before, which leaves them in disorder.
    pub fn enter<T>(&self, work: impl FnOnce(&Call) -> T) -> Result<T, Failure> {
        self.shared.check_poison();
        // SAFETY: it is this VM's main thread, and nothing but `protect` is called before there is protection.
        let call = unsafe { Call::new(self.shared.main, &[], &self.shared) };
        for reference in self.shared.dropped_snapshots.take() {
            // SAFETY: `lua_ref` gave it to one snapshot, which has been dropped. This raises nothing.
            unsafe { ffi::lua_unref(self.shared.main, reference) };
        }
        call.protect(|| work(&call))
    }

    /// Whether scripts that are loaded from now on are compiled to native code, where the system has a code generator.
    pub fn use_native_code(lua: &Lua, is_wanted: bool) {
        #[cfg(not(target_family = "wasm"))]
        lua.enable_jit(is_wanted);
        #[cfg(target_family = "wasm")]
        let _ = (lua, is_wanted);
    }
}

impl Call<'_> {
    /// Names the held function that gets the value of each error that a protected call catches, before the stack unwinds.
    pub fn set_error_handler(&self, function: Key) {
        // SAFETY: `vm` lasts as long as `shared`, and C++ checks the key at each use.
        unsafe { ffi::snout_set_error_handler(self.shared.vm, function) }
    }

    /// A table of the functions in `reflection.cpp`. To those, a function from the chunk `own_source` has no environment.
    pub fn reflection(&self, own_source: &CStr) -> mlua::Result<mlua::Table> {
        // SAFETY: mlua runs this under protection, and it pushes one table.
        unsafe { self.lua().exec_raw((), |state| ffi::snout_push_reflection(state, own_source.as_ptr())) }
    }
}

impl Shared {
    pub fn keep(&self, value: Rc<dyn Any>) {
        self.kept.borrow_mut().push(value);
    }

    /// The key is not negative, and is used up only if `hold` returns.
    pub fn with_new_key(&self, hold: impl FnOnce(Key)) -> Key {
        let key = self.free_keys.borrow().last().copied().unwrap_or(self.unused_key.get());
        hold(key);
        if self.free_keys.borrow_mut().pop().is_none() {
            self.unused_key.set(key + 1);
        }
        key
    }

    pub fn release(&self, key: Key) {
        if (0..self.unused_key.get()).contains(&key) {
            // SAFETY: the VM is open, since this is called only through a `Call`.
            unsafe { ffi::snout_release(self.vm, key) };
            self.free_keys.borrow_mut().push(key);
        }
    }

    #[inline(always)]
    fn check_poison(&self) {
        assert!(!self.is_poisoned.get(), "a panic has unwound through this VM");
    }

    /// Runs a function that Lua has called. If that catches a panic from deeper in Lua, it can't return to Lua.
    #[inline(always)]
    pub fn guarding_against_panic(&self, work: impl FnOnce()) {
        struct Poisoner<'a>(&'a Cell<bool>);
        impl Drop for Poisoner<'_> {
            fn drop(&mut self) {
                self.0.update(|is_poisoned| is_poisoned | std::thread::panicking());
            }
        }
        let poisoner = Poisoner(&self.is_poisoned);
        work();
        std::mem::forget(poisoner);
        self.check_poison();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: the `Lua` has let go of its share, so it is closed or closing, and closing doesn't use `vm`.
        unsafe { ffi::snout_free(self.vm) }
    }
}
