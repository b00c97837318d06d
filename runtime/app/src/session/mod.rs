//! A game that someone is working on: it reloads when its files change, and shows what goes wrong.

mod travel;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use snout_core::gfx::{Canvas, Overlay};
use snout_script::{Error, Game};

use crate::log::{Journal, Tone};
use crate::timeline::Timeline;
use crate::watcher::Watcher;
use crate::{log, notices};

/// How long a file may be missing or empty before that is taken to be meant.
const SAVE_IN_PROGRESS: Duration = Duration::from_millis(750);
/// A notice stays for as long as it takes to read.
const TIME_PER_LETTER: Duration = Duration::from_millis(70);
const SHORTEST_NOTICE: Duration = Duration::from_secs(2);
const LONGEST_NOTICE: Duration = Duration::from_secs(10);

pub struct Session {
    pub game: Game,
    pub overlay: Overlay,
    pub is_shipped: bool,
    pub journal: Journal,
    timeline: Option<Timeline>,
    watcher: Option<Watcher>,
    reload_at: Option<Instant>,
    /// Why the last reload failed, while the old code runs on.
    pub load_error: Option<Error>,
    /// The latest news, and when it leaves the screen.
    pub notice: Option<(Vec<String>, Instant)>,
    /// How many reloads have been tried.
    pub reloads: usize,
    error_is_logged: bool,
    screen: Canvas,
}

impl Session {
    pub fn new(game: Game) -> Self {
        let watcher = Watcher::new(game.packs())
            .inspect_err(|error| log::diagnostic(format_args!("saves won't reload: {error}")));
        Self::with(game, watcher.ok(), false)
    }

    /// For players: there is no watcher, and there are no debug keys.
    pub fn shipped(game: Game) -> Self {
        Self::with(game, None, true)
    }

    fn with(game: Game, watcher: Option<Watcher>, is_shipped: bool) -> Self {
        let screen = game.canvas().clone();
        let (overlay, reload_at, load_error, notice) = Default::default();
        let timeline = (!is_shipped).then(|| Timeline::new(game.world().tick));
        let mut session = Self {
            game,
            timeline,
            overlay,
            is_shipped,
            journal: Journal::default(),
            watcher,
            reload_at,
            load_error,
            notice,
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
        self.watcher.iter().flat_map(Watcher::folders).cloned().collect()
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
        for _ in 0..self.timeline.as_mut().map_or(ticks, |timeline| timeline.pace(ticks)) {
            self.tick();
        }
        let news = self.game.take_notices();
        if !news.is_empty() {
            self.announce(news);
        }
        self.log_error();
    }

    fn tick(&mut self) {
        if !self.game.wants_to_quit() {
            self.game.tick();
        }
        self.timeline.iter_mut().for_each(|timeline| timeline.note_tick(self.game.world().tick));
    }

    fn reload(&mut self) {
        let files = self.game.changed_files().join(", ");
        let result = self.game.reload();
        self.reloads += 1;
        match result {
            Ok(mut notes) => {
                notes.insert(0, format!("reloaded {files}"));
                self.timeline.iter_mut().for_each(Timeline::note_reload);
                self.start_afresh(notes);
            }
            Err(error) => {
                self.journal.diagnostic(format_args!("error: {error:#}"));
                (self.load_error, self.notice) = (Some(error), None);
            }
        }
    }

    pub fn restart(&mut self) {
        self.game.restart();
        self.timeline.iter_mut().for_each(|timeline| *timeline = Timeline::new(0));
        self.start_afresh(vec!["restarted".to_owned()]);
    }

    fn start_afresh(&mut self, news: Vec<String>) {
        (self.load_error, self.error_is_logged) = (None, false);
        self.announce(news);
    }

    /// Logs some lines, and shows them for a moment.
    pub fn announce(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.journal.diagnostic(line));
        let letters: usize = lines.iter().map(String::len).sum();
        let time = (TIME_PER_LETTER * letters as u32).clamp(SHORTEST_NOTICE, LONGEST_NOTICE);
        self.notice = Some((lines, Instant::now() + time));
    }

    fn log_error(&mut self) {
        if let Some(error) = self.game.error().filter(|_| !self.error_is_logged) {
            self.journal.diagnostic(format_args!("error: {error:#}"));
            self.error_is_logged = true;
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
            // A fix that doesn't load is the more pressing news.
            notices::error_screen(screen, game, self.load_error.as_ref().unwrap_or(&error), !self.is_shipped);
            return screen;
        }
        self.overlay.draw(&game.world(), game.font(), screen);
        self.notice.take_if(|(_, until)| *until < Instant::now());
        match (&self.load_error, &self.notice) {
            (Some(error), _) => notices::banner(screen, game, error),
            (None, Some((lines, _))) => notices::notice(screen, game.font(), lines),
            (None, None) => {}
        }
        screen
    }
}
