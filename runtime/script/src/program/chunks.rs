//! Compiled scripts, kept so that a reload compiles only the files that were edited.
//!
//! That saves more than time: Luau doesn't reuse the memory of native code until its VM is closed.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_luau::mlua::{Function, Table};
use snout_sim::{Name, Result};

use crate::vm::{self, Call, OrError};

/// Each file's latest text, and what that compiled to.
#[derive(Default)]
pub(super) struct Chunks(RefCell<FxHashMap<Name, (Rc<str>, Function)>>);

impl Chunks {
    /// A function that runs the file's top-level code in `environment`.
    ///
    /// It is always a copy, so that the game's serial numbers don't depend on what has been compiled before.
    pub fn get(&self, call: Call, file: &Name, source: Rc<str>, environment: Table) -> Result<Function> {
        // Without this, Luau takes the environment for one that a script has tampered with, and runs no native code.
        environment.set_safeenv(true);
        let mut chunks = self.0.borrow_mut();
        if chunks.get(file).is_none_or(|(compiled_from, _)| *compiled_from != source) {
            let compile = || vm::compile(&call.luau.lua(), file, source.as_bytes(), Some(environment.clone()));
            let compiled = call.luau.aside(compile)?;
            chunks.insert(file.clone(), (source, compiled));
        }
        let copy = chunks[file].1.deep_clone().or_error()?;
        copy.set_environment(environment).map(|_| copy).or_error()
    }
}
