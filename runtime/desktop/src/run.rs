//! `snout run`: starts a game in a window or without one, and reports on it at the end.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use snout_script::recording::Recorder;
use snout_script::save::Storage;
use snout_script::{Game, Options};
use snout_sim::{Vectors, Workers};
use snout_tools::journal::Journal;
use snout_tools::session::Session;
use snout_tools::stats;

use crate::load::Shipped;
use crate::output::Overwrite;
use crate::recording_file::{self, RecordingFile};
use crate::saves::SaveFolder;
use crate::{audio, headless, load, log, report, screenshot, session, window};

#[derive(Args)]
pub struct RunArgs {
    /// The game's folder, .snout file or script
    #[arg(default_value = ".")]
    pack: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
}

/// Options shared with a shipped game.
#[derive(Args)]
pub struct PlayArgs {
    /// Keeps saved data here [default: the system's data folder, or nowhere when headless]
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    /// Seeds math.random [default: 0 when headless, else a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Gives scripts a string, as args.NAME
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = name_and_value)]
    args: Vec<(String, String)>,
    /// When headless, run in real time and reload on save
    #[arg(long)]
    watch: bool,
    /// Write a recording, for `snout replay`
    #[arg(long, value_name = "FILE.replay")]
    record: Option<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
}

/// Options shared with `snout replay`.
#[derive(Args)]
pub struct ViewArgs {
    /// Loads a mod after the game; may be given many times
    #[arg(long = "mod", value_name = "PACK")]
    pub mods: Vec<PathBuf>,
    /// Run with no window, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many ticks, at 60 a second
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// When headless, draw every tick
    #[arg(long)]
    pub render: bool,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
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

impl ViewArgs {
    pub fn options(&self) -> Options {
        let vectors = match self.vectors {
            Some(VectorBits::Narrow) => Vectors::Bits128,
            Some(VectorBits::Medium) => Vectors::Bits256,
            Some(VectorBits::Wide) | None => Vectors::Widest,
        };
        Options {
            workers: Workers::new(self.threads, vectors),
            print: Rc::new(|line| log::output(line)),
            audio: if self.headless { None } else { audio::open() },
            ..crate::options()
        }
    }

    pub fn journal(&self) -> Journal {
        if self.headless { Journal::default() } else { Journal::keeping() }
    }

    pub fn prepare(&self, game: &mut Game) -> Result<()> {
        if self.stats {
            game.start_stats(stats::now);
        }
        self.screenshot.iter().try_for_each(|path| self.overwrite.check(path, &screenshot::KIND))
    }

    /// Writes the stats, screenshot and hash that were asked for.
    pub fn report(&self, game: &mut Game) -> Result<()> {
        if self.stats {
            log::diagnostic(stats::report(&game.world()));
        }
        if let Some(path) = &self.screenshot {
            let had_failed = game.error().is_some();
            game.draw();
            game.error().filter(|_| !had_failed).map_or(Ok(()), Err)?;
            self.overwrite.check(path, &screenshot::KIND)?;
            screenshot::write(path, &game.canvas())?;
        }
        if self.hash {
            log::output(format_args!("{:016x}", game.hash()?));
        }
        Ok(())
    }
}

impl PlayArgs {
    fn options(&self, saves: Option<SaveFolder>) -> Options {
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32;
        let seed = self.seed.unwrap_or_else(|| if self.view.headless { 0 } else { now().into() });
        let saves = saves.map(|folder| Rc::new(folder) as Rc<dyn Storage>);
        Options { seed, args: self.args.clone(), saves, ..self.view.options() }
    }

    /// `path` is the game's, and names its saves if its manifest doesn't.
    fn saves(&self, path: &Path) -> Option<SaveFolder> {
        let default = || dirs::data_dir().filter(|_| !self.view.headless).map(|folder| folder.join("snout"));
        self.saves.clone().or_else(default).map(|root| SaveFolder::new(&root, &load::name_of(path)))
    }

    /// A game that would leave a crash report records in memory, even if no file was asked for.
    fn recorder(&self, game: &Game, leaves_report: bool) -> Result<Option<Recorder>> {
        let Some(path) = &self.record else { return Ok(leaves_report.then(|| Recorder::new(game))) };
        self.view.overwrite.check(path, &recording_file::KIND)?;
        let mut recorder = Recorder::new(game);
        let opened = RecordingFile::create(path).and_then(|file| recorder.write_to(file));
        opened.with_context(|| format!("can't record to {}", path.display()))?;
        Ok(Some(recorder))
    }
}

pub fn run(args: &RunArgs) -> Result<()> {
    let journal = args.play.view.journal();
    let options = Options { print: log::printer(&journal), ..args.play.options(args.play.saves(&args.pack)) };
    let game = Game::start(load::packs(&args.pack, &args.play.view.mods)?, options);
    play(game, |game| session::watched(game).with_journal(journal), &args.play, None)
}

pub fn shipped(shipped: Shipped, args: &PlayArgs) -> Result<()> {
    let saves = args.saves(&shipped.program);
    let options = Options { is_shipped: true, ..args.options(saves.clone()) };
    let (packs, notices) = shipped.packs(&args.view.mods)?;
    let mut game = Game::start(packs, options);
    game.add_notices(notices);
    let report_folder = saves.map(|saves| saves.game_folder(game.packs()[0].name().as_deref()));
    play(game, session::shipped, args, report_folder)
}

/// If the game fails, it leaves a crash report in `report_folder`.
fn play(
    mut game: Game,
    session: impl FnOnce(Game) -> Session,
    args: &PlayArgs,
    report_folder: Option<PathBuf>,
) -> Result<()> {
    let view = &args.view;
    view.prepare(&mut game)?;
    let mut recorder = args.recorder(&game, report_folder.is_some())?;
    let is_batch = view.headless && !args.watch;
    if is_batch {
        headless::run(&mut game, &mut recorder, view.ticks, view.render);
    } else {
        let mut session = session(game);
        session.recorder = recorder;
        session.save_report = report_folder.clone().map(report::saver);
        Session { game, recorder, .. } = if view.headless {
            headless::watch(session, view.ticks, view.render)
        } else {
            window::run(session, view.ticks)?
        };
    }

    let failure = game.error().filter(|_| is_batch);
    if let Some(recorder) = &mut recorder {
        if let (Some(error), Some(folder)) = (&failure, &report_folder) {
            log::diagnostic(report::leave(folder, &game, error, recorder));
        }
        recorder.finish(&game);
        recorder.take_notices().iter().for_each(log::diagnostic);
    }
    failure.map_or(Ok(()), Err)?;
    view.report(&mut game)?;
    ensure!(!recorder.is_some_and(|recorder| recorder.is_incomplete()), "the recording is incomplete");
    Ok(())
}
