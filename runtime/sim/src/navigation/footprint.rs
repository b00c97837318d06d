//! Where the box around one body fits among the tiles that stop it.
//!
//! A node is a block of just enough cells to hold the box, named by its top left. Wherever the box is clear of walls,
//! the nearest node is too, so the body can get from one place to another exactly if there is a path of nodes.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2};

use super::search::Graph;
use crate::defs::pair_rule::Response;
use crate::defs::{Defs, Movement};
use crate::entities::{Entities, Row};
use crate::geometry::{SKIN, floor};
use crate::map::{Cell, Map, cell_on};
use crate::math::Bound;

#[derive(Clone, Copy)]
pub(super) struct Footprint<'a> {
    pub map: &'a Map,
    /// What each tile does to the body. Empty if it ignores tiles.
    tiles: &'a [Response],
    /// Half the box, less the skin.
    half: DVec2,
    /// The size of a node.
    pub cells: Cell,
    pub on_grid: bool,
}

impl<'a> Footprint<'a> {
    pub fn of(defs: &'a Defs, map: &'a Map, entities: &Entities, row: Row) -> Self {
        let (def, table) = (&defs.kinds[row.kind], &entities.tables[row.kind]);
        let meets_tiles = def.movement != Movement::Through && map.cell_count() > 0;
        let tiles = if meets_tiles { defs.pairs.tile_responses(row.kind, table.states[row.index()]) } else { &[] };
        let half = if meets_tiles && !table.on_grid { table.half(row.index(), def) - SKIN } else { DVec2::ZERO };
        let half = half.max(DVec2::ZERO);
        Self { map, tiles, half, cells: map.cell(2.0 * half) + 1, on_grid: table.on_grid }
    }

    pub fn graph(self) -> Graph<impl Fn(IVec2) -> f64> {
        let cost = move |node: IVec2| if self.fits(node.into()) { 1.0 } else { f64::INFINITY };
        Graph::new(self.map, !self.on_grid, 1.0, cost)
    }

    #[inline]
    pub fn center(&self, node: Cell) -> DVec2 {
        (node.as_dvec2() + self.cells.as_dvec2() / 2.0) * self.map.tile_size()
    }

    /// The nearest node on the map. On a wrapped map, it is the copy that is by the point.
    #[inline]
    pub fn node_at(&self, point: DVec2) -> Cell {
        let node = self.map.cell(point - (self.cells - 1).as_dvec2() * self.map.tile_size() / 2.0);
        if self.map.wraps() { node } else { node.min(self.map.size() - self.cells).max(Cell::ZERO) }
    }

    /// The same or, for a body that is in a wall's cell, as one on a slope or round a corner is, an open one beside it.
    pub fn node_to_leave_by(&self, position: DVec2) -> Option<Cell> {
        let nearest = self.node_at(position);
        if self.fits(nearest) {
            return Some(nearest);
        }
        self.map.index_at(position)?;
        let around = block(nearest - 1, nearest + 1).filter(|node| self.fits(*node));
        nearest_to(position, around, |node| self.center(node))
    }

    #[inline]
    pub fn fits(&self, node: Cell) -> bool {
        let is_inside = self.map.wraps() || (node.cmpge(Cell::ZERO) & (node + self.cells).cmple(self.map.size())).all();
        is_inside
            && if self.cells == Cell::ONE { !self.is_wall(node) } else { self.is_open([node, node + self.cells - 1]) }
    }

    #[inline]
    fn is_wall(&self, cell: Cell) -> bool {
        self.tiles.get(self.map.get(cell).index()).is_some_and(|response| response.can_stop())
    }

    /// Those of some columns or rows that are on the map.
    #[inline]
    fn lines(&self, axis: usize, first: i64, last: i64) -> RangeInclusive<i64> {
        if self.map.wraps() { first..=last } else { first.max(0)..=last.min(self.map.size()[axis] - 1) }
    }

    /// Whether there is no wall from one corner cell to the other.
    #[inline]
    pub fn is_open(&self, [low, high]: [Cell; 2]) -> bool {
        self.lines(1, low.y, high.y)
            .all(|row| self.lines(0, low.x, high.x).all(|col| !self.is_wall(Cell::new(col, row))))
    }

    /// The corner cells of the box.
    #[inline]
    pub fn covers(&self, position: DVec2) -> [Cell; 2] {
        [self.map.cell(position - self.half), self.map.cell(position + self.half)]
    }

    /// Whether the box can go straight from one point to another. It stops looking at the first wall.
    pub fn can_sweep(&self, from: DVec2, to: DVec2) -> bool {
        if self.tiles.is_empty() {
            return true;
        }
        let size = self.map.tile_size();
        let (from, travel, half) = (from / size, (to - from) / size, self.half / size);
        let axis = usize::from(travel.y.abs() > travel.x.abs());
        let (across, (low, high)) = (1 - axis, (from.min(from + travel), from.max(from + travel)));
        let slope = if travel[axis] == 0.0 { 0.0 } else { travel[across] / travel[axis] };
        let is_clear = |line: i64| {
            // Where the centre is as the box enters and leaves this column or row.
            let ends = [line as f64 - half[axis], (line + 1) as f64 + half[axis]];
            let [a, b] = ends.map(|end| from[across] + (end.clamp(low[axis], high[axis]) - from[axis]) * slope);
            let mut others =
                self.lines(across, floor(a.at_most(b) - half[across]), floor(a.at_least(b) + half[across]));
            others.all(|other| !self.is_wall(cell_on(axis, line, other)))
        };
        let mut lines = self.lines(axis, floor(low[axis] - half[axis]), floor(high[axis] + half[axis]));
        if travel[axis] < 0.0 { lines.rev().all(is_clear) } else { lines.all(is_clear) }
    }

    /// Where the body stands to be at a goal: on it or, by a wall, as near as it fits while it covers the goal's cell.
    pub fn stand_at(&self, goal: DVec2) -> Option<DVec2> {
        let cell = self.map.cell(goal);
        if self.is_open(self.covers(goal)) {
            return Some(if self.on_grid { self.map.center(cell) } else { goal });
        }
        let slack = (self.cells.as_dvec2() * self.map.tile_size() / 2.0 - self.half - SKIN).max(DVec2::ZERO);
        let spots = block(cell - self.cells + 1, cell).filter(|node| self.fits(*node)).flat_map(|node| {
            let inside = goal.clamp(self.center(node) - slack, self.center(node) + slack);
            [inside.with_x(goal.x), inside.with_y(goal.y), inside]
        });
        nearest_to(goal, spots.filter(|spot| self.is_open(self.covers(*spot))), |spot| spot)
    }
}

fn block(low: Cell, high: Cell) -> impl Iterator<Item = Cell> {
    (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |col| Cell::new(col, row)))
}

fn nearest_to<T: Copy>(point: DVec2, items: impl Iterator<Item = T>, place: impl Fn(T) -> DVec2) -> Option<T> {
    items.min_by(|a, b| place(*a).distance_squared(point).total_cmp(&place(*b).distance_squared(point)))
}
