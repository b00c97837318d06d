//! `snout check`: static analysis of a game's scripts and definitions.
//!
//! The game is started, which checks its definitions. Then [`scan`] lists the names that each script
//! has as string literals, and [`names`] looks them up, so that code which hasn't run is checked too. Code that
//! would fail if it ran is an error. Code that is only suspicious is a warning.

mod builtins;
mod diagram;
mod globals;
pub mod graph;
mod names;
mod pairs;
mod receivers;
mod scan;
mod scripts;
mod states;

use std::rc::Rc;

use snout_script::{API_DEFINITIONS, Game, Options, Pack};
use snout_sim::defs::Defs;
use snout_sim::{Error, Result};

use crate::testing;
pub use builtins::{Api, api};
pub use pairs::pair_effects;
use receivers::Receivers;
use scan::Signatures;
use scripts::Script;
use states::StateMachine;

/// The limit on errors, and separately on warnings.
const MOST_LISTED: usize = 200;

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    /// How many of each have been found. Duplicates count too, since building a message is slow.
    errors_found: usize,
    warnings_found: usize,
}

impl Findings {
    /// Whether the limit on errors has been reached.
    pub fn is_full(&self) -> bool {
        self.errors_found >= MOST_LISTED
    }

    /// Skips duplicates: start-up and the scan can report one mistake in different words.
    fn error(&mut self, error: Error) {
        let unknown_name = |error: &Error| Some(error.message.rsplit_once("unknown ")?.1.split('"').nth(1)?.to_owned());
        let is_same = |other: &Error| {
            other.place == error.place
                && (other.message.ends_with(&error.message)
                    || unknown_name(other).is_some_and(|it| Some(it) == unknown_name(&error)))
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
enum DefsRead {
    Nothing,
    /// The names of kinds, tiles, scents and actions.
    Names,
    States,
    All,
}

pub struct Report {
    pub findings: Findings,
    machines: Vec<StateMachine>,
    defs_read: DefsRead,
    defs: Rc<Defs>,
}

impl Report {
    /// Checks a game and its mods.
    pub fn new(packs: Vec<Pack>, options: &Options) -> Result<Self> {
        let game = Game::start(packs, testing::quiet(options));
        let mut findings = Findings::default();
        game.error().into_iter().chain(game.problems().iter().cloned()).for_each(|error| findings.error(error));
        let (defs, defs_read) = match game.refused_definitions() {
            Some(refused) => (refused.defs, if refused.is_outlined { DefsRead::States } else { DefsRead::Names }),
            // The game's own entity comes with the definitions, even if its `init` then fails.
            None if game.world().entities.population() > 0 => (Rc::clone(&game.world().defs), DefsRead::All),
            None => (Rc::clone(&game.world().defs), DefsRead::Nothing),
        };

        let mut signatures = Signatures::parse(API_DEFINITIONS)?;
        let mut scripts = scripts::read(&game, &signatures, &mut findings);
        // A game's own global hides a later built-in one, whose signature then says nothing of its calls.
        if scripts.iter().flat_map(Script::declared_globals).filter(|name| signatures.hide(name)).count() > 0 {
            scripts = scripts::read(&game, &signatures, &mut findings);
        }
        let receivers = Receivers::new(&game, &defs, &scripts)?;
        globals::check(&game, &signatures, &scripts, &receivers, &mut findings)?;
        names::check(&game, &signatures, defs_read, &scripts, &receivers, &mut findings);
        let mut machines = Vec::new();
        if defs_read == DefsRead::All {
            machines = states::machines(&scripts, &receivers);
            states::warn_of_unreachable(&defs, &machines, &scripts, &mut findings);
            pairs::warn_of_sizeless(&defs, &mut findings);
            pairs::warn_of_overlaps(&defs, game.packs(), &mut findings);
        }
        drop(receivers);
        game.take_warnings().into_iter().for_each(|warning| findings.warn(warning));
        for list in [&mut findings.errors, &mut findings.warnings] {
            list.sort_by_key(|error| error.place.as_ref().map(|place| (place.file.clone(), place.line)));
        }
        Ok(Self { findings, machines, defs_read, defs })
    }

    /// Whether the scripts loaded far enough for their definitions to be checked.
    pub fn saw_definitions(&self) -> bool {
        self.defs_read > DefsRead::Nothing
    }

    /// The pair table, line by line, if the definitions are valid.
    pub fn pair_table(&self) -> impl Iterator<Item = String> {
        (self.defs_read == DefsRead::All).then(|| pairs::table(&self.defs)).into_iter().flatten()
    }

    /// Markdown, with a Mermaid diagram of each kind that has states, if the definitions are valid.
    pub fn diagrams(&self) -> impl Iterator<Item = String> {
        self.machines.iter().map(|machine| diagram::draw(&self.defs, machine))
    }
}
