//! Changes of state. Each takes effect at once, and does nothing to an entity that isn't alive.
//!
//! Each takes the `rule` that calls for it, or `None` from a script, only to tell the trace.

use super::{Host, notify};
use crate::defs::{Defs, Rule, Transition};
use crate::entities::Row;
use crate::trace::{Switch, Verb};
use crate::{EntityId, Result, StateId, World, bail, limits};

/// Leaves the current state for another.
///
/// States under a pushed one stay covered, unless the new state is among them: then it and those
/// over it are left too, so that a menu which goes back to the game doesn't pile up states.
pub fn go(
    host: &impl Host,
    defs: &Defs,
    id: EntityId,
    state: StateId,
    restart: bool,
    rule: Option<&Rule>,
) -> Result<()> {
    let mut world = host.world().borrow_mut();
    let Some(row) = changeable(&world, id, "go")? else { return Ok(()) };
    let entered = !world.take_unentered(id);
    let table = world.table(row);
    let current = table.states[row.index()];
    if entered && current == state && !restart {
        return Ok(());
    }
    let covered = table.covered.get(&id).and_then(|stack| stack.iter().rposition(|it| it.state == state));
    drop(world);
    if entered {
        leave(host, defs, id, row, current)?;
    }
    if let Some(depth) = covered {
        let stack = host.world().borrow_mut().table_mut(row).covered.get_mut(&id).map(|stack| stack.split_off(depth));
        for covered in stack.iter().flatten().rev() {
            leave(host, defs, id, row, covered.state)?;
        }
    }
    enter(host, defs, (id, row), state, Verb::Go, rule)
}

/// Covers the current state with another.
pub fn push(host: &impl Host, defs: &Defs, id: EntityId, state: StateId, rule: Option<&Rule>) -> Result<()> {
    enter_first_state(host, defs, id)?;
    let mut world = host.world().borrow_mut();
    let Some(row) = changeable(&world, id, "push")? else { return Ok(()) };
    let table = world.table_mut(row);
    let covered = table.cover(row.index());
    let stack = table.covered.entry(id).or_default();
    if stack.len() == limits::NESTING {
        bail!("states are pushed more than {} deep; each push needs a pop", limits::NESTING);
    }
    stack.push(covered);
    drop(world);
    enter(host, defs, (id, row), state, Verb::Push, rule)
}

/// Leaves the current state for the one that it covers.
pub fn pop(host: &impl Host, defs: &Defs, id: EntityId, rule: Option<&Rule>) -> Result<()> {
    let world = host.world().borrow();
    let Some(row) = changeable(&world, id, "pop")? else { return Ok(()) };
    let table = world.table(row);
    if table.covered.get(&id).is_none_or(Vec::is_empty) {
        bail!("there is no state to pop back to: nothing was pushed");
    }
    let current = table.states[row.index()];
    drop(world);
    leave(host, defs, id, row, current)?;

    let mut world = host.world().borrow_mut();
    let table = world.table_mut(row);
    if table.alive[row.index()]
        && let Some(covered) = table.covered.get_mut(&id).and_then(Vec::pop)
    {
        table.switch(row.index(), covered.state, &defs.kinds[row.kind]);
        table.uncover(row.index(), &covered, &defs.kinds[row.kind]);
        if world.trace.is_some() {
            drop(world);
            trace_switch(host, id, Switch { kind: row.kind, from: current, to: covered.state, verb: Verb::Pop }, rule);
        }
    }
    Ok(())
}

pub(super) fn apply(host: &impl Host, defs: &Defs, id: EntityId, transition: Transition, rule: &Rule) -> Result<()> {
    match transition {
        Transition::Go { state, restart } => go(host, defs, id, state, restart, Some(rule)),
        Transition::Push(state) => push(host, defs, id, state, Some(rule)),
        Transition::Pop => pop(host, defs, id, Some(rule)),
        Transition::Despawn => super::despawn(host, defs, id),
    }
}

/// Runs the initial state's `enter`, unless `init` has gone elsewhere or it has run already.
pub(super) fn enter_first_state(host: &impl Host, defs: &Defs, id: EntityId) -> Result<()> {
    let mut world = host.world().borrow_mut();
    let Some(row) = world.entities.find(id) else { return Ok(()) };
    if !world.take_unentered(id) || !world.table(row).alive[row.index()] {
        return Ok(());
    }
    drop(world);
    let kind = &defs.kinds[row.kind];
    notify(host, &kind.states[kind.initial].enter, id)
}

#[inline]
fn changeable(world: &World, id: EntityId, verb: &str) -> Result<Option<Row>> {
    if world.scratch.progress.exiting.contains(&id) {
        bail!("{verb} can't be used inside exit, as the entity is already changing state");
    }
    Ok(world.entities.find_alive(id))
}

fn leave(host: &impl Host, defs: &Defs, id: EntityId, row: Row, state: StateId) -> Result<()> {
    let exit = &defs.kinds[row.kind].states[state].exit;
    if exit.is_none() || !host.world().borrow().table(row).alive[row.index()] {
        return Ok(());
    }
    host.world().borrow_mut().scratch.progress.exiting.push(id);
    let result = notify(host, exit, id);
    host.world().borrow_mut().scratch.progress.exiting.pop();
    result
}

fn enter(
    host: &impl Host,
    defs: &Defs,
    (id, row): (EntityId, Row),
    state: StateId,
    verb: Verb,
    rule: Option<&Rule>,
) -> Result<()> {
    let kind = &defs.kinds[row.kind];
    let (from, is_traced) = {
        let world = &mut *host.world().borrow_mut();
        let table = &mut world.entities.tables[row.kind];
        if !table.alive[row.index()] {
            return Ok(());
        }
        let from = table.states[row.index()];
        table.switch(row.index(), state, kind);
        table.start_timers(row.index(), kind.lifelong_timers..kind.timers, kind, &mut world.rng);
        (from, world.trace.is_some())
    };
    if is_traced {
        trace_switch(host, id, Switch { kind: row.kind, from, to: state, verb }, rule);
    }
    notify(host, &kind.states[state].enter, id)
}

/// The world must not be borrowed.
#[cold]
fn trace_switch(host: &impl Host, id: EntityId, switch: Switch, rule: Option<&Rule>) {
    let caller = host.caller();
    if let World { trace: Some(trace), defs, tick, .. } = &mut *host.world().borrow_mut() {
        trace.note_switch(defs, *tick, id, switch, (rule, caller), |rule| host.locate(rule));
    }
}

impl World {
    pub(super) fn take_unentered(&mut self, id: EntityId) -> bool {
        let unentered = &mut self.scratch.progress.unentered;
        unentered.iter().position(|other| *other == id).map(|index| unentered.remove(index)).is_some()
    }
}
