//! A bit for each pixel of a rectangle, for the union of shapes that overlap.

use crate::canvas::Pixel;

#[derive(Clone, Default)]
pub(crate) struct Mask {
    area: [Pixel; 2],
    words_per_row: usize,
    words: Vec<u64>,
}

impl Mask {
    /// Clears it, to cover `area`.
    pub fn reset(&mut self, area: [Pixel; 2]) {
        let size = (area[1] - area[0]).as_usizevec2();
        // A spare bit ends each row's last run.
        (self.area, self.words_per_row) = (area, size.x / 64 + 1);
        self.words.clear();
        self.words.resize(self.words_per_row * size.y, 0);
    }

    /// Sets the bits from `from` up to `to` that are in the area, in one of its rows.
    #[inline]
    pub fn set(&mut self, y: i64, [from, to]: [i64; 2]) {
        let [low, high] = self.area;
        let (from, to) = (from.max(low.x) - low.x, to.min(high.x) - low.x);
        if from >= to {
            return;
        }
        let row = &mut self.words[(y - low.y) as usize * self.words_per_row..];
        let (first, last, mut bits) = (from as usize / 64, to as usize / 64, u64::MAX << (from % 64));
        for word in &mut row[first..last] {
            *word |= std::mem::replace(&mut bits, u64::MAX);
        }
        row[last] |= bits & !(u64::MAX << (to % 64));
    }

    /// A row's bits, from the left of the area.
    #[inline]
    pub fn row(&self, y: i64) -> &[u64] {
        &self.words[(y - self.area[0].y) as usize * self.words_per_row..][..self.words_per_row]
    }

    /// Visits each run of set bits, with its row.
    pub fn each_run(&self, mut visit: impl FnMut(i64, [i64; 2])) {
        for y in self.area[0].y..self.area[1].y {
            let mut start = None;
            for (left, word) in (self.area[0].x..).step_by(64).zip(self.row(y)) {
                let mut changes = word ^ (word << 1 | u64::from(start.is_some()));
                while changes != 0 {
                    let x = left + i64::from(changes.trailing_zeros());
                    match start.take() {
                        Some(from) => visit(y, [from, x]),
                        None => start = Some(x),
                    }
                    changes &= changes - 1;
                }
            }
        }
    }
}
