//! Luau as Snout builds it, and all of Snout's `unsafe` code, behind an API that safe code can't misuse.
//!
//! [`mlua`] does the ordinary work. This crate adds what mlua can't, in C++ against Luau's own headers (`cpp/`) and a
//! few patches (`patches/`): cheap calls in both directions, fields on light userdata, snapshots, drawing that can't
//! change the game, and results that depend on no address, collector or processor.
//!
//! What makes it sound:
//!
//! - There is no access to Luau's stack. A [`Value`] borrows something that is anchored there, and nothing can pop it
//!   before the borrow ends.
//! - Values go back as a [`Given`], which holds Rust's data or a [`Key`], never an address. Any key is safe to use.
//! - A [`Call`] exists only under a protected call. Luau's errors are C++ exceptions, which unwind Rust's frames and
//!   run their destructors.

mod call;
mod ffi;
mod fields;
mod given;
mod heap;
mod math;
mod poll;
mod value;
mod vm;

// For the C++ that the build script compiles.
use link_cplusplus as _;
pub use mlua;

pub use call::{Activation, Call, Failure};
pub use fields::Fields;
pub use given::Given;
pub use heap::{Misuse, Snapshot};
pub use poll::poll_while_running;
pub use value::{Slot, Text, Value};
pub use vm::{Key, Vm};
