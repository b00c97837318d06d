//! Writes what movement has worked out to the tables.

use glam::DVec2;

use super::solver::{Solver, Traveller};
use super::{Mover, Stop, Trajectory};
use crate::defs::{Amount, Defs, Face, KindDef, Outline, ShapeDef};
use crate::entities::{Row, Table};
use crate::geometry::is_floor;
use crate::map::Map;
use crate::math::Bound;
use crate::shape::Shape;
use crate::sweep::Obstacle;
use crate::{Value, World, limits, math};

impl World {
    /// Writes the mover's trajectory to its row.
    #[inline(always)]
    pub(super) fn finish_trajectory(&mut self, defs: &Defs, row: Row, start: DVec2) {
        let Trajectory { position, velocity, turns, stops } = &mut self.scratch.mover.trajectory;
        self.entities.tables[row.kind].arrive(row.index(), &self.map, (start, turns, *position), *velocity);
        turns.clear();
        for index in 0..stops.len() {
            self.note_stop(defs, self.scratch.mover.trajectory.stops[index]);
        }
        self.scratch.mover.trajectory.stops.clear();
    }

    /// Writes a solver's travellers to their rows.
    pub(super) fn finish_solver(&mut self, defs: &Defs, solver: fn(&mut Mover) -> &mut Solver) {
        let Solver { travellers, stops, crushes, .. } = solver(&mut self.scratch.mover);
        if travellers.is_empty() {
            return;
        }
        let (travellers, mut stops, mut crushes) =
            (std::mem::take(travellers), std::mem::take(stops), std::mem::take(crushes));
        for traveller @ &Traveller { row, start, is_free, is_held, .. } in &travellers {
            let (table, index) = (&mut self.entities.tables[row.kind], row.index());
            if traveller.is_grounded {
                table.grounded.grow_and_insert(index);
            }
            if traveller.lost_turn != 0.0 {
                table.turn_back(index, traveller.lost_turn, &defs.kinds[row.kind]);
            }
            let end = if is_free || is_held { traveller.at(1.0) } else { table.positions[index] };
            let velocity = if is_free { traveller.drive.velocity } else { table.velocities[index] };
            let is_still = end == table.positions[index] && start == end && traveller.turns.is_empty();
            if is_still && velocity == DVec2::ZERO && table.velocities[index] == velocity || table.on_grid && !is_held {
                continue;
            }
            table.moving |= velocity != DVec2::ZERO;
            table.note_moved();
            table.arrive(index, &self.map, (start, &traveller.turns, end), velocity);
        }
        stops.drain(..).for_each(|stop| self.note_stop(defs, stop));
        self.scratch.mover.crushes.append(&mut crushes);
        let solver = solver(&mut self.scratch.mover);
        (solver.travellers, solver.stops, solver.crushes) = (travellers, stops, crushes);
    }

    #[inline]
    fn note_stop(&mut self, defs: &Defs, stop: Stop) {
        let (table, pairs) = (&mut self.entities.tables[stop.row.kind], &defs.pairs.kinds[stop.row.kind]);
        if is_floor(stop.impact.normal) {
            table.grounded.grow_and_insert(stop.row.index());
        }
        if let Some(bodies) = &mut table.bodies {
            let impulse = &mut bodies[stop.row.index()].impulse;
            *impulse -= stop.impact.normal * impulse.dot(stop.impact.normal).at_most(0.0);
        }
        let has_handler = match stop.obstacle {
            Obstacle::Tile(cell) => pairs.handled_tiles.contains(self.map.get(cell).index()),
            Obstacle::Entity(other) => pairs.partners.contains(other.kind.index()),
        };
        self.scratch.mover.stops.extend(has_handler.then_some(stop));
    }
}

impl Table {
    #[inline(always)]
    fn arrive(&mut self, row: usize, map: &Map, (start, turns, end): (DVec2, &[(f64, DVec2)], DVec2), velocity: DVec2) {
        let limit = DVec2::splat(limits::MAGNITUDE);
        self.positions[row] = map.wrap(end.clamp(-limit, limit));
        let before = std::mem::replace(&mut self.velocities[row], velocity);
        self.record_path(row, start, self.positions[row] - end, before, turns);
    }

    pub(super) fn note_moved(&mut self) {
        self.revision += 1;
        self.scratch.locator.invalidate();
    }

    /// Takes back the part of a capsule's turn that it had no room for.
    fn turn_back(&mut self, row: usize, lost: f64, def: &KindDef) {
        if let Some(ShapeDef::Round { angle: angle @ Amount::Field(field), .. }) = def.states[self.states[row]].shape {
            *self.field_mut(row, field) = Value::Number(self.amount(row, angle) - lost);
            self.scratch.paths.spins[row] -= lost;
            self.last_shapes[row] = self.shape(row, def).unwrap_or(self.last_shapes[row]);
            self.note_moved();
        }
    }

    pub(super) fn face_forward(&mut self, def: &KindDef) {
        if !self.scratch.paths.any_moved() && def.outline != Outline::Varying
            || def.states.iter().all(|state| state.view.face.is_none())
        {
            return;
        }
        for row in 0..self.len() {
            let velocity = if self.on_grid { self.velocities[row] } else { self.velocity_before_stop(row) };
            let arm = if def.outline == Outline::Varying { self.shape(row, def).map(Shape::arm) } else { None };
            let heading = arm.filter(|arm| *arm != DVec2::ZERO).unwrap_or(velocity);
            match def.states[self.states[row]].view.face {
                Some(Face::Flip) if velocity.x != 0.0 => self.look_mut(row, def).flip_x = velocity.x < 0.0,
                Some(Face::Rotate) if heading != DVec2::ZERO => self.look_mut(row, def).rotation = math::angle(heading),
                _ => {}
            }
        }
    }
}
