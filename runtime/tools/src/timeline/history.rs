//! A game's last minute: a snapshot now and then, and the input of every tick.
//!
//! Any tick is reached by restoring the keyframe before it and running the ticks between again. So wherever
//! something other than input has steered the game, such as a reload, there is a keyframe.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use snout_script::snapshot::Snapshot;
use snout_script::{Game, Result};
use snout_sim::input::Frame;

pub const TICKS: u32 = 3600;
pub const MOST_BYTES: usize = 256 << 20;
/// Between two keyframes, ticks take this many times as long as a keyframe does. That bounds both what history
/// adds to a tick, and how long a jump takes.
const WORK_PER_KEYFRAME: u32 = 25;
/// What regular keyframes may fill. The rest is for the others, and for input.
const REGULAR_BYTES: usize = MOST_BYTES / 4 * 3;

struct Keyframe {
    snapshot: Snapshot,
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
    settled: u32,
    /// When a keyframe was last tried, and the time that ticks have taken since.
    tried_at: u32,
    work: Duration,
    /// What the last two took. One alone may have been held up by another program.
    costs: [Duration; 2],
    is_failing: bool,
    pub notices: Vec<String>,
}

impl History {
    pub fn new(game: &mut Game) -> Self {
        let tick = game.world().tick;
        let mut history = Self { start: tick, settled: tick, ..Self::default() };
        if game.has_started() {
            history.add_keyframe(game);
        }
        history
    }

    pub fn span(&self) -> RangeInclusive<u32> {
        let end = self.start + self.inputs.len() as u32;
        self.start.max(end.saturating_sub(TICKS))..=end
    }

    pub fn settled(&self) -> u32 {
        self.settled
    }

    pub fn bytes(&self) -> usize {
        self.keyframes.iter().map(|it| it.snapshot.bytes()).sum::<usize>() + self.inputs.capacity() * size_of::<Frame>()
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

    fn unsettle_after(&mut self, tick: u32) {
        while self.keyframes.pop_back_if(|last| last.snapshot.tick() > tick).is_some() {}
        (self.settled, self.tried_at) = (tick, self.tried_at.min(tick));
    }

    /// Runs a tick anew, with the input given or else the player's. What had followed is no longer known.
    pub fn run(&mut self, game: &mut Game, input: Option<Frame>) {
        let (before, files_read) = (game.world().tick, game.files_read());
        self.unsettle_after(before);
        let started = Instant::now();
        match input {
            Some(input) => game.tick_with(input),
            None => game.tick(),
        }
        self.work += started.elapsed();
        self.settled = game.world().tick;
        if self.keyframes.is_empty() {
            self.start = self.settled;
        } else if self.settled > *self.span().end() {
            self.inputs.push_back(game.world().input.current.clone());
        }
        // The file may change, and an error may be one of time or memory, so neither can be counted on to recur.
        let is_unrepeatable = game.files_read() != files_read || game.error().is_some();
        if self.is_due() || is_unrepeatable && !self.is_failing {
            self.add_keyframe(game);
        }
    }

    fn is_due(&self) -> bool {
        let ticks = self.settled - self.tried_at;
        let has_room = |last: &Keyframe| ticks as usize * (REGULAR_BYTES / TICKS as usize) >= last.snapshot.bytes();
        let is_paid_for = self.work >= self.costs[0].min(self.costs[1]) * WORK_PER_KEYFRAME;
        ticks >= TICKS || is_paid_for && self.keyframes.back().is_some_and(has_room)
    }

    /// Makes the game, as it is now, the last thing known to have happened.
    pub fn add_keyframe(&mut self, game: &mut Game) {
        let (started, tick) = (Instant::now(), game.world().tick);
        self.unsettle_after(tick);
        let replaced = self.keyframes.pop_back_if(|last| last.snapshot.tick() == tick);
        let is_reload = replaced.is_some_and(|replaced| replaced.is_reload);
        let failure = game.snapshot().map(|snapshot| self.keyframes.push_back(Keyframe { snapshot, is_reload })).err();
        if let Some(error) = &failure {
            self.notices.extend((!self.is_failing).then(|| format!("rewinding is off: {error}")));
            (self.keyframes, self.inputs, self.start) = (VecDeque::new(), VecDeque::new(), tick);
        }
        self.trim();
        (self.tried_at, self.work, self.is_failing) = (tick, Duration::ZERO, failure.is_some());
        self.costs = [started.elapsed(), self.costs[0]];
    }

    /// Adds a keyframe for a game that has just been reloaded.
    pub fn add_reload(&mut self, game: &mut Game) {
        self.add_keyframe(game);
        self.keyframes.back_mut().into_iter().for_each(|keyframe| keyframe.is_reload = true);
    }

    fn trim(&mut self) {
        let mut excess = self.bytes().saturating_sub(MOST_BYTES);
        while let Some(second) = self.keyframes.get(1).map(|it| it.snapshot.tick())
            && (excess > 0 || second <= *self.span().start())
        {
            excess = excess.saturating_sub(self.keyframes.pop_front().map_or(0, |first| first.snapshot.bytes()));
            self.inputs.drain(..(second - self.start) as usize);
            self.start = second;
        }
    }

    /// Takes the game to a tick that is settled, as it was then.
    pub fn go_to(&mut self, game: &mut Game, tick: u32) -> Result<()> {
        let now = game.world().tick;
        if now == self.settled && self.tried_at != now && now != tick {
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
