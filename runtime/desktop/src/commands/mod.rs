//! The commands other than `run`.

pub mod check;
pub mod export;
pub mod new;
pub mod pack;
pub mod replay;
pub mod test;

use std::path::PathBuf;

use anyhow::Result;
use snout_script::Pack;

/// The game that `check` and `test` look at.
#[derive(clap::Args)]
struct Subject {
    /// The game's folder or pack
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// Load a mod after the game
    #[arg(long = "mod", value_name = "PACK")]
    mods: Vec<PathBuf>,
}

impl Subject {
    fn packs(&self) -> Result<Vec<Pack>> {
        Ok(crate::load::packs(&self.pack, &self.mods)?.into_iter().map(Pack::with_tests).collect())
    }
}
