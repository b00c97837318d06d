//! Compiled scripts, kept so that a reload compiles only the files that were edited.
//!
//! That saves more than time: Luau doesn't reuse the memory of native code until its machine is closed.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;
use snout_sim::{Name, Result};

use crate::vm::{self, OrError};

/// Each file's latest text, and what that compiled to.
#[derive(Default)]
pub(super) struct Chunks(RefCell<FxHashMap<Name, (Rc<str>, Function)>>);

impl Chunks {
    /// A function that runs the file's top-level code in `environment`.
    pub fn get(&self, lua: &Lua, file: &Name, source: Rc<str>, environment: Table) -> Result<Function> {
        // Without this, Luau takes the environment for one that a script has tampered with, and runs no native code.
        environment.set_safeenv(true);
        let mut chunks = self.0.borrow_mut();
        if let Some((_, compiled)) = chunks.get(file).filter(|(compiled_from, _)| *compiled_from == source) {
            let copy = compiled.deep_clone().or_error()?;
            return copy.set_environment(environment).map(|_| copy).or_error();
        }
        let compiled = vm::compile(lua, file, source.as_bytes(), Some(environment))?;
        chunks.insert(file.clone(), (source, compiled.clone()));
        Ok(compiled)
    }
}
