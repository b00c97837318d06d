//! The scripts that a kind's entities are running. Each has a timer, in the slot that its state keeps for it.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Activation, Table, Timer};
use crate::defs::KindDef;
use crate::{Handle, Name, StateId, Value};

/// By the entity's serial, and the stay in the state. One that has ended has no entry.
pub(crate) type Scripts = BTreeMap<(u64, Activation), Script>;

#[derive(Clone, Debug)]
pub struct Script {
    pub state: StateId,
    /// `None` until it first waits.
    pub coroutine: Option<Handle>,
    pub waiting: Waiting,
}

#[derive(Clone, Debug)]
pub enum Waiting {
    /// For its timer.
    Time,
    Message(Name),
    /// For its timer, with the arguments of a message that came while it stood still.
    Heard(Vec<Value>),
    /// For nothing. Between ticks, that means that it has failed.
    Running,
}

impl Script {
    pub(crate) fn unstarted(state: StateId) -> Self {
        Self { state, coroutine: None, waiting: Waiting::Time }
    }

    pub(crate) fn awaits(&self, message: &str) -> bool {
        matches!(&self.waiting, Waiting::Message(name) if **name == *message)
    }

    /// The host's values that it keeps alive.
    pub(crate) fn held(&self) -> impl Iterator<Item = &Handle> {
        let heard = if let Waiting::Heard(values) = &self.waiting { &values[..] } else { &[] };
        self.coroutine
            .iter()
            .chain(heard.iter().filter_map(|it| if let Value::Held(held) = it { Some(held) } else { None }))
    }
}

impl Table {
    /// A row's scripts, covered ones too, from the outside in.
    pub fn scripts_of(&self, row: usize) -> impl DoubleEndedIterator<Item = (Activation, &Script)> {
        let serial = self.serials[row];
        let range = (serial, Activation::default())..(serial + 1, Activation::default());
        self.scripts.range(range).map(|((_, activation), script)| (*activation, script))
    }

    /// From the inside out.
    #[inline]
    pub(crate) fn scripts_awaiting(&self, row: usize, message: &str) -> SmallVec<[Activation; 2]> {
        if self.scripts.is_empty() {
            return SmallVec::new();
        }
        self.scripts_of(row).rev().filter(|(_, it)| it.awaits(message)).map(|(activation, _)| activation).collect()
    }

    pub(crate) fn script_mut(&mut self, row: usize, activation: Activation) -> Option<&mut Script> {
        self.scripts.get_mut(&(self.serials[row], activation)).filter(|_| self.alive[row])
    }

    /// Ends the script of a level, from 0, of the row's path.
    pub(crate) fn end_script(&mut self, row: usize, level: usize) {
        self.scripts.remove(&(self.serials[row], self.activations_of(row)[level]));
    }

    pub(super) fn end_scripts(&mut self, row: usize) {
        let activations: Vec<Activation> = self.scripts_of(row).map(|(activation, _)| activation).collect();
        activations.into_iter().for_each(|activation| _ = self.scripts.remove(&(self.serials[row], activation)));
    }

    /// Resumes a script once its state has run for this many ticks more. With 0, that is in the next tick at any speed.
    pub(crate) fn wake_script(&mut self, row: usize, activation: Activation, ticks: u32, def: &KindDef) {
        self.set_script_timer(row, activation, def, |now| Timer { started: now, due: now.saturating_add(ticks) });
    }

    pub(crate) fn stop_script_timer(&mut self, row: usize, activation: Activation, def: &KindDef) {
        self.set_script_timer(row, activation, def, |_| Timer::STOPPED);
    }

    fn set_script_timer(&mut self, row: usize, activation: Activation, def: &KindDef, timer: impl Fn(u32) -> Timer) {
        let Some(state) = self.scripts.get(&(self.serials[row], activation)).map(|it| &def.states[it.state]) else {
            return;
        };
        let Some(slot) = state.script.as_ref().map(|script| script.timer_slot) else { return };
        if self.activation(row, state.level()) == activation {
            self.timers_mut(row)[slot] = timer(self.clock);
            return self.schedule(row);
        }
        // Of the covered states that share it, the highest is resumed first.
        let mut stack = self.covered.get_mut(&self.ids[row]).into_iter().flatten().rev();
        if let Some(covered) = stack.find(|covered| covered.activations.contains(&activation)) {
            covered.timers[slot] = timer(covered.since);
        }
    }
}
