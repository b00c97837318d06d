//! Where a game stands in its own history, and how it moves on from there.

use std::ops::RangeInclusive;

/// The slowest and the fastest that a game can be played.
const SPEEDS: RangeInclusive<f64> = 1.0 / 64.0..=4.0;

pub struct Timeline {
    position: u32,
    is_paused: bool,
    speed: f64,
    /// The part of a tick that slow motion has yet to run.
    owed: f64,
    mark: Option<RangeInclusive<u32>>,
    reloads: Vec<u32>,
}

impl Timeline {
    pub(crate) fn new(position: u32) -> Self {
        Self { position, is_paused: false, speed: 1.0, owed: 0.0, mark: None, reloads: Vec::new() }
    }

    /// The ticks that can be gone to.
    pub fn span(&self) -> RangeInclusive<u32> {
        self.position..=self.position
    }

    /// The tick that the game has just finished.
    pub fn position(&self) -> u32 {
        self.position
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether ticks take the recorded input, and not the player's.
    pub fn is_replaying(&self) -> bool {
        false
    }

    /// 1 is real time.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The stretch that each save plays again.
    pub fn mark(&self) -> Option<RangeInclusive<u32>> {
        self.mark.clone()
    }

    /// About how much memory the history takes.
    pub fn bytes(&self) -> usize {
        0
    }

    /// The ticks after which the code changed, in order.
    pub fn reloads(&self) -> Vec<u32> {
        self.reloads.clone()
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        if !speed.is_nan() {
            self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        }
    }

    pub(crate) fn set_mark(&mut self, mark: Option<RangeInclusive<u32>>) {
        self.mark = mark.filter(|mark| mark.start() < mark.end());
    }

    /// How many ticks to run while the clock gives `ticks`.
    pub(crate) fn pace(&mut self, ticks: u64) -> u64 {
        self.owed += if self.is_paused { 0.0 } else { ticks as f64 * self.speed };
        let due = self.owed.floor();
        self.owed -= due;
        due as u64
    }

    pub(crate) fn note_tick(&mut self, tick: u32) {
        self.position = tick;
    }

    pub(crate) fn note_reload(&mut self) {
        self.reloads.push(self.position);
    }
}
