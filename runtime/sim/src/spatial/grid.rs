//! Finds the boxes that touch a box, among many of any size spread over any distance.
//!
//! Boxes are sorted into levels by size. A level is a grid of cells a little larger than its boxes,
//! hashed into at least as many buckets as it has boxes, and filled by a counting sort. Each box is stored
//! once, under its top left corner; neighbours in a row of cells are neighbours in memory.

use glam::{DVec2, Vec2, Vec4};

use crate::KindId;
use crate::batch::{BATCH, Selected};
use crate::geometry::round;
use crate::math::Bound;
use crate::row::Row;

/// Rounding to `f32` keeps order, so boxes that overlap in `f64` at least touch here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub(super) low: Vec2,
    pub(super) high: Vec2,
}

impl Bounds {
    #[inline]
    pub fn new([low, high]: [DVec2; 2]) -> Self {
        Self { low: low.as_vec2(), high: high.as_vec2() }
    }

    #[inline]
    fn touches(&self, other: &Self) -> bool {
        let (lows, highs) = (Vec4::from((self.low, other.low)), Vec4::from((other.high, self.high)));
        lows.cmple(highs).all()
    }

    #[inline]
    fn size(&self) -> f32 {
        (self.high - self.low).max_element()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub bounds: Bounds,
    pub row: Row,
}

const BLANK: Item =
    Item { bounds: Bounds { low: Vec2::ZERO, high: Vec2::ZERO }, row: Row { kind: KindId(0), index: 0 } };

#[derive(Default)]
pub struct Grid {
    levels: Vec<Level>,
    levels_in_use: usize,
    /// The corners of a box around everything.
    pub extent: [DVec2; 2],
}

#[derive(Default)]
struct Level {
    cells_per_pixel: f32,
    /// The size of its largest box.
    reach: f32,
    /// One less than the number of buckets, which is a power of two.
    mask: u32,
    /// Up to this width, no two of a few rows of cells share a bucket.
    row_spacing: i64,
    /// Where each bucket starts in `items`, and one more for the end.
    starts: Vec<u32>,
    items: Vec<Item>,
    /// Scratch space: the bucket of each item, before it is sorted.
    buckets: Vec<u32>,
}

impl Grid {
    /// Replaces the contents with `items`, which it drains.
    pub fn build(&mut self, items: &mut Vec<Item>) {
        self.build_for(items, 0.0);
    }

    /// The same, with cells that suit searches of areas about `span` across.
    pub fn build_for(&mut self, items: &mut Vec<Item>, span: f64) {
        let least_box = (span as f32 / Level::CELL_PER_BOX).clamp(Level::SMALLEST_BOX, Level::MOST_PADDED_BOX);
        let around = |(low, high): (Vec2, Vec2), item: &Item| (low.min(item.bounds.low), high.max(item.bounds.high));
        let (low, high) = items.iter().fold((Vec2::MAX, Vec2::MIN), around);
        self.extent = [low.as_dvec2(), high.as_dvec2()];
        self.levels_in_use = 0;
        while !items.is_empty() {
            if self.levels_in_use == self.levels.len() {
                self.levels.push(Level::default());
            }
            self.levels[self.levels_in_use].take_small_items(items, least_box);
            self.levels_in_use += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.levels[..self.levels_in_use].iter().map(|level| level.items.len()).sum()
    }

    /// Visits each item that touches `area` once, until `visit` returns false.
    #[inline]
    pub fn search(&self, area: [DVec2; 2], mut visit: impl FnMut(Row) -> bool) -> bool {
        let area = Bounds::new(area);
        self.levels[..self.levels_in_use].iter().all(
            #[inline(always)]
            |level| level.search(&area, &mut visit),
        )
    }

    /// Like [`Self::search`], for a grid of one kind's rows. Where many touch it is quicker, as it finds several with no
    /// branch for each, and only then visits them.
    #[inline(always)]
    pub fn search_dense(&self, area: [DVec2; 2], mut visit: impl FnMut(usize) -> bool) -> bool {
        const SEVERAL: usize = 16;
        /// `Iterator::all` isn't inlined here.
        #[inline(always)]
        fn visit_all(visit: &mut impl FnMut(usize) -> bool, rows: &[u32]) -> bool {
            for row in rows {
                if !visit(*row as usize) {
                    return false;
                }
            }
            true
        }
        let (area, mut found, mut count) = (Bounds::new(area), [0; 2 * SEVERAL], 0);
        for level in &self.levels[..self.levels_in_use] {
            let goes_on = level.each_run(
                &area,
                #[inline(always)]
                |items, row| {
                    for items in items.chunks(SEVERAL) {
                        for item in items {
                            found[count % (2 * SEVERAL)] = item.row.index;
                            count += usize::from(item.bounds.touches(&area) & level.is_in_row(item, row));
                        }
                        if count >= SEVERAL && !visit_all(&mut visit, &found[..std::mem::take(&mut count)]) {
                            return false;
                        }
                    }
                    true
                },
            );
            if !goes_on {
                return false;
            }
        }
        visit_all(&mut visit, &found[..count])
    }

    /// Searches up to a batch of areas at once, and tells `visit` which one found each item.
    #[inline(always)]
    pub fn search_all(&self, areas: &[Bounds], mut visit: impl FnMut(usize, Row) -> bool) -> bool {
        for level in &self.levels[..self.levels_in_use] {
            let mut candidates = Selected::new();
            match areas.len() {
                few @ ..8 => candidates.add_bits(0, (1 << few) - 1),
                _ => level.select_candidates(areas, &mut candidates),
            }
            for offset in candidates.iter() {
                if !level.search(&areas[offset], &mut |row| visit(offset, row)) {
                    return false;
                }
            }
        }
        true
    }
}

impl Level {
    /// Far from any round number, so that things set out on a lattice don't share buckets.
    const CELL_PER_BOX: f32 = 1.37;
    const SMALLEST_BOX: f32 = 6.0;
    /// Cells grow no further than this for the sake of large searches, so that small ones stay quick.
    const MOST_PADDED_BOX: f32 = 32.0;
    /// Up to this many buckets, empty ones cost less than hash collisions do.
    const SPARE_BUCKETS: usize = 65_536;
    const FEW_ROWS: i64 = 4;
    const ROW_STRIDE: u32 = 0x9E37_79B1;

    #[inline]
    fn cell(&self, coordinate: f32) -> i64 {
        round(f64::from(coordinate * self.cells_per_pixel))
    }

    #[inline]
    fn bucket(&self, col: i64, row: i64) -> usize {
        ((row as u32).wrapping_mul(Self::ROW_STRIDE).wrapping_add(col as u32) & self.mask) as usize
    }

    /// Takes the items up to twice the typical size, which is most of them, and leaves the rest.
    fn take_small_items(&mut self, items: &mut Vec<Item>, least_box: f32) {
        let mut sample: [f32; 15] = std::array::from_fn(|index| items[index * items.len() / 15].bounds.size());
        let largest = (2.0 * *sample.select_nth_unstable_by(7, f32::total_cmp).1).at_least(least_box);
        self.cells_per_pixel = 1.0 / (largest * Self::CELL_PER_BOX);
        self.mask = items.len().max(Self::SPARE_BUCKETS.min(4 * items.len())).next_power_of_two() as u32 - 1;

        let gaps = (1..Self::FEW_ROWS).map(|rows| self.bucket(0, rows).min(self.bucket(0, -rows)));
        self.row_spacing = gaps.min().unwrap_or(0) as i64;

        // Those that are too large sort into one more bucket, at the end.
        let (mut buckets, too_large) = (std::mem::take(&mut self.buckets), self.mask as usize + 1);
        let mut reach = 0.0;
        buckets.clear();
        buckets.extend(items.iter().map(|Item { bounds, .. }| {
            let (size, bucket) = (bounds.size(), self.bucket(self.cell(bounds.low.x), self.cell(bounds.low.y)));
            reach = if size <= largest && size > reach { size } else { reach };
            (if size <= largest { bucket } else { too_large }) as u32
        }));
        self.starts.clear();
        self.starts.resize(too_large + 3, 0);
        buckets.iter().for_each(|bucket| self.starts[*bucket as usize + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.items.resize(items.len(), BLANK);
        for (item, bucket) in items.drain(..).zip(&buckets) {
            let next = &mut self.starts[*bucket as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        }
        items.extend(self.items.drain(self.starts[too_large] as usize..));
        (self.buckets, self.reach) = (buckets, reach);
    }

    /// The left column, top row, width and height of the cells that an item touching `area` may be stored under.
    #[inline(always)]
    fn cells_around(&self, area: &Bounds) -> [i64; 4] {
        // The margin covers the rounding of sizes and of this subtraction.
        let low = area.low - self.reach - (area.low.abs() + self.reach) * (4.0 * f32::EPSILON);
        let (left, top) = (self.cell(low.x), self.cell(low.y));
        [left, top, self.cell(area.high.x) - left + 1, self.cell(area.high.y) - top + 1]
    }

    /// Leaves out the small areas that can be seen to touch nothing, with no branch: those whose two
    /// runs of buckets hold no more than two items each, and none that touches.
    #[inline(always)]
    fn select_candidates(&self, areas: &[Bounds], candidates: &mut Selected) {
        let (mut firsts, mut widths) = ([[0; BATCH]; 2], [0; BATCH]);
        for (offset, area) in (0..BATCH).zip(areas) {
            let [left, top, width, height] = self.cells_around(area);
            let (upper, lower) = (self.bucket(left, top), self.bucket(left, top + 1));
            let is_small = (height <= 2) & (upper.max(lower) as i64 + width <= i64::from(self.mask) + 1);
            (firsts[0][offset], firsts[1][offset]) = (upper as u32, lower as u32);
            widths[offset] = if is_small { width as u32 } else { 0 };
        }
        let mut occupied = Selected::new();
        let run = |row: usize, offset: usize| {
            let first = firsts[row][offset] as usize;
            [self.starts[first] as usize, self.starts[first + widths[offset] as usize] as usize]
        };
        occupied.choose(
            0..areas.len(),
            #[inline(always)]
            |offset| {
                let ([upper, upper_end], [lower, lower_end]) = (run(0, offset), run(1, offset));
                (widths[offset] == 0) | (upper != upper_end) | (lower != lower_end)
            },
        );
        let last = self.items.len() - 1;
        candidates.choose(
            occupied.iter(),
            #[inline(always)]
            |offset| {
                let touches = |item: usize| self.items[item.min(last)].bounds.touches(&areas[offset]);
                let may_touch = |[start, end]: [usize; 2]| (end - start > 2) | touches(start) | touches(start + 1);
                (widths[offset] == 0) | may_touch(run(0, offset)) | may_touch(run(1, offset))
            },
        );
    }

    /// Visits runs of items, among which are all that touch `area`, until `visit` returns false. Two rows of cells can
    /// share buckets, and then a run comes with the row whose items it stands for.
    #[inline(always)]
    fn each_run(&self, area: &Bounds, mut visit: impl FnMut(&[Item], Option<i64>) -> bool) -> bool {
        let [left, top, width, height] = self.cells_around(area);
        // A small area spans one row or two, by chance. Always taking two avoids a branch misprediction.
        let height = height.max(2);
        if width.saturating_mul(height) >= self.items.len() as i64 {
            return visit(&self.items, None);
        }
        let (buckets, may_share) = (self.mask as usize + 1, height > Self::FEW_ROWS || width > self.row_spacing);
        for row in top..top + height {
            let (mut first, mut left_over) = (self.bucket(left, row), width as usize);
            // A row of cells takes two runs of buckets if it goes past the last.
            while left_over > 0 {
                let end = buckets.min(first + left_over);
                if !visit(&self.items[self.starts[first] as usize..self.starts[end] as usize], may_share.then_some(row))
                {
                    return false;
                }
                (first, left_over) = (0, left_over - (end - first));
            }
        }
        true
    }

    #[inline(always)]
    fn is_in_row(&self, item: &Item, row: Option<i64>) -> bool {
        row.is_none_or(|row| self.cell(item.bounds.low.y) == row)
    }

    #[inline(always)]
    fn search(&self, area: &Bounds, visit: &mut impl FnMut(Row) -> bool) -> bool {
        self.each_run(
            area,
            #[inline(always)]
            |items, row| {
                items.iter().all(|item| !(item.bounds.touches(area) && self.is_in_row(item, row)) || visit(item.row))
            },
        )
    }
}
