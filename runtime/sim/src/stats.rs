//! Where a game's time goes, and how often each fast path runs.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::{Callback, KindId, Name, StateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Input,
    Scent,
    Rules,
    Update,
    Steer,
    Movement,
    Detection,
    Handlers,
    Removal,
    Draw,
}

impl Phase {
    pub const NAMES: [&str; 10] = [
        "input",
        "scent",
        "rules",
        "update",
        "steer",
        "movement",
        "pair detection",
        "pair handlers",
        "removal",
        "draw",
    ];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub calls: u64,
    pub time: Duration,
}

/// The time since any fixed moment.
pub type Clock = fn() -> Duration;

/// Totals since they were last reset. No time is measured without a `clock`.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub clock: Option<Clock>,
    pub phases: [Duration; Phase::NAMES.len()],
    /// How many times each phase has run.
    pub runs: [u64; Phase::NAMES.len()],
    /// The time that the runtime spends steering and moving each kind.
    pub kinds: FxHashMap<KindId, Duration>,
    /// Each callback's own time, by its label.
    pub callbacks: FxHashMap<Name, Cost>,
    /// The time that each state takes to steer, and that callbacks take for the entities in it.
    pub states: FxHashMap<(KindId, StateId), Duration>,
    /// Each whole tick, as its host has timed it.
    pub ticks: Vec<Duration>,
    pub fast_paths: FastPaths,
}

/// How much work each fast path has taken on, so that a test can tell that it ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct FastPaths {
    /// Passes that sampled a `smell` trigger for all the entities in a state.
    pub smell_passes: u64,
    /// Entities that were steered by a scent in vector lanes, and needed no slow path.
    pub vector_steers: u64,
    /// Moves that needed no sweep.
    pub unswept_moves: u64,
    /// Moves close by scenery that needed no solver.
    pub unsolved_moves: u64,
    /// Entities that pair detection ruled out before it built a grid.
    pub filtered_out: u64,
    /// Grids that pair detection kept from the tick before.
    pub reused_grids: u64,
    /// Searches of a kind that had its grid, and its k-d tree.
    pub grid_searches: u64,
    pub tree_searches: u64,
    /// Nodes that steering has searched, for all who share each goal.
    pub route_nodes: u64,
}

impl Stats {
    pub fn charge(&mut self, callback: &Callback, state: Option<(KindId, StateId)>, time: Duration) {
        let cost = self.callbacks.entry(callback.label.clone()).or_default();
        cost.calls += 1;
        cost.time += time;
        state.into_iter().for_each(|state| *self.states.entry(state).or_default() += time);
    }
}

/// Splits a run of work into laps.
pub struct Stopwatch(Option<(Clock, Duration)>);

impl Stopwatch {
    #[inline(always)]
    pub fn start(stats: &Stats) -> Self {
        Self(stats.clock.map(|clock| (clock, clock())))
    }

    #[inline(always)]
    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    fn split(&mut self) -> Option<Duration> {
        let (clock, last) = self.0.as_mut()?;
        std::hint::cold_path();
        let now = clock();
        Some(now - std::mem::replace(last, now))
    }

    #[inline(always)]
    pub fn lap(&mut self, stats: &mut Stats, phase: Phase) {
        if let Some(time) = self.split() {
            stats.phases[phase as usize] += time;
            stats.runs[phase as usize] += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn lap_state(&mut self, stats: &mut Stats, kind: KindId, state: StateId) {
        if let Some(time) = self.split() {
            *stats.kinds.entry(kind).or_default() += time;
            *stats.states.entry((kind, state)).or_default() += time;
        }
    }

    /// Splits a lap evenly between entities of these kinds.
    pub(crate) fn lap_shared(&mut self, stats: &mut Stats, kinds: impl ExactSizeIterator<Item = KindId>) {
        if let Some(each) = self.split().and_then(|time| time.checked_div(kinds.len() as u32)) {
            kinds.for_each(|kind| *stats.kinds.entry(kind).or_default() += each);
        }
    }

    #[inline(always)]
    pub(crate) fn lap_kind(&mut self, stats: &mut Stats, kind: KindId) {
        if let Some(time) = self.split() {
            *stats.kinds.entry(kind).or_default() += time;
        }
    }
}
