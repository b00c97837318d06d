//! Carries a world over to new definitions. Everything is matched by name, and nothing here can fail.

use std::rc::Rc;

use crate::defs::{
    Builtin, Defs, FieldDef, KindDef, Look, LookKey, Movement, Rule, Showing, StateDef, TimerDef, ViewDef,
};
use crate::entities::{Table, Timer};
use crate::map::Map;
use crate::{FieldId, KindId, Rng, StateId, Value, World};

/// Given a field's value, its old definition (if it had one) and its new one, returns the value to
/// put in its place, if any. Only the host can compare and copy what it holds.
pub type Revalue<'a> = dyn FnMut(&Value, Option<&FieldDef>, &FieldDef) -> Option<Value> + 'a;

impl World {
    /// Switches to `defs`, which must extend the old lists of kinds, tiles and scents. Returns a note
    /// for each thing that was lost or made dormant.
    pub fn redefine(&mut self, defs: Rc<Defs>, revalue: &mut Revalue) -> Vec<String> {
        let old = std::mem::replace(&mut self.defs, Rc::clone(&defs));
        let mut notes = Vec::new();
        self.entities.tables.resize_with(defs.kinds.len(), Table::default);
        for (index, (table, new)) in self.entities.tables.iter_mut().zip(&defs.kinds).enumerate() {
            let migration = Migration { old: old.kinds.get(index).unwrap_or(new), new };
            migration.explain(table, &mut notes);
            migration.run(table, &mut self.rng, revalue);
        }
        self.entities.recount();
        self.renumber_tweens(&old);
        self.contacts.renumber_states(|kind: KindId, state| {
            Migration { old: &old.kinds[kind], new: &defs.kinds[kind] }.state(state)
        });
        self.scents.redefine(defs.scents.len(), &mut self.map);

        // A binding that the game changed as it played stays, unless the script's own has changed.
        let played = std::mem::take(&mut self.input.bindings);
        self.input.bindings.extend(defs.actions.iter().map(|action| {
            let same = old.actions.iter().position(|it| it.name == action.name && it.buttons == action.buttons);
            same.and_then(|index| played.get(index).copied()).unwrap_or(action.buttons)
        }));
        notes
    }

    /// Moves to a blank map of another size, taking along the tiles and the scent that fit in it.
    pub fn resize_map(&mut self, mut resized: Map) {
        if resized.size() != self.map.size() {
            resized.fill_from(&self.map);
            self.scents.resize(&self.map, &resized);
            self.map = resized;
        }
    }
}

struct Migration<'a> {
    old: &'a KindDef,
    new: &'a KindDef,
}

impl Migration<'_> {
    fn surviving_state(&self, state: StateId) -> Option<StateId> {
        self.new.states.iter().position(|it| it.name == self.old.states[state].name).map(StateId::new)
    }

    fn state(&self, state: StateId) -> StateId {
        self.surviving_state(state).unwrap_or(self.new.initial)
    }

    fn explain(&self, table: &Table, notes: &mut Vec<String>) {
        let (kind, count) = (&self.new.name, table.population());
        if count == 0 {
            return;
        }
        if self.new.dormant && !self.old.dormant {
            notes.push(format!("kind \"{kind}\" is gone: its entities ({count}) lie dormant until it returns"));
        }
        for field in self.old.fields.iter().filter(|old| self.new.fields.iter().all(|new| new.name != old.name)) {
            notes.push(format!("field \"{}\" of \"{kind}\" is gone, and its values are dropped", field.name));
        }
        for (index, (state, members)) in self.old.states.iter().zip(&table.members).enumerate() {
            if !state.name.is_empty() && !members.is_clear() && self.surviving_state(StateId::new(index)).is_none() {
                let (state, count) = (&state.name, members.count_ones(..));
                let initial = &self.new.states[self.new.initial].name;
                notes.push(format!(
                    "state \"{state}\" of \"{kind}\" is gone: its entities ({count}) go to \"{initial}\""
                ));
            }
        }
    }

    fn run(&self, table: &mut Table, rng: &mut Rng, revalue: &mut Revalue) {
        table.updates = self.new.has_update();
        table.on_grid = self.new.movement == Movement::Grid;
        table.scratch.locator.invalidate();
        table.revision += 1;
        self.fields(table, revalue);
        self.builtins(table);
        let old_states = table.states.clone();
        self.looks(table);
        table.states.iter_mut().for_each(|state| *state = self.state(*state));
        table.index_members(self.new.states.len());
        self.timers(table, &old_states, rng);
    }

    fn fields(&self, table: &mut Table, revalue: &mut Revalue) {
        let source = |field: &FieldDef| self.old.fields.iter().position(|old| old.name == field.name);
        let sources: Vec<Option<usize>> = self.new.fields.iter().map(source).collect();
        let mut fields = Vec::with_capacity(table.len() * sources.len());
        for row in 0..table.len() {
            for (field, source) in self.new.fields.iter().zip(&sources) {
                let value =
                    source.map_or(Value::Nil, |index| std::mem::take(table.field_mut(row, FieldId::new(index))));
                let old = source.map(|index| &self.old.fields[index]);
                let value = table.alive[row].then(|| revalue(&value, old, field)).flatten().unwrap_or(value);
                let is_invalid = field.is_amount && value.as_number().is_none_or(f64::is_nan);
                fields.push(if is_invalid { field.default.clone() } else { value });
            }
        }
        (table.fields, table.field_count) = (fields, sources.len());
    }

    fn builtins(&self, table: &mut Table) {
        for (builtin, (old, new)) in Builtin::ALL.into_iter().zip(self.old.builtins.into_iter().zip(self.new.builtins))
        {
            for row in (0..table.len()).filter(|_| old != new) {
                if table.alive[row] && table.builtin(row, builtin) == old {
                    table.set_builtin(row, builtin, new);
                }
            }
        }
        if table.on_grid && self.old.movement != Movement::Grid {
            for row in 0..table.len() {
                let velocity = table.velocities[row];
                table.body_mut(row).course.take_velocity(velocity, 0);
            }
        }
    }

    /// As with fields, each key that is still at its old default takes the new one.
    fn looks(&self, table: &mut Table) {
        let Some(looks) = &mut table.looks else { return };
        for (look, state) in looks.iter_mut().zip(&table.states) {
            let (old, new) = (&self.old.states[*state].view, &self.new.states[self.state(*state)].view);
            let mut next = Look { showing: renamed_animation(look, old, new), ..*look };
            for key in LookKey::ALL.into_iter().filter(|key| look.with(*key, &old.look) == *look) {
                next = next.with(key, &new.look);
            }
            *look = next;
        }
    }

    fn timers(&self, table: &mut Table, old_states: &[StateId], rng: &mut Rng) {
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

    /// For each timer that an entity in an old state will have: the slot of the timer that it
    /// continues, and whether its duration is the same. Equal timers pair up first, and the rest in order.
    fn timer_plan(&self, state: StateId) -> Vec<(TimerDef, Option<(usize, bool)>)> {
        let timers = |state: &StateDef| state.rules.iter().filter_map(Rule::timer).copied().collect::<Vec<_>>();
        let survives = self.surviving_state(state).is_some();
        let mut unclaimed = timers(&self.old.states[state]);
        unclaimed.retain(|timer| survives || timer.slot < self.old.lifelong_timers);
        let mut plan: Vec<_> = timers(&self.new.states[self.state(state)]).into_iter().map(|def| (def, None)).collect();
        for exact in [true, false] {
            for (def, source) in plan.iter_mut().filter(|(_, source)| source.is_none()) {
                let continues = |old: &TimerDef| {
                    let same_owner = (old.slot < self.old.lifelong_timers) == (def.slot < self.new.lifelong_timers);
                    same_owner
                        && old.repeats == def.repeats
                        && (!exact || self.old.duration(old) == self.new.duration(def))
                };
                *source = unclaimed.iter().position(continues).map(|index| (unclaimed.remove(index).slot, exact));
            }
        }
        plan
    }
}

impl KindDef {
    /// A timer's duration in a form that can be compared across a renumbering of fields.
    fn duration(&self, timer: &TimerDef) -> [Option<Result<&str, crate::defs::Amount>>; 2] {
        [Some(timer.seconds), timer.up_to].map(|amount| match amount? {
            crate::defs::Amount::Field(field) => Some(Ok(&*self.fields[field].name)),
            other => Some(Err(other)),
        })
    }
}

fn renamed_animation(look: &Look, old: &ViewDef, new: &ViewDef) -> Showing {
    let Some(animation) = old.animation(look) else { return look.showing };
    let index = new.animations.iter().position(|it| it.name == animation.name);
    index.map_or(new.look.showing, |index| Showing::Animation(index as u32))
}
