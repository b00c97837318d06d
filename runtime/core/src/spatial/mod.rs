//! Ways to find things by where they are.

mod grid;
mod sieve;
mod tree;

pub use grid::{Bounds, Grid, Item};
pub use sieve::Sieve;
pub use tree::Tree;

/// The nearest whole number, for magnitudes up to 2^51. Cells need only be cut consistently, and this
/// is one addition where a cast is six instructions: at this size the low bits of an `f64` count ones.
#[inline(always)]
fn round(value: f64) -> i64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}
