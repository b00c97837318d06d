//! Finds keys that a script adds to a definition after handing it over, which would otherwise do nothing.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use snout_sim::{Error, Handle, Value};

use super::node::Trail;
use crate::vm::{Call, LuaValue};

/// Each table's keys when it was last read, by its address. A table may be changed and handed over again.
#[derive(Default)]
pub(super) struct Readings(IndexMap<u64, Reading>);

struct Reading {
    table: Handle,
    trail: Rc<Trail>,
    keys: FxHashSet<String>,
}

fn keys_of(table: LuaValue) -> impl Iterator<Item = String> {
    let mut keys = Vec::new();
    _ = table.pairs(|key, _| {
        keys.push(key.display().into_owned());
        Ok::<_, ()>(())
    });
    keys.into_iter()
}

impl Readings {
    pub fn note(&mut self, call: Call, table: LuaValue, trail: &Rc<Trail>) {
        let reading = Reading { table: call.hold(table), trail: Rc::clone(trail), keys: keys_of(table).collect() };
        self.0.extend(table.table_address().map(|address| (address, reading)));
    }

    /// A definition's own table may go on to serve as a module, so there only `known_keys` count.
    pub fn late_keys(&self, call: Call, known_keys: &[&str]) -> impl Iterator<Item = Error> {
        self.0.values().filter_map(move |Reading { table, trail, keys }| {
            let is_late = |key: &String| !keys.contains(key) && (trail.depth() > 0 || known_keys.contains(&&**key));
            let key = call.view(&Value::Held(table.clone()), |table| keys_of(table).find(is_late))?;
            let message = format!("{trail}: \"{key:.80}\" is set after this call has read the table; set it before");
            Some(Error::new(message).at(trail.origin()))
        })
    }
}
