//! Spatial indexes. They hold boxes and points, and know nothing else of entities.

mod filter;
mod grid;
mod tree;

pub use filter::CellFilter;
pub use grid::{Bounds, Grid, Item};
pub use tree::Tree;
