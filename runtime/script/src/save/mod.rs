//! `save`: data that outlasts the run, in one file for the game and one for each of its mods.
//!
//! Scripts change a copy in memory. Whatever a tick has changed is written when it ends, all of it or
//! none, so keys that are set together stay together.

mod json;
mod store;

use std::cell::{RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use snout_core::{Result, bail};
use xxhash_rust::xxh3::xxh3_128;

use crate::pack::Pack;
use crate::runtime::Stage;
use crate::vm::{Call, Slot};
use store::Store;

/// Of one pack's data, as it is written.
pub const MOST_BYTES: usize = 16 << 20;
/// Under one key.
pub const MOST_VALUES: usize = 1_000_000;
/// Tables within tables. Each can be two levels of JSON, whose reader stops at 128.
pub const DEEPEST: usize = 60;

/// Where games and mods keep their data. The default keeps it in memory, for as long as one game lasts.
#[derive(Clone, Default)]
pub struct Saves {
    folder: Option<PathBuf>,
    /// For a game whose manifest gives none.
    default_name: String,
    /// One for each pack of the game that these were opened for.
    stores: Rc<[RefCell<Store>]>,
}

impl Saves {
    /// Each game gets a folder of its own in `folder`.
    pub fn in_folder(folder: &Path, default_name: &str) -> Self {
        Self { folder: Some(folder.to_owned()), default_name: default_name.to_owned(), stores: Rc::default() }
    }

    /// No file is touched until a script asks for its data.
    pub(crate) fn open(&self, packs: &[Pack]) -> Self {
        let game = packs[0].name().unwrap_or_else(|| self.default_name.clone());
        // The prefixes keep a name from being one that Windows reserves, and a mod from passing for the game.
        let folder = self.folder.as_ref().map(|folder| folder.join(format!("game-{}", escape(&game))));
        let mods = packs[1..].iter().map(|pack| format!("mod-{}.save", escape(&pack.name().unwrap_or_default())));
        let files = std::iter::once("game.save".to_owned()).chain(mods);
        let stores = files.map(|file| Store::new(folder.as_ref().map(|folder| folder.join(file))).into());
        Self { stores: stores.collect(), ..self.clone() }
    }

    pub(crate) fn write_changes(&self) {
        self.stores.iter().for_each(|store| store.borrow_mut().write_changes());
    }

    /// What has gone wrong with the files since this was last asked.
    pub(crate) fn take_notices(&self) -> impl Iterator<Item = String> {
        self.stores.iter().flat_map(|store| store.borrow_mut().take_notices())
    }
}

/// Part of a file's name, which differs for different names even where letter case doesn't count.
fn escape(name: &str) -> String {
    const LONGEST: usize = 160;
    let escape = |byte| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    let escaped: String = name.bytes().map(escape).collect();
    if escaped.len() > LONGEST { format!("{escaped:.LONGEST$}~{:032x}", xxh3_128(name.as_bytes())) } else { escaped }
}

/// The store of the pack whose number, from 1, is the first argument, and the key that is the second.
fn store_and_key(call: Call<'_>) -> Result<(RefMut<'_, Store>, serde_json::Value)> {
    if call.slot(2) != Slot::String {
        bail!("the key of a saved value must be a string, not {}", call.describe(2));
    }
    let key = json::from_lua(call, 2, 2)?;
    Ok((call.rt.options.saves.stores[call.whole(1)? as usize - 1].borrow_mut(), key))
}

pub(crate) fn get(call: Call) -> Result<usize> {
    let (mut store, key) = store_and_key(call)?;
    call.push_mlua(json::to_lua(&call.rt.lua, &store.get(&key))?)?;
    Ok(1)
}

pub(crate) fn set(call: Call) -> Result<usize> {
    if call.rt.stage.get() == Stage::Drawing {
        bail!("save.set is not allowed in draw, which can't change the game; use update");
    }
    let (mut store, key) = store_and_key(call)?;
    store.set(&key, &json::from_lua(call, 2, 3)?)?;
    Ok(0)
}
