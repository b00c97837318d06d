//! `snout test`: runs each of a pack's tests in a fresh game.
//!
//! A test is a coroutine that yields whenever it wants ticks or a frame. So its game is ticked and drawn
//! from outside any script, just as in play, and each tick has the watchdog's full time.

mod golden;

use std::rc::Rc;

use snout_script::recording::{self, Playback};
use snout_script::tooling::{Request, TestCase, TestFile};
use snout_script::{Game, Options, Pack};
use snout_sim::{Error, Place, Result, bail};

use golden::Goldens;

const FOLDER: &str = "tests";
/// An hour of play. These two limits stop a test that loops for ever.
const MOST_TICKS: u64 = 216_000;
const MOST_FRAMES: u32 = 1000;

/// The tests of one pack of a game.
pub struct Suite {
    packs: Vec<Pack>,
    owner: usize,
    options: Options,
    goldens: Goldens,
}

/// The paths of a pack's test files, among which are the modules that they share.
pub fn files(pack: &Pack) -> Vec<String> {
    files_where(pack, is_script)
}

/// The paths of a pack's recordings, each of which is a test.
pub fn recordings(pack: &Pack) -> Vec<String> {
    files_where(pack, |path| snout_assets::extension(path) == recording::EXTENSION)
}

fn files_where(pack: &Pack, is_wanted: fn(&str) -> bool) -> Vec<String> {
    pack.files(FOLDER)
        .into_iter()
        .filter(|path| snout_assets::pack::parent(path) == FOLDER && is_wanted(path))
        .collect()
}

pub(crate) fn is_script(path: &str) -> bool {
    path.ends_with(".lua") || path.ends_with(".luau")
}

impl Suite {
    /// The tests of `packs[owner]`, or the error that keeps the game from starting. With `update`, a
    /// frame that differs from its golden one replaces it.
    pub fn new(packs: &[Pack], owner: usize, options: Options, update: bool) -> Result<Self> {
        let goldens = Goldens::new(packs[owner].clone(), update);
        // A game puts its mods in the order of their dependencies.
        let (label, packs) = (packs[owner].display(""), start(packs, quiet(&options))?.packs().to_vec());
        let owner = packs.iter().position(|pack| pack.display("") == label).expect("a game keeps its packs");
        Ok(Self { packs, owner, options, goldens })
    }

    /// The tests in one of the pack's [`files`].
    pub fn tests_in(&self, path: &str) -> Result<Vec<TestCase>> {
        let game = start(&self.packs, quiet(&self.options))?;
        TestFile::load(&game, self.owner, path)?.tests()
    }

    /// Returns the golden frames that it wrote.
    pub fn run(&mut self, test: &TestCase) -> Result<Vec<String>> {
        self.play(test).map_err(|error| error.at(test.place.clone()))?;
        Ok(self.goldens.take_written())
    }

    /// Plays one of the pack's [`recordings`].
    pub fn replay(&self, path: &str) -> Result<()> {
        let pack = &self.packs[self.owner];
        let mut playback = Playback::parse(&pack.display(path), &pack.read(path)?)?;
        let mut game = Game::start(self.packs.clone(), playback.options(self.options.clone()));
        playback.play(&mut game, None, false).map(drop)
    }

    fn play(&mut self, test: &TestCase) -> Result<()> {
        let mut game =
            start(&self.packs, Options { seed: test.seed, args: test.args.clone(), ..self.options.clone() })?;
        let file = TestFile::load(&game, self.owner, &test.path)?;
        let (mut ticks, mut frames) = (0, 0);
        while let Some((request, place)) = file.resume(&game, test.index)? {
            let mut serve = || match &request {
                Request::Ticks(count) => {
                    ticks += count;
                    if ticks > MOST_TICKS {
                        bail!("the test is too long: the limit is {MOST_TICKS} ticks, an hour of play");
                    }
                    (0..*count).for_each(|_| game.tick());
                    game.error().map_or(Ok(()), Err)
                }
                Request::Compare(name) => {
                    frames += 1;
                    if frames > MOST_FRAMES {
                        bail!("the test compares too many frames: the limit is {MOST_FRAMES}");
                    }
                    game.draw();
                    game.error().map_or_else(|| self.goldens.compare(name, &game.canvas()), Err)
                }
            };
            serve().map_err(|error| asked_at(error, place))?;
        }
        Ok(())
    }
}

fn start(packs: &[Pack], options: Options) -> Result<Game> {
    let game = Game::start(packs.to_vec(), options);
    game.error().map_or(Ok(game), Err)
}

/// Discards `print`, for a game that is started only to be analysed.
pub(crate) fn quiet(options: &Options) -> Options {
    Options { print: Rc::new(|_| {}), ..options.clone() }
}

/// Adds the line of the test that was waiting when the game failed.
fn asked_at(mut error: Error, place: Option<Place>) -> Error {
    if error.place.is_some() {
        error.traceback.extend(place.as_ref().map(Place::to_string));
    }
    error.at(place)
}
