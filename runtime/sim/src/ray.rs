//! Raycasts. A ray between two points outside the walls is blocked either both ways or neither.

use glam::DVec2;

use crate::defs::Selection;
use crate::geometry::{along, floor, passage};
use crate::map::{Cell, Map, TileAt};
use crate::math::Bound;
use crate::{EntityId, TileId, World};

pub struct Ray<'a> {
    pub from: DVec2,
    pub to: DVec2,
    /// The entities that can stop it.
    pub selection: Option<&'a Selection>,
    /// Solid tiles that don't.
    pub through: &'a [TileId],
    /// Given the entity that casts it, a ray hits any other that it starts in.
    pub ignore: Option<EntityId>,
}

/// Where a ray stopped.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub point: DVec2,
    pub normal: DVec2,
    pub distance: f64,
    pub entity: Option<EntityId>,
    pub tile: Option<TileAt>,
}

impl World {
    /// The first solid tile, or box of a match, on a ray.
    pub fn raycast(&mut self, ray: &Ray) -> Option<RayHit> {
        let (from, travel) = (ray.from, self.map.limit_laps(ray.to - ray.from));
        let to = if travel == ray.to - from { ray.to } else { from + travel };
        let hit_at =
            |point: DVec2, normal| RayHit { point, normal, distance: point.distance(from), entity: None, tile: None };
        let hit_face = |time: f64, axis: usize, face: f64| {
            let mut point = from + travel * time;
            point[axis] = face;
            hit_at(point, along(axis, -travel[axis].signum()))
        };

        let (mut first, mut best) = (None, (1.0, 0));
        let is_wall = |cell| self.defs.is_wall(self.map.get(cell), ray.through);
        if let Some((cell, axis)) = first_wall(&self.map, from, to, is_wall) {
            let face = (cell[axis] + i64::from(travel[axis] < 0.0)) as f64 * self.map.tile_size()[axis];
            let time = ((face - from[axis]) / travel[axis]).at_least(0.0);
            first = Some(RayHit { tile: Some(self.map.tile_at(cell)), ..hit_face(time, axis, face) });
            best = (time, u64::MAX);
        }
        let Some(selection) = ray.selection else { return first };

        let pieces = self.pieces(selection, travel.length());
        for index in 0..pieces as usize {
            let [start, end] = [index, index + 1].map(|index| index as f64 / pieces);
            if start > best.0 {
                break;
            }
            let [a, b] = [start, end].map(|time| from + travel * time);
            self.search(selection, [a.min(b), a.max(b)], |found| {
                let Some(half) = found.half().filter(|_| ray.ignore != Some(found.id())) else { return };
                let Some(passage) = passage(found.offset_of(from), travel, half) else { return };
                let (starts_inside, time) = (passage.enter < 0.0, passage.enter.at_least(0.0));
                let is_aimed_at = travel != DVec2::ZERO && found.offset_of(to) == DVec2::ZERO;
                if (!starts_inside || ray.ignore.is_some() || is_aimed_at) && (time, found.serial()) < best {
                    let face = (found.center() - half * travel.signum())[passage.axis];
                    let hit = if starts_inside {
                        hit_at(from, DVec2::ZERO - travel.normalize_or_zero())
                    } else {
                        hit_face(time, passage.axis, face)
                    };
                    (first, best) = (Some(RayHit { entity: Some(found.id()), ..hit }), (time, found.serial()));
                }
            });
        }
        first
    }

    /// How many pieces to search a ray in. Short ones follow a diagonal closely, and the first with a hit is the last.
    fn pieces(&self, selection: &Selection, length: f64) -> f64 {
        const CROWD: usize = 64;
        const PIECE_IN_A_CROWD: f64 = 64.0;
        const MOST: f64 = 256.0;
        let piece = if self.map.wraps() { self.map.extent().min_element() / 2.0 } else { f64::INFINITY };
        let piece = if self.count(selection) > CROWD { piece.at_most(PIECE_IN_A_CROWD) } else { piece };
        (length / piece).ceil().clamp(1.0, MOST)
    }
}

/// The first wall that a line enters, and the axis of the face that it enters by.
///
/// Through a corner, it may graze one wall but can't pass between two. Where it crosses each grid line is worked out
/// from its left end, whichever way it runs, so both ways round alike and meet the same cells.
fn first_wall(map: &Map, from: DVec2, to: DVec2, is_wall: impl Fn(Cell) -> bool) -> Option<(Cell, usize)> {
    let (from, to) = (from / map.tile_size(), to / map.tile_size());
    let (left, right) = if from.x < to.x { (from, to) } else { (to, from) };
    let (top, bottom) = (from.y.at_most(to.y), from.y.at_least(to.y));
    let height_at = |x: f64| (left.y + (x - left.x) * (right.y - left.y) / (right.x - left.x)).clamp(top, bottom);
    let step = Cell::select(to.cmplt(from), Cell::NEG_ONE, Cell::ONE);
    // The column or row that the line is in just after a coordinate, and just before it.
    let after = |axis: usize, at: f64| if to[axis] < from[axis] { -floor(-at) - 1 } else { floor(at) };
    let before = |axis: usize, at: f64| if to[axis] > from[axis] { -floor(-at) - 1 } else { floor(at) };
    // From one column or row to another, leaving out those that are far outside the map.
    let lines = |axis: usize, first: i64, last: i64| {
        let [first, last] = [first, last].map(|it| if map.wraps() { it } else { it.clamp(-1, map.size()[axis]) });
        (0..=(last - first) * step[axis]).map(move |count| first + count * step[axis])
    };

    let (first_col, last_col) = (after(0, from.x), before(0, to.x));
    let crossing = |col: i64, is_exit: bool| height_at((col + i64::from(is_exit == (step.x > 0))) as f64);
    // Starting on a grid line counts as crossing it.
    let starts_across = |axis: usize| before(axis, from[axis]) != after(axis, from[axis]);
    let mut previous_row = None;
    for col in lines(0, first_col, last_col) {
        let y_in = if col == first_col { from.y } else { crossing(col, false) };
        let y_out = if col == last_col { to.y } else { crossing(col, true) };
        let (first_row, last_row) =
            if y_in == y_out { (floor(y_in), floor(y_in)) } else { (after(1, y_in), before(1, y_out)) };
        let entered = Cell::new(col, first_row);
        if let Some(row) = previous_row.replace(last_row).filter(|row| *row != first_row)
            && is_wall(Cell::new(col, row))
            && is_wall(Cell::new(col - step.x, first_row))
        {
            return Some((Cell::new(col, row), 0));
        }
        let axis = if col != first_col { Some(0) } else { (0..2).find(|axis| starts_across(*axis)) };
        if let Some(axis) = axis.filter(|_| is_wall(entered)) {
            return Some((entered, axis));
        }
        if let Some(row) = lines(1, first_row, last_row).skip(1).find(|row| is_wall(Cell::new(col, *row))) {
            return Some((Cell::new(col, row), 1));
        }
    }
    None
}
