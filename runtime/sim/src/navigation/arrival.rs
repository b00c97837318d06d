//! `steer = { to = ... }`: whether an entity is at its goal and, if not, where it heads next.

use glam::DVec2;

use super::footprint::Footprint;
use crate::defs::pair_rule::Response;
use crate::defs::{Aim, Destination, StateDef};
use crate::entities::Row;
use crate::geometry::SKIN;
use crate::ray::Ray;
use crate::{Host, KindId, Result, StateId, Value, World, bail, limits};

/// Nearer than this to its place, a body is there.
const THERE: f64 = 2.0 * SKIN;
/// Bodies with no more than this between them, in pixels, are touching.
const TOUCHING: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Journey {
    NoGoal,
    NoWay,
    Arrived,
    /// Go straight for this point.
    Via(DVec2),
    /// A grid mover will have arrived at the next centre, which is this one.
    LastStep(DVec2),
}

impl World {
    /// Where an entity that may go as far as `stride` in this tick must head.
    pub(crate) fn journey(&mut self, host: &impl Host, row: Row, to: &Destination, stride: f64) -> Result<Journey> {
        let journey = self.journey_without_walls(host, row, to)?;
        let Journey::Via(stand) = journey else { return Ok(journey) };
        let from = self.next_choice(row);
        let waypoint = if self.walks(row) {
            let ahead = self.map.offset(from, stand).clamp_length_max(TOUCHING);
            Some(stand).filter(|_| !self.is_blocked(row, ahead))
        } else {
            self.waypoint(host, row, [from, stand], stride)?
        };
        Ok(waypoint.map_or(Journey::NoWay, Journey::Via))
    }

    /// Lists the entities in a state that are at their goals or, if not `arrived`, that have no way there. It also stops
    /// them, or one would drift on in a state that has no steering.
    pub(crate) fn sample_arrivals(
        &mut self,
        host: &impl Host,
        (kind, state, def): (KindId, StateId, &StateDef),
        arrived: bool,
        found: &mut Vec<usize>,
    ) {
        let Some(Aim::To(to)) = def.steer.as_ref().map(|steer| &steer.aim) else { return };
        found.extend(self.entities.tables[kind].members[state].rows());
        found.retain(|index| {
            let row = Row::new(kind, *index);
            // Steering reports the errors.
            let holds = if arrived {
                self.journey_without_walls(host, row, to) == Ok(Journey::Arrived)
            } else {
                self.journey(host, row, to, 0.0) == Ok(Journey::NoWay)
            };
            if holds {
                self.table_mut(row).halt(*index);
            }
            holds
        });
    }

    /// All that can be told with no search. It goes straight to where the body would stand.
    fn journey_without_walls(&mut self, host: &impl Host, row: Row, to: &Destination) -> Result<Journey> {
        host.check_time()?;
        let (position, from) = (self.position(row), self.next_choice(row));
        let quarry = if let Value::Entity(id) = self.table(row).field(row.index(), to.goal) { Some(*id) } else { None };
        let Some(mut goal) = self.goal_in(host, row, to.goal)? else {
            return Ok(if quarry.is_some() { Journey::NoWay } else { Journey::NoGoal });
        };
        // An entity has moved on since the last steering, which aimed at where it was.
        let drift = quarry
            .and_then(|id| self.entities.find(id))
            .map_or(0.0, |quarry| self.table(quarry).velocities[quarry.index()].length() * self.table(quarry).pace.dt);
        let body = Footprint::of(&self.defs, &self.map, &self.entities, row);
        if body.cells.max_element() > limits::ROUTE_BODY_CELLS {
            bail!("a body that steers \"to\" a goal can be at most {} tiles across", limits::ROUTE_BODY_CELLS);
        }
        goal = from + self.map.offset(from, goal);
        let (on_grid, walks) = (body.on_grid, self.walks(row));
        let stand = if walks { Some(from.with_x(goal.x)) } else { body.stand_at(goal) };
        let tolerance = if on_grid { THERE } else { THERE + drift };
        let has_arrived = stand.is_some_and(|stand| stand.distance(from) <= tolerance)
            || from.distance(goal) <= self.table(row).amount(row.index(), to.within) && self.is_in_sight(from, goal)
            || self.is_kept_from(row, from, goal);
        Ok(match stand {
            _ if has_arrived && position.distance(from) < SKIN * SKIN => Journey::Arrived,
            _ if has_arrived => Journey::LastStep(from),
            Some(stand) => Journey::Via(stand),
            None => Journey::NoWay,
        })
    }

    /// Whether it can be steered only sideways.
    fn walks(&self, row: Row) -> bool {
        !self.table(row).on_grid && self.table(row).falls(row.index())
    }

    /// Where it can next change direction: here or, for a grid mover, at the next centre.
    fn next_choice(&self, row: Row) -> DVec2 {
        let (table, position) = (self.table(row), self.position(row));
        if !table.on_grid {
            return position;
        }
        let cell = self.map.cell(position);
        let heading = table.body(row.index()).course.heading;
        let past = heading.filter(|side| (position - self.map.center(cell)).dot(side.unit()) > 0.0);
        let body = Footprint::of(&self.defs, &self.map, &self.entities, row);
        self.map.center(past.map(|side| cell + side.step()).filter(|next| body.is_open([*next; 2])).unwrap_or(cell))
    }

    fn is_in_sight(&mut self, from: DVec2, to: DVec2) -> bool {
        let ray = Ray { from, to, selection: None, through: &[], ignore: None };
        // The goal may be a solid tile itself, such as a tree to chop.
        let goal = self.map.tile_at(self.map.cell(to));
        self.raycast(&ray).is_none_or(|hit| hit.tile == Some(goal))
    }

    /// Whether, at `from`, it is up against a body that stands on the goal and that blocks it or pushes it away.
    fn is_kept_from(&mut self, row: Row, from: DVec2, goal: DVec2) -> bool {
        let Some(shape) = self.table(row).shape(row.index(), self.kind(row)) else { return false };
        let on_grid = self.table(row).on_grid;
        // A grid mover stops a whole step short.
        let step = if on_grid { self.map.tile_size() * (goal - from).signum() } else { DVec2::ZERO };
        let keeps_out = |response: Response| response.is_solid() || response == Response::Separate && !on_grid;
        let mut is_kept = false;
        self.search_opponents(row, [goal; 2], keeps_out, |found, _| {
            let Some(other) = found.shape() else { return };
            let touches = |step: DVec2| shape.gap(other, found.offset_of(from + step)).distance <= TOUCHING;
            is_kept |= found.offset_of(goal).abs().cmple(other.half()).all()
                && (touches(step.with_x(0.0)) || touches(step.with_y(0.0)));
        });
        is_kept
    }
}
