//! Finding the way on a map: shortest paths, fields of view, and steering round walls.
//!
//! Nothing here is part of the game's state. Each answer follows from the map and the question alone, whatever earlier
//! searches have left in the scratch space, so reloads, rewinds and saves have nothing to carry over.

mod arrival;
mod footprint;
mod frontier;
mod pages;
mod path;
mod routes;
mod search;
mod sight;

pub(crate) use arrival::Journey;
pub use path::{Path, PathOptions};
pub(crate) use routes::Routes;
pub(crate) use search::Search;
