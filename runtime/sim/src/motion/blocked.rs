//! Whether a move would be stopped, without making it.

use glam::DVec2;

use super::terrain::{Terrain, steepest_slope};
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
        for kind in &self.defs.pairs.kinds[row.kind].blockers {
            self.entities.tables[*kind].expect_ordered_search(*kind, &self.defs.kinds[*kind]);
        }
        let (table, index) = (self.table(row), row.index());
        let Some(shape) = table.shape(index, self.kind(row)).or(table.on_grid.then_some(Shape::Box(DVec2::ZERO)))
        else {
            return false;
        };
        let steepest = steepest_slope(&self.defs, &self.map);
        let terrain = Terrain::new(&self.defs, &self.map, steepest, row.kind, table.states[index]);
        let walks = table.body(index).gravity > 0.0 && travel.y <= 0.0;
        let (mut from, mut rate, mut left) = (table.position(index), self.map.limit_laps(travel), 1.0);
        for _ in 0..MOST_SLOPES {
            let hit = terrain.first_hit(shape, from, rate, left);
            if self.meets_blocker(row, shape, from, rate * hit.map_or(left, |hit| hit.impact.time)) {
                return true;
            }
            let Some(hit) = hit else { return false };
            let normal = hit.impact.normal;
            if !(walks && terrain.is_walkable(normal) && terrain.response(hit.cell) != Response::Bounce) {
                return true;
            }
            (from, rate.y, left) = (hit.position, -rate.x * normal.x / normal.y, left - hit.impact.time);
        }
        false
    }

    fn meets_blocker(&self, row: Row, shape: Shape, from: DVec2, travel: DVec2) -> bool {
        let class = |row: Row| self.defs.pairs.class(row.kind, self.table(row).states[row.index()]);
        let area = [from.min(from + travel) - shape.half() - SKIN, from.max(from + travel) + shape.half() + SKIN];
        let mut meets = false;
        for &kind in &self.defs.pairs.kinds[row.kind].blockers {
            let table = &self.entities.tables[kind];
            table.search(&self.map, area, |index, shift| {
                let (other, offset) = (Row::new(kind, index), from + shift - table.position(index));
                let response = self.defs.pairs.outcome(class(row), class(other)).responses[0].unwrap_or_default();
                if let Some(blocker) = table.shape(index, &self.defs.kinds[kind]).filter(|_| other != row) {
                    let gap = shape.gap(blocker, offset);
                    meets |= if gap.distance < -SKIN {
                        response.is_solid() && is_closing(travel, gap.normal)
                    } else {
                        shape
                            .cast(blocker, offset, travel)
                            .is_some_and(|it| it.time < 1.0 && response.stops_at(it.normal))
                    };
                }
                !meets
            });
        }
        meets
    }
}
