//! Raycasts. A ray between two points outside the walls is blocked either both ways or neither.

use glam::DVec2;

use crate::convex::Convex;
use crate::defs::Selection;
use crate::geometry::{Impact, Passage, along, floor, passage};
use crate::map::{Cell, Map, TileAt};
use crate::math::Bound;
use crate::shape::Shape;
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
    /// The first solid tile, or body of a match, on a ray.
    pub fn raycast(&mut self, ray: &Ray) -> Option<RayHit> {
        let (from, travel) = (ray.from, self.map.limit_laps(ray.to - ray.from));
        let to = if travel == ray.to - from { ray.to } else { from + travel };
        let hit_at = |Impact { time, normal }| {
            let point = from + travel * time;
            RayHit { point, normal, distance: point.distance(from), entity: None, tile: None }
        };
        // On a box, it is on the face exactly.
        let hit_face = |time: f64, axis: usize, face: f64| {
            let (mut point, normal) = (from + travel * time, along(axis, -travel[axis].signum()));
            point[axis] = face;
            RayHit { point, normal, distance: point.distance(from), entity: None, tile: None }
        };

        let (map, defs) = (&self.map, &self.defs);
        let wall =
            |cell: Cell| Some(map.get(cell)).filter(|tile| defs.is_wall(*tile, ray.through)).map(|it| &defs.tiles[it]);
        let fills = |cell: Cell, corner: Cell| {
            let height = |slope: [f64; 2]| slope[usize::from(corner.x > cell.x)];
            wall(cell).is_some_and(|wall| corner.y > cell.y || wall.slope.is_none_or(|slope| height(slope) == 1.0))
        };
        let first_wall = walk(map, from, to, fills, |cell, entry| {
            let (time, hit) = match (wall(cell)?.slope, entry) {
                (None, Entry::Start) => return None,
                (None, Entry::Side(axis)) | (_, Entry::Corner(axis)) => {
                    let face = (cell[axis] + i64::from(travel[axis] < 0.0)) as f64 * map.tile_size()[axis];
                    let time = ((face - from[axis]) / travel[axis]).at_least(0.0);
                    (time, hit_face(time, axis, face))
                }
                (slope, _) => {
                    let impact = Convex::of_tile(map.tile_size(), slope).entry(from - map.center(cell), travel);
                    impact.filter(|it| (0.0..1.0).contains(&it.time)).map(|it| (it.time, hit_at(it)))?
                }
            };
            Some((time, RayHit { tile: Some(map.tile_at(cell)), ..hit }))
        });
        // An entity wins a tie with a wall, but the ray's very end touches nothing.
        let (mut first, mut best) = first_wall.map_or((None, (1.0, 0)), |(time, hit)| (Some(hit), (time, u64::MAX)));
        let Some(selection) = ray.selection else { return first };

        let at_start = hit_at(Impact { time: 0.0, normal: DVec2::ZERO - travel.normalize_or_zero() });
        let pieces = self.pieces(selection, travel.length());
        for index in 0..pieces as usize {
            let [start, end] = [index, index + 1].map(|index| index as f64 / pieces);
            if start > best.0 {
                break;
            }
            let [a, b] = [start, end].map(|time| from + travel * time);
            self.search(selection, [a.min(b), a.max(b)], |found| {
                let Some(shape) = found.shape().filter(|_| ray.ignore != Some(found.id())) else { return };
                let offset = found.offset_of(from);
                let entry = match shape {
                    Shape::Box(half) => passage(offset, travel, half).map(|Passage { enter, axis, .. }| {
                        (enter, hit_face(enter, axis, (found.center() - half * travel.signum())[axis]))
                    }),
                    _ if Convex::of(shape).gap(offset).distance < 0.0 => Some((-1.0, at_start)),
                    _ => Convex::of(shape).entry(offset, travel).map(|impact| (impact.time, hit_at(impact))),
                };
                let Some((time, hit)) = entry else { return };
                let is_aimed_at = travel != DVec2::ZERO && found.offset_of(to) == DVec2::ZERO;
                let rank = (time.at_least(0.0), found.serial());
                if (time >= 0.0 || ray.ignore.is_some() || is_aimed_at) && rank < best {
                    let hit = if time >= 0.0 { hit } else { at_start };
                    (first, best) = (Some(RayHit { entity: Some(found.id()), ..hit }), rank);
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

/// How a line comes to a cell.
#[derive(Clone, Copy)]
enum Entry {
    Start,
    /// Across the face on an axis.
    Side(usize),
    /// It touches a corner of the face on an axis, where the cell's wall meets another.
    Corner(usize),
}

/// Offers `meet` each cell on a line in turn, until it gives a result. `fills` says whether a cell's wall reaches one
/// of its corners, which is named by the cell whose top left it is.
///
/// Where the line crosses each grid line is worked out from its left end, whichever way it runs, so both ways round
/// alike and meet the same cells.
fn walk<T>(
    map: &Map,
    from: DVec2,
    to: DVec2,
    fills: impl Fn(Cell, Cell) -> bool,
    meet: impl Fn(Cell, Entry) -> Option<T>,
) -> Option<T> {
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
    let start = (0..2).find(|axis| starts_across(*axis)).map_or(Entry::Start, Entry::Side);
    let mut previous_row = None;
    lines(0, first_col, last_col).find_map(|col| {
        let y_in = if col == first_col { from.y } else { crossing(col, false) };
        let y_out = if col == last_col { to.y } else { crossing(col, true) };
        let (first_row, last_row) =
            if y_in == y_out { (floor(y_in), floor(y_in)) } else { (after(1, y_in), before(1, y_out)) };
        if let Some(row) = previous_row.replace(last_row).filter(|row| *row != first_row) {
            let [one, other] = [Cell::new(col, row), Cell::new(col - step.x, first_row)];
            if fills(one, one.max(other)) && fills(other, one.max(other)) {
                return meet(one, Entry::Corner(0));
            }
        }
        let first = meet(Cell::new(col, first_row), if col == first_col { start } else { Entry::Side(0) });
        first
            .or_else(|| lines(1, first_row, last_row).skip(1).find_map(|row| meet(Cell::new(col, row), Entry::Side(1))))
    })
}
