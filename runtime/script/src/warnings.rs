//! Mistakes that don't stop a game, such as a class in a map that no script defines yet.
//!
//! Only the game's maker sees them: each becomes a notice once, and `snout check` lists them.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use snout_sim::Error;

/// A game can make new ones without end.
const MOST_WARNINGS: usize = 1000;

#[derive(Default)]
pub(crate) struct Warnings {
    given: RefCell<FxHashSet<String>>,
    waiting: RefCell<Vec<Error>>,
}

impl Warnings {
    pub fn add(&self, warning: Error) {
        let mut given = self.given.borrow_mut();
        if given.len() < MOST_WARNINGS && given.insert(warning.to_string()) {
            self.waiting.borrow_mut().push(warning);
        }
    }

    pub fn extend(&self, warnings: &[Error]) {
        warnings.iter().for_each(|warning| self.add(warning.clone()));
    }

    /// Those since this was last asked.
    pub fn take(&self) -> Vec<Error> {
        self.waiting.take()
    }
}
