//! Lines for whoever started the game. Nobody may be listening, and that must not stop it.

use std::fmt::Display;
use std::io::Write;

/// What a game prints, and results.
pub fn output(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

/// Errors, and news of reloads.
pub fn diagnostic(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line:#}");
}
