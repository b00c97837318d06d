//! Slow motion and hit-stop. Both act on all that is pausable, from the next tick on.
//!
//! Each kind has a clock of whole ticks, on which its timers and animations run, so at another speed that clock goes up
//! by none or several in a tick. Movement and tweens take the exact share.

use crate::controller::Presses;
use crate::defs::{Defs, ticks};
use crate::entities::Table;
use crate::{DT, Result, World, bail, limits};

#[derive(Clone, Debug)]
pub struct Time {
    speed: f64,
    frozen_ticks_left: u32,
    /// Whether this tick is part of a freeze.
    pub(crate) is_frozen: bool,
    /// This tick's speed for all that is pausable, which is 0 in a freeze.
    pub(crate) pace: f64,
    pub(crate) delayed_presses: Option<Presses>,
}

impl Default for Time {
    fn default() -> Self {
        Self { speed: 1.0, frozen_ticks_left: 0, is_frozen: false, pace: 1.0, delayed_presses: None }
    }
}

impl Time {
    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        if !(0.0..=limits::FASTEST_SPEED).contains(&speed) {
            bail!("the world's speed must be from 0 to {}, not {speed}", limits::FASTEST_SPEED);
        }
        self.speed = speed;
        Ok(())
    }

    /// Freezes don't add up: the one that ends last holds.
    pub fn freeze(&mut self, seconds: f64) {
        if seconds > 0.0 {
            self.frozen_ticks_left = self.frozen_ticks_left.max(ticks(seconds));
        }
    }

    pub(crate) fn hash(&self, hasher: &mut impl std::hash::Hasher) {
        let delayed = self.delayed_presses.unwrap_or_default();
        std::hash::Hash::hash(&(self.speed.to_bits(), self.frozen_ticks_left, delayed), hasher);
    }
}

/// How one kind's time passes in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The tick's length, in ticks. It is never 0.
    pub ticks: f64,
    /// The same, in seconds.
    pub dt: f64,
    /// How far the kind's clock went up.
    pub step: u32,
    /// The part of a tick that the clock has yet to count.
    remainder: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { ticks: 1.0, dt: DT, step: 1, remainder: 0.0 }
    }
}

impl Table {
    fn advance_clock(&mut self, ticks: f64) {
        /// So that ten ticks at a speed of 0.1 make a whole one.
        const SLACK: f64 = 1e-9;
        let elapsed = self.pace.remainder + ticks;
        let step = (elapsed + SLACK) as u32;
        self.pace = Pace { ticks, dt: ticks * DT, step, remainder: elapsed - f64::from(step) };
        self.clock += step;
    }
}

impl World {
    pub(crate) fn advance_time(&mut self, defs: &Defs) {
        let time = &mut self.time;
        time.is_frozen = time.frozen_ticks_left > 0;
        time.frozen_ticks_left = time.frozen_ticks_left.saturating_sub(1);
        // Velocities are worked out by dividing by `dt`, so a tiny one counts as a standstill.
        time.pace = if time.is_frozen || time.speed < limits::SLOWEST_SPEED { 0.0 } else { time.speed };
        let (paused, pace) = (self.paused(), self.time.pace);
        for (def, table) in defs.kinds.iter().zip(&mut self.entities.tables) {
            if def.runs(paused) {
                table.advance_clock(if def.pausable { pace } else { 1.0 });
            } else {
                table.pace.step = 0;
            }
        }
    }
}
