//! The rows that are in one state.
//!
//! Bulk passes read it as a plain bitset. A count and a second level of bits let a query take time by the members,
//! however many other rows there are.

use std::ops::{Deref, Range};

use fixedbitset::{Block, FixedBitSet};

const WORD: usize = Block::BITS as usize;

#[derive(Clone, Default)]
pub(crate) struct Members {
    rows: FixedBitSet,
    /// The words of `rows` that aren't zero.
    words: FixedBitSet,
    count: usize,
    /// Goes up whenever a row joins or leaves.
    revision: u64,
}

impl Deref for Members {
    type Target = FixedBitSet;

    fn deref(&self) -> &FixedBitSet {
        &self.rows
    }
}

impl Members {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        self.words.minimum().map(|word| word * WORD + self.rows.as_slice()[word].trailing_zeros() as usize)
    }

    /// In order.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.words.ones().flat_map(|word| {
            let without_lowest = |bits: &Block| Some(bits & (bits - 1)).filter(|rest| *rest != 0);
            std::iter::successors(Some(self.rows.as_slice()[word]), without_lowest)
                .map(move |bits| word * WORD + bits.trailing_zeros() as usize)
        })
    }

    /// `row` must not be a member yet.
    #[inline(always)]
    pub fn grow_and_insert(&mut self, row: usize) {
        self.rows.grow(row + 1);
        let word = &mut self.rows.as_mut_slice()[row / WORD];
        if std::mem::replace(word, *word | 1 << (row % WORD)) == 0 {
            self.words.grow_and_insert(row / WORD);
        }
        self.count += 1;
        self.revision += 1;
    }

    /// None of `rows` may be a member yet.
    pub fn insert_range(&mut self, rows: Range<usize>) {
        self.rows.grow(rows.end);
        self.words.grow(rows.end.div_ceil(WORD));
        self.words.insert_range(rows.start / WORD..rows.end.div_ceil(WORD));
        self.count += rows.len();
        self.revision += 1;
        self.rows.insert_range(rows);
    }

    /// `row` must be a member.
    #[inline(always)]
    pub fn remove(&mut self, row: usize) {
        debug_assert!(self.rows.contains(row));
        let word = &mut self.rows.as_mut_slice()[row / WORD];
        *word &= !(1 << (row % WORD));
        if *word == 0 {
            self.words.remove(row / WORD);
        }
        self.count -= 1;
        self.revision += 1;
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.words.clear();
        self.count = 0;
        self.revision += 1;
    }
}
