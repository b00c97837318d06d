//! Moving a session through time. With no timeline, it only plays on.
//!
//! Going to a tick shows what happened, with the code that ran then. Running a tick anew, be it with the player's
//! input or the recorded one, first brings the code up to date, and replaces what happened.

use std::ops::RangeInclusive;

use super::Session;
use crate::timeline::{Motion, Timeline};

impl Session {
    /// A shipped game has none.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    pub(super) fn set_motion(&mut self, motion: Motion) {
        self.timeline.iter_mut().for_each(|timeline| timeline.motion = motion);
    }

    pub(super) fn motion(&self) -> Motion {
        self.timeline.as_ref().map_or(Motion::Live, |timeline| timeline.motion)
    }

    pub fn pause(&mut self) {
        self.set_motion(Motion::Paused);
    }

    /// Plays on from here with the player's input and the newest code. What came after is forgotten.
    pub fn play_live(&mut self) {
        self.set_motion(Motion::Live);
    }

    /// Plays on from here with the recorded input and the newest code, and pauses where the input ends.
    pub fn play_recorded(&mut self) {
        self.set_motion(Motion::Replaying { until: u32::MAX });
    }

    /// Pauses, and goes some ticks back or on. Past the end of the history, it runs new ticks.
    pub fn step(&mut self, ticks: i32) {
        let Some(timeline) = &self.timeline else { return };
        let target = timeline.position.saturating_add_signed(ticks);
        self.seek(target.min(timeline.history.settled()));
        while self.tick_now() < target && (self.tick_recorded() || self.tick_live()) {}
    }

    /// Pauses at the nearest tick of the history, as it really was. If something before that tick has been
    /// changed since, it is shown as it would now be.
    pub fn seek(&mut self, tick: u32) {
        self.pause();
        let Some(timeline) = &self.timeline else { return };
        let target = timeline.nearest(tick);
        if target == timeline.position {
            return;
        }
        self.check_recording();
        let Some(Timeline { history, .. }) = &mut self.timeline else { return };
        let result = self.game.silently(|game| history.go_to(game, target.min(history.settled())));
        // An error that is met again was logged the first time.
        self.error_is_logged = self.game.error().is_some();
        // A restore that runs out of memory may leave the game half restored.
        if let Err(error) = result {
            self.game.add_notices(vec![error.to_string()]);
            self.recorder.iter_mut().for_each(|recorder| recorder.end("a rewind failed"));
        }
        if self.tick_now() < target {
            self.run_ahead(target);
        }
        self.note_position();
    }

    /// Finds out where the recorded input leads now.
    fn run_ahead(&mut self, target: u32) {
        self.catch_up();
        let Some(Timeline { history, .. }) = &mut self.timeline else { return };
        self.game.silently(|game| {
            let from = game.world().tick;
            for before in from..target {
                match history.input_after(before).cloned().filter(|_| game.error().is_none()) {
                    Some(input) => history.run(game, Some(input)),
                    None => break,
                }
            }
        });
    }

    /// From 1/64 to 4, where 1 is real time.
    pub fn set_speed(&mut self, speed: f64) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_speed(speed));
    }

    /// Chooses a stretch for each save to play again.
    pub fn set_mark(&mut self, mark: Option<RangeInclusive<u32>>) {
        self.timeline.iter_mut().for_each(|timeline| timeline.set_mark(mark.clone()));
    }

    pub(super) fn add_keyframe(&mut self) {
        self.timeline.iter_mut().for_each(|timeline| timeline.history.add_keyframe(&mut self.game));
    }

    pub(super) fn tick_now(&self) -> u32 {
        self.game.world().tick
    }

    fn note_position(&mut self) {
        let tick = self.tick_now();
        self.timeline.iter_mut().for_each(|timeline| timeline.position = tick);
    }

    /// Runs as many ticks as the timeline wants while the clock gives `ticks`.
    pub(super) fn play(&mut self, ticks: u64) {
        if self.motion() != Motion::Live {
            self.game.world_mut().input.next.forget_events();
        }
        for _ in 0..self.timeline.as_mut().map_or(ticks, |timeline| timeline.pace(ticks)) {
            match self.motion() {
                Motion::Paused => break,
                Motion::Live => _ = self.tick_live(),
                Motion::Replaying { until } => {
                    // An error only holds it still, until a fix lets it go on.
                    if !self.tick_recorded() && self.game.error().is_none() || self.tick_now() >= until {
                        self.pause();
                    }
                }
            }
        }
    }

    /// Switches from the past's code to the newest, unless that doesn't load.
    fn catch_up(&mut self) {
        if self.game.is_outdated() && self.load_error.is_none() {
            let notes = self.load().unwrap_or_default();
            self.game.add_notices(notes);
        }
        self.tune_again();
    }

    fn can_tick(&mut self) -> bool {
        self.catch_up();
        self.game.error().is_none() && !self.game.wants_to_quit()
    }

    /// Returns whether it ran.
    fn tick_live(&mut self) -> bool {
        if !self.can_tick() {
            return false;
        }
        let now = self.tick_now();
        self.timeline.iter_mut().for_each(|timeline| timeline.history.forget_input_after(now));
        self.playback = None;
        self.game.world_mut().input.take_over();
        if let Some(recorder) = &mut self.recorder {
            recorder.cut(&self.game);
            recorder.note_input(&self.game, &self.game.world().input.next);
        }
        match &mut self.timeline {
            Some(timeline) => timeline.history.run(&mut self.game, None),
            None => self.game.tick(),
        }
        self.recorder.iter_mut().for_each(|recorder| recorder.observe(&self.game));
        self.note_position();
        true
    }

    /// Takes the history's input or, past the end of that, the file's that is being replayed. Returns whether it ran.
    fn tick_recorded(&mut self) -> bool {
        let remembered = self.timeline().and_then(|it| it.history.input_after(self.tick_now())).cloned();
        let is_from_file = remembered.is_none();
        if is_from_file && self.playback.is_none() || !self.can_tick() {
            return false;
        }
        let Some(input) = remembered.or_else(|| self.playback.as_mut()?.next_frame()) else { return false };
        self.timeline.iter_mut().for_each(|timeline| timeline.history.run(&mut self.game, Some(input.clone())));
        self.note_position();
        if is_from_file {
            self.compare_with_file();
        }
        true
    }
}
