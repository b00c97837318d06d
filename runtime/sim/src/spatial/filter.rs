//! A bit for each small cell, which rules out most of a crowd before any of it goes in a grid.
//!
//! Cells hash into a bitset, with false positives only: a distant point may pass, but no point in a marked
//! area fails. Neighbours in a row of cells are neighbouring bits.

use glam::{DVec2, Vec2};

use super::Bounds;
use crate::batch::{BATCH, Selected};
use crate::geometry::round;

/// A run of bits is marked through a window of this many bytes.
const WINDOW: usize = size_of::<u64>();

#[derive(Default)]
pub struct CellFilter {
    /// The bitset, and then one window of overflow, which is folded back into its start.
    bytes: Vec<u8>,
    cells_per_pixel: f32,
    /// One less than the number of bits, which is a power of two.
    mask: u32,
    row_stride: u32,
}

impl CellFilter {
    /// An area covers about 16 cells, and this keeps nine bits in ten clear.
    const BITS_PER_AREA: usize = 128;
    /// The most cells across an area that fit in a window, wherever in a byte they start.
    const WIDEST: u64 = 8 * (WINDOW as u64 - 1);
    /// Most areas have this many rows or fewer. Always looping this often avoids a branch misprediction.
    const USUAL_ROWS: u32 = 5;

    /// Clears it, with room for `areas` marks, each a few cells across.
    pub fn reset(&mut self, areas: usize, cell_size: f64) {
        let bits = (areas * Self::BITS_PER_AREA).max(4096).next_power_of_two();
        (self.mask, self.row_stride) = (bits as u32 - 1, bits.isqrt() as u32 | 1);
        self.cells_per_pixel = cell_size.recip() as f32;
        self.bytes.clear();
        self.bytes.resize(bits / 8 + WINDOW, 0);
    }

    /// It is monotonic, so a point in an area is in one of the area's cells.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> [i64; 2] {
        [round(f64::from(point.x * self.cells_per_pixel)), round(f64::from(point.y * self.cells_per_pixel))]
    }

    #[inline(always)]
    fn bit(&self, [col, row]: [i64; 2]) -> u32 {
        (row as u32).wrapping_mul(self.row_stride).wrapping_add(col as u32) & self.mask
    }

    /// Lets the points in a batch's `wanted` areas pass. Returns false if one is too large to be worth marking.
    #[inline(always)]
    pub(crate) fn mark(&mut self, areas: &[Bounds], wanted: &Selected) -> bool {
        let (mut firsts, mut runs, mut heights) = ([0; BATCH], [0; BATCH], [0; BATCH]);
        for (offset, area) in (0..BATCH).zip(areas) {
            let ([left, top], [right, bottom]) = (self.cell(area.low), self.cell(area.high));
            let fits = ((right - left) as u64).max((bottom - top) as u64) < Self::WIDEST;
            firsts[offset] = self.bit([left, top]);
            runs[offset] = if fits { (2u64 << ((right - left) & 63)).wrapping_sub(1) } else { 0 };
            heights[offset] = (bottom - top + 1) as u32;
        }
        let (bytes, mask, row_stride) = (&mut self.bytes[..], self.mask, self.row_stride);
        for offset in wanted.iter() {
            let (mut bit, run, height) = (firsts[offset], runs[offset], heights[offset]);
            if run == 0 {
                return false;
            }
            for row in 0..height.max(Self::USUAL_ROWS) {
                let window = bytes[bit as usize / 8..].first_chunk_mut().expect("the bitset has a window to spare");
                let run = std::hint::select_unpredictable(row < height, run, 0);
                *window = (u64::from_le_bytes(*window) | run << (bit % 8)).to_le_bytes();
                bit = (bit + row_stride) & mask;
            }
        }
        let (bitset, overflow) = bytes.split_last_chunk_mut::<WINDOW>().expect("the bitset has a window to spare");
        bitset.iter_mut().zip(overflow).for_each(|(byte, more)| *byte |= *more);
        true
    }

    /// Selects the points of a batch that pass.
    #[inline(always)]
    pub(crate) fn select(&self, points: &[DVec2], passed: &mut Selected) {
        let mut bits = [0; BATCH];
        for (bit, point) in bits.iter_mut().zip(points) {
            *bit = self.bit(self.cell(point.as_vec2()));
        }
        let (words, last) = (&self.bytes.as_chunks().0[..=self.mask as usize / 32], self.mask as usize / 32);
        let mut found = [0; BATCH];
        for (found, bit) in found.iter_mut().zip(bits).take(points.len()) {
            *found = u32::from_le_bytes(words[(bit as usize / 32) & last]);
        }
        let mut passes = [0; BATCH];
        for ((passes, found), bit) in passes.iter_mut().zip(found).zip(bits) {
            *passes = (found >> (bit % 32)) as u8 & 1;
        }
        passed.choose_flagged(&passes);
    }
}
