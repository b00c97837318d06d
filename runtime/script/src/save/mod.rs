//! `save`: data that outlasts the run, in one slot of a [`Storage`] for the game and one for each of its mods.
//!
//! Scripts change a copy in memory. A tick's changes are written atomically when it ends, so keys that are set
//! together stay together.

mod data;
pub(crate) mod json;
mod storage;
mod store;

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::pack::Pack;
use snout_sim::{Result, bail};
use xxhash_rust::xxh3::xxh3_128;

use crate::vm::{Call, LuaValue, Slot, describe};
pub use data::{DecodeError, SaveData};
pub use storage::{SaveSlot, Storage};
use store::Store;

/// Of one pack's data, as it is written.
pub const MOST_BYTES: usize = 16 << 20;
/// Under one key.
pub const MOST_VALUES: usize = 1_000_000;
/// Nesting of tables. Each can take two levels of JSON, and the parser's limit is 128.
pub const DEEPEST: usize = 60;

/// The saved data of a running game: a store for each of its packs.
pub(crate) struct Saves {
    stores: Vec<RefCell<Store>>,
}

/// The data of each store that has been loaded.
#[derive(PartialEq)]
pub(crate) struct SavesSnapshot(Vec<Option<Rc<SaveData>>>);

impl SavesSnapshot {
    /// An upper bound, since snapshots share the data until it changes.
    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().map(|data| data.bytes()).sum()
    }
}

impl Saves {
    /// Nothing is loaded until a script asks for its data.
    pub fn open(storage: Option<&dyn Storage>, packs: &[Pack]) -> Self {
        let game = packs[0].name();
        // Recordings hold these names. The prefix keeps a mod from the game's slot and from Windows' reserved names.
        let mods = packs[1..].iter().map(|pack| format!("mod-{}", escape(&pack.name().unwrap_or_default())));
        let open = |name: String| {
            let slot = storage.map(|storage| storage.open(game.as_deref(), &name));
            RefCell::new(Store::new(name, slot))
        };
        Self { stores: std::iter::once("game".to_owned()).chain(mods).map(open).collect() }
    }

    /// `pack` counts from 0.
    pub fn get(&self, call: Call, pack: usize, key: LuaValue) -> Result<snout_luau::mlua::Value> {
        let saved = self.stores[pack].borrow_mut().get(&json_key(key)?);
        json::to_lua(&call.luau.lua(), &saved)
    }

    pub fn set(&self, call: Call, pack: usize, key: LuaValue, value: LuaValue) -> Result<()> {
        if call.luau.is_drawing() {
            bail!("save.set is not allowed in draw, which can't change the game; use update");
        }
        self.stores[pack].borrow_mut().set(&json_key(key)?, &json::from_lua(key, value)?)
    }

    /// The name of each wanted slot that has been loaded, with what it held then, as a JSON list.
    pub fn initial_data(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let wanted = self.stores.iter().map(RefCell::borrow).filter(|store| is_wanted(&store.name));
        wanted.filter_map(|store| store.initial().map(|data| (store.name.clone(), data.to_list()))).collect()
    }

    pub fn snapshot(&self) -> SavesSnapshot {
        SavesSnapshot(self.stores.iter().map(|store| store.borrow().snapshot()).collect())
    }

    pub fn restore(&self, snapshot: &SavesSnapshot) {
        self.stores.iter().zip(&snapshot.0).for_each(|(store, data)| store.borrow_mut().restore(data.as_ref()));
    }

    pub fn write_changes(&self) {
        self.stores.iter().for_each(|store| store.borrow_mut().write_changes());
    }

    /// What has gone wrong with the storage since this was last asked.
    pub fn take_notices(&self) -> impl Iterator<Item = String> {
        self.stores.iter().flat_map(|store| store.borrow_mut().take_notices())
    }
}

fn json_key(key: LuaValue) -> Result<serde_json::Value> {
    if key.slot() != Slot::String {
        bail!("the key of a saved value must be a string, not {}", describe(key));
    }
    json::from_lua(key, key)
}

/// Makes a name safe as part of a file's name or a key. Different names stay different, even ignoring letter case.
pub fn escape(name: &str) -> String {
    const MAX_LENGTH: usize = 160;
    let escape = |byte| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    let escaped: String = name.bytes().map(escape).collect();
    if escaped.len() > MAX_LENGTH {
        format!("{escaped:.MAX_LENGTH$}~{:032x}", xxh3_128(name.as_bytes()))
    } else {
        escaped
    }
}
