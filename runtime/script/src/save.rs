//! Save data.

use snout_core::Result;

use crate::vm::Call;

/// Where games and mods keep their data. The default keeps it in memory.
#[derive(Clone, Default)]
pub struct Saves;

/// `save.get`, with the pack's number, from 1, before the key.
pub(crate) fn get(_call: Call) -> Result<usize> {
    Ok(0)
}

/// `save.set`, with the pack's number, from 1, before the key.
pub(crate) fn set(_call: Call) -> Result<usize> {
    Ok(0)
}

/// Called after each tick.
pub(crate) fn end_tick(_call: Call) {}
