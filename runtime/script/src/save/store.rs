//! One pack's saved data during a run: loaded on first use, shared with snapshots, and written when it has changed.

use std::rc::Rc;

use serde_json::Value as Json;
use snout_sim::Result;

use super::{SaveData, SaveSlot};

pub(super) struct Store {
    /// The name of its slot.
    pub name: String,
    /// `None` keeps the data in memory.
    slot: Option<Box<dyn SaveSlot>>,
    /// The data as it was loaded, and as it is now. Both are `None` until it is first needed.
    initial: Option<Rc<SaveData>>,
    current: Option<Rc<SaveData>>,
    is_dirty: bool,
}

impl Store {
    pub fn new(name: String, slot: Option<Box<dyn SaveSlot>>) -> Self {
        Self { name, slot, initial: None, current: None, is_dirty: false }
    }

    /// The data as it was loaded, if it has been.
    pub fn initial(&self) -> Option<&SaveData> {
        self.initial.as_deref()
    }

    pub fn snapshot(&self) -> Option<Rc<SaveData>> {
        self.current.clone()
    }

    /// A snapshot from before the load restores the initial data, since the slot may have been written meanwhile.
    pub fn restore(&mut self, data: Option<&Rc<SaveData>>) {
        if let Some(data) = data.or(self.initial.as_ref()).filter(|data| Some(*data) != self.current.as_ref()) {
            (self.current, self.is_dirty) = (Some(Rc::clone(data)), true);
        }
    }

    pub fn get(&mut self, key: &Json) -> Json {
        self.data().get(key)
    }

    pub fn set(&mut self, key: &Json, value: &Json) -> Result<()> {
        if let Some(change) = self.data().plan_set(key, value)? {
            Rc::make_mut(self.data()).apply(change);
            self.is_dirty = true;
        }
        Ok(())
    }

    pub fn write_changes(&mut self) {
        if let (true, Some(slot), Some(data)) = (self.is_dirty, &mut self.slot, &self.current) {
            self.is_dirty = !slot.write(data);
        }
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        self.slot.as_mut().map(|slot| slot.take_notices()).unwrap_or_default()
    }

    fn data(&mut self) -> &mut Rc<SaveData> {
        self.current.get_or_insert_with(|| {
            let loaded = self.slot.as_mut().map(|slot| slot.load()).unwrap_or_default();
            Rc::clone(self.initial.insert(loaded.into()))
        })
    }
}
