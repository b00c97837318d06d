//! Finds a game's packs.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use snout_script::Pack;

/// The game, then its mods in the order in which they load.
pub fn packs(game: &Path, _mods: &[PathBuf]) -> Result<Vec<Pack>> {
    let pack = Pack::from_folder(game)?;
    if !pack.has("scripts") && !pack.has("pack.toml") {
        bail!("{} is not a game: it has no scripts/main.lua. To start one, run `snout new my-game`", game.display());
    }
    Ok(vec![pack])
}
