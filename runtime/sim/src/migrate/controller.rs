//! Carries each entity's stays in its states, its timers and its scripts over to new definitions.

use std::collections::{BTreeMap, BTreeSet};

use super::Migration;
use crate::defs::{StateDef, TimerDef, pair_timers};
use crate::entities::{Activation, Script, Table, Timer, Waiting};
use crate::{Rng, StateId};

impl Migration<'_> {
    /// A stay goes on in each state that the entity is still in. Covered states must have their old ids.
    pub fn activations(&self, table: &mut Table, old_states: &[StateId]) {
        // For each old state, and each level of the new path, the old level that it continues.
        let sources = |(index, old): (usize, &StateDef)| -> Vec<Option<usize>> {
            let level_of =
                |new: &StateId| old.path.iter().position(|it| self.old.states[*it].name == self.new.states[*new].name);
            self.new.states[self.state(StateId::new(index))].path.iter().map(level_of).collect()
        };
        let sources: Vec<_> = self.old.states.iter().enumerate().map(sources).collect();
        let carry = |table: &mut Table, state: StateId, old: &[Activation], into: &mut Vec<Activation>| {
            let end = into.len() + self.new.depth;
            into.extend(
                sources[state].iter().map(|level| level.map_or_else(|| table.new_activation(), |level| old[level])),
            );
            into.resize(end, Activation::default());
        };
        let (old, mut covered) = (std::mem::take(&mut table.activations), std::mem::take(&mut table.covered));
        let mut activations = Vec::with_capacity(table.len() * self.new.depth);
        for (row, state) in old_states.iter().enumerate() {
            for covered in covered.get_mut(&table.ids[row]).into_iter().flatten() {
                carry(table, covered.state, &std::mem::take(&mut covered.activations), &mut covered.activations);
            }
            carry(table, *state, &old[row * self.old.depth..], &mut activations);
        }
        (table.activations, table.depth, table.covered) = (activations, self.new.depth, covered);
    }

    pub fn timers(&self, table: &mut Table, old_states: &[StateId], rng: &mut Rng) {
        let plans: Vec<_> = (0..self.old.states.len()).map(|state| self.timer_plan(StateId::new(state))).collect();
        let mut carry = |table: &Table, row: usize, state: StateId, old: &[Timer], now: u32, into: &mut Vec<Timer>| {
            let start = into.len();
            into.resize(start + self.new.timers, Timer::STOPPED);
            for (def, source) in &plans[state] {
                into[start + def.slot] = match source {
                    Some((slot, unchanged)) if *unchanged || old[*slot].due == Timer::NEVER => old[*slot],
                    Some((slot, _)) => table.new_timer(row, def, old[*slot].started, rng),
                    None => table.new_timer(row, def, now, rng),
                };
            }
        };
        let mut timers = Vec::with_capacity(table.len() * self.new.timers);
        let mut covered = std::mem::take(&mut table.covered);
        for (row, state) in old_states.iter().enumerate() {
            if !table.alive[row] {
                timers.resize(timers.len() + self.new.timers, Timer::STOPPED);
                continue;
            }
            carry(table, row, *state, table.timers_of(row), table.clock, &mut timers);
            for covered in covered.get_mut(&table.ids[row]).into_iter().flatten() {
                let old = std::mem::take(&mut covered.timers);
                carry(table, row, covered.state, &old, covered.since, &mut covered.timers);
                covered.state = self.state(covered.state);
            }
        }
        (table.timers, table.timer_count, table.covered) = (timers, self.new.timers, covered);
        (0..table.len()).for_each(|row| table.schedule(row));
    }

    fn timer_plan(&self, state: StateId) -> Vec<(TimerDef, Option<(usize, bool)>)> {
        let old = self.old.timers_in(state).into_iter().map(|(role, timer)| (role, timer.slot));
        pair_timers(old.collect(), self.new.timers_in(self.state(state)))
    }

    /// Keeps those that are still written in the same place.
    pub fn overdue_rules(&self, table: &mut Table) {
        table.overdue.retain_mut(|(_, overdue)| {
            let keys = &self.old.states[overdue.state].rules[overdue.rule].keys;
            overdue.state = self.state(overdue.state);
            let same = self.new.states[overdue.state].rules.iter().position(|rule| rule.keys == *keys);
            same.inspect(|index| overdue.rule = *index).is_some() && !self.new.dormant
        });
    }

    /// Leaves each script running, unless its code was edited or it has failed. A new one starts too.
    pub fn scripts(&self, table: &mut Table, notes: &mut Vec<String>) {
        let mut old_scripts = std::mem::take(&mut table.scripts);
        if self.new.states.iter().all(|state| state.script.is_none()) {
            return;
        }
        let mut restarted = BTreeSet::new();
        for row in table.living().collect::<Vec<_>>() {
            let covered = table.covered_of(row).iter().map(|covered| (covered.state, &covered.activations[..]));
            let stays = covered.chain([(table.states[row], table.activations_of(row))]);
            let stays =
                stays.flat_map(|(state, activations)| activations.iter().copied().zip(&self.new.states[state].path));
            for (activation, &state) in stays.collect::<BTreeMap<_, _>>() {
                let StateDef { name, script: Some(def), .. } = &self.new.states[state] else { continue };
                let old_code = self
                    .old
                    .states
                    .iter()
                    .find(|old| old.name == *name)
                    .and_then(|old| Some(old.script.as_ref()?.code));
                let key = (table.serials[row], activation);
                match old_scripts.remove(&key) {
                    Some(script) if old_code == Some(def.code) && !matches!(script.waiting, Waiting::Running) => {
                        table.scripts.insert(key, Script { state, ..script });
                        continue;
                    }
                    Some(_) => _ = restarted.insert(name),
                    None if old_code.is_some() => continue,
                    None => {}
                }
                table.scripts.insert(key, Script::unstarted(state));
                table.wake_script(row, activation, 0, self.new);
            }
        }
        notes.extend(restarted.iter().map(|state| format!("the script of \"{}:{state}\" starts again", self.new.name)));
    }
}
