//! The vector pass of movement: straight lines, with no thought of obstacles.

use fearless_simd::{dispatch, f64x8, prelude::*};
use glam::DVec2;

use crate::geometry::SKIN;
use crate::map::Map;
use crate::{DT, Workers, limits};

/// Rows to a vector.
const ROWS: usize = 4;

/// Drops the rows whose boxes came upon no obstacle after all, as most that cross a grid line don't.
pub(super) fn keep_obstructed(
    map: &Map,
    obstacles: &[bool],
    half: DVec2,
    starts: &[DVec2],
    ends: &[DVec2],
    rows: &mut Vec<u32>,
) {
    let mut kept = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        let (start, end) = (starts[row as usize], ends[row as usize]);
        let (low, high) = (start.min(end) - half - SKIN, start.max(end) + half + SKIN);
        let is_clear = map.inner_index(low).zip(map.inner_index(high)).is_some_and(|((first, left), (last, right))| {
            let across = right - left;
            let is_small = (across <= 1) & (last - first <= map.cols() + across);
            let obstructs = |cell: usize| obstacles[map.tiles()[cell]];
            is_small & !(obstructs(first) | obstructs(first + across) | obstructs(last - across) | obstructs(last))
        });
        rows[kept] = row;
        kept += usize::from(!is_clear);
    }
    rows.truncate(kept);
}

/// Moves each position at its rate, lists the rows that need sweeping after all, and returns the
/// greatest speed along an axis. `half` is the box of a kind that tiles can stop.
pub(super) fn drift(
    workers: &Workers,
    map: &Map,
    half: Option<DVec2>,
    positions: &mut [DVec2],
    rates: &[DVec2],
    to_sweep: &mut Vec<u32>,
) -> f64 {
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
    fn run<S: Simd>(&self, simd: S, positions: &mut [DVec2], rates: &[DVec2], to_sweep: &mut Vec<u32>) -> f64 {
        let (whole, rest) = positions.as_chunks_mut::<ROWS>();
        let (whole_rates, rest_rates) = rates.as_chunks::<ROWS>();
        let mut fastest = f64x8::splat(simd, 0.0);
        // Lanes are gathered for a block of rows, to take one unpredictable branch for each row listed.
        const BLOCK: usize = 64 / (2 * ROWS);
        for (block, (positions, rates)) in whole.chunks_mut(BLOCK).zip(whole_rates.chunks(BLOCK)).enumerate() {
            let mut lanes = 0;
            for (index, (positions, rates)) in positions.iter_mut().zip(rates).enumerate() {
                lanes |= self.step(simd, positions, rates, &mut fastest) << (index * 2 * ROWS);
            }
            list(lanes, block * BLOCK * ROWS, to_sweep);
        }
        let (mut last, mut last_rates) = ([DVec2::ZERO; ROWS], [DVec2::ZERO; ROWS]);
        last[..rest.len()].copy_from_slice(rest);
        last_rates[..rest.len()].copy_from_slice(rest_rates);
        list(self.step(simd, &mut last, &last_rates, &mut fastest), whole.len() * ROWS, to_sweep);
        rest.copy_from_slice(&last[..rest.len()]);
        fastest.iter().copied().fold(0.0, f64::max)
    }

    /// Returns a bit for each coordinate whose leading edge came near a grid line, or that left the bounds.
    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        positions: &mut [DVec2; ROWS],
        rates: &[DVec2; ROWS],
        fastest: &mut f64x8<S>,
    ) -> u64 {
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
        *fastest = fastest.max(rate.abs());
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
