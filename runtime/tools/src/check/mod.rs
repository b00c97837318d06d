//! Finds a game's mistakes without playing it.
//!
//! The game is started, which checks its definitions. Then [`scan`] lists the names that each script
//! spells out, and [`names`] looks them up, so that code which hasn't run is checked too. What would fail
//! if it ran is an error. What only looks wrong is a warning.

mod diagram;
mod globals;
pub mod graph;
mod names;
mod pairs;
mod provided;
mod receivers;
mod scan;
mod scripts;
mod states;

use std::rc::Rc;

use snout_script::{API_DEFINITIONS, Game, Options, Pack};
use snout_sim::defs::Defs;
use snout_sim::{Error, Result};

use crate::testing;
pub use pairs::pair_effects;
pub use provided::{Api, api};
use receivers::Receivers;
use scan::Signatures;
use states::Machine;

/// Of errors, and of warnings.
const MOST_LISTED: usize = 200;

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    /// How many of each have been found. Repeats count, as wording one is slow and must end somewhere.
    errors_found: usize,
    warnings_found: usize,
}

impl Findings {
    /// Whether the search for errors has been given up.
    pub fn is_full(&self) -> bool {
        self.errors_found >= MOST_LISTED
    }

    /// Starting the game and reading its scripts can find the same fault, in other words around the unknown name.
    fn error(&mut self, error: Error) {
        let gist = |error: &Error| Some(error.message.rsplit_once("unknown ")?.1.split('"').nth(1)?.to_owned());
        let is_same = |other: &Error| {
            other.place == error.place
                && (other.message.ends_with(&error.message) || gist(other).is_some_and(|it| Some(it) == gist(&error)))
        };
        if !self.is_full() && !self.errors.iter().any(is_same) {
            self.errors.push(error);
        }
        self.errors_found += 1;
    }

    fn wants_warnings(&self) -> bool {
        self.warnings_found < MOST_LISTED
    }

    fn warn(&mut self, warning: Error) {
        if self.wants_warnings() && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        self.warnings_found += 1;
    }
}

/// How much of the definitions could be read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Nothing,
    /// Of kinds, tiles, scents and actions.
    Names,
    States,
    All,
}

pub struct Report {
    pub findings: Findings,
    machines: Vec<Machine>,
    known: Known,
    defs: Rc<Defs>,
}

impl Report {
    /// Checks a game and its mods.
    pub fn new(packs: Vec<Pack>) -> Result<Self> {
        let game = Game::start(packs, testing::quiet(&Options::default()));
        let mut findings = Findings::default();
        game.error().into_iter().chain(game.problems().iter().cloned()).for_each(|error| findings.error(error));
        let (defs, known) = match game.refused_definitions() {
            Some(refused) => (refused.defs, if refused.is_outlined { Known::States } else { Known::Names }),
            // The game's own entity comes with the definitions, even if its `init` then fails.
            None if game.world().entities.population() > 0 => (Rc::clone(&game.world().defs), Known::All),
            None => (Rc::clone(&game.world().defs), Known::Nothing),
        };

        let signatures = Signatures::parse(API_DEFINITIONS)?;
        let scripts = scripts::read(&game, &signatures, &mut findings);
        let receivers = Receivers::new(&game, &defs, &scripts)?;
        globals::check(&game, &signatures, &scripts, &receivers, &mut findings)?;
        names::check(&game, &signatures, known, &scripts, &receivers, &mut findings);
        let mut machines = Vec::new();
        if known == Known::All {
            machines = states::machines(&scripts, &receivers);
            states::warn_of_unreachable(&defs, &machines, &scripts, &mut findings);
            pairs::warn_of_sizeless(&defs, &mut findings);
            pairs::warn_of_overlaps(&defs, game.packs(), &mut findings);
        }
        drop(receivers);
        for list in [&mut findings.errors, &mut findings.warnings] {
            list.sort_by_key(|error| error.place.as_ref().map(|place| (place.file.clone(), place.line)));
        }
        Ok(Self { findings, machines, known, defs })
    }

    /// Whether the scripts loaded far enough for their definitions to be checked.
    pub fn saw_definitions(&self) -> bool {
        self.known > Known::Nothing
    }

    /// A line for each two parties that a rule applies to, if the definitions are sound.
    pub fn pair_table(&self) -> impl Iterator<Item = String> {
        (self.known == Known::All).then(|| pairs::table(&self.defs)).into_iter().flatten()
    }

    /// Markdown, with a Mermaid diagram of each kind that has states, if the definitions are sound.
    pub fn diagrams(&self) -> impl Iterator<Item = String> {
        self.machines.iter().map(|machine| diagram::draw(&self.defs, machine))
    }
}
