//! A number for each cell of a map, stored in square pages that exist only where one has been written.

use glam::IVec2;

const SIDE: usize = 32;

#[derive(Default)]
pub(super) struct Pages {
    /// For each square of the map, its page. The first page is never written, and stands for all the blank ones.
    table: Vec<u32>,
    cols: usize,
    pages: Vec<[f64; SIDE * SIDE]>,
    /// The places in `table` that have a page.
    used: Vec<usize>,
}

impl Pages {
    /// Makes every number infinite, in time that depends on how many were written.
    pub fn reset(&mut self, cols: usize, rows: usize) {
        self.used.drain(..).for_each(|square| self.table[square] = 0);
        self.cols = cols.div_ceil(SIDE);
        self.table.resize(self.cols * rows.div_ceil(SIDE), 0);
        self.pages.resize(1, [f64::INFINITY; SIDE * SIDE]);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.table) + size_of_val(&*self.pages)
    }

    /// A cell's square, and its place in that.
    #[inline(always)]
    fn locate(&self, cell: IVec2) -> (usize, usize) {
        let (col, row) = (cell.x as u32 as usize, cell.y as u32 as usize);
        (row / SIDE * self.cols + col / SIDE, row % SIDE * SIDE + col % SIDE)
    }

    #[inline(always)]
    pub fn get(&self, cell: IVec2) -> f64 {
        let (square, place) = self.locate(cell);
        self.pages[self.table[square] as usize][place]
    }

    #[inline(always)]
    pub fn set(&mut self, cell: IVec2, number: f64) {
        let (square, place) = self.locate(cell);
        if self.table[square] == 0 {
            self.add_page(square);
        }
        self.pages[self.table[square] as usize][place] = number;
    }

    #[cold]
    fn add_page(&mut self, square: usize) {
        self.table[square] = self.pages.len() as u32;
        self.pages.extend_from_within(..1);
        self.used.push(square);
    }
}
