//! Rules are sampled in bulk, then run one by one in spawn order. Messages skip the sampling.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::{Arg, Host, machine};
use crate::defs::{Defs, KindDef, Range, Rule, Transition, Trigger};
use crate::entities::batch::{Batches, gather};
use crate::entities::{Row, Table};
use crate::{EntityId, KindId, Result, StateId, Value, World};

/// A rule whose trigger held at the start of the phase.
#[derive(Clone)]
pub(super) struct Due {
    /// The entity's serial, then the rule's index.
    order: u64,
    id: EntityId,
    row: Row,
    state: StateId,
    transitions: u16,
}

impl Due {
    const RULE_BITS: u32 = 16;

    fn new(kind: KindId, table: &Table, row: usize, rule: usize) -> Self {
        Self {
            order: table.serials[row] << Self::RULE_BITS | rule as u64,
            id: table.ids[row],
            row: Row::new(kind, row),
            state: table.states[row],
            transitions: table.transitions[row],
        }
    }

    fn rule<'a>(&self, defs: &'a Defs) -> &'a Rule {
        &defs.kinds[self.row.kind].states[self.state].rules[usize::from(self.order as u16)]
    }
}

pub(super) fn run_due(host: &impl Host, defs: &Defs) {
    let mut due = std::mem::take(&mut host.world().borrow_mut().progress.due);
    host.world().borrow_mut().sample(defs, &mut due);
    for due in due.drain(..) {
        if let Err(error) = run(host, defs, (due.id, due.row), due.transitions, due.rule(defs), &[]) {
            host.report(error);
        }
    }
    host.world().borrow_mut().progress.due = due;
}

/// Runs an entity's rules for a message.
pub fn send(host: &impl Host, defs: &Defs, id: EntityId, message: &str, values: &[Value]) -> Result<()> {
    let world = host.world().borrow();
    let Some(row) = world.entities.find_alive(id) else { return Ok(()) };
    let table = world.table(row);
    let (state, transitions) = (table.states[row.index()], table.transitions[row.index()]);
    drop(world);
    let listens = |rule: &&Rule| matches!(&rule.trigger, Trigger::Message(name) if **name == *message);
    let mut rules = defs.kinds[row.kind].states[state].rules.iter().filter(listens);
    rules.try_for_each(|rule| run(host, defs, (id, row), transitions, rule, values))
}

/// Runs a rule for as long as its entity stays in the state that it was in when the rule fired.
fn run(
    host: &impl Host,
    defs: &Defs,
    (id, row): (EntityId, Row),
    transitions: u16,
    rule: &Rule,
    values: &[Value],
) -> Result<()> {
    let is_current = || {
        let world = host.world().borrow();
        let table = world.table(row);
        let unchanged = table.transitions[row.index()] == transitions || rule.then == Some(Transition::Despawn);
        unchanged && table.alive[row.index()]
    };
    let args = [Arg::Entity(id), Arg::Values(values)];
    if let Some(when) = &rule.when
        && !(is_current() && host.call(when, &args)?)
    {
        return Ok(());
    }
    if let Some(run) = &rule.run
        && is_current()
    {
        host.call(run, &args)?;
    }
    match rule.then {
        Some(transition) if is_current() => {
            machine::apply(host, defs, id, transition, rule).map_err(|error| error.at(rule.place.clone()))
        }
        _ => Ok(()),
    }
}

impl World {
    fn sample(&mut self, defs: &Defs, due: &mut Vec<Due>) {
        for (kind, def) in self.running_kinds(defs) {
            if def.timers > 0 {
                self.sample_timers(kind, def, due);
            }
            for (state, state_def) in def.states.iter().enumerate() {
                for (index, rule) in state_def.rules.iter().enumerate() {
                    let table = &self.entities.tables[kind];
                    let fire = |row| due.push(Due::new(kind, table, row, index));
                    self.sample_trigger(def, table, StateId::new(state), &rule.trigger, fire);
                }
            }
        }
        due.sort_unstable_by_key(|due| due.order);
    }

    fn sample_timers(&mut self, kind: KindId, def: &KindDef, due: &mut Vec<Due>) {
        const BLOCK: usize = 64;
        let table = &mut self.entities.tables[kind];
        for start in (0..table.len()).step_by(BLOCK) {
            let (block, clock) = (&table.next_due[start..table.len().min(start + BLOCK)], table.clock);
            let mut ripe = dispatch!(self.workers.simd, simd => ripe_bits(simd, block, clock));
            while ripe != 0 {
                let row = start + ripe.trailing_zeros() as usize;
                ripe &= ripe - 1;
                for (index, rule) in def.states[table.states[row]].rules.iter().enumerate() {
                    if rule.timer().is_some_and(|timer| table.expire(row, timer, &mut self.rng)) {
                        due.push(Due::new(kind, table, row, index));
                    }
                }
                table.schedule(row);
            }
        }
    }

    fn sample_trigger(
        &self,
        def: &KindDef,
        table: &Table,
        state: StateId,
        trigger: &Trigger,
        mut fire: impl FnMut(usize),
    ) {
        let (members, rows) = (&table.members[state], table.members[state].ones());
        let state = &def.states[state];
        let holds = |range: &Range, row: usize, level: f64| {
            (level > table.amount(row, range.above)) & (level < table.amount(row, range.below))
        };
        match trigger {
            Trigger::Smell(scent, range) => {
                let (field, masked) = (self.scents.field(*scent), state.masks(*scent));
                dispatch!(self.workers.simd, _ => {
                    for (rows, count) in Batches::new(members) {
                        let levels = field.smell_all(&self.map, &gather(&table.positions, &rows), masked);
                        for (row, level) in rows.into_iter().zip(levels).take(count) {
                            if holds(range, row as usize, level.into()) {
                                fire(row as usize);
                            }
                        }
                    }
                });
            }
            Trigger::Field(field, range) => {
                rows.filter(|row| holds(range, *row, table.amount(*row, *field))).for_each(fire);
            }
            Trigger::Pressed(action) if self.input.pressed(*action, None) => rows.for_each(fire),
            Trigger::Released(action) if self.input.released(*action, None) => rows.for_each(fire),
            Trigger::AnimationEnd(name) => {
                let ends = |row: &usize| {
                    let look = table.look(*row, def);
                    let animation = state.view.animation(look).filter(|it| name.as_ref().is_none_or(|n| *n == it.name));
                    animation.is_some_and(|animation| animation.ends_at(table.clock.wrapping_sub(look.since)))
                };
                rows.filter(ends).for_each(fire);
            }
            _ => {}
        }
    }
}

/// A bit for each of up to 64 times that has come.
#[inline(always)]
fn ripe_bits<S: Simd>(simd: S, times: &[u32], clock: u32) -> u64 {
    let (vectors, rest) = times.as_chunks::<16>();
    let last = rest.iter().rev().fold(0, |bits, time| bits << 1 | u64::from(*time <= clock));
    vectors
        .iter()
        .rev()
        .fold(last, |bits, times| bits << 16 | u32x16::from_slice(simd, times).simd_le(clock).to_bitmask())
}
