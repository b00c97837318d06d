//! Rules are sampled in bulk, then run one by one in spawn order. Messages skip the sampling.

use super::{Arg, Host, machine};
use crate::defs::{Defs, Rule, Transition, Trigger};
use crate::entities::{Row, Table};
use crate::{EntityId, KindId, Result, StateId, Value};

/// A rule whose trigger held at the start of the phase.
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

    #[inline]
    pub fn new(kind: KindId, table: &Table, row: usize, rule: usize) -> Self {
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
    let mut due = std::mem::take(&mut host.world().borrow_mut().scratch.progress.due);
    host.world().borrow_mut().sample(defs, &mut due);
    due.sort_unstable_by_key(|due| due.order);
    for due in due.drain(..) {
        if let Err(error) = run(host, defs, (due.id, due.row), due.transitions, due.rule(defs), &[]) {
            host.report(error);
        }
    }
    host.world().borrow_mut().scratch.progress.due = due;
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

/// Runs a rule's guard, action and transition, stopping if its entity leaves the state in which the rule fired.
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
