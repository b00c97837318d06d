//! Wraps a running game with hot reload, rewind history, recording, and on-screen errors and notices.
//!
//! Every change between ticks, other than input, must go through [`Session::edit`] or [`Session::eval`], or a
//! rewind would lose it.

mod breakpoints;
mod edit;
mod notices;
mod replay;
mod rewind;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use snout_gfx::{Canvas, Overlay};
use snout_script::recording::{Playback, Recorder};
use snout_script::{Error, Game, Pack};
use snout_sim::defs::ScentModel;

use crate::journal::{Journal, Tone};
use crate::timeline::{PlayMode, Timeline};
pub use breakpoints::Breakpoint;

/// How long to wait before reloading a missing or empty file, since an editor may be halfway through saving it.
const SAVE_IN_PROGRESS: Duration = Duration::from_millis(750);
/// A notice stays for as long as it takes to read.
const TIME_PER_LETTER: Duration = Duration::from_millis(70);
const SHORTEST_NOTICE: Duration = Duration::from_millis(1500);
/// A maker can read the rest in the log, which a player doesn't have.
const LONGEST_NOTICE: Duration = Duration::from_secs(4);
const LONGEST_SHIPPED_NOTICE: Duration = Duration::from_secs(8);

/// Tells a session when to look for changed files.
pub trait FileWatcher {
    /// Whether a burst of file events has ended since this last said so.
    fn has_settled(&mut self, packs: &[Pack]) -> bool;

    /// The folders that are watched recursively.
    fn folders(&self) -> Vec<PathBuf>;

    /// What has gone wrong with the watching, if that is news.
    fn take_notice(&mut self) -> Option<String>;
}

/// Writes an error or a notice to the terminal.
pub type Log = fn(&str);

/// Saves a shipped game's crash report, and returns what to tell the player.
pub type SaveReport = Box<dyn Fn(&Game, &Error, &Recorder) -> String>;

pub struct Session {
    pub game: Game,
    pub overlay: Overlay,
    pub is_shipped: bool,
    pub journal: Journal,
    log: Log,
    timeline: Option<Timeline>,
    breakpoints: Vec<Breakpoint>,
    /// It must be set before the first tick.
    pub recorder: Option<Recorder>,
    /// The recording that is being replayed, until the player takes over.
    playback: Option<Playback>,
    /// Where the game first diverged from that recording.
    pub difference: Option<Error>,
    /// What to tell the player about the crash report, once it is saved.
    report: Option<String>,
    /// A shipped game is given one, with a recorder.
    pub save_report: Option<SaveReport>,
    /// The scent settings that edits have made since the last save. Like code, they survive a rewind.
    tuned: BTreeMap<usize, ScentModel>,
    watcher: Option<Box<dyn FileWatcher>>,
    reload_at: Option<Instant>,
    /// Why the last reload failed, while the old code runs on.
    pub load_error: Option<Error>,
    /// When that error's banner shrinks to one line.
    pub banner_shrinks_at: Instant,
    /// The latest notice, and when it expires.
    pub notice: Option<(Vec<String>, Instant)>,
    /// How many reloads have been tried.
    pub reloads: usize,
    error_is_logged: bool,
    screen: Canvas,
}

impl Session {
    /// For a game's maker. With no watcher, saves don't reload.
    pub fn new(game: Game, log: Log, watcher: Option<Box<dyn FileWatcher>>) -> Self {
        Self { watcher, ..Self::with(game, log, false) }
    }

    /// For players: there is no watcher, no history and no debug keys.
    pub fn shipped(game: Game, log: Log) -> Self {
        Self::with(game, log, true)
    }

    fn with(mut game: Game, log: Log, is_shipped: bool) -> Self {
        let screen = game.canvas().clone();
        let mut session = Self {
            timeline: (!is_shipped).then(|| Timeline::new(&mut game)),
            game,
            overlay: Overlay::default(),
            is_shipped,
            journal: Journal::default(),
            breakpoints: Vec::new(),
            recorder: None,
            playback: None,
            difference: None,
            log,
            report: None,
            save_report: None,
            tuned: BTreeMap::new(),
            watcher: None,
            reload_at: None,
            load_error: None,
            banner_shrinks_at: Instant::now(),
            notice: None,
            reloads: 0,
            error_is_logged: false,
            screen,
        };
        session.log_error();
        session
    }

    /// Logs to a journal from here on, starting with any error that has been written out already.
    #[must_use]
    pub fn with_journal(self, journal: Journal) -> Self {
        self.game.error().iter().for_each(|error| journal.keep(Tone::Error, &format!("error: {error:#}")));
        Self { journal, ..self }
    }

    /// The folders that are watched with all that is under them.
    pub fn watched_folders(&self) -> Vec<PathBuf> {
        self.watcher.iter().flat_map(|watcher| watcher.folders()).collect()
    }

    /// Reloads if the files call for it, then runs some ticks.
    pub fn advance(&mut self, ticks: u64) {
        if self.watcher.as_mut().is_some_and(|watcher| watcher.has_settled(self.game.packs()))
            && self.game.has_changed()
        {
            let is_blank = |path: &String| self.game.packs().iter().all(|pack| !pack.has(path) || pack.is_blank(path));
            let wait = if self.game.changed_files().iter().any(is_blank) { SAVE_IN_PROGRESS } else { Duration::ZERO };
            self.reload_at = Some(Instant::now() + wait);
        }
        if self.reload_at.take_if(|time| *time <= Instant::now()).is_some() {
            self.reload();
        }
        self.play(ticks);
        self.log_error();
        let mut lines = self.game.take_notices();
        lines.extend(self.watcher.as_mut().and_then(|watcher| watcher.take_notice()));
        lines.extend(self.timeline.iter_mut().flat_map(|timeline| timeline.history.notices.drain(..)));
        lines.extend(self.recorder.iter_mut().flat_map(Recorder::take_notices));
        if !lines.is_empty() {
            self.announce(lines);
        }
    }

    /// Reloads after a save. If a range is marked, it seeks to its start first, and replays it with the new code.
    /// So it does with a tick that has failed, which would otherwise leave its work half done.
    fn reload(&mut self) {
        let files = self.game.changed_files().join(", ");
        let (position, mode, mark) = (self.tick_now(), self.mode(), self.timeline().and_then(Timeline::mark));
        let has_failed = self.timeline().is_some_and(|timeline| timeline.history.has_failed_at(position));
        let start = mark.as_ref().map(|mark| *mark.start()).or(has_failed.then(|| position - 1));
        if let Some(start) = start {
            // A script may be in the middle of the faulty function, where it would only fail again.
            let failed_scripts = self.game.world().failed_scripts();
            self.seek(start);
            self.game.world_mut().mark_failed(&failed_scripts);
        }
        self.reloads += 1;
        let Some(mut notes) = self.load() else {
            if start.is_some() {
                self.seek(position);
                self.set_mode(mode);
            }
            return;
        };
        self.tuned.clear();
        notes.insert(0, format!("reloaded {files}"));
        if let Some(mark) = mark {
            self.set_mode(PlayMode::Replaying { until: *mark.end() });
        } else if has_failed {
            self.set_mode(mode);
            notes.push(if self.tick_now() < position && self.tick_recorded() {
                format!("tick {position}, which failed, has run again")
            } else {
                format!("with no history, tick {position} stays half done; F5 restarts")
            });
        }
        notes.extend(self.recorder.iter_mut().flat_map(Recorder::take_notices));
        self.announce(notes);
    }

    /// Switches to the files as they are now. If they load, it returns the reload's notes.
    fn load(&mut self) -> Option<Vec<String>> {
        self.check_recording();
        let had_started = self.game.has_started();
        let result = self.game.reload();
        if !had_started {
            self.begin_run();
        }
        match result {
            Ok(notes) => {
                (self.load_error, self.error_is_logged) = (None, false);
                self.recorder.iter_mut().for_each(|recorder| recorder.observe(&self.game));
                if had_started {
                    self.timeline.iter_mut().for_each(|timeline| timeline.history.add_reload(&mut self.game));
                }
                Some(notes)
            }
            Err(error) => {
                self.log(&format!("error: {error:#}"));
                (self.load_error, self.notice) = (Some(error), None);
                self.banner_shrinks_at = Instant::now() + LONGEST_NOTICE;
                None
            }
        }
    }

    pub fn restart(&mut self) {
        self.check_recording();
        self.game.restart();
        (self.load_error, self.error_is_logged) = (None, false);
        self.announce(vec!["restarted".to_owned()]);
        self.begin_run();
    }

    /// Adds this tick's hash to the recording, before a reload, an edit or a seek.
    fn check_recording(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| recorder.check(&self.game));
    }

    /// For a game that has just restarted.
    fn begin_run(&mut self) {
        self.timeline.iter_mut().for_each(|timeline| *timeline = Timeline::new(&mut self.game));
        self.recorder.iter_mut().for_each(|recorder| recorder.restart(&self.game));
        self.report = None;
        self.tuned.clear();
        self.playback.take().into_iter().for_each(|playback| self.replay(playback));
    }

    /// Logs some lines, and shows them for a moment.
    pub fn announce(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.log(line));
        let letters: usize = lines.iter().map(String::len).sum();
        let longest = if self.is_shipped { LONGEST_SHIPPED_NOTICE } else { LONGEST_NOTICE };
        let time = (TIME_PER_LETTER * letters as u32).clamp(SHORTEST_NOTICE, longest);
        self.notice = Some((lines, Instant::now() + time));
    }

    fn log(&self, text: &str) {
        (self.log)(text);
        self.journal.keep(if text.starts_with("error") { Tone::Error } else { Tone::News }, text);
    }

    fn log_error(&mut self) {
        if let Some(error) = self.game.error().filter(|_| !self.error_is_logged) {
            self.log(&format!("error: {error:#}"));
            self.error_is_logged = true;
        }
        if let (Some(error), Some(recorder)) = (self.game.error(), &mut self.recorder) {
            recorder.observe(&self.game);
            if let (Some(save_report), None) = (&self.save_report, &self.report) {
                (self.log)(self.report.insert(save_report(&self.game, &error, recorder)));
            }
        }
    }

    /// What the player should see now.
    pub fn frame(&mut self) -> &Canvas {
        if self.game.error().is_none() {
            self.game.draw();
            self.log_error();
        }
        let (game, screen) = (&self.game, &mut self.screen);
        screen.copy_from(&game.canvas());
        if let Some(error) = game.error() {
            // If the attempted fix doesn't load, show that error first.
            notices::error_screen(screen, game, self.load_error.as_ref().unwrap_or(&error), !self.is_shipped);
            self.report.iter().for_each(|report| notices::report(screen, game.font(), report));
            return screen;
        }
        self.overlay.draw(&game.world(), &game.gallery(), game.font(), screen);
        self.notice.take_if(|(_, until)| *until < Instant::now());
        match (&self.load_error, &self.notice) {
            (Some(error), _) => notices::banner(screen, game, error, Instant::now() >= self.banner_shrinks_at),
            (None, Some((lines, _))) => notices::notice(screen, game.font(), lines, !self.is_shipped),
            (None, None) => {}
        }
        screen
    }
}
