//! Snout's scripting: it loads packs, turns their Luau into definitions, gives that Luau its API,
//! and reloads it without losing the game. [`Game`] is the way in.
//!
//! The model lives in `snout_sim`; Lua holds only ids and code. Every pack is untrusted: whatever it
//! does ends in an [`Error`] with a file and a line, never in a panic, a hang or a file outside it.

mod api;
pub mod audio;
mod definitions;
mod files;
mod game;
pub mod limits;
mod maps;
mod options;
pub mod pacing;
mod plain;
mod program;
pub mod recording;
mod reload;
mod requests;
pub mod save;
mod services;
pub mod tooling;
mod vm;
mod warnings;

pub use game::{Game, Options, snapshot};
pub use program::STANDARD_MODULES;
pub use requests::{Requests, Rumble};
pub use snout_assets::Pack;
pub use snout_sim::{Error, Result};
pub use vm::{OnStall, Timer, Tuning};

/// The Lua API's types and doc comments, in the form that Luau's tools read.
pub const API_DEFINITIONS: &str = include_str!("../snout.d.luau");
