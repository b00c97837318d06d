//! Carries a world over to new definitions. Everything is matched by name, and nothing here can fail.

mod controller;

use std::rc::Rc;

use crate::defs::{Builtin, Defs, FieldDef, KindDef, Look, LookKey, Movement, Showing, ViewDef};
use crate::entities::Table;
use crate::map::Map;
use crate::{FieldId, Rng, StateId, Value, World};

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
            migration.run(table, &mut self.rng, revalue, &mut notes);
        }
        self.entities.recount();
        self.renumber_tweens(&old);
        self.contacts.redefine(&old.pairs.rules, &defs.pairs.rules);
        self.scents.redefine(defs.scents.len(), &mut self.map);
        self.input.redefine(&old.actions, &defs.actions);
        self.scratch.detector = Default::default();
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

    /// Where an entity goes: into the innermost of its states that is still there.
    fn state(&self, state: StateId) -> StateId {
        let surviving = self.old.states[state].path.iter().rev().find_map(|state| self.surviving_state(*state));
        surviving.map_or(self.new.initial, |state| self.new.states[state].innermost)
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
                let initial = &self.new.states[self.state(StateId::new(index))].name;
                notes.push(format!(
                    "state \"{state}\" of \"{kind}\" is gone: its entities ({count}) go to \"{initial}\""
                ));
            }
        }
    }

    fn run(&self, table: &mut Table, rng: &mut Rng, revalue: &mut Revalue, notes: &mut Vec<String>) {
        table.updates = self.new.has_update();
        table.on_grid = self.new.movement == Movement::Grid;
        table.scratch.locator.invalidate();
        table.scratch.in_the_open.clear();
        table.revision += 1;
        self.fields(table, revalue);
        self.builtins(table);
        let old_states = table.states.clone();
        self.looks(table);
        table.migrate_styles(self.old, self.new, |state| self.state(state));
        table.states.iter_mut().for_each(|state| *state = self.state(*state));
        table.index_members(self.new.states.len());
        self.activations(table, &old_states);
        self.timers(table, &old_states, rng);
        self.overdue_rules(table);
        self.scripts(table, notes);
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
        for covered in table.covered.values_mut().flatten() {
            let (old, new) = (&self.old.states[covered.state].view, &self.new.states[self.state(covered.state)].view);
            for (showing, _) in covered.showing.iter_mut() {
                let look = Look { showing: *showing, ..old.look };
                *showing = if look == old.look { new.look.showing } else { renamed_animation(&look, old, new) };
            }
        }
        for (look, state) in looks.iter_mut().zip(&table.states) {
            let (old, new) = (&self.old.states[*state].view, &self.new.states[self.state(*state)].view);
            let mut next = Look { showing: renamed_animation(look, old, new), ..*look };
            for key in LookKey::ALL.into_iter().filter(|key| look.with(*key, &old.look) == *look) {
                next = next.with(key, &new.look);
            }
            *look = next;
        }
    }
}

fn renamed_animation(look: &Look, old: &ViewDef, new: &ViewDef) -> Showing {
    let Some(animation) = old.animation(look) else { return look.showing };
    let index = new.animations.iter().position(|it| it.name == animation.name);
    index.map_or(new.look.showing, |index| Showing::Animation(index as u32))
}
