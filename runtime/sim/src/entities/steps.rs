//! How far each entity went in the last tick, which only drawing reads.
//!
//! Positions are remembered only while drawing has a use for them, so that other games don't pay for the copy.

use glam::DVec2;

use super::Table;
use crate::map::Map;
use crate::{DT, World};

/// A move that is this many pixels longer than its speed explains is a teleport. Tweens and scripts move things by
/// setting `x` and `y`, and that is motion too.
const TELEPORT: f64 = 8.0;

/// The positions of a table's first rows when the last tick began.
#[derive(Clone, Default)]
pub(crate) struct Before {
    pub positions: Vec<DVec2>,
    revision: u64,
}

/// Whether something could go this far in a tick without teleporting.
#[inline]
pub(crate) fn is_motion(step: DVec2, velocity: DVec2) -> bool {
    step.abs().cmplt(velocity.abs() * DT + TELEPORT).all()
}

impl World {
    /// Before a tick, which `is_interpolated` if frames may be drawn part of the way through it.
    pub fn remember_positions(&mut self, is_interpolated: bool) {
        let is_needed = is_interpolated || self.camera.is_moving();
        for Table { before, positions, revision, .. } in &mut self.entities.tables {
            if !is_needed {
                before.positions.clear();
            } else if before.revision != *revision || before.positions.len() != positions.len() {
                before.positions.clone_from(positions);
                before.revision = *revision;
            }
        }
    }
}

impl Table {
    /// `None` if it has just spawned or teleported, or wasn't remembered. Keeping up with a camera that moved by
    /// `camera_step` is never a teleport.
    #[inline]
    pub fn step(&self, row: usize, map: &Map, camera_step: DVec2) -> Option<DVec2> {
        let step = map.offset(*self.before.positions.get(row)?, self.positions[row]);
        (is_motion(step - camera_step, DVec2::ZERO) || is_motion(step, self.total_velocity(row))).then_some(step)
    }

    /// In real time, whatever the world's speed.
    pub(crate) fn total_velocity(&self, row: usize) -> DVec2 {
        (self.velocities[row] + self.body(row).impulse) * self.pace.ticks
    }
}
