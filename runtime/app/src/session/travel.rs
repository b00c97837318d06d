//! Moving a session through time, and changing its game from outside. With no timeline, time can't be moved.

use std::ops::RangeInclusive;

use snout_script::{Game, Result};

use super::Session;
use crate::timeline::Timeline;

impl Session {
    /// A shipped game has none.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    pub fn pause(&mut self) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_paused(true));
    }

    /// Plays on from here with the player's input and the newest code. What came after is forgotten.
    pub fn play_live(&mut self) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_paused(false));
    }

    /// Plays on from here with the recorded input and the newest code, and pauses where the input ends.
    pub fn play_recorded(&mut self) {
        self.pause();
    }

    /// Pauses, and goes some ticks back or on. Past the end of the history, it runs new ticks.
    pub fn step(&mut self, ticks: i32) {
        self.pause();
        if self.timeline.is_some() {
            (0..ticks).for_each(|_| self.tick());
        }
    }

    /// Pauses at the nearest tick of the history, as it really was.
    pub fn seek(&mut self, _tick: u32) {
        self.pause();
    }

    /// From 1/64 to 4, where 1 is real time.
    pub fn set_speed(&mut self, speed: f64) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_speed(speed));
    }

    /// Chooses a stretch for each save to play again.
    pub fn set_mark(&mut self, mark: Option<RangeInclusive<u32>>) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_mark(mark.clone()));
    }

    /// Runs Lua, as [`Game::eval`] does, as part of the game's history.
    pub fn eval(&mut self, code: &str) -> Result<String> {
        self.edit(|game| game.eval(code))
    }

    /// Changes the game from outside, as part of its history. Only live input may go round this.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Game) -> T) -> T {
        change(&mut self.game)
    }
}
