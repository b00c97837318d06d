//! Pausing, stepping, seeking and replaying a session. With no timeline, it only plays live.
//!
//! Seeking shows what happened, with the code that ran then. Simulating a tick again, with live or recorded
//! input, first reloads the newest code, and overwrites the history.

use std::ops::RangeInclusive;

use super::Session;
use crate::stats::time_tick;
use crate::timeline::{PlayMode, Timeline};

impl Session {
    /// A shipped game has none.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    pub(super) fn set_mode(&mut self, mode: PlayMode) {
        self.timeline.iter_mut().for_each(|timeline| timeline.mode = mode);
    }

    pub(super) fn mode(&self) -> PlayMode {
        self.timeline.as_ref().map_or(PlayMode::Live, |timeline| timeline.mode)
    }

    pub fn pause(&mut self) {
        self.set_mode(PlayMode::Paused);
    }

    /// Plays on from here with the player's input and the newest code. Later history is discarded.
    pub fn play_live(&mut self) {
        self.set_mode(PlayMode::Live);
    }

    /// Plays on from here with the recorded input and the newest code, and pauses where the input ends.
    pub fn play_recorded(&mut self) {
        self.set_mode(PlayMode::Replaying { until: u32::MAX });
    }

    /// Pauses, and steps some ticks back or forward. Past the end of the history, it runs new ticks.
    pub fn step(&mut self, ticks: i32) {
        let Some(timeline) = &self.timeline else { return };
        let target = timeline.position.saturating_add_signed(ticks);
        self.seek(target.min(timeline.history.simulated_to()));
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
        let result = self.game.silently(|game| history.go_to(game, target.min(history.simulated_to())));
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

    /// Simulates the recorded input silently, with the newest code.
    fn run_ahead(&mut self, target: u32) {
        self.reload_if_outdated();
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

    /// Marks a range for each save to replay.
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

    /// Runs as many ticks as the timeline's speed gives for `ticks` of real time.
    pub(super) fn play(&mut self, ticks: u64) {
        if self.mode() != PlayMode::Live {
            self.game.world_mut().input.next.forget_events();
        }
        for _ in 0..self.timeline.as_mut().map_or(ticks, |timeline| timeline.pace(ticks)) {
            let before = self.tick_now();
            match self.mode() {
                PlayMode::Paused => break,
                PlayMode::Live => _ = self.tick_live(),
                PlayMode::Replaying { until } => {
                    // An error doesn't end the replay: it resumes after a fix.
                    if !self.tick_recorded() && self.game.error().is_none() || self.tick_now() >= until {
                        self.pause();
                    }
                }
            }
            if self.tick_now() > before {
                self.pause_at_breakpoints();
            }
        }
    }

    /// Switches from a restored snapshot's code to the newest, unless that doesn't load.
    fn reload_if_outdated(&mut self) {
        if self.game.is_outdated() && self.load_error.is_none() {
            let notes = self.load().unwrap_or_default();
            self.game.add_notices(notes);
        }
        self.reapply_scent_settings();
    }

    fn can_tick(&mut self) -> bool {
        self.reload_if_outdated();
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
        time_tick(&mut self.game, |game| match &mut self.timeline {
            Some(timeline) => timeline.history.run(game, None),
            None => game.tick(),
        });
        self.recorder.iter_mut().for_each(|recorder| recorder.observe(&self.game));
        self.note_position();
        true
    }

    /// Takes the history's input or, past the end of that, that of the file being replayed. Returns whether it ran.
    pub(super) fn tick_recorded(&mut self) -> bool {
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
