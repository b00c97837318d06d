//! What top-level code has read from saved data, and written to it.
//!
//! A reload runs that code again. It is given the answers that it had before, so that what play has saved since
//! isn't taken for an edit, and only the writes that differ from its last are made.

use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

/// A key, as one file of one pack uses it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Use {
    pub pack: usize,
    pub file: Rc<str>,
    pub key: Json,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct TopLevel {
    /// The first answer.
    pub read: IndexMap<Use, Rc<Json>>,
    /// The last value.
    pub written: IndexMap<Use, Rc<Json>>,
}

impl TopLevel {
    /// For a reload, which has written nothing yet.
    pub fn again(&self) -> Self {
        Self { read: self.read.clone(), written: IndexMap::new() }
    }

    /// What a reload reads. `stored` gives the value in play.
    pub fn answer(&mut self, used: Use, stored: impl FnOnce() -> Json) -> Rc<Json> {
        if let Some(known) = self.written.get(&used).or(self.read.get(&used)) {
            return Rc::clone(known);
        }
        let held_back = self.written.iter().rfind(|(other, _)| (other.pack, &other.key) == (used.pack, &used.key));
        let value = held_back.map_or_else(|| stored().into(), |(_, value)| Rc::clone(value));
        Rc::clone(self.read.entry(used).or_insert(value))
    }
}
