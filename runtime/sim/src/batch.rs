//! Takes a table's rows a batch at a time.
//!
//! One row's work is a chain of dependent steps, from its position to its cell to what is there. Doing each step for
//! a whole batch lets it vectorise, and lets the cache misses overlap.

use fixedbitset::FixedBitSet;
use glam::DVec2;
use smallvec::SmallVec;

use crate::map::Map;

pub(crate) const BATCH: usize = 256;
/// Rows that are worth a thread in a pass that does little to each. Fewer cost more to move between cores.
pub(crate) const GRAIN: usize = 80_000;
const WORD: usize = usize::BITS as usize;

/// A selection vector: some offsets into a batch, in order, chosen with no branch to mispredict.
pub(crate) struct Selected {
    /// With room to write eight at the very end.
    offsets: [u8; BATCH + 8],
    count: usize,
}

/// For each byte, the positions of its set bits, a byte each.
const SET_BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1usize);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

impl Selected {
    pub fn new() -> Self {
        Self { offsets: [0; _], count: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u8] {
        &self.offsets[..self.count]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.as_slice().iter().map(|offset| usize::from(*offset))
    }

    /// Adds `first + n` for each set bit `n`.
    #[inline(always)]
    pub fn add_bits(&mut self, first: usize, bits: u8) {
        let offsets = SET_BITS[usize::from(bits)] + u64::from_le_bytes([first as u8; 8]);
        self.offsets[self.count..][..8].copy_from_slice(&offsets.to_le_bytes());
        self.count += bits.count_ones() as usize;
    }

    /// Replaces the selection with the offsets whose flags aren't 0. Each flag must be under 128.
    #[inline(always)]
    pub fn choose_flagged(&mut self, flags: &[u8]) {
        const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
        // Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let (eights, rest) = flags.as_chunks();
        let last = rest.iter().rev().fold(0, |last, flag| last << 8 | u64::from(*flag));
        self.clear();
        for (index, flags) in eights.iter().map(|flags| u64::from_le_bytes(*flags)).chain([last]).enumerate() {
            let ones = (flags + 0x7f * LOW_BITS) >> 7 & LOW_BITS;
            self.add_bits(index * 8, (ones.wrapping_mul(GATHER) >> 56) as u8);
        }
    }

    /// Replaces the selection with those of `offsets` that are `wanted`.
    #[inline(always)]
    pub fn choose(&mut self, offsets: impl Iterator<Item = usize>, mut wanted: impl FnMut(usize) -> bool) {
        let mut count = 0;
        for offset in offsets {
            self.offsets[count % BATCH] = offset as u8;
            count += usize::from(wanted(offset));
        }
        self.count = count;
    }
}

/// Room on the stack for a value for each row of a batch. Most kinds are small, so only the part in use is cleared.
pub(crate) struct BatchBuffer<T>(SmallVec<[T; BATCH]>);

impl<T: Copy + Default> BatchBuffer<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// For this many rows, or for a whole batch if that is fewer.
    #[inline(always)]
    pub fn of_length(&mut self, rows: usize) -> &mut [T] {
        self.0.resize(rows.min(BATCH), T::default());
        &mut self.0
    }
}

/// The rows of a batch that are in one state, and where they are on the map.
pub(crate) struct Batch {
    pub members: Selected,
    /// By offset: the index of a cell that has all its neighbours on the map, or else `u32::MAX`.
    pub cells: [u32; BATCH],
}

impl Batch {
    pub fn new() -> Self {
        Self { members: Selected::new(), cells: [0; _] }
    }

    /// Takes the batch that starts at the row `first`, and has these positions.
    #[inline(always)]
    pub fn fill(&mut self, first: usize, positions: &[DVec2], members: &FixedBitSet, map: &Map) {
        self.members.clear();
        let words = members.as_slice().get(first / WORD..).unwrap_or_default();
        let parts = positions.chunks(WORD).zip(self.cells.chunks_mut(WORD));
        for (part, (word, (positions, cells))) in words.iter().zip(parts).enumerate() {
            let word = word & usize::MAX >> (WORD - positions.len());
            if word == 0 {
                continue;
            }
            for (byte, bits) in word.to_le_bytes().into_iter().enumerate() {
                self.members.add_bits(part * WORD + byte * 8, bits);
            }
            // Finding every row's cell in vector lanes costs less than picking the members out first.
            let layout = map.layout();
            for (cell, position) in cells.iter_mut().zip(positions) {
                *cell = layout.inner_index(*position);
            }
        }
    }
}
