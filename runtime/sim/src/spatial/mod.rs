//! Ways to find things by where they are.

mod grid;
mod sieve;
mod tree;

pub use grid::{Bounds, Grid, Item};
pub use sieve::Sieve;
pub use tree::Tree;
