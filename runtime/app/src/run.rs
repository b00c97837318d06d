//! `snout run`: starts a game in a window or without one, and reports on it at the end.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use snout_core::{Vectors, Workers};
use snout_script::save::Saves;
use snout_script::{Game, Options};

use crate::load::Shipped;
use crate::log::Journal;
use crate::session::Session;
use crate::{audio, headless, load, log, stats, window};

#[derive(Args)]
pub struct RunArgs {
    /// The game's folder or .snout file
    #[arg(default_value = ".")]
    pack: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
}

/// What a shipped game takes too.
#[derive(Args)]
pub struct PlayArgs {
    /// Loads a mod after the game; may be given many times
    #[arg(long = "mod", value_name = "PACK")]
    mods: Vec<PathBuf>,
    /// Keeps saved data here [default: the system's data folder, or nowhere when headless]
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    /// Seeds math.random [default: 0 when headless, else a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Gives scripts a string, as args.NAME
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = name_and_value)]
    args: Vec<(String, String)>,
    /// Run with no window, as fast as possible
    #[arg(long)]
    headless: bool,
    /// When headless, run in real time and reload on save
    #[arg(long)]
    watch: bool,
    /// Stop after this many ticks, at 60 a second
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// When headless, draw every tick
    #[arg(long)]
    render: bool,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Print the world's hash at the end
    #[arg(long)]
    hash: bool,
    /// At the end, print the time taken by each phase, kind and callback
    #[arg(long)]
    stats: bool,
    /// How many threads to use [default: one for each core, up to 8]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The widest vector instructions to use, in bits [default: the widest there are]
    #[arg(long, value_name = "BITS")]
    vectors: Option<VectorBits>,
}

#[derive(Clone, Copy, ValueEnum)]
enum VectorBits {
    #[value(name = "128")]
    Narrow,
    #[value(name = "256")]
    Medium,
    #[value(name = "512")]
    Wide,
}

fn name_and_value(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl PlayArgs {
    /// `path` is the game's, and names its saves if its manifest doesn't.
    fn options(&self, path: &Path) -> Options {
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32;
        let vectors = match self.vectors {
            Some(VectorBits::Narrow) => Vectors::Bits128,
            Some(VectorBits::Medium) => Vectors::Bits256,
            Some(VectorBits::Wide) | None => Vectors::Widest,
        };
        Options {
            seed: self.seed.unwrap_or_else(|| if self.headless { 0 } else { now().into() }),
            args: self.args.clone(),
            workers: Workers::new(self.threads, vectors),
            print: Rc::new(|line| log::output(line)),
            audio: if self.headless { Default::default() } else { audio::open() },
            saves: self.saves(path),
            is_shipped: false,
        }
    }

    fn saves(&self, path: &Path) -> Saves {
        let players = || dirs::data_dir().filter(|_| !self.headless).map(|folder| folder.join("snout"));
        let folder = self.saves.clone().or_else(players);
        folder.map(|folder| Saves::in_folder(&folder, &load::name_of(path))).unwrap_or_default()
    }
}

pub fn run(args: &RunArgs) -> Result<()> {
    let journal = if args.play.headless { Journal::default() } else { Journal::keeping() };
    let options = Options { print: journal.printer(), ..args.play.options(&args.pack) };
    let game = Game::start(load::packs(&args.pack, &args.play.mods)?, options);
    play(game, |game| Session::new(game).with_journal(journal), &args.play)
}

pub fn shipped(shipped: Shipped, args: &PlayArgs) -> Result<()> {
    let options = Options { is_shipped: true, ..args.options(&shipped.program) };
    let (packs, notices) = shipped.packs(&args.mods)?;
    let mut game = Game::start(packs, options);
    game.add_notices(notices);
    play(game, Session::shipped, args)
}

fn play(mut game: Game, session: impl FnOnce(Game) -> Session, args: &PlayArgs) -> Result<()> {
    if args.stats {
        game.start_stats();
    }
    let mut game = match (args.headless, args.watch) {
        (true, false) => headless::run(game, args.ticks, args.render)?,
        (true, true) => headless::watch(session(game), args.ticks, args.render),
        (false, _) => window::run(session(game), args.ticks)?.game,
    };

    if args.stats {
        log::diagnostic(stats::report(&game.world()));
    }
    if let Some(path) = &args.screenshot {
        let had_failed = game.error().is_some();
        game.draw();
        game.error().filter(|_| !had_failed).map_or(Ok(()), Err)?;
        std::fs::write(path, game.canvas().to_png()?).with_context(|| format!("can't write {}", path.display()))?;
    }
    if args.hash {
        log::output(format_args!("{:016x}", game.hash()?));
    }
    Ok(())
}
