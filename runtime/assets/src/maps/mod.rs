//! Maps from text and from Tiled, as a grid of tiles and a list of entities to spawn.
//!
//! Nothing here changes a running game. An edit of a map's file comes out as [`Changes`], for the game to apply.

mod changes;
mod legend;
mod spawn;
mod text;
pub mod tiled;

pub use changes::Changes;
pub use legend::{Legend, LegendEntry};
pub use spawn::{Spawn, SpawnKey};
pub use text::Rows;
