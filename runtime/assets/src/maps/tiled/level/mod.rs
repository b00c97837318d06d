//! What a Tiled map means to the game. A class names a tile or a kind, and the rest is scenery.

mod builder;
mod fields;
mod gaps;
mod object_box;
mod setup;
mod stamps;
mod values;

pub(super) use builder::build;
pub use builder::{Context, Level};
pub(super) use gaps::Gap;
pub use setup::EntitySetup;
