//! `snout replay`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use snout_script::recording::{MOST_BYTES, Playback};
use snout_script::{Game, Options};

use crate::run::ViewArgs;
use crate::{load, log, window};

#[derive(clap::Args)]
pub struct Args {
    /// What --record wrote, or what a player has sent
    file: PathBuf,
    /// The game's folder or .snout file
    #[arg(default_value = ".")]
    pack: PathBuf,
    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(Args { file, pack, view }: &Args) -> Result<()> {
    let mut playback = read(file)?;
    let journal = view.journal();
    let options = playback.options(Options { print: log::printer(&journal), ..view.options() });
    let mut game = Game::start(load::packs(pack, &view.mods)?, options);
    view.prepare(&mut game)?;
    if view.headless {
        playback.play(&mut game, view.ticks, view.render)?.iter().for_each(log::diagnostic);
        return view.report(&mut game);
    }
    let mut session = crate::session::watched(game).with_journal(journal);
    session.replay(playback);
    let mut session = window::run(session, view.ticks)?;
    view.report(&mut session.game)?;
    session.difference.map_or(Ok(()), |difference| Err(difference.into()))
}

fn read(path: &Path) -> Result<Playback> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("can't read {}", path.display()))?;
    Ok(Playback::parse(&path.display().to_string(), &bytes)?)
}
