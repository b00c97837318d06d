//! The rewind buffer of a game's last minute: snapshots as keyframes, and the input of every tick.
//!
//! Any tick is reached by restoring the keyframe before it and running the ticks between again. So wherever
//! something other than input has changed the game, such as a reload, there is a keyframe.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use snout_script::snapshot::Snapshot;
use snout_script::{Game, Result};
use snout_sim::input::Frame;

pub const TICKS: u32 = 3600;
pub const MOST_BYTES: usize = 384 << 20;
/// Between two keyframes, ticks take this many times as long as a keyframe does. That bounds both what history
/// adds to a tick, and how long a seek takes. Down to the least, it gives way to keep a seek within its time.
const WORK_PER_KEYFRAME: u32 = 25;
const LEAST_WORK_PER_KEYFRAME: u32 = 11;
const SEEK_TIME: Duration = Duration::from_millis(25);
/// The memory for periodic keyframes. The rest is for those of edits and reloads, and for input.
const REGULAR_BYTES: usize = MOST_BYTES / 4 * 3;

struct Keyframe {
    snapshot: Snapshot,
    /// What it adds to the keyframes before it.
    bytes: usize,
    /// Whether the code changed at this tick.
    is_reload: bool,
}

#[derive(Default)]
pub(crate) struct History {
    /// In order. There are none only if the game can't be snapshotted.
    keyframes: VecDeque<Keyframe>,
    /// The input of each tick after `start`, which is the first keyframe's.
    inputs: VecDeque<Frame>,
    start: u32,
    /// The last tick whose outcome is known. After a change in the past, there is input beyond it.
    simulated_to: u32,
    /// The tick that an error has cut short, until it is run again or the code changes.
    failed_at: Option<u32>,
    /// When a keyframe was last tried, and the time that ticks have taken since.
    tried_at: u32,
    work: Duration,
    /// How long the last two keyframes took. The minimum is used, since either may have been preempted.
    costs: [Duration; 2],
    is_failing: bool,
    pub notices: Vec<String>,
}

impl History {
    pub fn new(game: &mut Game) -> Self {
        let tick = game.world().tick;
        let mut history = Self { start: tick, simulated_to: tick, ..Self::default() };
        if game.has_started() {
            history.add_keyframe(game);
        }
        history
    }

    pub fn span(&self) -> RangeInclusive<u32> {
        let end = self.start + self.inputs.len() as u32;
        self.start.max(end.saturating_sub(TICKS))..=end
    }

    pub fn simulated_to(&self) -> u32 {
        self.simulated_to
    }

    pub fn has_failed_at(&self, tick: u32) -> bool {
        self.failed_at == Some(tick)
    }

    pub fn bytes(&self) -> usize {
        self.keyframes.iter().map(|it| it.bytes).sum::<usize>() + self.inputs.capacity() * size_of::<Frame>()
    }

    pub fn reloads(&self) -> impl Iterator<Item = u32> {
        let reloads = self.keyframes.iter().filter(|it| it.is_reload).map(|it| it.snapshot.tick());
        reloads.filter(|tick| self.span().contains(tick))
    }

    pub fn input_after(&self, tick: u32) -> Option<&Frame> {
        self.inputs.get(tick.checked_sub(self.start)? as usize)
    }

    pub fn forget_input_after(&mut self, tick: u32) {
        self.inputs.truncate(tick.saturating_sub(self.start) as usize);
    }

    fn invalidate_after(&mut self, tick: u32) {
        while self.keyframes.pop_back_if(|last| last.snapshot.tick() > tick).is_some() {}
        self.failed_at.take_if(|failed| *failed > tick);
        (self.simulated_to, self.tried_at) = (tick, self.tried_at.min(tick));
    }

    /// Simulates a tick with the input given, or else the player's. It invalidates all later keyframes.
    pub fn run(&mut self, game: &mut Game, input: Option<Frame>) {
        let (before, files_read) = (game.world().tick, game.files_read());
        self.invalidate_after(before);
        let started = Instant::now();
        match input {
            Some(input) => game.tick_with(input),
            None => game.tick(),
        }
        self.work += started.elapsed();
        self.simulated_to = game.world().tick;
        self.failed_at = game.error().map(|_| self.simulated_to).filter(|tick| *tick > before);
        if self.keyframes.is_empty() {
            self.start = self.simulated_to;
        } else if self.simulated_to > *self.span().end() {
            self.inputs.push_back(game.world().input.current.clone());
        }
        // The file may change, and an error may be a time or memory limit, so a replay may differ.
        let is_unrepeatable = game.files_read() != files_read || game.error().is_some();
        if self.is_due() || is_unrepeatable && !self.is_failing {
            self.add_keyframe(game);
        } else {
            // Freeing a keyframe takes time too, so it is best done in another tick than taking one.
            self.trim(|_| false);
        }
    }

    fn is_due(&self) -> bool {
        let ticks = self.simulated_to - self.tried_at;
        let has_room =
            |last: &Keyframe| ticks as usize * (REGULAR_BYTES / TICKS as usize) >= last.snapshot.added_bytes();
        let cost = self.costs[0].min(self.costs[1]);
        let is_amortised = self.work >= SEEK_TIME.clamp(cost * LEAST_WORK_PER_KEYFRAME, cost * WORK_PER_KEYFRAME);
        ticks >= TICKS || is_amortised && self.keyframes.back().is_some_and(has_room)
    }

    /// Takes a snapshot of the game as it is now, and invalidates all later keyframes.
    pub fn add_keyframe(&mut self, game: &mut Game) {
        let (started, tick) = (Instant::now(), game.world().tick);
        self.invalidate_after(tick);
        let replaced = self.keyframes.pop_back_if(|last| last.snapshot.tick() == tick);
        let is_reload = replaced.is_some_and(|replaced| replaced.is_reload);
        let snapshot = game.snapshot_after(self.keyframes.back().map(|last| &last.snapshot));
        let keyframe = snapshot.map(|snapshot| Keyframe { bytes: snapshot.added_bytes(), snapshot, is_reload });
        let failure = keyframe.map(|keyframe| self.keyframes.push_back(keyframe)).err();
        if let Some(error) = &failure {
            self.notices.extend((!self.is_failing).then(|| format!("rewinding is off: {error}")));
            (self.keyframes, self.inputs, self.start) = (VecDeque::new(), VecDeque::new(), tick);
        }
        self.trim(|history| history.bytes() > MOST_BYTES);
        (self.tried_at, self.work, self.is_failing) = (tick, Duration::ZERO, failure.is_some());
        self.costs = [started.elapsed(), self.costs[0]];
    }

    /// Adds a keyframe for a game that has just been reloaded.
    pub fn add_reload(&mut self, game: &mut Game) {
        self.failed_at = None;
        self.add_keyframe(game);
        self.keyframes.back_mut().into_iter().for_each(|keyframe| keyframe.is_reload = true);
    }

    /// Drops the oldest keyframes, while the last minute doesn't need them or the history `is_too_large`.
    fn trim(&mut self, is_too_large: fn(&Self) -> bool) {
        while let Some(second) = self.keyframes.get(1).map(|it| it.snapshot.tick())
            && (second <= *self.span().start() || is_too_large(self))
        {
            self.keyframes.pop_front();
            self.keyframes[0].bytes = self.keyframes[0].snapshot.bytes();
            self.inputs.drain(..(second - self.start) as usize);
            self.start = second;
        }
    }

    /// Restores the game to a tick no later than [`Self::simulated_to`].
    pub fn go_to(&mut self, game: &mut Game, tick: u32) -> Result<()> {
        let now = game.world().tick;
        if now == self.simulated_to && self.tried_at != now && now != tick {
            self.add_keyframe(game);
        }
        let Some(keyframe) = self.keyframe_for(tick).filter(|_| now != tick) else { return Ok(()) };
        let is_on_the_way = (keyframe.tick()..tick).contains(&now) && game.error().is_none();
        if !is_on_the_way {
            game.restore(keyframe).map_err(|error| error.within("can't rewind"))?;
        }
        let from = game.world().tick;
        (from..tick).filter_map(|before| self.input_after(before)).for_each(|input| game.tick_with(input.clone()));
        Ok(())
    }

    /// The latest at or before a tick.
    fn keyframe_for(&self, tick: u32) -> Option<&Snapshot> {
        self.keyframes.iter().rev().map(|it| &it.snapshot).find(|snapshot| snapshot.tick() <= tick)
    }
}
