//! A bit for each small cell, which rules out most of a crowd before any of it is filed in a grid.
//!
//! The bits tile the plane, so a far-off point may pass when it shouldn't, but no point is missed.

use glam::DVec2;

use super::round;

const WORD: u32 = u64::BITS;

#[derive(Clone, Default)]
pub struct Sieve {
    words: Vec<u64>,
    cells_per_pixel: f64,
    /// The tile has 2 to this power cells a side.
    side_bits: u32,
}

impl Sieve {
    /// An area covers about 16 cells, and this keeps nine bits in ten clear.
    const BITS_PER_AREA: usize = 128;

    /// Clears it, with room for `areas` marks, each a few cells across.
    pub fn reset(&mut self, areas: usize, cell_size: f64) {
        self.side_bits = (areas * Self::BITS_PER_AREA).max(4096).next_power_of_two().ilog2().div_ceil(2);
        self.cells_per_pixel = cell_size.recip();
        self.words.clear();
        self.words.resize((1 << (2 * self.side_bits)) / WORD as usize, 0);
    }

    #[inline(always)]
    fn bit(&self, col: i64, row: i64) -> u32 {
        let mask = (1 << self.side_bits) - 1;
        (row as u32 & mask) << self.side_bits | col as u32 & mask
    }

    /// Lets the points in an area pass. Returns false if the area is too large to be worth marking.
    #[inline]
    pub fn mark(&mut self, area: [DVec2; 2]) -> bool {
        let [[left, top], [right, bottom]] = area.map(|corner| (corner * self.cells_per_pixel).to_array().map(round));
        if (right - left).max(bottom - top) >= WORD.into() {
            return false;
        }
        let run = (u128::from(u64::MAX >> (i64::from(WORD) - 1 - (right - left)))) << (left as u32 % WORD);
        for (col, bits) in [(left, run as u64), (left + i64::from(WORD), (run >> WORD) as u64)] {
            for row in top..if bits == 0 { top } else { bottom + 1 } {
                let word = self.bit(col, row) / WORD;
                self.words[word as usize] |= bits;
            }
        }
        true
    }

    /// Visits the index of each point that passes.
    #[inline(always)]
    pub fn sift(&self, points: &[DVec2], mut visit: impl FnMut(usize)) {
        let last_word = self.words.len() - 1;
        for (block, points) in points.chunks(WORD as usize).enumerate() {
            // Three plain loops: the first vectorises, and only the last has a branch to mispredict.
            let mut bits = [0; WORD as usize];
            for (bit, point) in bits.iter_mut().zip(points) {
                *bit = self.bit(round(point.x * self.cells_per_pixel), round(point.y * self.cells_per_pixel));
            }
            let test = |bit: &u32| self.words[(bit / WORD) as usize & last_word] >> (bit % WORD) & 1;
            let mut passed = bits[..points.len()].iter().rev().fold(0, |passed, bit| passed << 1 | test(bit));
            while passed != 0 {
                visit(block * WORD as usize + passed.trailing_zeros() as usize);
                passed &= passed - 1;
            }
        }
    }
}
