//! The vector pass of movement: straight lines, and a list of the few movers that may have met a tile.

use fearless_simd::{dispatch, f64x8, prelude::*};
use glam::DVec2;

use crate::geometry::SKIN;
use crate::map::Map;
use crate::{DT, Workers, limits};

/// Rows to a vector.
const ROWS: usize = 4;
/// Rows whose lanes fill a `u64`, so that each row looked at costs one unpredictable branch at most.
const BLOCK: usize = 32;

pub(super) struct Drift<'a> {
    map: &'a Map,
    /// For each tile, whether it can stop anything.
    obstacles: &'a [bool],
    half: DVec2,
    /// Zero for a kind that tiles can't stop.
    cells_per_pixel: DVec2,
    /// A position outside these must be wrapped or clamped.
    low: DVec2,
    high: DVec2,
}

impl<'a> Drift<'a> {
    /// `half` is the box of a kind that tiles can stop.
    pub fn new(map: &'a Map, obstacles: &'a [bool], half: Option<DVec2>) -> Self {
        let limit = DVec2::splat(limits::MAGNITUDE);
        let (low, high) = if map.wraps() { (DVec2::ZERO, map.extent()) } else { (-limit, limit) };
        let cells_per_pixel = half.map_or(DVec2::ZERO, |_| map.tile_size().recip());
        Self { map, obstacles, half: half.unwrap_or_default(), cells_per_pixel, low, high }
    }

    /// Moves each position at its rate, lists the rows that need sweeping after all with where they
    /// began, and returns the greatest speed along an axis.
    pub fn run(
        &self,
        workers: &Workers,
        positions: &mut [DVec2],
        rates: &[DVec2],
        to_sweep: &mut Vec<(usize, DVec2)>,
    ) -> f64 {
        let (blocks, rest) = positions.as_chunks_mut::<BLOCK>();
        let (mut last, mut last_rates) = ([DVec2::ZERO; BLOCK], [DVec2::ZERO; BLOCK]);
        last[..rest.len()].copy_from_slice(rest);
        last_rates[..rest.len()].copy_from_slice(&rates[blocks.len() * BLOCK..][..rest.len()]);
        let blocks = blocks.iter_mut().zip(rates.as_chunks().0).chain([(&mut last, &last_rates)]);
        let fastest = dispatch!(workers.simd, simd => self.move_blocks(simd, blocks, to_sweep));
        rest.copy_from_slice(&last[..rest.len()]);
        fastest
    }

    #[inline(always)]
    fn move_blocks<'b, S: Simd>(
        &self,
        simd: S,
        blocks: impl Iterator<Item = (&'b mut [DVec2; BLOCK], &'b [DVec2; BLOCK])>,
        to_sweep: &mut Vec<(usize, DVec2)>,
    ) -> f64 {
        const X_LANES: u64 = 0x5555_5555_5555_5555;
        let mut fastest = f64x8::splat(simd, 0.0);
        for (block, (positions, rates)) in blocks.enumerate() {
            let (starts, mut lanes) = (*positions, 0);
            for (index, (positions, rates)) in
                positions.as_chunks_mut().0.iter_mut().zip(rates.as_chunks().0).enumerate()
            {
                let rate = vector(simd, rates);
                fastest = fastest.max(rate.abs());
                lanes |= self.step(simd, positions, rate) << (index * 2 * ROWS);
            }
            let mut rows = (lanes | lanes >> 1) & X_LANES;
            while rows != 0 {
                let row = rows.trailing_zeros() as usize / 2 % BLOCK;
                rows &= rows - 1;
                if !self.is_clear(starts[row], positions[row]) {
                    to_sweep.push((block * BLOCK + row, starts[row]));
                }
            }
        }
        fastest.iter().copied().fold(0.0, f64::max)
    }

    /// Returns a bit for each coordinate whose leading edge came near a grid line, or that left the bounds.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, positions: &mut [DVec2; ROWS], rate: f64x8<S>) -> u64 {
        let (from, half) = (vector(simd, positions), vector(simd, &[self.half; ROWS]));
        let to = from + rate * DT;
        to.store_slice(bytemuck::cast_slice_mut(positions));

        let sign = f64x8::splat(simd, 1.0).copysign(rate);
        let scale = vector(simd, &[self.cells_per_pixel; ROWS]);
        let before = ((from + sign * (half - 2.0 * SKIN)) * scale).floor();
        let after = ((to + sign * (half + SKIN)) * scale).floor();
        let inside = to.simd_ge(vector(simd, &[self.low; ROWS])) & to.simd_lt(vector(simd, &[self.high; ROWS]));
        (!(rate.simd_eq(0.0) | before.simd_eq(after) & inside)).to_bitmask()
    }

    /// Whether a move kept to four cells of the map with no obstacle in them, as most that cross a line do.
    #[inline(always)]
    fn is_clear(&self, start: DVec2, end: DVec2) -> bool {
        let (low, high) = (start.min(end) - self.half - SKIN, start.max(end) + self.half + SKIN);
        let Some(((first, left), (last, right))) = self.map.inner_index(low).zip(self.map.inner_index(high)) else {
            return false;
        };
        let (across, obstructs) = (right - left, |cell: usize| self.obstacles[self.map.tiles()[cell]]);
        let is_small = (across <= 1) & (last - first <= self.map.cols() + across);
        is_small & !(obstructs(first) | obstructs(first + across) | obstructs(last - across) | obstructs(last))
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, pairs: &[DVec2; ROWS]) -> f64x8<S> {
    f64x8::from_slice(simd, bytemuck::cast_slice(pairs))
}
