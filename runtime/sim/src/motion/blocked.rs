//! Whether a move would be stopped, without making it.

use glam::DVec2;

use super::terrain::{Terrain, TileHit, steepest_slope};
use crate::World;
use crate::convex::is_closing;
use crate::defs::pair_rule::Response;
use crate::entities::Row;
use crate::geometry::SKIN;
use crate::shape::Shape;

/// How many changes of slope a walk is followed through.
const MOST_SLOPES: usize = 64;

impl World {
    /// Whether a tile or an entity, as they are now, would stop a move. A slope that it would walk up doesn't count.
    pub fn is_blocked(&mut self, row: Row, travel: DVec2) -> bool {
        let defs = std::rc::Rc::clone(&self.defs);
        let (table, index) = (self.table(row), row.index());
        let Some(shape) = table.shape(index, self.kind(row)).or(table.on_grid.then_some(Shape::Box(DVec2::ZERO)))
        else {
            return false;
        };
        let steepest = steepest_slope(&self.defs, &self.map);
        let state = table.states[index];
        let walks = table.body(index).gravity > 0.0 && travel.y <= 0.0;
        let (mut from, mut rate, mut left) = (table.position(index), self.map.limit_laps(travel), 1.0);
        for _ in 0..MOST_SLOPES {
            let terrain = Terrain::new(&defs, &self.map, steepest, row.kind, state);
            let hit = terrain.first_hit(shape, from, rate, left);
            let is_walked = |hit: &TileHit| {
                walks && terrain.is_walkable(hit.impact.normal) && terrain.response(hit.cell) != Response::Bounce
            };
            let seam = hit.and_then(|hit| terrain.seam(shape, &hit));
            if seam.is_none() && hit.is_some_and(|hit| !is_walked(&hit)) {
                return true;
            }
            if self.meets_blocker(row, shape, from, rate * hit.map_or(left, |hit| hit.impact.time)) {
                return true;
            }
            let Some(hit) = hit else { return false };
            let normal = hit.impact.normal;
            (from, left) = (hit.position, left - hit.impact.time);
            match seam {
                Some(rise) => from.y -= rise,
                None => rate.y = -rate.x * normal.x / normal.y,
            }
        }
        false
    }

    fn meets_blocker(&mut self, row: Row, shape: Shape, from: DVec2, travel: DVec2) -> bool {
        let (area, mut meets) =
            ([from.min(from + travel) - shape.half(), from.max(from + travel) + shape.half()], false);
        self.search_opponents(row, area, Response::can_stop, |found, response| {
            let (Some(blocker), offset) = (found.shape(), found.offset_of(from)) else { return };
            let gap = shape.gap(blocker, offset);
            meets |= if gap.distance < -SKIN {
                response.is_solid() && is_closing(travel, gap.normal)
            } else {
                shape.cast(blocker, offset, travel).is_some_and(|it| it.time < 1.0 && response.stops_at(it.normal))
            };
        });
        meets
    }
}
