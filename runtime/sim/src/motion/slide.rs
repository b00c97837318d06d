//! The short cut for a box with only square tiles near it: go until one is in the way, and slide or bounce.

use glam::DVec2;

use super::drive::Drive;
use super::{Stop, Trajectory};
use crate::defs::pair_rule::Response;
use crate::entities::Row;
use crate::geometry::{Impact, along};
use crate::math::Bound;
use crate::sweep::{Hit, Obstacle, Surroundings};

/// A box with less room than this between two walls doesn't rattle from one to the other.
const LEAST_ROOM: f64 = 0.25;

/// Moves the trajectory through a tick. `restitution` gives that of a tile that it bounces off.
#[inline]
pub(super) fn slide(
    row: Row,
    around: &Surroundings,
    mut drive: Drive,
    most_collisions: usize,
    restitution: impl Fn(Obstacle) -> f64,
    trajectory: &mut Trajectory,
) {
    let (mut now, mut rate) = (0.0, around.map.limit_laps(drive.travel));
    while trajectory.stops.len() < most_collisions {
        let Some(hit) = around.first_tile(trajectory.position, rate, 1.0 - now) else {
            trajectory.position += rate * (1.0 - now);
            break;
        };
        let (axis, normal) = (hit.axis, along(hit.axis, -hit.sign));
        let has_just_bounced = trajectory.stops.last().is_some_and(|stop| stop.impact.normal[axis] != 0.0);
        let is_squeezed = has_just_bounced && (rate[axis] * hit.time).abs() < LEAST_ROOM;
        now = (now + hit.time).at_most(1.0);
        trajectory.position += rate * hit.time;
        trajectory.stop(row, around, &hit, now);
        rate[axis] = 0.0;
        if hit.response != Response::Bounce {
            drive.stop(normal, DVec2::ZERO);
            continue;
        }
        drive.rebound(normal, DVec2::ZERO, restitution(hit.obstacle), now);
        if !is_squeezed && drive.travel.dot(normal) > 0.0 {
            rate[axis] = around.map.limit_laps(drive.travel)[axis];
        }
    }
    trajectory.velocity = drive.velocity;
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
}
