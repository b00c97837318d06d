//! Packs in temporary folders, and ways to run them.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::rc::Rc;

use snout::audio::Mixer;
use snout::saves::SaveFolder;
use snout_script::{Error, Game, Options};
use snout_sim::input::Buttons;
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A folder of other people's test files. A test that uses it is `#[ignore]`d, and has `corpus` in its name so that
/// `--skip corpus` leaves it out.
#[track_caller]
pub fn corpus(folder: &str) -> PathBuf {
    let path = Path::new(&std::env::var_os("SNOUT_CORPUS").expect("SNOUT_CORPUS must name a folder")).join(folder);
    assert!(path.is_dir(), "SNOUT_CORPUS has no {}", path.display());
    path
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// A copy of a pack's own files.
    pub fn copy_of(pack: &Path) -> Self {
        let (folder, source) = (Self::new(&[]), snout::folder::open(pack).unwrap());
        let files = [source.files("scripts"), source.files("assets"), vec!["pack.toml".to_owned()]].concat();
        files.iter().filter(|path| source.has(path)).for_each(|path| folder.write(path, source.read(path).unwrap()));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Replaces text that must be there.
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path().join(path)).unwrap();
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, text.replace(from, to));
    }
}

/// Options that keep saved data in files under `root`, for a game that is called `name` unless its manifest says.
pub fn with_saves(root: &Path, name: &str) -> Options {
    Options { saves: Some(Rc::new(SaveFolder::new(root, name))), ..snout::options() }
}

/// Options that play sound into a mixer with no device.
pub fn with_mixer() -> (Options, Mixer) {
    let (sink, mixer) = snout::audio::channel();
    (Options { audio: Some(sink), ..snout::options() }, mixer)
}

/// The real binary.
pub fn snout() -> Command {
    Command::new(env!("CARGO_BIN_EXE_snout"))
}

pub fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// A game in this process, whose errors fail the test unless they are asked for.
pub struct Play {
    pub game: Game,
    pub folder: Folder,
    printed: Rc<RefCell<Vec<String>>>,
}

impl Play {
    /// A game of one script.
    #[track_caller]
    pub fn new(main: &str) -> Self {
        Self::start(Folder::new(&[("scripts/main.lua", main)]), snout::options()).checked()
    }

    /// It may have failed to start.
    pub fn start(folder: Folder, options: Options) -> Self {
        let printed = Rc::new(RefCell::new(Vec::new()));
        let lines = Rc::clone(&printed);
        let options = Options { print: Rc::new(move |line| lines.borrow_mut().push(line.to_owned())), ..options };
        Self { game: Game::start(vec![snout::folder::open(folder.path()).unwrap()], options), folder, printed }
    }

    #[track_caller]
    pub fn checked(mut self) -> Self {
        self.ticks(0);
        self
    }

    #[track_caller]
    pub fn ticks(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.game.tick());
        if let Some(error) = self.game.error() {
            panic!("{error:#}");
        }
        self
    }

    /// Runs Lua in the game, and returns its results with spaces between them.
    #[track_caller]
    pub fn eval(&mut self, code: &str) -> String {
        match self.game.eval(code) {
            Ok(results) => results.replace('\t', " "),
            Err(error) => panic!("{error:#}"),
        }
    }

    #[track_caller]
    pub fn number(&mut self, code: &str) -> f64 {
        self.eval(code).parse().unwrap()
    }

    pub fn key(&mut self, name: &str, down: bool) -> &mut Self {
        self.game.world_mut().input.set(0, Buttons::named(name).unwrap(), down);
        self
    }

    /// The lines printed since this was last asked, with spaces for tabs.
    pub fn printed(&mut self) -> Vec<String> {
        self.printed.take().iter().map(|line| line.replace('\t', " ")).collect()
    }

    /// Draws, and returns the colour of a pixel as `#rrggbb`.
    #[track_caller]
    pub fn pixel(&mut self, x: u32, y: u32) -> String {
        self.game.draw();
        self.ticks(0);
        let canvas = self.game.canvas();
        canvas.pixels()[(y * canvas.size().x + x) as usize].to_string()
    }
}

/// The error that a script gives at the start, or within a few ticks and a frame.
#[track_caller]
pub fn error_of(main: &str) -> Error {
    let mut play = Play::start(Folder::new(&[("scripts/main.lua", main)]), snout::options());
    (0..5).for_each(|_| play.game.tick());
    play.game.draw();
    play.game.error().unwrap_or_else(|| panic!("no error from:\n{main}"))
}
