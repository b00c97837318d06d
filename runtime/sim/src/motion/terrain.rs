//! The tiles as one body meets them: squares and slopes, for any shape.

use glam::DVec2;

use crate::convex::Convex;
use crate::defs::pair_rule::Response;
use crate::defs::{Defs, Movement};
use crate::geometry::{Impact, SKIN, along, passage};
use crate::map::{Cell, Map};
use crate::math::Bound;
use crate::shape::Shape;
use crate::sweep::{Obstacle, Surroundings};
use crate::{KindId, StateId, TileId};

#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub map: &'a Map,
    defs: &'a Defs,
    /// What each tile does to the body. Empty if it ignores tiles.
    responses: &'a [Response],
    /// The same, but with the slopes left open.
    squares: &'a [Response],
    /// The rise over the run of the steepest slope on the map, if there is a slope.
    pub steepest: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TileHit {
    pub cell: Cell,
    /// Its time is from the start of the sweep.
    pub impact: Impact,
    /// Where the body is then.
    pub position: DVec2,
}

pub(super) fn steepest_slope(defs: &Defs, map: &Map) -> Option<f64> {
    let in_use = defs.pairs.slopes.iter().filter(|tile| map.count(**tile) > 0);
    let rise = in_use.filter_map(|tile| defs.tiles[*tile].slope).map(|[left, right]| (left - right).abs());
    rise.reduce(f64::at_least).map(|rise| rise * map.tile_size().y / map.tile_size().x)
}

impl<'a> Terrain<'a> {
    #[inline]
    pub fn new(defs: &'a Defs, map: &'a Map, steepest: Option<f64>, kind: KindId, state: StateId) -> Self {
        let (responses, squares) = match defs.kinds[kind].movement {
            Movement::Through => (&[][..], &[][..]),
            _ => (defs.pairs.tile_responses(kind, state), defs.pairs.square_responses(kind, state)),
        };
        Self { map, defs, responses, squares, steepest }
    }

    #[inline]
    pub fn response(&self, cell: Cell) -> Response {
        self.responses.get(self.map.get(cell).index()).copied().unwrap_or_default()
    }

    pub fn slope(&self, cell: Cell) -> Option<[f64; 2]> {
        self.defs.tiles[self.map.get(cell)].slope
    }

    /// A tile's outline, around its centre.
    pub fn outline(&self, cell: Cell) -> Convex {
        Convex::of_tile(self.map.tile_size(), self.slope(cell))
    }

    /// The top of a tile at `x`.
    pub fn surface(&self, cell: Cell, x: f64) -> f64 {
        let ([left, right], size) = (self.slope(cell).unwrap_or([1.0; 2]), self.map.tile_size());
        (cell.y as f64 + 1.0 - left - (right - left) * (x / size.x - cell.x as f64)) * size.y
    }

    /// A box may sink into a slope by the skin, and then clip the side of the next tile. This is how far it must rise
    /// to clear that.
    pub fn seam(&self, shape: Shape, hit: &TileHit) -> Option<f64> {
        let (Shape::Box(half), normal) = (shape, hit.impact.normal) else { return None };
        let most = 2.0 * SKIN * (1.0 + self.steepest?);
        let depth = hit.position.y + half.y - self.surface(hit.cell, hit.position.x - normal.x * half.x);
        (normal.y == 0.0 && depth > 0.0 && depth < most).then_some(depth)
    }

    /// Whether a surface is ground that a body walks up at its own horizontal speed.
    pub fn is_walkable(&self, normal: DVec2) -> bool {
        self.steepest.is_some_and(|steepest| normal.y < 0.0 && normal.x.abs() <= -normal.y * steepest + 1e-6)
    }

    /// The cells that a box touches, row by row.
    #[inline]
    pub fn cells(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.map.span(0, low.x, high.x);
        self.map.span(1, low.y, high.y).flat_map(move |row| cols.clone().map(move |col| Cell::new(col, row)))
    }

    /// Whether an area is small, and has no tile in it that can stop the body.
    pub fn is_open(&self, [low, high]: [DVec2; 2]) -> bool {
        const MOST_CELLS: usize = 64;
        self.cells(low, high).enumerate().all(|(count, cell)| count < MOST_CELLS && !self.response(cell).can_stop())
    }

    /// The first tile that stops a shape within `duration`.
    #[inline]
    pub fn first_hit(&self, shape: Shape, from: DVec2, rate: DVec2, duration: f64) -> Option<TileHit> {
        if self.responses.is_empty() || rate == DVec2::ZERO || self.map.cell_count() == 0 {
            return None;
        }
        let Shape::Box(half) = shape else { return self.cast(shape, from, rate, duration, |_| true) };
        let around = Surroundings { map: self.map, tiles: self.squares, blockers: &[], half };
        let square = around.first_tile(from, rate, duration).and_then(|hit| {
            let Obstacle::Tile(cell) = hit.obstacle else { return None };
            let mut position = from + rate * hit.time;
            position[hit.axis] = hit.face - hit.sign * half[hit.axis];
            Some(TileHit { cell, impact: Impact { time: hit.time, normal: along(hit.axis, -hit.sign) }, position })
        });
        if self.steepest.is_none() {
            return square;
        }
        // At the top of a slope, the side of the next square is met at the same moment, and the slope must win.
        let until = square.map_or(duration, |hit| (hit.impact.time + SKIN / rate.length()).at_most(duration));
        self.cast(shape, from, rate, until, |tile| self.defs.tiles[tile].slope.is_some()).or(square)
    }

    /// Casts against the `wanted` tiles, a short piece of the way at a time, so that a diagonal costs its length.
    fn cast(
        &self,
        shape: Shape,
        from: DVec2,
        rate: DVec2,
        duration: f64,
        wanted: impl Fn(TileId) -> bool,
    ) -> Option<TileHit> {
        let (map, reach) = (self.map, shape.half() + SKIN);
        let (mut start, mut end) = (0.0, duration);
        if !map.wraps() {
            let over_map = passage(from - map.extent() / 2.0, rate, map.extent() / 2.0 + reach)?;
            (start, end) = (over_map.enter.at_least(0.0), over_map.leave.at_most(duration));
        }
        let pieces = ((end - start) * (rate.abs() / map.tile_size().max(reach)).max_element()).ceil().at_least(1.0);
        let mut best: Option<(Impact, f64, Cell)> = None;
        for piece in (0..pieces as u64).take_while(|_| start <= end) {
            let [first, last] = [piece, piece + 1].map(|piece| start + (end - start) * piece as f64 / pieces);
            let [a, b] = [first, last].map(|time| from + rate * time);
            for cell in self.cells(a.min(b) - reach, a.max(b) + reach) {
                let (response, offset) = (self.response(cell), from - map.center(cell));
                if !response.can_stop() || !wanted(map.get(cell)) {
                    continue;
                }
                let obstacle = self.outline(cell).grown_by(shape);
                let Some(impact) = obstacle.cast(offset, rate).filter(|impact| impact.time < duration) else {
                    continue;
                };
                let stops = response != Response::OneWay
                    || (response.stops_at(impact.normal) || self.is_walkable(impact.normal))
                        && obstacle.gap(offset).distance >= -SKIN;
                let distance = (offset + rate * impact.time).length_squared();
                if stops && best.is_none_or(|best| (impact.time, distance) < (best.0.time, best.1)) {
                    best = Some((impact, distance, cell));
                }
            }
            if best.is_some_and(|best| best.0.time <= last) {
                break;
            }
        }
        best.map(|(impact, _, cell)| TileHit { cell, impact, position: from + rate * impact.time })
    }
}
