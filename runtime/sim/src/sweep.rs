//! Finds the first tile or entity in the way of a moving box.

use glam::DVec2;

use crate::defs::pair_rule::Response;
use crate::defs::{Defs, Movement};
use crate::geometry::{SKIN, floor, overlaps, passage};
use crate::map::{Cell, Map, cell_on};
use crate::math::Bound;
use crate::row::Row;
use crate::{KindId, StateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Tile(Cell),
    Entity(Row),
}

/// An entity that can stop the mover, and how it moves in this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocker {
    pub row: Row,
    pub start: DVec2,
    pub travel: DVec2,
    pub half: DVec2,
    pub response: Response,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub obstacle: Obstacle,
    pub response: Response,
    /// From the start of the sweep.
    pub time: f64,
    pub axis: usize,
    /// The way that the mover was closing in along `axis`: 1 or -1.
    pub sign: f64,
    /// Where the obstacle's face is on `axis`.
    pub face: f64,
}

/// What one entity can run into.
pub(crate) struct Surroundings<'a> {
    pub map: &'a Map,
    /// What each tile does to it. Empty if it ignores tiles.
    pub tiles: &'a [Response],
    pub blockers: &'a [Blocker],
    pub half: DVec2,
}

/// The grid lines ahead of a box's leading edge on one axis.
struct Crossings {
    /// The column or row that the edge enters next, and how many more lie within reach.
    next: i64,
    left: i64,
    step: i64,
    edge: f64,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(defs: &'a Defs, map: &'a Map, kind: KindId, state: StateId, blockers: &'a [Blocker]) -> Self {
        let def = &defs.kinds[kind];
        let meets_tiles = def.movement == Movement::Grid || def.movement == Movement::Free && def.half.is_some();
        let tiles = if meets_tiles { defs.pairs.tile_responses(kind, state) } else { &[] };
        Self { map, tiles, blockers, half: def.half.unwrap_or_default() }
    }

    #[inline(always)]
    pub fn response(&self, cell: Cell) -> Response {
        self.tiles.get(self.map.get(cell).index()).copied().unwrap_or_default()
    }

    /// Whether a tile blocks the way into `cell` for something that takes the step `side`.
    #[inline]
    pub fn is_walled(&self, cell: Cell, side: Cell) -> bool {
        self.response(cell).stops(usize::from(side.y != 0), (side.x + side.y) as f64)
    }

    /// A blocker that will be in the way at `center` and that the mover isn't inside already.
    pub fn blocker_at(&self, center: DVec2, from: DVec2) -> Option<&Blocker> {
        self.blockers.iter().find(|blocker| {
            let (end, reach) = (blocker.start + blocker.travel, self.half + blocker.half);
            let step = center - from;
            blocker.response.stops(usize::from(step.y != 0.0), step.element_sum())
                && overlaps(center - end, reach)
                && !overlaps(from - end, reach)
        })
    }

    /// Walks the grid lines that the leading edges cross within `duration`, in the order of crossing.
    #[inline]
    pub fn first_tile(&self, from: DVec2, rate: DVec2, duration: f64) -> Option<Hit> {
        if self.tiles.is_empty() {
            return None;
        }
        let mut lines = [0, 1].map(|axis| self.crossings(axis, from[axis], rate[axis] * duration));
        let size = self.map.tile_size();
        let face = |axis: usize, lines: &Crossings| (lines.next + i64::from(lines.step < 0)) as f64 * size[axis];
        let time = |axis: usize, lines: &Crossings| ((face(axis, lines) - lines.edge) / rate[axis]).at_least(0.0);
        // The last line crossed on each axis counts as covered, however thinly, or a corner could slip by.
        let mut entered: [Option<i64>; 2] = [None; 2];
        loop {
            let axis = match [lines[0].left > 0, lines[1].left > 0] {
                [false, false] => return None,
                [true, true] => usize::from(time(1, &lines[1]) < time(0, &lines[0])),
                [_, y] => usize::from(y),
            };
            let (across, sign, time) = (1 - axis, lines[axis].step as f64, time(axis, &lines[axis]));
            let (middle, inner) = (from[across] + rate[across] * time, (self.half[across] - SKIN).at_least(0.0));
            let span = self.map.span(across, middle - inner, middle + inner);
            let cells = span.chain(entered[across]).map(|other| cell_on(axis, lines[axis].next, other));
            let distance = |cell: &Cell| (self.map.center(*cell)[across] - middle).abs();
            let walls = cells.filter(|cell| self.response(*cell).stops(axis, sign));
            if let Some(cell) = walls.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                let (obstacle, response, face) = (Obstacle::Tile(cell), self.response(cell), face(axis, &lines[axis]));
                return Some(Hit { obstacle, response, time, axis, sign, face });
            }
            let line = &mut lines[axis];
            entered[axis] = Some(line.next);
            (line.next, line.left) = (line.next + line.step, line.left - 1);
        }
    }

    #[inline]
    fn crossings(&self, axis: usize, center: f64, travel: f64) -> Crossings {
        let sign = 1f64.copysign(travel);
        let (edge, size) = (center + sign * self.half[axis], self.map.tile_size()[axis]);
        // Counted as if moving right: mirrored, column `n` is column `-1 - n`.
        let line_from = |coordinate: f64| -floor(-coordinate / size);
        let (mut first, mut end) = (line_from(sign * edge - SKIN), line_from(sign * (edge + travel)));
        if !self.map.wraps() {
            let cells = self.map.size()[axis];
            let lowest = if travel < 0.0 { -cells } else { 0 };
            // The far edge is crossed too, or the last row would go on counting as covered beyond it.
            (first, end) = (first.max(lowest), end.min(lowest + cells + 1));
        }
        let left = if travel == 0.0 { 0 } else { end - first };
        Crossings { next: if sign < 0.0 { -1 - first } else { first }, left, step: sign as i64, edge }
    }

    /// The first blocker met between `now` and the end of the tick, of the hits that `counts` accepts.
    pub fn first_blocker(&self, from: DVec2, rate: DVec2, now: f64, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let hits = self.blockers.iter().filter_map(|blocker| {
            let (center, reach) = (blocker.start + blocker.travel * now, self.half + blocker.half);
            let (offset, closing) = (from - center, rate - blocker.travel);
            // A rider stays on a platform that sinks faster than it has begun to fall.
            let rides = rate.y > 0.0 && (offset.y + reach.y).abs() <= SKIN && offset.x.abs() < reach.x - SKIN;
            let (depth_time, axis, sign, time) = if rides {
                (0.0, 1, 1.0, 0.0)
            } else {
                // A box that starts inside a blocker is free to leave it.
                let passage = passage(offset, closing, reach - SKIN).filter(|passage| passage.enter >= 0.0)?;
                let speed = closing[passage.axis];
                (passage.enter, passage.axis, speed.signum(), (passage.enter - SKIN / speed.abs()).at_least(0.0))
            };
            let face = center[axis] + blocker.travel[axis] * time - sign * blocker.half[axis];
            let (obstacle, response) = (Obstacle::Entity(blocker.row), blocker.response);
            let hit = Hit { obstacle, response, time, axis, sign, face };
            (now + time < 1.0 && response.stops(axis, sign) && counts(&hit)).then_some((depth_time, hit))
        });
        hits.min_by(|(a_depth, a), (b_depth, b)| a.time.total_cmp(&b.time).then(a_depth.total_cmp(b_depth)))
            .map(|(_, hit)| hit)
    }
}
