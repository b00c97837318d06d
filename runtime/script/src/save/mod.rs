//! `save`: data that outlasts the run, in one file for the game and one for each of its mods.
//!
//! Scripts change a copy in memory. Whatever a tick has changed is written when it ends, all of it or
//! none, so keys that are set together stay together.

mod json;
mod store;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use snout_sim::{Error, Result, bail};
use xxhash_rust::xxh3::xxh3_128;

use crate::runtime::Stage;
use crate::vm::{Call, Slot};
use snout_assets::pack::Pack;
use store::{Lines, Store};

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
    /// What a recording says that each store held, by its name.
    given: Rc<BTreeMap<String, String>>,
    /// The rest is of the game that these were opened for: its own folder, and a store for each of its packs.
    game_folder: Option<PathBuf>,
    stores: Rc<[RefCell<Store>]>,
}

/// What each store holds, and its size.
#[derive(PartialEq)]
pub(crate) struct Saved(Vec<(Option<Rc<Lines>>, usize)>);

impl Saved {
    /// At most: snapshots share the data until it changes.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, bytes)| bytes).sum()
    }
}

impl Saves {
    /// Each game gets a folder of its own in `folder`.
    pub fn in_folder(folder: &Path, default_name: &str) -> Self {
        Self { folder: Some(folder.to_owned()), default_name: default_name.to_owned(), ..Self::default() }
    }

    /// Starts with what [`Self::first_read`] gave, and keeps changes in memory.
    pub(crate) fn given(given: BTreeMap<String, String>) -> Self {
        Self { given: given.into(), ..Self::default() }
    }

    /// No file is touched until a script asks for its data.
    pub(crate) fn open(&self, packs: &[Pack]) -> Self {
        let game = packs[0].name().unwrap_or_else(|| self.default_name.clone());
        // The prefixes keep a name from being one that Windows reserves, and a mod from passing for the game.
        let folder = self.folder.as_ref().map(|folder| folder.join(format!("game-{}", escape(&game))));
        let mods = packs[1..].iter().map(|pack| format!("mod-{}", escape(&pack.name().unwrap_or_default())));
        let names = std::iter::once("game".to_owned()).chain(mods);
        let stores =
            names.map(|name| Store::new(name.clone(), folder.as_deref(), self.given.get(&name).cloned()).into());
        Self { stores: stores.collect(), game_folder: folder, ..self.clone() }
    }

    pub(crate) fn game_folder(&self) -> Option<&Path> {
        self.game_folder.as_deref()
    }

    /// The name of each store that is wanted and has been used, with what it held then, in JSON.
    pub(crate) fn first_read(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let wanted = self.stores.iter().map(RefCell::borrow).filter(|store| is_wanted(&store.name));
        wanted.filter_map(|store| store.first_read().map(|data| (store.name.clone(), data))).collect()
    }

    pub(crate) fn snapshot(&self) -> Saved {
        Saved(self.stores.iter().map(|store| store.borrow().snapshot()).collect())
    }

    pub(crate) fn restore(&self, saved: &Saved) {
        self.stores.iter().zip(&saved.0).for_each(|(store, (lines, _))| store.borrow_mut().restore(lines.as_ref()));
    }

    pub(crate) fn write_changes(&self) {
        self.stores.iter().for_each(|store| store.borrow_mut().write_changes());
    }

    /// What has gone wrong with the files since this was last asked.
    pub(crate) fn take_notices(&self) -> impl Iterator<Item = String> {
        self.stores.iter().flat_map(|store| store.borrow_mut().take_notices())
    }
}

/// Checks one store's data for [`Saves::given`].
pub(crate) fn check_given(list: &str) -> Result<()> {
    store::parse_list(list).map(drop).ok_or_else(|| Error::new("saved data must be a list of [key, value]"))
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
