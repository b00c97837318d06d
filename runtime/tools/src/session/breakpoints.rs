//! Breakpoints: the game pauses after a tick in which an entity enters a state, or a pair rule begins a contact.
//!
//! They only read the world's trace, so they can't change the game, and can be asked about the past too.

use std::ops::RangeInclusive;

use snout_sim::entities::Row;
use snout_sim::trace::PairKey;
use snout_sim::{EntityId, KindId, Name, World};

use super::Session;

#[derive(Clone, Debug, PartialEq)]
pub enum Breakpoint {
    /// `name` is the entity's, which may be despawned.
    State {
        kind: KindId,
        entity: EntityId,
        name: String,
        state: Name,
    },
    Pair(PairKey),
}

impl Breakpoint {
    pub fn on_state(world: &World, row: Row, state: Name) -> Self {
        Self::State { kind: row.kind, entity: world.table(row).ids[row.index()], name: world.name_of(row), state }
    }

    fn last_hit(&self, world: &World, ticks: RangeInclusive<u32>) -> Option<u32> {
        match self {
            Self::State { kind, entity, state, .. } => world.trace.as_ref()?.last_entry(*kind, *entity, state, ticks),
            Self::Pair(pair) => world.trace.as_ref()?.last_hit(pair, ticks),
        }
    }
}

impl std::fmt::Display for Breakpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::State { name, state, .. } => write!(formatter, "{name} enters {state}"),
            Self::Pair(PairKey { selectors: [first, second], .. }) => write!(formatter, "{first} meets {second}"),
        }
    }
}

impl Session {
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints
    }

    /// Sets a breakpoint, or clears it if it is set.
    pub fn toggle_breakpoint(&mut self, breakpoint: Breakpoint) {
        match self.breakpoints.iter().position(|it| *it == breakpoint) {
            Some(index) => _ = self.breakpoints.remove(index),
            None => self.breakpoints.push(breakpoint),
        }
    }

    /// The last tick before this one at which a breakpoint applied, set or not, if the history still has it.
    pub fn previous_hit(&self, breakpoint: &Breakpoint) -> Option<u32> {
        let ticks = *self.timeline()?.span().start()..=self.tick_now().checked_sub(1)?;
        breakpoint.last_hit(&self.game.world(), ticks)
    }

    /// For a tick that has just run.
    pub(super) fn pause_at_breakpoints(&mut self) {
        let now = self.tick_now();
        let hit = self.breakpoints.iter().filter(|it| it.last_hit(&self.game.world(), now..=now).is_some());
        let lines: Vec<String> = hit.map(|breakpoint| format!("paused: {breakpoint}")).collect();
        if !lines.is_empty() {
            self.pause();
            self.announce(lines);
        }
    }
}
