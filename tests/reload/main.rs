//! Reload, through the real watcher: files are saved on disk, and the tests wait for the game to notice.

#[path = "../common/mod.rs"]
mod common;

mod assets;
mod data;
mod definitions;
mod faults;
mod saves;
mod steady;

use std::time::{Duration, Instant};

use common::Folder;
use snout::session::Session;
use snout_core::gfx::{Canvas, Color};
use snout_core::{UVec2, Workers};
use snout_script::{Error, Game, Options, Pack};

const MAIN: &str = "scripts/main.lua";
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A game that is being worked on.
struct Live {
    session: Session,
    folder: Folder,
}

impl Live {
    #[track_caller]
    fn new(main: &str) -> Self {
        Self::of(&[(MAIN, main)])
    }

    #[track_caller]
    fn of(files: &[(&str, &str)]) -> Self {
        let mut live = Self::start(Folder::new(files));
        live.ticks(0);
        live
    }

    /// It may have failed to start.
    fn start(folder: Folder) -> Self {
        let game = Game::start(vec![Pack::from_folder(folder.path()).unwrap()], Options::default());
        Self { session: Session::new(game), folder }
    }

    #[track_caller]
    fn ticks(&mut self, count: u64) -> &mut Self {
        self.session.advance(count);
        if let Some(error) = self.session.game.error() {
            panic!("{error:#}");
        }
        self
    }

    #[track_caller]
    fn eval(&mut self, code: &str) -> String {
        match self.session.game.eval(code) {
            Ok(results) => results.replace('\t', " "),
            Err(error) => panic!("{error:#}"),
        }
    }

    /// No tick runs meanwhile.
    #[track_caller]
    fn wait(&mut self, condition: impl Fn(&Session) -> bool) {
        let start = Instant::now();
        while !condition(&self.session) {
            assert!(start.elapsed() < PATIENCE, "the game never noticed");
            std::thread::sleep(Duration::from_millis(1));
            self.session.advance(0);
        }
    }

    /// Changes files, waits for the reload, and returns its notes or its error.
    #[track_caller]
    fn try_save(&mut self, change: impl FnOnce(&Folder)) -> Result<String, Error> {
        let reloads = self.session.reloads;
        change(&self.folder);
        self.wait(|session| session.reloads > reloads);
        let notes = || self.session.notice.as_ref().expect("a good reload is announced").0.join("\n");
        self.session.load_error.clone().map_or_else(|| Ok(notes()), Err)
    }

    #[track_caller]
    fn save(&mut self, change: impl FnOnce(&Folder)) -> String {
        match self.try_save(change) {
            Ok(notes) => notes,
            Err(error) => panic!("{error:#}"),
        }
    }

    #[track_caller]
    fn edit(&mut self, from: &str, to: &str) -> String {
        self.save(|folder| folder.edit(MAIN, from, to))
    }

    /// Saves the main script with nothing changed that matters.
    #[track_caller]
    fn touch(&mut self) -> String {
        let text = std::fs::read_to_string(self.folder.path().join(MAIN)).unwrap();
        self.save(|folder| folder.write(MAIN, text + "\n-- saved"))
    }

    /// A pixel of what the player sees, as `#rrggbb`.
    fn pixel(&mut self, x: u32, y: u32) -> String {
        let screen = self.session.frame();
        screen.pixels()[(y * screen.size().x + x) as usize].to_string()
    }
}

/// An 8 by 8 image of one colour.
fn png(color: u32) -> Vec<u8> {
    let mut canvas = Canvas::new(UVec2::splat(8), &Workers::default());
    canvas.clear(Color::rgb(color));
    canvas.to_png().unwrap()
}
