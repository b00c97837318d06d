//! The vector pass of movement: straight lines, with no thought of obstacles.

use fearless_simd::{dispatch, f64x8, prelude::*};
use glam::DVec2;

use crate::geometry::SKIN;
use crate::map::Map;
use crate::{DT, Workers, limits};

/// Rows to a vector.
const ROWS: usize = 4;

/// Moves each position at its rate, lists the rows that need sweeping after all, and says whether any
/// moved. `half` is the box of a kind that tiles can stop.
pub(super) fn drift(
    workers: &Workers,
    map: &Map,
    half: Option<DVec2>,
    positions: &mut [DVec2],
    rates: &[DVec2],
    to_sweep: &mut Vec<u32>,
) -> bool {
    let limit = DVec2::splat(limits::MAGNITUDE);
    let (low, high) = if map.wraps() { (DVec2::ZERO, map.extent()) } else { (-limit, limit) };
    let cells_per_pixel = half.map_or(DVec2::ZERO, |_| map.tile_size().recip());
    let pass = Pass { half: half.unwrap_or_default(), cells_per_pixel, low, high };
    let rates = &rates[..positions.len()];
    dispatch!(workers.simd, simd => pass.run(simd, positions, rates, to_sweep))
}

struct Pass {
    half: DVec2,
    cells_per_pixel: DVec2,
    /// A position outside these must be wrapped or clamped.
    low: DVec2,
    high: DVec2,
}

impl Pass {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, positions: &mut [DVec2], rates: &[DVec2], to_sweep: &mut Vec<u32>) -> bool {
        let (whole, rest) = positions.as_chunks_mut::<ROWS>();
        let (whole_rates, rest_rates) = rates.as_chunks::<ROWS>();
        let mut moved = 0;
        // Lanes are gathered for a block of rows, to take one unpredictable branch for each row listed.
        const BLOCK: usize = 64 / (2 * ROWS);
        for (block, (positions, rates)) in whole.chunks_mut(BLOCK).zip(whole_rates.chunks(BLOCK)).enumerate() {
            let mut lanes = 0;
            for (index, (positions, rates)) in positions.iter_mut().zip(rates).enumerate() {
                lanes |= self.step(simd, positions, rates, &mut moved) << (index * 2 * ROWS);
            }
            list(lanes, block * BLOCK * ROWS, to_sweep);
        }
        let (mut last, mut last_rates) = ([DVec2::ZERO; ROWS], [DVec2::ZERO; ROWS]);
        last[..rest.len()].copy_from_slice(rest);
        last_rates[..rest.len()].copy_from_slice(rest_rates);
        list(self.step(simd, &mut last, &last_rates, &mut moved), whole.len() * ROWS, to_sweep);
        rest.copy_from_slice(&last[..rest.len()]);
        moved != 0
    }

    /// Returns a bit for each coordinate whose leading edge came near a grid line, or that left the bounds.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, positions: &mut [DVec2; ROWS], rates: &[DVec2; ROWS], moved: &mut u64) -> u64 {
        let rate = vector(simd, rates);
        let (from, half) = (vector(simd, positions), vector(simd, &[self.half; ROWS]));
        let to = from + rate * DT;
        to.store_slice(bytemuck::cast_slice_mut(positions));

        let sign = f64x8::splat(simd, 1.0).copysign(rate);
        let scale = vector(simd, &[self.cells_per_pixel; ROWS]);
        let before = ((from + sign * (half - 2.0 * SKIN)) * scale).floor();
        let after = ((to + sign * (half + SKIN)) * scale).floor();
        let inside = to.simd_ge(vector(simd, &[self.low; ROWS])) & to.simd_lt(vector(simd, &[self.high; ROWS]));
        let moving = !rate.simd_eq(0.0);
        *moved |= moving.to_bitmask();
        (moving & !(before.simd_eq(after) & inside)).to_bitmask()
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, pairs: &[DVec2; ROWS]) -> f64x8<S> {
    f64x8::from_slice(simd, bytemuck::cast_slice(pairs))
}

#[inline(always)]
fn list(lanes: u64, first_row: usize, rows: &mut Vec<u32>) {
    const X_LANES: u64 = 0x5555_5555_5555_5555;
    let mut bits = (lanes | lanes >> 1) & X_LANES;
    while bits != 0 {
        rows.push(first_row as u32 + bits.trailing_zeros() / 2);
        bits &= bits - 1;
    }
}
