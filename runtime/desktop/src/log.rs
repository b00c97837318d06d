//! Lines for the terminal. It may be closed, and that must not stop the game.

use std::fmt::Display;
use std::io::Write;
use std::rc::Rc;

use snout_tools::journal::{Journal, Tone};

/// What a game prints, and results.
pub fn output(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

/// Errors and notices.
pub fn diagnostic(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line:#}");
}

/// Takes what a game prints, for the terminal and for the inspector's console.
pub fn printer(journal: &Journal) -> Rc<dyn Fn(&str)> {
    let journal = journal.clone();
    Rc::new(move |line| {
        output(line);
        journal.keep(Tone::Print, line);
    })
}
