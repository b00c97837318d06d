//! Says when the next frame is due, and how many ticks go before it.

use std::time::{Duration, Instant};

use snout_script::pacing::{Pacer, Step};
use snout_sim::DT;

pub struct Clock {
    start: Instant,
    next_frame: Instant,
    pacer: Pacer,
    left: u64,
}

impl Clock {
    /// With a `limit`, it gives that many ticks in all.
    pub fn new(now: Instant, limit: Option<u64>) -> Self {
        Self { start: now, next_frame: now, pacer: Pacer::default(), left: limit.unwrap_or(u64::MAX) }
    }

    /// The earliest that the next frame should start.
    pub fn next_tick(&self) -> Instant {
        self.next_frame
    }

    pub fn is_done(&self) -> bool {
        self.left == 0
    }

    /// Starts a frame. Without an `interval` between frames, there is one for each tick.
    pub fn step(&mut self, now: Instant, interval: Option<Duration>) -> Step {
        self.next_frame = (self.next_frame + interval.unwrap_or(Duration::from_secs_f64(DT))).max(now);
        let step = self.pacer.frame(now - self.start);
        let ticks = step.ticks.min(self.left);
        self.left -= ticks;
        Step { ticks, ..step }
    }

    /// How many ticks to run now.
    pub fn take_due(&mut self, now: Instant) -> u64 {
        self.step(now, None).ticks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn left_to_itself_it_gives_sixty_ticks_a_second_up_to_its_limit() {
        let start = Instant::now();
        let mut clock = Clock::new(start, Some(600));
        while !clock.is_done() {
            assert_eq!(clock.take_due(clock.next_tick()), 1);
        }
        assert_eq!((clock.next_tick() - start).as_millis(), 10_000);
        assert_eq!(clock.take_due(start + Duration::from_secs(11)), 0);
    }
}
