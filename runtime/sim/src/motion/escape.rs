//! Brings a body out of the solid tiles that it starts a tick in.
//!
//! One whose centre is in the open is pushed out of each tile on the centre's side, so it never crosses a wall. One
//! whose centre is buried makes for the nearest open cell.

use glam::DVec2;
use smallvec::SmallVec;

use super::terrain::Terrain;
use crate::convex::Gap;
use crate::geometry::SKIN;
use crate::map::Cell;
use crate::math::Bound;
use crate::shape::Shape;

/// How many cells away a buried body looks for an open one.
const SEARCH_CELLS: i64 = 32;
/// The space round a map counts as this many cells further off, so that a body in its border comes out on the inside.
const OUTSIDE_CELLS: f64 = 2.0;
const MOST_PUSHES: usize = 12;

pub(super) struct Escape {
    pub position: DVec2,
    /// As much of the body as fits there.
    pub shape: Shape,
    /// The axes that it is wedged on, and can't move along.
    pub wedged: SmallVec<[DVec2; 2]>,
}

impl Terrain<'_> {
    fn is_solid(&self, cell: Cell) -> bool {
        self.response(cell).is_solid()
    }

    /// The solid cells that a shape overlaps.
    #[inline]
    fn overlapped(&self, shape: Shape, position: DVec2) -> impl Iterator<Item = Cell> {
        let inner = shape.half() - SKIN;
        self.cells(position - inner, position + inner).filter(move |cell| {
            let gap = || self.outline(*cell).grown_by(shape).gap(position - self.map.center(*cell));
            let is_plain = || matches!(shape, Shape::Box(_)) && self.slope(*cell).is_none();
            self.is_solid(*cell) && (is_plain() || gap().distance < -SKIN)
        })
    }

    #[inline]
    pub fn holds(&self, shape: Shape, position: DVec2) -> bool {
        self.overlapped(shape, position).next().is_some()
    }

    /// The ways out of each solid tile that a shape overlaps.
    pub fn overlaps(&self, shape: Shape, position: DVec2) -> impl Iterator<Item = Gap> {
        self.overlapped(shape, position).filter_map(move |cell| {
            let (outline, offset) = (self.outline(cell), position - self.map.center(cell));
            if matches!(shape, Shape::Round { .. }) {
                return Some(outline.grown_by(shape).gap(offset));
            }
            let is_open = |side: &Gap| {
                let is_seam = side.normal.x * side.normal.y == 0.0 && self.is_solid(cell + side.normal.as_i64vec2());
                !is_seam && outline.corners().iter().all(|corner| (offset - *corner).dot(side.normal) >= -SKIN)
            };
            outline.grown_by(shape).side_gaps(offset).filter(is_open).max_by(|a, b| a.distance.total_cmp(&b.distance))
        })
    }

    pub fn escape(&self, shape: Shape, position: DVec2) -> Escape {
        let mut escape = Escape { position, shape, wedged: SmallVec::new() };
        if self.buries(position) {
            let way = self.nearest_opening(shape.half(), position).map_or(DVec2::ZERO, |open| open - position);
            // It is seen to travel, a body's length in each tick.
            escape.position += way.clamp_length_max((2.0 * shape.half()).max(self.map.tile_size()).length());
            if self.buries(escape.position) {
                escape.wedged.extend([DVec2::X, DVec2::Y]);
                return escape;
            }
        }
        let (start, mut pushes) = (escape.position, SmallVec::<[DVec2; MOST_PUSHES]>::new());
        for _ in 0..MOST_PUSHES {
            let deepest = self.overlaps(escape.shape, escape.position).min_by(|a, b| a.distance.total_cmp(&b.distance));
            let Some(Gap { distance, normal }) = deepest else { break };
            let push = normal * -distance;
            if escape.wedged.iter().any(|axis| axis.dot(normal).abs() > 0.95) {
                escape.shape = escape.shape.shrunk(push);
            } else if pushes.iter().any(|earlier| earlier.dot(normal) < -0.95)
                || self
                    .first_hit(Shape::Box(DVec2::ZERO), escape.position, push, 1.0)
                    .is_some_and(|it| self.is_solid(it.cell))
            {
                escape.position -= normal * (escape.position - start).dot(normal);
                escape.wedged.push(normal);
            } else {
                escape.position += push;
                pushes.push(normal);
            }
        }
        escape
    }

    fn buries(&self, point: DVec2) -> bool {
        let cell = self.map.cell(point);
        self.is_solid(cell) && point.y >= self.surface(cell, point.x)
    }

    /// Searches ring by ring. Of two places that are as near, it takes the higher.
    fn nearest_opening(&self, half: DVec2, from: DVec2) -> Option<DVec2> {
        let (middle, size) = (self.map.cell(from), self.map.tile_size());
        let room = (size / 2.0 - half).max(DVec2::ZERO);
        let over_slope = from.with_y(self.surface(middle, from.x) - half.y.at_most(size.y / 2.0));
        let mut best =
            (self.slope(middle).is_some() && !self.buries(over_slope)).then_some((from.y - over_slope.y, over_slope));
        for ring in 1..=SEARCH_CELLS {
            if best.is_some_and(|(cost, _)| cost < (ring - 1) as f64 * size.min_element()) {
                break;
            }
            for row in -ring..=ring {
                let cols = (-ring..=ring).step_by(if row.abs() == ring { 1 } else { 2 * ring as usize });
                for cell in cols.map(|col| middle + Cell::new(col, row)).filter(|cell| !self.is_solid(*cell)) {
                    let place = from.clamp(self.map.center(cell) - room, self.map.center(cell) + room);
                    let penalty = if self.map.index(cell).is_some() { 0.0 } else { OUTSIDE_CELLS * size.max_element() };
                    let cost = place.distance(from) + penalty;
                    if best.is_none_or(|(least, other)| (cost, place.y) < (least, other.y)) {
                        best = Some((cost, place));
                    }
                }
            }
        }
        best.map(|(_, place)| place)
    }
}
