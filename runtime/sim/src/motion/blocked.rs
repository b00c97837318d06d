//! Whether a move would be stopped, without making it.

use glam::DVec2;

use super::terrain::{Terrain, TileHit, steepest_slope};
use crate::convex::is_closing;
use crate::defs::pair_rule::Response;
use crate::entities::Row;
use crate::geometry::SKIN;
use crate::shape::Shape;
use crate::{StateId, World};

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
            if hit.is_some_and(|hit| !is_walked(&hit)) {
                return true;
            }
            if self.meets_blocker(row, shape, from, rate * hit.map_or(left, |hit| hit.impact.time)) {
                return true;
            }
            let Some(hit) = hit else { return false };
            let normal = hit.impact.normal;
            (from, rate.y, left) = (hit.position, -rate.x * normal.x / normal.y, left - hit.impact.time);
        }
        false
    }

    fn meets_blocker(&mut self, row: Row, shape: Shape, from: DVec2, travel: DVec2) -> bool {
        let (defs, mut meets) = (&*self.defs, false);
        let class = defs.pairs.class(row.kind, self.entities.tables[row.kind].states[row.index()]);
        let area = [from.min(from + travel) - shape.half() - SKIN, from.max(from + travel) + shape.half() + SKIN];
        for &kind in &defs.pairs.kinds[row.kind].blockers {
            let def = &defs.kinds[kind];
            let response =
                |state| defs.pairs.outcome(class, defs.pairs.class(kind, state)).responses[0].unwrap_or_default();
            let states = &mut self.scratch.mover.blocking_states;
            states.clear();
            states.extend((0..def.states.len()).filter(|state| response(StateId::new(*state)).can_stop()));
            self.entities.tables[kind].search_in((kind, def, states), &self.map, area, |table, index, shift| {
                let Some(blocker) = table.shape(index, def).filter(|_| Row::new(kind, index) != row) else { return };
                let (response, offset) = (response(table.states[index]), from + shift - table.position(index));
                let gap = shape.gap(blocker, offset);
                meets |= if gap.distance < -SKIN {
                    response.is_solid() && is_closing(travel, gap.normal)
                } else {
                    shape.cast(blocker, offset, travel).is_some_and(|it| it.time < 1.0 && response.stops_at(it.normal))
                };
            });
        }
        meets
    }
}
