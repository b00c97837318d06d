//! Takes the rows of a state a few at a time.
//!
//! One row's work is a long chain, from its position to its cell to what is there. Doing each link for
//! a whole batch lets the links run as vectors, and the trips to memory overlap.

use fixedbitset::FixedBitSet;

pub(crate) const BATCH: usize = 32;

pub(crate) struct Batches<'a> {
    words: std::slice::Iter<'a, usize>,
    /// The row of the next word's first bit.
    next_row: usize,
    rows: [u32; BATCH + usize::BITS as usize],
    count: usize,
}

impl<'a> Batches<'a> {
    pub fn new(members: &'a FixedBitSet) -> Self {
        Self { words: members.as_slice().iter(), next_row: 0, rows: [0; _], count: 0 }
    }
}

impl Iterator for Batches<'_> {
    /// Some rows, and how many of them count. The others are rows of the table too.
    type Item = ([u32; BATCH], usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.count < BATCH
            && let Some(word) = self.words.next()
        {
            let mut bits = *word;
            for row in &mut self.rows[self.count..][..word.count_ones() as usize] {
                *row = self.next_row as u32 + bits.trailing_zeros();
                bits &= bits - 1;
            }
            self.count += word.count_ones() as usize;
            self.next_row += usize::BITS as usize;
        }
        let (batch, taken) = (*self.rows.first_chunk()?, self.count.min(BATCH));
        self.rows.copy_within(BATCH.., 0);
        self.count -= taken;
        (taken > 0).then_some((batch, taken))
    }
}

#[inline(always)]
pub(crate) fn gather<T: Copy + Default, const N: usize>(column: &[T], rows: &[u32; N]) -> [T; N] {
    let mut values = [T::default(); N];
    for lane in 0..N {
        values[lane] = column[rows[lane] as usize];
    }
    values
}
