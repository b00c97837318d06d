//! `save`: data that outlasts the run, in one slot of a [`Storage`] for the game and one for each of its mods.
//!
//! Scripts change a copy in memory. A tick's changes are written atomically when it ends, so keys that are set
//! together stay together.

mod data;
pub(crate) mod json;
mod shared;
mod storage;
mod store;
mod top_level;

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::pack::Pack;
use snout_sim::{Result, bail};
use xxhash_rust::xxh3::xxh3_128;

use crate::vm::{Call, LuaValue, Slot, describe};
pub use data::{DecodeError, SaveData};
pub use shared::{Medium, SharedSlot};
pub use storage::{SaveSlot, Storage};
use store::Store;
use top_level::{TopLevel, Use};

/// Of one pack's data, as it is written.
pub const MOST_BYTES: usize = 16 << 20;
/// Under one key.
pub const MOST_VALUES: usize = 1_000_000;
/// Nesting of tables. Each can take two levels of JSON, and the parser's limit is 128.
pub const DEEPEST: usize = 60;

/// The saved data of a running game: a store for each of its packs.
pub(crate) struct Saves {
    stores: Vec<RefCell<Store>>,
    /// The file whose top-level code is running.
    file: RefCell<Option<Rc<str>>>,
    top_level: RefCell<Rc<TopLevel>>,
    /// Takes its place while a reload runs the scripts.
    held_back: RefCell<Option<TopLevel>>,
}

/// What a reload's top-level code has done with saved data. None of it has been written.
pub(crate) struct HeldBack(TopLevel);

/// The data of each store that has been loaded.
#[derive(PartialEq)]
pub(crate) struct SavesSnapshot(Vec<Option<Rc<SaveData>>>, Rc<TopLevel>);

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
        let stores = std::iter::once("game".to_owned()).chain(mods).map(open).collect();
        Self { stores, file: RefCell::default(), top_level: RefCell::default(), held_back: RefCell::default() }
    }

    /// `pack` counts from 0.
    pub fn get(&self, call: Call, pack: usize, key: LuaValue) -> Result<snout_luau::mlua::Value> {
        let key = json_key(key)?;
        let stored = || self.stores[pack].borrow_mut().get(&key);
        let saved = match (self.top_level_use(call, pack, &key), &mut *self.held_back.borrow_mut()) {
            (Some(used), Some(reload)) => reload.answer(used, stored),
            (Some(used), None) => {
                let saved = Rc::new(stored());
                Rc::make_mut(&mut self.top_level.borrow_mut()).read.entry(used).or_insert(Rc::clone(&saved));
                saved
            }
            (None, _) => stored().into(),
        };
        json::to_lua(&call.luau.lua(), &saved)
    }

    pub fn set(&self, call: Call, pack: usize, key: LuaValue, value: LuaValue) -> Result<()> {
        if call.luau.is_drawing() {
            bail!("save.set is not allowed in draw, which can't change the game; use update");
        }
        let (key, value) = (json_key(key)?, json::from_lua(key, value)?);
        match (self.top_level_use(call, pack, &key), &mut *self.held_back.borrow_mut()) {
            (Some(used), Some(reload)) => _ = reload.written.insert(used, value.into()),
            (used, _) => {
                self.stores[pack].borrow_mut().set(&key, &value)?;
                if let Some(used) = used {
                    Rc::make_mut(&mut self.top_level.borrow_mut()).written.insert(used, value.into());
                }
            }
        }
        Ok(())
    }

    /// `None` in a callback. What drawing loads is no part of the game.
    fn top_level_use(&self, call: Call, pack: usize, key: &serde_json::Value) -> Option<Use> {
        let file = self.file.borrow().clone().filter(|_| !call.luau.is_drawing())?;
        Some(Use { pack, file, key: key.clone() })
    }

    /// `work` runs that file's top-level code.
    pub fn for_top_level_of<T>(&self, file: &str, work: impl FnOnce() -> T) -> T {
        let _outer = scopeguard::guard(self.file.replace(Some(file.into())), |outer| _ = self.file.replace(outer));
        work()
    }

    /// `work` runs the scripts again, for a reload.
    pub fn holding_back<T>(&self, work: impl FnOnce() -> T) -> (T, HeldBack) {
        self.held_back.replace(Some(self.top_level.borrow().again()));
        scopeguard::defer!(_ = self.held_back.take());
        (work(), HeldBack(self.held_back.take().unwrap_or_default()))
    }

    /// Makes the writes that an edit has changed, and returns a note for each that it can't.
    pub fn take_over(&self, HeldBack(reload): HeldBack) -> Vec<String> {
        let (mut top_level, mut notes) = (self.top_level.borrow_mut(), Vec::new());
        let top_level = Rc::make_mut(&mut top_level);
        top_level.read = reload.read;
        for (used, value) in reload.written {
            let (mut store, key) = (self.stores[used.pack].borrow_mut(), used.key.clone());
            match top_level.written.insert(used, Rc::clone(&value)) {
                Some(before) if before == value => {}
                Some(before) if ![&*before, &*value].contains(&&store.get(&key)) => {
                    let key = key.to_string();
                    notes.push(format!("the edit of saved {key:.40} waits for a restart: play has changed it"));
                }
                _ => notes.extend(store.set(&key, &value).err().map(|error| error.to_string())),
            }
        }
        notes
    }

    /// The name of each wanted slot that has been loaded, with what it held then, as a JSON list.
    pub fn initial_data(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let wanted = self.stores.iter().map(RefCell::borrow).filter(|store| is_wanted(&store.name));
        wanted.filter_map(|store| store.initial().map(|data| (store.name.clone(), data.to_list()))).collect()
    }

    pub fn snapshot(&self) -> SavesSnapshot {
        let data = self.stores.iter().map(|store| store.borrow().snapshot()).collect();
        SavesSnapshot(data, Rc::clone(&self.top_level.borrow()))
    }

    pub fn restore(&self, snapshot: &SavesSnapshot) {
        self.stores.iter().zip(&snapshot.0).for_each(|(store, data)| store.borrow_mut().restore(data.as_ref()));
        self.top_level.replace(Rc::clone(&snapshot.1));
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
