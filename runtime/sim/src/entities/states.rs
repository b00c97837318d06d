//! Which states each entity is in, and which of them are covered by a pushed one.
//!
//! Each stay in a state has its own [`Activation`]. So a rule that fired earlier in the tick can tell whether its state
//! has been left since, even if it has been entered again.

use std::ops::Range;

use super::{Table, Timer};
use crate::StateId;
use crate::defs::{KindDef, LookKey, Showing};

/// Tells one stay in a state from all others of its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Activation(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Current,
    Covered,
    Left,
}

/// A state under a pushed one.
#[derive(Clone, Debug)]
pub struct Covered {
    pub state: StateId,
    pub activations: Vec<Activation>,
    /// All of the entity's timers when it was covered, of which only the covered levels' will be used.
    pub timers: Vec<Timer>,
    /// What it showed, and since when.
    pub showing: Option<(Showing, u32)>,
    pub since: u32,
}

/// A rule that fired, and whose state was covered before it could run.
#[derive(Clone, Copy, Debug)]
pub struct Overdue {
    /// The innermost state at the time, whose list holds the rule.
    pub state: StateId,
    pub rule: usize,
    pub activation: Activation,
}

impl Table {
    /// One for each level of the kind's deepest path. Those past the row's own path are the default.
    #[inline]
    pub(crate) fn activations_of(&self, row: usize) -> &[Activation] {
        &self.activations[row * self.depth..][..self.depth]
    }

    /// Of the state at a level of the row's path, from 1. The kind itself is level 0.
    #[inline]
    pub(crate) fn activation(&self, row: usize, level: usize) -> Activation {
        if level == 0 { Activation::default() } else { self.activations[row * self.depth + level - 1] }
    }

    #[inline]
    pub(crate) fn innermost_activation(&self, row: usize) -> Activation {
        self.activations_of(row).iter().rfind(|it| **it != Activation::default()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn new_activation(&mut self) -> Activation {
        self.last_activation = Activation(self.last_activation.0.checked_add(1).unwrap_or(1));
        self.last_activation
    }

    /// Begins a stay in each of these levels, from 0, which must be the innermost of the row's path.
    #[inline(always)]
    pub(crate) fn activate(&mut self, row: usize, levels: Range<usize>) {
        for level in levels.start..self.depth {
            let activation = if level < levels.end { self.new_activation() } else { Activation::default() };
            self.activations[row * self.depth + level] = activation;
        }
    }

    #[inline]
    pub(crate) fn standing(&self, row: usize, level: usize, activation: Activation) -> Standing {
        match self.alive[row] {
            true if self.activation(row, level) == activation => Standing::Current,
            true if self.covered_of(row).iter().any(|it| it.activations[level - 1] == activation) => Standing::Covered,
            _ => Standing::Left,
        }
    }

    /// The states under the current one, lowest first.
    pub fn covered_of(&self, row: usize) -> &[Covered] {
        self.covered.get(&self.ids[row]).map_or(&[], Vec::as_slice)
    }

    /// How many outer levels the row's path has in common with the state that it covers.
    pub(crate) fn shared_with_covered(&self, row: usize) -> usize {
        let below = self.covered_of(row).last().map_or(&[][..], |covered| &covered.activations);
        self.activations_of(row).iter().zip(below).take_while(|(own, other)| own == other).count()
    }

    /// Puts a row in another state, which keeps some outer levels. Its timers and activations are left to the caller.
    #[inline(always)]
    pub(crate) fn switch(&mut self, row: usize, state: StateId, kept: usize, def: &KindDef) {
        let previous = self.states[row];
        if def.states_set_looks {
            self.switch_look(row, state, kept, def);
        }
        self.members[previous].remove(row);
        self.members[state].grow_and_insert(row);
        self.scratch.locator.note_switch(row, previous, state);
        self.states[row] = state;
        if self.has_own_styles() {
            self.switch_style(row, previous, kept, def);
        }
        self.note_reshape(row, None, def);
    }

    /// Resets the keys that the states being left or entered set.
    fn switch_look(&mut self, row: usize, state: StateId, kept: usize, def: &KindDef) {
        let keys_of =
            |state: StateId| def.states[state].path[kept..].iter().flat_map(|it| &def.states[*it].view.own_keys);
        let mut keys = keys_of(self.states[row]).chain(keys_of(state)).peekable();
        if keys.peek().is_none() {
            return;
        }
        let (new, clock) = (&def.states[state].view, self.clock);
        let look = self.look_mut(row, def);
        let before = look.showing;
        keys.for_each(|key| *look = look.with(*key, &new.look));
        // A loop that two states share plays on, so that a walk doesn't stutter.
        let replays =
            keys_of(state).any(|key| *key == LookKey::Showing) && new.animation(look).is_some_and(|it| !it.looping);
        if look.showing != before || replays {
            look.since = clock;
        }
    }

    pub(crate) fn cover(&self, row: usize) -> Covered {
        Covered {
            state: self.states[row],
            activations: self.activations_of(row).to_vec(),
            timers: self.timers_of(row).to_vec(),
            showing: self.looks.as_ref().map(|looks| (looks[row].showing, looks[row].since)),
            since: self.clock,
        }
    }

    /// Returns to the state under the current one, whose timers and animation go on as if no time had passed.
    pub(crate) fn uncover(&mut self, row: usize, def: &KindDef) -> Option<StateId> {
        let (shared, id) = (self.shared_with_covered(row), self.ids[row]);
        let stack = self.covered.get_mut(&id)?;
        let covered = stack.pop()?;
        if stack.is_empty() {
            self.covered.remove(&id);
        }
        let pause = self.clock - covered.since;
        let shown = self.looks.as_ref().map(|looks| (looks[row].showing, looks[row].since));
        self.switch(row, covered.state, shared, def);
        if let Some((showing, since)) = covered.showing {
            let look = self.look_mut(row, def);
            // An animation that played on under the pushed state has lost no time.
            (look.showing, look.since) =
                (showing, since.wrapping_add(if shown == covered.showing { 0 } else { pause }));
        }
        self.activations[row * self.depth..][..self.depth].copy_from_slice(&covered.activations);
        let first_timer = def.states[def.states[covered.state].path[shared]].first_timer;
        for (timer, old) in self.timers_mut(row).iter_mut().zip(&covered.timers).skip(first_timer) {
            *timer = Timer { started: old.started.wrapping_add(pause), due: old.due.saturating_add(pause) };
        }
        self.schedule(row);
        Some(covered.state)
    }

    /// What a copy of the covered states takes on the heap, at most.
    pub(crate) fn covered_bytes(&self) -> usize {
        const HASH_ENTRY: usize = 48;
        let states: usize = self.covered.values().map(Vec::len).sum();
        let each = size_of::<Covered>() + self.timer_count * size_of::<Timer>() + self.depth * size_of::<Activation>();
        self.covered.capacity() * HASH_ENTRY + states * each
    }
}
