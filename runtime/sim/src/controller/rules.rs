//! Rules are sampled in bulk, then run one by one in spawn order. Messages skip the sampling.
//!
//! A rule that has fired runs unless its own state has been left. If its state is covered, it waits for the `pop`.

use smallvec::SmallVec;

use super::{Arg, Host, machine, scripts};
use crate::defs::{Defs, Event, Rule, Trigger};
use crate::entities::{Activation, Overdue, Row, Standing, Table};
use crate::{EntityId, KindId, Result, StateId, Value};

/// A rule whose trigger held at the start of the phase.
pub(super) struct Due {
    /// The entity's serial, then the rule's index.
    order: u64,
    firing: Firing,
    state: StateId,
}

/// The entity that a rule has fired for, and the stay in the rule's state during which it did.
#[derive(Clone, Copy)]
pub(super) struct Firing {
    pub id: EntityId,
    pub row: Row,
    pub activation: Activation,
}

/// What the rules that have heard an event so far have done about it.
#[derive(Clone, Copy, Default)]
struct Hearing {
    is_stopped: bool,
    /// Whether one has chosen the next state, so that the others can't.
    has_chosen: bool,
}

impl Due {
    const RULE_BITS: u32 = 16;

    #[inline]
    pub fn new(kind: KindId, table: &Table, row: usize, (index, rule): (usize, &Rule)) -> Self {
        let overdue = Overdue { state: table.states[row], rule: index, activation: table.activation(row, rule.level) };
        Self::late(kind, table, row, overdue)
    }

    #[inline]
    pub fn late(kind: KindId, table: &Table, row: usize, Overdue { state, rule, activation }: Overdue) -> Self {
        let firing = Firing { id: table.ids[row], row: Row::new(kind, row), activation };
        Self { order: table.serials[row] << Self::RULE_BITS | rule as u64, firing, state }
    }

    fn index(&self) -> usize {
        usize::from(self.order as u16)
    }
}

pub(super) fn run_due(host: &impl Host, defs: &Defs) {
    let mut due = std::mem::take(&mut host.world().borrow_mut().scratch.progress.due);
    host.world().borrow_mut().sample(host, defs, &mut due);
    due.sort_unstable_by_key(|due| (due.order, due.firing.activation));
    let mut heard = SmallVec::<[(EntityId, Event, Hearing); 4]>::new();
    for index in 0..due.len() {
        host.world().borrow().entities.prefetch(&due, index, |due| std::iter::once(due.firing.row));
        let due = &due[index];
        let rule = &defs.kinds[due.firing.row.kind].states[due.state].rules[due.index()];
        let result = match rule.trigger.event() {
            None => run_sampled(host, defs, due, rule, &mut Hearing::default()),
            Some(event) => {
                let event = event.with_player(&host.world().borrow().input);
                heard.retain(|(id, ..)| *id == due.firing.id);
                let index = heard.iter().position(|(_, other, _)| *other == event).unwrap_or_else(|| {
                    heard.push((due.firing.id, event, Hearing::default()));
                    heard.len() - 1
                });
                run_sampled(host, defs, due, rule, &mut heard[index].2)
            }
        };
        result.unwrap_or_else(|error| host.report(error));
    }
    due.clear();
    host.world().borrow_mut().scratch.progress.due = due;
}

#[inline]
fn run_sampled(host: &impl Host, defs: &Defs, due: &Due, rule: &Rule, hearing: &mut Hearing) -> Result<()> {
    let Firing { id, row, activation } = due.firing;
    match standing(host, due.firing, rule) {
        Standing::Current if !hearing.is_stopped => {}
        Standing::Covered if matches!(rule.trigger, Trigger::Script(_)) => {
            host.world().borrow_mut().table_mut(row).wake_script(row.index(), activation, 0, &defs.kinds[row.kind]);
            return Ok(());
        }
        // A level is sampled again after the `pop`. A state that has answered an event with a `push` is done with it.
        Standing::Covered if !(hearing.is_stopped || hearing.has_chosen || rule.trigger.is_level()) => {
            let overdue = Overdue { state: due.state, rule: due.index(), activation };
            host.world().borrow_mut().table_mut(row).overdue.push((id, overdue));
            return Ok(());
        }
        _ => return Ok(()),
    }
    match rule.trigger {
        Trigger::Script(_) => scripts::resume(host, &defs.kinds[row.kind], due.firing),
        Trigger::Pressed(..) | Trigger::Released(..) | Trigger::Always => {
            super::presses::watching_scene(host, || run(host, defs, due.firing, rule, &[], hearing))
        }
        _ => run(host, defs, due.firing, rule, &[], hearing),
    }
}

/// Runs an entity's rules for a message, and resumes its scripts that wait for it.
pub fn send(host: &impl Host, defs: &Defs, id: EntityId, message: &str, values: &[Value]) -> Result<()> {
    let world = host.world().borrow();
    let Some(row) = world.entities.find_alive(id) else { return Ok(()) };
    let (table, kind) = (world.table(row), &defs.kinds[row.kind]);
    let listens = |rule: &&Rule| matches!(&rule.trigger, Trigger::Message(name) if **name == *message);
    let rules = kind.states[table.states[row.index()]].rules.iter().filter(listens);
    let mut listeners = SmallVec::<[_; 4]>::new();
    rules.for_each(|rule| listeners.push((rule, table.activation(row.index(), rule.level))));
    let waiting = table.scripts_awaiting(row.index(), message);
    drop(world);

    let mut hearing = Hearing::default();
    for &(rule, activation) in &listeners {
        let firing = Firing { id, row, activation };
        if !hearing.is_stopped && standing(host, firing, rule) == Standing::Current {
            run(host, defs, firing, rule, values, &mut hearing)?;
        }
    }
    let mut waiting = waiting.into_iter().filter(|_| !hearing.is_stopped);
    waiting.try_for_each(|activation| scripts::deliver(host, kind, Firing { id, row, activation }, message, values))
}

#[inline]
fn standing(host: &impl Host, Firing { row, activation, .. }: Firing, rule: &Rule) -> Standing {
    host.world().borrow().table(row).standing(row.index(), rule.level, activation)
}

/// Runs the guard, action and transition of a rule whose state is current.
#[inline(always)]
fn run(
    host: &impl Host,
    defs: &Defs,
    firing: Firing,
    rule: &Rule,
    values: &[Value],
    hearing: &mut Hearing,
) -> Result<()> {
    let Firing { id, row, .. } = firing;
    let innermost = || host.world().borrow().table(row).innermost_activation(row.index());
    let (before, args) = (innermost(), [Arg::Entity(id), Arg::Values(values)]);
    if let Some(when) = &rule.when
        && !(host.call(when, &args)? && standing(host, firing, rule) == Standing::Current)
    {
        return Ok(());
    }
    hearing.is_stopped = rule.stop;
    if let Some(run) = &rule.run {
        host.call(run, &args)?;
    }
    let has_chosen = hearing.has_chosen || innermost() != before;
    hearing.has_chosen = has_chosen || rule.then.is_some();
    match rule.then {
        Some(transition) if !has_chosen => {
            machine::apply(host, defs, id, transition, rule).map_err(|error| error.at(rule.place.clone()))
        }
        _ => Ok(()),
    }
}
