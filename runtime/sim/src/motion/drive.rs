//! A body's own motion through a tick, and what a collision does to it.

use glam::DVec2;

use crate::limits;
use crate::math::Bound;

/// A bounce that is slower than this many ticks of falling is a landing.
const LANDING_TICKS: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub velocity: DVec2,
    /// How far it would go in a whole tick: by its velocity, and by knockback and separation.
    pub travel: DVec2,
    /// The tick's length in seconds.
    pub dt: f64,
    /// What gravity has added to the velocity in this tick.
    pub fall: f64,
    /// The `x` of the normal of the last surface that it has come to rest on in this tick.
    pub lean: f64,
}

impl Drive {
    /// The travel that doesn't come from the velocity.
    #[inline]
    fn extra(&self) -> DVec2 {
        self.travel - self.velocity * self.dt
    }

    /// Loses its velocity into a surface, and keeps up with one that moves away. `surface` is travel in a tick.
    #[inline]
    pub fn stop(&mut self, normal: DVec2, surface: DVec2) {
        self.velocity -= normal * self.velocity.dot(normal).at_most(0.0);
        self.travel -= normal * (self.travel.dot(normal) - surface.dot(normal).at_most(0.0));
    }

    /// Loses all its velocity along an axis.
    pub fn halt(&mut self, axis: DVec2) {
        let lost = axis * self.velocity.dot(axis);
        (self.velocity, self.travel) = (self.velocity - lost, self.travel - lost * self.dt);
    }

    /// Loses the velocity that a heap has no room for, which would otherwise build up.
    pub fn slow_to(&mut self, rate: DVec2) {
        if rate.length_squared() < (self.velocity * self.dt).length_squared() {
            (self.velocity, self.travel) = (rate / self.dt, rate);
        }
    }

    /// Stops falling, and keeps its horizontal speed.
    pub fn land(&mut self) {
        let extra = self.extra().y.at_most(0.0);
        self.velocity.y = self.velocity.y.at_most(0.0);
        self.travel.y = self.velocity.y * self.dt + extra;
    }

    /// Whether it closes on a surface at `speed` only because it rests there.
    #[inline]
    pub fn is_resting(&self, normal: DVec2, speed: f64) -> bool {
        speed <= -self.fall * normal.y * LANDING_TICKS
    }

    /// Bounces, at `time` in the tick, off a surface that can't be moved.
    #[inline]
    pub fn rebound(&mut self, normal: DVec2, surface: DVec2, restitution: f64, time: f64) {
        let closing = (surface / self.dt - self.velocity).dot(normal);
        // The velocity is that of the middle of the tick. Bouncing that, and not the one at the impact, would add
        // or lose energy, and a ball might never settle.
        let lag = -self.fall * normal.y * (time - 0.5);
        let is_resting = self.is_resting(normal, closing + lag);
        let leaving = if is_resting { 0.0 } else { (restitution * (closing + lag) + lag).at_least(0.0) };
        // In a V it would rock from side to side for ever.
        let relative = self.velocity - surface / self.dt;
        if self.lean * normal.x < 0.0 && relative.length() <= self.fall.abs() * LANDING_TICKS {
            (self.velocity, self.travel) = (surface / self.dt, surface);
            return;
        }
        self.lean = if is_resting { normal.x } else { self.lean };
        self.kick(normal, if closing > 0.0 { closing + leaving } else { 0.0 });
    }

    /// Adds velocity along a surface's normal, and loses any extra travel into it.
    #[inline]
    pub fn kick(&mut self, normal: DVec2, speed: f64) {
        let (limit, extra) = (DVec2::splat(limits::MAGNITUDE), self.extra());
        self.velocity = (self.velocity + normal * speed).clamp(-limit, limit);
        self.travel = self.velocity * self.dt + (extra - normal * extra.dot(normal).at_most(0.0));
    }
}
