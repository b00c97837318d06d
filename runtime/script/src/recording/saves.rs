//! The saved data of a replay: it starts as it did in the recorded run, and is never written anywhere.

use std::collections::BTreeMap;

use crate::save::{SaveData, SaveSlot, Storage};

/// A JSON list of `[key, value]` for each slot, by its name.
pub(super) struct RecordedSaves(pub BTreeMap<String, String>);

impl Storage for RecordedSaves {
    fn open(&self, _: Option<&str>, slot: &str) -> Box<dyn SaveSlot> {
        Box::new(RecordedSlot(self.0.get(slot).cloned()))
    }
}

struct RecordedSlot(Option<String>);

impl SaveSlot for RecordedSlot {
    fn load(&mut self) -> SaveData {
        self.0.take().and_then(|list| SaveData::from_list(&list)).unwrap_or_default()
    }

    fn write(&mut self, _: &SaveData) -> bool {
        true
    }

    fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}
