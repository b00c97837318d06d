//! A fixed timestep: 60 ticks a second, at any frame rate.

use std::time::{Duration, Instant};

use snout_sim::DT;

/// A game that has fallen further behind than this slows down, and doesn't race to catch up.
const MAX_CATCH_UP_TICKS: u64 = 5;

pub struct Clock {
    next_tick: Instant,
    left: u64,
}

impl Clock {
    /// With a `limit`, it gives that many ticks in all.
    pub fn new(now: Instant, limit: Option<u64>) -> Self {
        Self { next_tick: now, left: limit.unwrap_or(u64::MAX) }
    }

    /// Drops the ticks that are due, for when the time was spent on something other than the game.
    pub fn skip_to(&mut self, now: Instant) {
        self.next_tick = now;
    }

    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    pub fn is_done(&self) -> bool {
        self.left == 0
    }

    /// How many ticks to run now.
    pub fn take_due(&mut self, now: Instant) -> u64 {
        let mut due = 0;
        while self.next_tick <= now && due < self.left {
            if due == MAX_CATCH_UP_TICKS {
                self.skip_to(now);
                break;
            }
            self.next_tick += Duration::from_secs_f64(DT);
            due += 1;
        }
        self.left -= due;
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_at_sixty_a_second_at_any_refresh_rate() {
        for hertz in [24, 30, 60, 75, 144, 240] {
            let start = Instant::now();
            let mut clock = Clock::new(start, None);
            let frames = (0..=10 * hertz).map(|frame| start + Duration::from_secs(frame) / hertz as u32);
            let ticks: u64 = frames.map(|now| clock.take_due(now)).sum();
            assert!((600..=601).contains(&ticks), "{ticks} ticks at {hertz} Hz");
        }
    }

    #[test]
    fn forgets_a_long_stall() {
        let start = Instant::now();
        let mut clock = Clock::new(start, None);
        let later = start + Duration::from_secs(60);
        assert_eq!(clock.take_due(later), MAX_CATCH_UP_TICKS);
        assert_eq!(clock.take_due(later + Duration::from_millis(1)), 1);
    }

    #[test]
    fn stops_at_its_limit() {
        let start = Instant::now();
        let mut clock = Clock::new(start, Some(2));
        assert_eq!(clock.take_due(start + Duration::from_secs(1)), 2);
        assert!(clock.is_done());
    }
}
