//! What a Tiled map means to the game. A class names a tile or a kind, and the rest is scenery.

mod builder;
mod fields;
mod object_box;
mod setup;
mod stamps;

pub(super) use builder::build;
pub use builder::{Context, Level};
pub use setup::EntitySetup;
