//! A grid of tiles. Beyond its edge is open space or, if it wraps, its other side.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use crate::geometry::{Layout, floor};
use crate::math::Bound;
use crate::obstacles::Obstacles;
use crate::{Result, TileId, bail, limits};

/// A column and a row, which may lie outside the map.
pub type Cell = I64Vec2;

/// Right, left, down and up.
pub(crate) const SIDES: [Cell; 4] = [Cell::X, Cell::NEG_X, Cell::Y, Cell::NEG_Y];

/// The cell at `line` along an axis and `across` along the other.
#[inline]
pub(crate) fn cell_on(axis: usize, line: i64, across: i64) -> Cell {
    if axis == 0 { Cell::new(line, across) } else { Cell::new(across, line) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileAt {
    pub tile: TileId,
    pub col: u32,
    pub row: u32,
}

/// No map is a map with no cells.
#[derive(Clone, Debug)]
pub struct Map {
    cols: usize,
    rows: usize,
    tile_size: DVec2,
    layout: Layout,
    wraps: bool,
    tiles: Vec<TileId>,
    obstacles: Obstacles,
    /// How many cells hold each tile.
    counts: Vec<usize>,
    /// Cells that changed since the scents were last updated, or `None` if they are too many to list.
    edits: Option<Vec<u32>>,
    /// Goes up with each cell that changes.
    revision: u64,
    /// Whether a tile has been laid since movement last asked.
    has_new_tiles: bool,
}

impl Default for Map {
    fn default() -> Self {
        Self::new(0, 0, DVec2::splat(Self::DEFAULT_TILE_SIZE), false).expect("no cells are within the limit")
    }
}

impl Map {
    pub const DEFAULT_TILE_SIZE: f64 = 8.0;
    /// The farthest that [`Self::shifts`] goes.
    const MOST_LAPS: i64 = limits::LAPS_PER_TICK as i64 + 1;

    pub fn check_size(cols: usize, rows: usize) -> Result<()> {
        if cols.max(rows) > limits::MAP_SIDE || cols.saturating_mul(rows) > limits::MAP_CELLS {
            let (cells, side) = (limits::MAP_CELLS, limits::MAP_SIDE);
            bail!("a map of {cols} by {rows} is too large: the limit is {cells} cells, and {side} a side");
        }
        Ok(())
    }

    pub fn new(cols: usize, rows: usize, tile_size: DVec2, wraps: bool) -> Result<Self> {
        Self::check_size(cols, rows)?;
        let cells = cols * rows;
        let (tiles, counts) = (vec![TileId::EMPTY; cells], vec![cells]);
        let layout = Layout::new(cols, rows, tile_size);
        Ok(Self {
            cols,
            rows,
            tile_size,
            layout,
            wraps: wraps && cells > 0,
            tiles,
            obstacles: Obstacles::default(),
            counts,
            edits: None,
            revision: 0,
            has_new_tiles: true,
        })
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn size(&self) -> Cell {
        Cell::new(self.cols as i64, self.rows as i64)
    }

    pub fn cell_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile_size(&self) -> DVec2 {
        self.tile_size
    }

    pub fn wraps(&self) -> bool {
        self.wraps
    }

    /// The size in pixels.
    pub fn extent(&self) -> DVec2 {
        self.size().as_dvec2() * self.tile_size
    }

    pub fn tiles(&self) -> &[TileId] {
        &self.tiles
    }

    /// What a copy takes on the heap: the tiles, a bit each for the obstacles, and the lists.
    pub(crate) fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.counts) + size_of_val(self.edits().unwrap_or_default());
        size_of_val(self.tiles()) + self.cell_count() / 8 + lists
    }

    /// Says which tiles can stop anything, which [`Self::obstacles`] needs to know.
    pub(crate) fn define_obstacles(&mut self, tiles: &[bool]) {
        self.obstacles.define(tiles, &self.tiles);
    }

    pub(crate) fn take_has_new_tiles(&mut self) -> bool {
        std::mem::take(&mut self.has_new_tiles)
    }

    #[inline(always)]
    pub(crate) fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    #[inline]
    pub fn cell(&self, point: DVec2) -> Cell {
        let scaled = point / self.tile_size;
        Cell::new(floor(scaled.x), floor(scaled.y))
    }

    #[inline]
    pub fn center(&self, cell: Cell) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.tile_size
    }

    /// Where a cell is in [`Self::tiles`].
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let inside = (cell.x as u64) < self.cols as u64 && (cell.y as u64) < self.rows as u64;
        let cell = if inside { cell } else { self.wraps.then(|| cell.rem_euclid(self.size()))? };
        Some(cell.y as usize * self.cols + cell.x as usize)
    }

    #[inline(always)]
    pub fn index_at(&self, point: DVec2) -> Option<usize> {
        match self.layout.index(point) {
            Layout::OUTSIDE => self.outer_index(point),
            index => Some(index as usize),
        }
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    #[cold]
    fn outer_index(&self, point: DVec2) -> Option<usize> {
        self.index(self.cell(point))
    }

    /// The columns or rows that the pixels `low..high` lie in, with none that is outside the map.
    #[inline]
    pub(crate) fn span(&self, axis: usize, low: f64, high: f64) -> Range<i64> {
        let (first, end) = (floor(low / self.tile_size[axis]), floor(high / self.tile_size[axis]) + 1);
        let size = self.size()[axis];
        if self.wraps { first..end.min(first + size) } else { first.max(0)..end.min(size) }
    }

    pub fn cell_of(&self, index: usize) -> Cell {
        Cell::new((index % self.cols) as i64, (index / self.cols) as i64)
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> TileId {
        self.index(cell).map_or(TileId::EMPTY, |index| self.tiles[index])
    }

    /// The tile in a cell, with the cell's place inside the map.
    pub fn tile_at(&self, cell: Cell) -> TileAt {
        let inside = if self.wraps { cell.rem_euclid(self.size()) } else { cell };
        TileAt { tile: self.get(cell), col: inside.x as u32, row: inside.y as u32 }
    }

    pub fn set(&mut self, cell: Cell, tile: TileId) -> Result<()> {
        let Some(index) = self.index(cell) else {
            bail!("column {}, row {} is outside the map, which is {} by {}", cell.x, cell.y, self.cols, self.rows);
        };
        let old = std::mem::replace(&mut self.tiles[index], tile);
        if old != tile {
            self.counts.resize(self.counts.len().max(tile.index() + 1), 0);
            self.obstacles.set(index, tile);
            self.revision += 1;
            self.has_new_tiles |= tile != TileId::EMPTY;
            self.counts[old] -= 1;
            self.counts[tile] += 1;
            self.edits.take_if(|edits| edits.len() > self.tiles.len() / 16);
            self.edits.iter_mut().for_each(|edits| edits.push(index as u32));
        }
        Ok(())
    }

    /// Takes the tiles of the cells that both maps have.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        copy_shared(other, &other.tiles, self.cols, &mut self.tiles);
        self.obstacles = Obstacles::default();
        self.counts = vec![0; other.counts.len()];
        self.tiles.iter().for_each(|tile| self.counts[*tile] += 1);
    }

    pub fn count(&self, tile: TileId) -> usize {
        self.counts.get(tile.index()).copied().unwrap_or(0)
    }

    pub fn find(&self, tile: TileId) -> impl Iterator<Item = TileAt> {
        let cells = (0..self.tiles.len()).filter(move |index| self.tiles[*index] == tile);
        cells.take(self.count(tile)).map(|index| self.tile_at(self.cell_of(index)))
    }

    /// The equivalent of `point` inside a wrapped map.
    #[inline]
    pub fn wrap(&self, point: DVec2) -> DVec2 {
        let extent = self.extent();
        if !self.wraps || (point.cmpge(DVec2::ZERO) & point.cmplt(extent)).all() {
            return point;
        }
        // The remainder of a tiny negative number rounds up to the divisor.
        let wrapped = point.rem_euclid(extent);
        DVec2::select(wrapped.cmplt(extent), wrapped, DVec2::ZERO)
    }

    /// Shortens a move that would go round a wrapped map more times than is allowed.
    #[inline]
    pub(crate) fn limit_laps(&self, travel: DVec2) -> DVec2 {
        if !self.wraps {
            return travel;
        }
        travel * (limits::LAPS_PER_TICK / (travel.abs() / self.extent()).max_element()).at_most(1.0)
    }

    /// The shortest way from one point to another, which on a wrapped map may cross the edge.
    #[inline]
    pub fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let (offset, half) = (to - from, self.extent() / 2.0);
        if self.wraps && offset.abs().cmpgt(half).any() { self.wrap(offset + half) - half } else { offset }
    }

    /// The whole laps by which the box `low..high` must be moved to meet each copy of the box `target`.
    /// Without wrapping there is only the zero shift.
    #[inline(always)]
    pub(crate) fn shifts(&self, [low, high]: [DVec2; 2], target: [DVec2; 2], mut visit: impl FnMut(DVec2)) {
        let extent = self.extent();
        // Most boxes are well within a lap of each other, and need no division.
        if !self.wraps || (high - target[0]).max(target[1] - low).cmplt(extent * 0.999).all() {
            return visit(DVec2::ZERO);
        }
        let (first, last) = ((high - target[0]) / extent, (target[1] - low) / extent);
        let whole = |laps: f64| floor(laps).clamp(-Self::MOST_LAPS, Self::MOST_LAPS);
        let laps = |axis: usize| -whole(first[axis])..=whole(last[axis]);
        for y in laps(1) {
            laps(0).for_each(|x| visit(DVec2::new(x as f64, y as f64) * extent));
        }
    }

    /// Whether [`Self::shifts`] finds every copy, as it does unless the boxes are many laps apart.
    #[inline(always)]
    pub(crate) fn can_shift(&self, [low, high]: [DVec2; 2], target: [DVec2; 2]) -> bool {
        !self.wraps || (high - target[0]).max(target[1] - low).cmplt(self.extent() * Self::MOST_LAPS as f64).all()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn edits(&self) -> Option<&[u32]> {
        self.edits.as_deref()
    }

    pub(crate) fn clear_edits(&mut self) {
        self.edits.get_or_insert_default().clear();
    }

    pub(crate) fn mark_all_edited(&mut self) {
        self.edits = None;
    }
}

/// Copies the top left of a grid the size of `map` into one that is `cols` wide.
pub(crate) fn copy_shared<T: Copy>(map: &Map, from: &[T], cols: usize, into: &mut [T]) {
    let shared = map.cols.min(cols);
    for (from, into) in from.chunks(map.cols.max(1)).zip(into.chunks_mut(cols.max(1))) {
        into[..shared].copy_from_slice(&from[..shared]);
    }
}
