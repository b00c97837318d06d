//! The vector pass of movement: straight lines, and a list of the few movers that may have met a tile.

use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::{dispatch, f64x8, prelude::*};
use glam::DVec2;

use crate::batch::{BATCH, BatchBuffer, GRAIN, Selected};
use crate::geometry::SKIN;
use crate::map::Map;
use crate::math::Bound;
use crate::workers::PartLists;
use crate::{Workers, limits};

/// Rows to a vector.
const ROWS: usize = 4;
/// Rows that are moved at once, which have a bit each in a byte.
const BLOCK: usize = 2 * ROWS;

pub(super) struct StraightPass<'a> {
    map: &'a Map,
    half: DVec2,
    /// Zero for a kind that tiles can't stop.
    cells_per_pixel: DVec2,
    /// Whether it is a box among squares, which can meet one only by crossing a grid line.
    is_plain: bool,
    dt: f64,
    /// A position outside these must be wrapped or clamped.
    low: DVec2,
    high: DVec2,
}

impl<'a> StraightPass<'a> {
    /// `half` is the box of a kind that tiles can stop.
    pub fn new(map: &'a Map, half: Option<DVec2>, is_plain: bool, dt: f64) -> Self {
        let limit = DVec2::splat(limits::MAGNITUDE);
        let (low, high) = if map.wraps() { (DVec2::ZERO, map.extent()) } else { (-limit, limit) };
        let cells_per_pixel = half.map_or(DVec2::ZERO, |_| map.tile_size().recip());
        Self {
            map,
            half: half.unwrap_or_default(),
            cells_per_pixel,
            is_plain: is_plain || half.is_none(),
            dt,
            low,
            high,
        }
    }

    /// Moves each position at its rate, lists the rows that need sweeping after all with where they
    /// began, and returns the greatest speed along an axis.
    pub fn run(
        &self,
        workers: &Workers,
        positions: &mut [DVec2],
        rates: &[DVec2],
        to_sweep: &mut PartLists<(usize, DVec2)>,
    ) -> f64 {
        let (share, simd, fastest) = (workers.share(positions.len(), GRAIN), workers.simd, AtomicU64::new(0));
        workers.run(to_sweep.with(positions.chunks_mut(share)).enumerate(), |(part, (positions, to_sweep))| {
            let first = part * share;
            let speed = dispatch!(simd, simd => self.move_rows(simd, first, positions, &rates[first..], to_sweep));
            // The bits of non-negative floats sort as their values do.
            fastest.fetch_max(speed.to_bits(), Ordering::Relaxed);
        });
        f64::from_bits(fastest.into_inner())
    }

    #[inline(always)]
    fn move_rows<S: Simd>(
        &self,
        simd: S,
        first: usize,
        positions: &mut [DVec2],
        rates: &[DVec2],
        to_sweep: &mut Vec<(usize, DVec2)>,
    ) -> f64 {
        let (mut starts, mut crossing, mut unclear) = (BatchBuffer::new(), Selected::new(), Selected::new());
        let starts = starts.of_length(positions.len().next_multiple_of(BLOCK));
        let mut fastest = f64x8::splat(simd, 0.0);
        for (batch, (positions, rates)) in positions.chunks_mut(BATCH).zip(rates.chunks(BATCH)).enumerate() {
            crossing.clear();
            let (blocks, rest) = positions.as_chunks_mut::<BLOCK>();
            let (mut last, mut last_rates) = ([DVec2::ZERO; BLOCK], [DVec2::ZERO; BLOCK]);
            last[..rest.len()].copy_from_slice(rest);
            last_rates[..rest.len()].copy_from_slice(&rates[blocks.len() * BLOCK..][..rest.len()]);
            let blocks = blocks.iter_mut().zip(rates.as_chunks::<BLOCK>().0).chain([(&mut last, &last_rates)]);
            for (block, ((positions, rates), starts)) in blocks.zip(starts.as_chunks_mut().0).enumerate() {
                *starts = *positions;
                let mut lanes = 0;
                for (half, (positions, rates)) in
                    positions.as_chunks_mut().0.iter_mut().zip(rates.as_chunks().0).enumerate()
                {
                    let rate = vector(simd, rates);
                    fastest = fastest.max(rate.abs());
                    lanes |= self.step(simd, positions, rate) << (half * 2 * ROWS);
                }
                crossing.add_bits(block * BLOCK, either_of_each_pair(lanes));
            }
            rest.copy_from_slice(&last[..rest.len()]);
            if !self.is_plain {
                crossing.choose(0..positions.len(), |_| true);
            }
            unclear.choose(
                crossing.iter(),
                #[inline(always)]
                |offset| !self.is_clear(starts[offset], positions[offset]),
            );
            to_sweep.extend(unclear.iter().map(|offset| (first + batch * BATCH + offset, starts[offset])));
        }
        fastest.iter().copied().fold(0.0, f64::at_least)
    }

    /// Returns a bit for each coordinate whose leading edge came near a grid line, or that left the bounds.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, positions: &mut [DVec2; ROWS], rate: f64x8<S>) -> u64 {
        let (from, half) = (vector(simd, positions), vector(simd, &[self.half; ROWS]));
        let to = from + rate * self.dt;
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
    pub fn is_clear(&self, start: DVec2, end: DVec2) -> bool {
        let (low, high) = (start.min(end) - self.half - SKIN, start.max(end) + self.half + SKIN);
        let ((first, left, low_inside), (last, right, high_inside)) =
            (self.map.layout().locate(low), self.map.layout().locate(high));
        let across = right.wrapping_sub(left);
        let is_small = (across <= 1) & (last.wrapping_sub(first) <= (self.map.cols() as u32).wrapping_add(across));
        let obstacles =
            self.map.obstacles().bits_from(first) | self.map.obstacles().bits_from(last.wrapping_sub(across));
        low_inside & high_inside & is_small & (u32::from(obstacles) & (across << 1 | 1) == 0)
    }
}

/// ORs each pair of the low sixteen bits, giving eight.
#[inline(always)]
fn either_of_each_pair(bits: u64) -> u8 {
    let bits = (bits | bits >> 1) & 0x5555;
    let bits = (bits | bits >> 1) & 0x3333;
    let bits = (bits | bits >> 2) & 0x0f0f;
    (bits | bits >> 4) as u8
}

#[inline(always)]
fn vector<S: Simd>(simd: S, pairs: &[DVec2; ROWS]) -> f64x8<S> {
    f64x8::from_slice(simd, bytemuck::cast_slice(pairs))
}
