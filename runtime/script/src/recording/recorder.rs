//! Makes a recording as a game plays.
//!
//! A recording is always one run of one version of the game, from its start. So it ends when the code changes or
//! the game is edited, and is truncated when the player continues from an earlier tick.

use std::io;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use snout_sim::input::Frame;

use super::{Environment, Event, FORMAT, Header, InputChange, MOST_BYTES, MOST_TICKS, RecordingSink};
use crate::Game;
use crate::vm::digest;

/// The ticks between two hashes: more for a world that takes long to hash.
const CHECK_INTERVAL: std::ops::RangeInclusive<usize> = 30..=600;
const WORK_PER_TICK: usize = 100;
/// A hash that takes more work could drop a frame, so it is skipped unless the user asked for the recording.
const MAX_BACKGROUND_WORK: usize = 30_000;
/// Kept free for the last line.
const END_LINE_BYTES: usize = 200;

pub struct Recorder {
    text: String,
    sink: Option<Box<dyn RecordingSink>>,
    edition: u32,
    /// The last tick that has begun.
    tick: u32,
    /// The last tick with a hash, and the work that the hash took.
    checked: Option<u32>,
    work: usize,
    /// The packs whose saved data has been written, each with the tick of its line.
    saved: Vec<(String, u32)>,
    has_failed: bool,
    has_ended: bool,
    is_incomplete: bool,
    notices: Vec<String>,
}

impl Recorder {
    /// Records a game that has just started, in memory.
    pub fn new(game: &Game) -> Self {
        let options = &game.options;
        let header = Header {
            format: FORMAT,
            seed: options.seed,
            args: options.args.clone(),
            environment: Environment::of(game),
        };
        let mut recorder = Self {
            text: serde_json::to_string(&header).expect("a header is plain data") + "\n",
            sink: None,
            edition: game.editions.running,
            tick: 0,
            checked: None,
            work: 0,
            saved: Vec::new(),
            has_failed: false,
            has_ended: false,
            is_incomplete: false,
            notices: Vec::new(),
        };
        recorder.observe(game);
        recorder
    }

    /// Keeps an empty sink up to date with it, from now on.
    pub fn write_to(&mut self, mut sink: Box<dyn RecordingSink>) -> io::Result<()> {
        sink.append(&self.text)?;
        self.sink = Some(sink);
        Ok(())
    }

    /// Starts again for a game that has restarted. The sink keeps a backup of the run before.
    pub fn restart(&mut self, game: &Game) {
        self.write_end("the game was restarted");
        let (sink, has_ticks) = (self.sink.take(), self.tick > 0);
        *self = Self::new(game);
        let Some(mut sink) = sink else { return };
        let name = sink.name();
        match sink.restart(has_ticks).and_then(|backup| self.write_to(sink).map(|()| backup)) {
            Ok(Some(backup)) => self.notices.push(format!("the recording starts again; the run before is in {backup}")),
            Ok(None) => self.notices.push("the recording starts again".to_owned()),
            Err(error) => self.fail(&name, &error),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether writing to the sink has failed.
    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }

    /// What the user should be told, since this was last asked.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Whether the game is at the recording's last tick, and not rewound.
    fn is_at(&self, game: &Game) -> bool {
        !self.has_ended && game.world().tick == self.tick
    }

    /// Call it before each tick, with the tick's input, and call [`Self::observe`] after.
    pub fn note_input(&mut self, game: &Game, frame: &Frame) {
        if self.is_at(game) && self.tick == MOST_TICKS {
            self.end("it has reached the limit of a day of play");
        } else if self.is_at(game) {
            (self.tick, self.has_failed) = (self.tick + 1, false);
            let change = InputChange::between(&game.world().input.current, frame);
            change.into_iter().for_each(|change| self.write(&Event::Input(change)));
        }
    }

    /// Records the saved data that the game has read since the last call, any error, and a hash if one is due.
    pub fn observe(&mut self, game: &Game) {
        if game.editions.running != self.edition {
            self.end("the game was reloaded");
        }
        if !self.is_at(game) {
            return;
        }
        let is_new = |name: &str| self.saved.iter().all(|(known, _)| known != name);
        for (of, data) in game.services.saves.initial_data(is_new) {
            self.saved.push((of.clone(), self.tick));
            self.write(&Event::Saved { of, data: &RawValue::from_string(data).expect("saved data is JSON") });
        }
        if let Some(error) = game.error().filter(|_| !self.has_failed) {
            self.has_failed = true;
            self.write(&Event::Error(format!("{:.1000}", error.to_string())));
        }
        let interval = (self.work / WORK_PER_TICK).clamp(*CHECK_INTERVAL.start(), *CHECK_INTERVAL.end()) as u32;
        let is_affordable = self.sink.is_some() || self.work <= MAX_BACKGROUND_WORK;
        if is_affordable && self.checked.is_none_or(|checked| self.tick - checked >= interval) {
            self.check(game);
        }
    }

    /// Writes a hash now, as the recording may be about to end. A tick that failed gets none, since a fix
    /// would change it.
    pub fn check(&mut self, game: &Game) {
        if self.is_at(game) && self.checked != Some(self.tick) && game.error().is_none() {
            self.checked = Some(self.tick);
            if let Ok((hash, work)) = game.observe(digest::observable) {
                self.work = work;
                self.write(&Event::Hash(format!("{hash:016x}")));
            }
        }
    }

    /// Truncates the recording to the game's current tick.
    pub fn cut(&mut self, game: &Game) {
        let tick = game.world().tick;
        if self.has_ended || tick >= self.tick {
            return;
        }
        let is_later = |line: &&str| serde_json::from_str(line).is_ok_and(|(at, IgnoredAny): (u32, _)| at > tick);
        let later: usize = self.text.split_inclusive('\n').rev().take_while(is_later).map(str::len).sum();
        self.text.truncate(self.text.len() - later);
        self.saved.retain(|(_, at)| *at <= tick);
        (self.tick, self.checked) = (tick, self.checked.filter(|checked| *checked <= tick));
        let length = self.text.len();
        self.with_sink(|sink| sink.truncate(length));
    }

    /// Ends the recording while the game goes on.
    pub fn end(&mut self, reason: &str) {
        if !self.has_ended && self.sink.is_some() {
            self.notices.push(format!("the recording ends at tick {}, because {reason}", self.tick));
        }
        self.write_end(reason);
    }

    /// Ends the recording with the run.
    pub fn finish(&mut self, game: &Game) {
        self.observe(game);
        self.check(game);
        self.write_end("the run ended");
    }

    fn write_end(&mut self, reason: &str) {
        self.write(&Event::End(reason.to_owned()));
        self.has_ended = true;
    }

    fn write(&mut self, event: &Event) {
        if self.has_ended {
            return;
        }
        let line = serde_json::to_string(&(self.tick, event)).expect("an event is plain data") + "\n";
        if !matches!(event, Event::End(_)) && self.text.len() + line.len() + END_LINE_BYTES > MOST_BYTES {
            return self.end(&format!("it has reached the limit of {} MiB", MOST_BYTES >> 20));
        }
        self.text.push_str(&line);
        self.with_sink(|sink| sink.append(&line));
    }

    fn with_sink(&mut self, work: impl FnOnce(&mut dyn RecordingSink) -> io::Result<()>) {
        let Some(sink) = &mut self.sink else { return };
        if let Err(error) = work(&mut **sink) {
            let name = sink.name();
            self.fail(&name, &error);
        }
    }

    fn fail(&mut self, sink_name: &str, error: &io::Error) {
        self.notices.push(format!("the recording stops at tick {}: can't write {sink_name}: {error}", self.tick));
        (self.is_incomplete, self.has_ended) = (true, true);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.write_end("the run was cut short");
    }
}
