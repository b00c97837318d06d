//! A free mover's tick: go until something is in the way, stop on that axis, and slide along the other.

use glam::DVec2;

use super::{Stop, Trajectory};
use crate::defs::pair_rule::Response;
use crate::entities::Row;
use crate::geometry::{Impact, along};
use crate::math::Bound;
use crate::sweep::{Hit, Obstacle, Surroundings};

/// Two axes, and room to be pushed and squeezed along each.
const MOST_STOPS: usize = 8;

/// Moves the trajectory on by `travel`, or as much of it as there is room for.
#[inline]
pub(super) fn slide(row: Row, around: &Surroundings, travel: DVec2, trajectory: &mut Trajectory) {
    let (mut rate, mut now, mut carried) = (travel, 0.0, false);
    while trajectory.stops.len() < MOST_STOPS {
        let tile = around.first_tile(trajectory.position, rate, 1.0 - now);
        let blocker = around.first_blocker(trajectory.position, rate, now, |hit| trajectory.yields_to(hit));
        let hit = match (tile, blocker) {
            (Some(tile), Some(blocker)) if blocker.time < tile.time => blocker,
            (Some(hit), _) | (None, Some(hit)) => hit,
            (None, None) => {
                trajectory.position += rate * (1.0 - now);
                return;
            }
        };
        now = (now + hit.time).at_most(1.0);
        trajectory.position += rate * hit.time;
        trajectory.stop(row, around, &hit, now);

        let speed = &mut trajectory.velocity[hit.axis];
        if *speed * hit.sign > 0.0 {
            *speed = if hit.response == Response::Bounce { -*speed } else { 0.0 };
        }
        rate[hit.axis] = hit.travel[hit.axis];
        if hit.axis == 1 && hit.sign > 0.0 && !std::mem::replace(&mut carried, true) {
            rate.x += hit.travel.x;
        }
    }
}

impl Trajectory {
    /// Comes to rest flush against what was hit.
    pub(super) fn stop(&mut self, row: Row, around: &Surroundings, hit: &Hit, time: f64) {
        self.position[hit.axis] = hit.face - hit.sign * around.half[hit.axis];
        let impact = Impact { time, normal: along(hit.axis, -hit.sign) };
        let point = self.position + along(hit.axis, hit.sign * around.half[hit.axis]);
        self.turns.push((time, self.position));
        self.stops.push(Stop { row, obstacle: hit.obstacle, impact, point });
    }

    /// Each blocker acts once, and none can push the mover into a tile: the blocker passes through it instead.
    fn yields_to(&self, hit: &Hit) -> bool {
        self.stops.iter().all(|stop| {
            let is_backstop = matches!(stop.obstacle, Obstacle::Tile(_)) && stop.impact.normal[hit.axis] == hit.sign;
            stop.obstacle != hit.obstacle && !is_backstop
        })
    }
}
