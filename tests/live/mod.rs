//! A session with the real watcher: files are saved on disk, and the tests wait for the game to notice.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::time::{Duration, Instant};

use snout_script::{Error, Game, Options};
use snout_sim::input::Buttons;
use snout_tools::session::Session;

use crate::common::Folder;

pub const MAIN: &str = "scripts/main.lua";
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A game that is being worked on.
pub struct Live {
    pub session: Session,
    pub folder: Folder,
}

impl Live {
    #[track_caller]
    pub fn new(main: &str) -> Self {
        Self::of(&[(MAIN, main)])
    }

    #[track_caller]
    pub fn of(files: &[(&str, &str)]) -> Self {
        let mut live = Self::start(Folder::new(files));
        live.ticks(0);
        live
    }

    /// It may have failed to start.
    pub fn start(folder: Folder) -> Self {
        Self::with(folder, snout::options())
    }

    pub fn with(folder: Folder, options: Options) -> Self {
        let game = Game::start(vec![snout::folder::open(folder.path()).unwrap()], options);
        Self { session: snout::session::watched(game), folder }
    }

    #[track_caller]
    pub fn ticks(&mut self, count: u64) -> &mut Self {
        self.session.advance(count);
        if let Some(error) = self.session.game.error() {
            panic!("{error:#}");
        }
        self
    }

    #[track_caller]
    pub fn eval(&mut self, code: &str) -> String {
        match self.session.game.eval(code) {
            Ok(results) => results.replace('\t', " "),
            Err(error) => panic!("{error:#}"),
        }
    }

    /// No tick runs meanwhile.
    #[track_caller]
    pub fn wait(&mut self, condition: impl Fn(&Session) -> bool) {
        let start = Instant::now();
        while !condition(&self.session) {
            assert!(start.elapsed() < PATIENCE, "the game never noticed");
            std::thread::sleep(Duration::from_millis(1));
            self.session.advance(0);
        }
    }

    /// Changes files, waits for the reload, and returns its notes or its error.
    #[track_caller]
    pub fn try_save(&mut self, change: impl FnOnce(&Folder)) -> Result<String, Error> {
        let reloads = self.session.reloads;
        change(&self.folder);
        self.wait(|session| session.reloads > reloads);
        let notes = || self.session.notice.as_ref().expect("a good reload is announced").0.join("\n");
        self.session.load_error.clone().map_or_else(|| Ok(notes()), Err)
    }

    #[track_caller]
    pub fn save(&mut self, change: impl FnOnce(&Folder)) -> String {
        match self.try_save(change) {
            Ok(notes) => notes,
            Err(error) => panic!("{error:#}"),
        }
    }

    #[track_caller]
    pub fn edit(&mut self, from: &str, to: &str) -> String {
        self.save(|folder| folder.edit(MAIN, from, to))
    }

    /// Saves the main script with nothing changed that matters.
    #[track_caller]
    pub fn touch(&mut self) -> String {
        let text = std::fs::read_to_string(self.folder.path().join(MAIN)).unwrap();
        self.save(|folder| folder.write(MAIN, text + "\n-- saved"))
    }

    pub fn key(&mut self, name: &str, down: bool) -> &mut Self {
        self.session.game.world_mut().input.set(0, Buttons::named(name).unwrap(), down);
        self
    }

    /// A pixel of what the player sees, as `#rrggbb`.
    pub fn pixel(&mut self, x: u32, y: u32) -> String {
        let screen = self.session.frame();
        screen.pixels()[(y * screen.size().x + x) as usize].to_string()
    }
}
