//! A game's position in its rewind history, with the play mode, the speed and the marked range.

mod history;

use std::ops::RangeInclusive;

use snout_script::Game;

pub(crate) use history::History;
pub use history::{MOST_BYTES, TICKS};

/// The slowest and the fastest that a game can be played.
const SPEEDS: RangeInclusive<f64> = 1.0 / 64.0..=4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlayMode {
    Paused,
    Live,
    /// It pauses at this tick, or where the input ends.
    Replaying {
        until: u32,
    },
}

pub struct Timeline {
    pub(crate) history: History,
    pub(crate) position: u32,
    pub(crate) mode: PlayMode,
    speed: f64,
    /// Accumulates fractions of a tick in slow motion.
    accumulator: f64,
    mark: Option<RangeInclusive<u32>>,
}

impl Timeline {
    pub(crate) fn new(game: &mut Game) -> Self {
        let (history, position) = (History::new(game), game.world().tick);
        Self { history, position, mode: PlayMode::Live, speed: 1.0, accumulator: 0.0, mark: None }
    }

    /// The ticks that a seek can reach.
    pub fn span(&self) -> RangeInclusive<u32> {
        self.history.span()
    }

    /// The tick that the game has just finished.
    pub fn position(&self) -> u32 {
        self.position
    }

    pub fn is_paused(&self) -> bool {
        self.mode == PlayMode::Paused
    }

    /// Whether it is playing the recorded input, and not the player's.
    pub fn is_replaying(&self) -> bool {
        matches!(self.mode, PlayMode::Replaying { .. })
    }

    /// 1 is real time.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The range that each save replays, as far as it is still in the history.
    pub fn mark(&self) -> Option<RangeInclusive<u32>> {
        let mark = self.mark.as_ref().map(|mark| self.nearest(*mark.start())..=self.nearest(*mark.end()));
        mark.filter(|mark| mark.start() < mark.end())
    }

    /// About how much memory the history takes.
    pub fn bytes(&self) -> usize {
        self.history.bytes()
    }

    /// The ticks after which the code changed, in order.
    pub fn reloads(&self) -> Vec<u32> {
        self.history.reloads().collect()
    }

    pub(crate) fn nearest(&self, tick: u32) -> u32 {
        tick.clamp(*self.span().start(), *self.span().end())
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        if !speed.is_nan() {
            self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        }
    }

    pub(crate) fn set_mark(&mut self, mark: Option<RangeInclusive<u32>>) {
        self.mark = mark;
    }

    /// How many ticks to run for `ticks` of real time.
    pub(crate) fn pace(&mut self, ticks: u64) -> u64 {
        self.accumulator += if self.is_paused() { 0.0 } else { ticks as f64 * self.speed };
        let due = self.accumulator.floor();
        self.accumulator -= due;
        due as u64
    }
}
