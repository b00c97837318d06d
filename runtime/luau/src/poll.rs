//! Stands in for a timer thread where there is none. `snout/poll.h` calls it, and only in WebAssembly.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};

type Poller = Box<dyn FnMut() -> bool>;

thread_local! {
    static POLLERS: RefCell<Vec<Poller>> = const { RefCell::new(Vec::new()) };
}

/// In WebAssembly, calls `goes_on` often while any script is running, until it returns false.
pub fn poll_while_running(goes_on: impl FnMut() -> bool + 'static) {
    POLLERS.with_borrow_mut(|pollers| pollers.push(Box::new(goes_on)));
}

/// Luau calls this as an interrupt, so the VM is in a state that a poller may use.
// SAFETY: the prefix keeps the symbol from clashing with any other.
#[unsafe(no_mangle)]
extern "C" fn snout_poll(_state: *mut c_void, _gc: c_int) {
    POLLERS.with_borrow_mut(|pollers| pollers.retain_mut(|goes_on| goes_on()));
}
