//! The address of an entity in its kind's table.

use crate::KindId;

/// Where an entity's row is. Rows move only at the very end of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub kind: KindId,
    pub index: u32,
}

impl Row {
    pub fn new(kind: KindId, index: usize) -> Self {
        Self { kind, index: index as u32 }
    }

    pub fn index(self) -> usize {
        self.index as usize
    }
}
