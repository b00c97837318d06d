//! Finds a game's packs.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use snout_script::Pack;

/// The game, then its mods in the order in which they load.
pub fn packs(game: &Path, mods: &[PathBuf]) -> Result<Vec<Pack>> {
    let pack = Pack::from_folder(game)?;
    if !pack.has("scripts") && !pack.has("pack.toml") {
        bail!("{} is not a game: it has no scripts/main.lua. To start one, run `snout new my-game`", game.display());
    }
    let mods = mods.iter().map(|path| Ok(Pack::from_folder(path)?.into_mod(&name_of(path))));
    std::iter::once(Ok(pack)).chain(mods).collect()
}

/// What a pack is called if its manifest doesn't say.
pub fn name_of(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
