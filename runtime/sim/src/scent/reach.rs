//! Where a field may hold any scent, in square blocks, so that a tick can skip the rest of the map.
//!
//! Every value outside the marked blocks is zero. Skipping them changes no result.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::map::Map;

/// The side of a block, in cells.
const BLOCK: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Reach {
    blocks: FixedBitSet,
    blocks_across: usize,
    cols: u32,
}

/// A rectangle of cells inside the map.
pub(super) struct Window {
    pub cols: Range<usize>,
    pub rows: Range<usize>,
}

/// Scratch space for [`Reach::windows`].
#[derive(Default)]
pub(super) struct Windows {
    list: Vec<Window>,
    rows: Vec<Range<usize>>,
    cols: Vec<Range<usize>>,
    block_cols: FixedBitSet,
}

impl Window {
    /// Its cells, as runs of a map `cols` wide.
    #[inline(always)]
    pub fn runs(&self, cols: usize) -> impl Iterator<Item = Range<usize>> {
        let (count, height) = if self.cols.len() == cols { (1, self.rows.len()) } else { (self.rows.len(), 1) };
        let starts = self.rows.clone().take(count).map(move |row| row * cols + self.cols.start);
        starts.map(move |start| start..start + self.cols.len() * height)
    }
}

impl Reach {
    pub fn none(map: &Map) -> Self {
        let blocks_across = map.cols().div_ceil(BLOCK);
        let blocks = FixedBitSet::with_capacity(blocks_across * map.rows().div_ceil(BLOCK));
        Self { blocks, blocks_across, cols: map.cols() as u32 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.blocks.as_slice())
    }

    pub fn mark_all(&mut self) {
        self.blocks.insert_range(..);
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }

    #[inline(always)]
    pub fn mark(&mut self, cell: u32) {
        let (col, row) = ((cell % self.cols) as usize, (cell / self.cols) as usize);
        self.blocks.insert(row / BLOCK * self.blocks_across + col / BLOCK);
    }

    /// Rectangles that don't overlap, and hold all that is within `margin` cells of a marked block. One that would cross
    /// the edge of a wrapped map spans the map on that axis.
    pub fn windows<'a>(&self, map: &Map, margin: usize, scratch: &'a mut Windows) -> &'a [Window] {
        let across = self.blocks_across;
        let Windows { list, rows, cols, block_cols } = scratch;
        list.clear();
        if self.blocks.is_full() {
            list.push(Window { cols: 0..map.cols(), rows: 0..map.rows() });
            return list;
        }
        block_cols.grow(across);
        let mut blocks = self.blocks.ones().peekable();
        list_spans(self.blocks.ones().map(|block| block / across), map.rows(), margin, map.wraps(), rows);
        for rows in rows.iter() {
            block_cols.clear();
            while let Some(block) = blocks.next_if(|block| block / across * BLOCK < rows.end) {
                block_cols.insert(block % across);
            }
            list_spans(block_cols.ones(), map.cols(), margin, map.wraps(), cols);
            list.extend(cols.drain(..).map(|cols| Window { cols, rows: rows.clone() }));
        }
        list
    }

    /// Marks just the blocks of the `pinned` cells, and those that hold any scent within some windows.
    pub fn survey(&mut self, windows: &[Window], values: &[f32], pinned: impl Iterator<Item = u32>) {
        let cols = self.cols as usize;
        let blocks = |cells: &Range<usize>| cells.start / BLOCK..cells.end.div_ceil(BLOCK);
        let cells =
            |block: usize, within: &Range<usize>| within.start.max(block * BLOCK)..within.end.min((block + 1) * BLOCK);
        let has_scent = |values: &[f32]| values.iter().fold(0, |bits, value| bits | value.to_bits()) != 0;
        self.clear();
        pinned.for_each(|cell| self.mark(cell));
        if self.blocks.is_full() {
            return;
        }
        for window in windows {
            for (col, row) in blocks(&window.rows).flat_map(|row| blocks(&window.cols).map(move |col| (col, row))) {
                let part = Window { cols: cells(col, &window.cols), rows: cells(row, &window.rows) };
                let block = row * self.blocks_across + col;
                if !self.blocks.contains(block) && part.runs(cols).any(|run| has_scent(&values[run])) {
                    self.blocks.insert(block);
                }
            }
        }
    }
}

/// Lists the cells along one axis that are within `margin` of each run of blocks, which come in order.
fn list_spans(
    blocks: impl Iterator<Item = usize>,
    cells: usize,
    margin: usize,
    wraps: bool,
    spans: &mut Vec<Range<usize>>,
) {
    spans.clear();
    for block in blocks {
        let (start, end) = (block * BLOCK, (block + 1) * BLOCK + margin);
        if wraps && margin > 0 && (start < margin || end > cells) {
            spans.clear();
            return spans.push(0..cells);
        }
        match spans.last_mut() {
            Some(last) if last.end >= start.saturating_sub(margin) => last.end = end.min(cells),
            _ => spans.push(start.saturating_sub(margin)..end.min(cells)),
        }
    }
}
