//! Decides how many ticks to run before each frame, so that motion is even at any refresh rate.
//!
//! A host's timestamps jitter, but a display doesn't, so time is counted in whole refreshes. Near a multiple of 60 Hz
//! the game takes the display's speed, and no tick is dropped or doubled. Otherwise frames fall between ticks.

use std::collections::VecDeque;
use std::time::Duration;

use snout_sim::DT;

/// A game that has fallen further behind than this slows down, and doesn't race to catch up.
const MAX_CATCH_UP_TICKS: f64 = 5.0;
/// The refresh period is measured over this many frames.
const SAMPLES: usize = 64;
/// How far an interval may be from a whole number of refreshes, in periods, and still count as that number.
const JITTER: f64 = 0.4;
/// How many of the intervals must count as a whole number of refreshes.
const REGULAR_SHARE: f64 = 0.85;
/// How much the game may be sped up or slowed down to match the display.
const LOCK_RANGE: f64 = 0.02;
/// Keeps a rounding error from running a tick early.
const EPSILON: f64 = 1e-9;

/// What to do for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub ticks: u64,
    /// Where to draw between the last two ticks: over 0, and up to 1 for the last tick itself.
    pub share: f64,
}

#[derive(Default)]
pub struct Pacer {
    last_frame: Option<Duration>,
    /// The latest intervals between frames, in ticks.
    intervals: VecDeque<f64>,
    /// How far the last tick is ahead of the last frame, from 0 up to 1.
    lead: f64,
}

impl Pacer {
    /// Call it once for each frame, with the time since any fixed moment.
    pub fn frame(&mut self, now: Duration) -> Step {
        let interval = self.last_frame.replace(now).map_or(1.0, |last| now.saturating_sub(last).as_secs_f64() / DT);
        let due = if interval < MAX_CATCH_UP_TICKS { self.due_after(interval) } else { MAX_CATCH_UP_TICKS - self.lead };
        let ticks = (due - EPSILON).ceil().clamp(0.0, MAX_CATCH_UP_TICKS);
        self.lead = (ticks - due).clamp(0.0, 1.0);
        Step { ticks: ticks as u64, share: 1.0 - self.lead }
    }

    /// How far this frame is past the last tick.
    fn due_after(&mut self, interval: f64) -> f64 {
        if self.intervals.len() == SAMPLES {
            self.intervals.pop_front();
        }
        self.intervals.push_back(interval);
        let counted = self.period().and_then(|period| Some((period, whole_periods(interval, period)?)));
        let Some((period, refreshes)) = counted else { return interval - self.lead };
        let per_tick = period.recip().round();
        if (per_tick * period - 1.0).abs() < LOCK_RANGE {
            (refreshes - (self.lead * per_tick).round()) / per_tick
        } else {
            refreshes * period - self.lead
        }
    }

    /// In ticks. The median tells how many refreshes each interval spans, and in their sum the jitter cancels out.
    /// `None` if the frames keep to no period, as rounding them would then make the game run fast.
    fn period(&self) -> Option<f64> {
        let mut sorted = Vec::from(self.intervals.clone());
        sorted.sort_by(f64::total_cmp);
        let median = sorted[sorted.len() / 2];
        let regular = sorted.iter().filter_map(|interval| Some((interval, whole_periods(*interval, median)?)));
        let is_regular = regular.clone().count() as f64 >= REGULAR_SHARE * sorted.len() as f64;
        let (time, refreshes) = regular.fold((0.0, 0.0), |sum, (time, refreshes)| (sum.0 + time, sum.1 + refreshes));
        is_regular.then_some(time / refreshes)
    }
}

/// `None` too if the period is 0 or NaN, as when a coarse clock gives the same time again and again.
fn whole_periods(interval: f64, period: f64) -> Option<f64> {
    let periods = interval / period;
    Some(periods.round()).filter(|whole| *whole >= 1.0 && (periods - whole).abs() < JITTER)
}

#[cfg(test)]
mod tests {
    use snout_sim::Rng;

    use super::*;

    /// Frames before these aren't judged.
    const SETTLING: usize = 30;

    /// The steps for frames at these times, each of which is reported up to `jitter` seconds late.
    fn steps(times: impl Iterator<Item = f64>, jitter: f64) -> Vec<Step> {
        let (mut pacer, mut rng) = (Pacer::default(), Rng::with_seed(7));
        times.map(|time| pacer.frame(Duration::from_secs_f64(time + rng.f64() * jitter))).collect()
    }

    /// A minute on a display, with timestamps that are up to 2 ms late.
    fn minute_at(hertz: f64) -> Vec<Step> {
        steps((0..(60.0 * hertz) as u32).map(|frame| f64::from(frame) / hertz), 0.002)
    }

    /// How far the picture moves on in each frame, in ticks.
    fn motion(steps: &[Step]) -> Vec<f64> {
        steps.windows(2).map(|pair| pair[1].ticks as f64 + pair[1].share - pair[0].share).collect()
    }

    #[test]
    fn near_sixty_hertz_every_frame_shows_one_new_tick() {
        for hertz in [59.94, 60.0, 60.05] {
            assert!(minute_at(hertz)[SETTLING..].iter().all(|step| *step == Step { ticks: 1, share: 1.0 }), "{hertz}");
        }
    }

    #[test]
    fn at_any_rate_motion_is_even_and_keeps_time() {
        for hertz in [24.0, 30.0, 50.0, 75.0, 90.0, 119.88, 120.0, 144.0, 165.0] {
            let steps = minute_at(hertz);
            let worst =
                motion(&steps)[SETTLING..].iter().map(|it| (it * hertz / 60.0 - 1.0).abs()).max_by(f64::total_cmp);
            assert!(worst < Some(0.02), "a frame's motion is off by {worst:?} at {hertz} Hz");
            let ticks: u64 = steps.iter().map(|step| step.ticks).sum();
            assert!((3595..=3605).contains(&ticks), "{ticks} ticks at {hertz} Hz");
            assert!(steps.iter().all(|step| step.share > 0.0 && step.share <= 1.0));
        }
    }

    #[test]
    fn a_missed_refresh_is_made_up_at_once() {
        let steps = steps((0..200).filter(|frame| *frame != 100).map(|frame| f64::from(frame) / 59.94), 0.002);
        assert_eq!(steps[98..103].iter().map(|step| step.ticks).collect::<Vec<_>>(), [1, 1, 2, 1, 1]);
    }

    #[test]
    fn it_keeps_time_when_the_rate_changes_or_has_no_pattern() {
        let mut rng = Rng::with_seed(1);
        let changing = (0..3000).map(|frame| [60.0, 144.0, 75.0][frame / 300 % 3]).map(f64::recip).collect();
        let uneven = (0..3000).map(|_| 0.004 + rng.f64() * 0.03).collect();
        let coarse = (0..3000).map(|frame| if frame % 3 == 0 { 0.02 } else { 0.0 }).collect();
        for intervals in [changing, uneven, coarse] as [Vec<f64>; 3] {
            let times = (0..intervals.len()).map(|frame| intervals[..=frame].iter().sum());
            let ticks: u64 = steps(times, 0.0).iter().map(|step| step.ticks).sum();
            let speed = ticks as f64 * DT / intervals.iter().sum::<f64>();
            assert!((speed - 1.0).abs() < LOCK_RANGE, "{speed}");
        }
    }

    #[test]
    fn it_forgets_a_long_stall() {
        let times = (0..100).map(|frame| f64::from(frame) / 60.0 + if frame < 50 { 0.0 } else { 60.0 });
        assert_eq!(steps(times, 0.0)[49..53].iter().map(|step| step.ticks).collect::<Vec<_>>(), [1, 5, 1, 1]);
    }
}
