//! Changes of state. Each takes effect at once, and does nothing to an entity that isn't alive.
//!
//! An entity is in an innermost state and in each of its parents: its *path*. A change keeps the outer levels that the
//! two paths share, exits the rest from the inside out, and enters the new ones from the outside in.
//!
//! Each takes the `rule` that calls for it, or `None` from a script, only to tell the trace.

use super::{Host, notify, scripts};
use crate::defs::{Defs, KindDef, Rule, Transition};
use crate::entities::Row;
use crate::trace::{Switch, Verb};
use crate::{EntityId, Result, StateId, World, bail, limits};

/// An entity in `init` or in a parent's `enter`, which has entered only the outer levels of its path.
pub(super) struct Entering {
    id: EntityId,
    levels: usize,
}

/// An entity whose state is changing.
struct Machine<'a, H> {
    host: &'a H,
    kind: &'a KindDef,
    id: EntityId,
    row: Row,
}

/// Leaves the current state for another.
///
/// Covered states stay covered, with two exceptions. Going to one, or into one, leaves all that is over it, so that a
/// menu which goes back to the game doesn't pile up states. And leaving a parent leaves those covered inside it.
pub fn go(
    host: &impl Host,
    defs: &Defs,
    id: EntityId,
    state: StateId,
    restart: bool,
    rule: Option<&Rule>,
) -> Result<()> {
    let Some(machine) = Machine::find(host, defs, id, "go")? else { return Ok(()) };
    let mut world = host.world().borrow_mut();
    let from = world.table(machine.row).states[machine.row.index()];
    let path = &machine.kind.states[from].path;
    let mut entered = world.entered_levels(id).unwrap_or(path.len());
    if !restart && path[..entered].contains(&state) {
        return Ok(());
    }
    world.stop_entering(id);
    let has_covered = world.table(machine.row).covered.contains_key(&id);
    drop(world);
    let mut current = from;
    if has_covered {
        (current, entered) = machine.unwind(state, entered)?;
    }
    let kept = machine.kind.shared_levels(current, state).min(entered);
    machine.exit(current, kept..entered)?;
    machine.enter(from, state, kept, Verb::Go, rule)
}

/// Covers the current state with another. The parents that the two share go on.
pub fn push(host: &impl Host, defs: &Defs, id: EntityId, state: StateId, rule: Option<&Rule>) -> Result<()> {
    let Some(machine) = Machine::find(host, defs, id, "push")? else { return Ok(()) };
    machine.finish_entering()?;
    if !machine.is_alive() {
        return Ok(());
    }
    let mut world = host.world().borrow_mut();
    let table = world.table_mut(machine.row);
    let covered = table.cover(machine.row.index());
    let (from, stack) = (covered.state, table.covered.entry(id).or_default());
    if stack.len() == limits::NESTING {
        bail!("states are pushed more than {} deep; each push needs a pop", limits::NESTING);
    }
    stack.push(covered);
    drop(world);
    machine.enter(from, state, machine.kind.shared_levels(from, state), Verb::Push, rule)
}

/// Leaves the current state for the one that it covers.
pub fn pop(host: &impl Host, defs: &Defs, id: EntityId, rule: Option<&Rule>) -> Result<()> {
    let Some(machine) = Machine::find(host, defs, id, "pop")? else { return Ok(()) };
    let mut world = host.world().borrow_mut();
    if !world.table(machine.row).covered.contains_key(&id) {
        bail!("there is no state to pop back to: nothing was pushed");
    }
    let from = world.table(machine.row).states[machine.row.index()];
    let entered = world.stop_entering(id).unwrap_or(machine.kind.states[from].path.len());
    drop(world);
    if let Some(to) = machine.pop_one(entered)? {
        let kept = machine.kind.shared_levels(from, to);
        machine.trace(Switch { kind: machine.row.kind, from, to, kept, verb: Verb::Pop }, rule);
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

/// Runs a new entity's `init`, and then enters its first state, unless that has changed it.
#[inline(always)]
pub(super) fn start(host: &impl Host, kind: &KindDef, id: EntityId, row: Row) -> Result<()> {
    let machine = Machine { host, kind, id, row };
    if kind.init.is_none() && kind.depth == 1 {
        return machine.begin(kind.initial);
    }
    machine.entering(0, || notify(host, &kind.init, id))?;
    machine.finish_entering()
}

impl<'a, H: Host> Machine<'a, H> {
    #[inline(always)]
    fn find(host: &'a H, defs: &'a Defs, id: EntityId, verb: &str) -> Result<Option<Self>> {
        let world = host.world().borrow();
        if world.scratch.progress.exiting.contains(&id) {
            bail!("{verb} can't be used inside exit, as the entity is already changing state");
        }
        Ok(world.entities.find_alive(id).map(|row| Self { host, kind: &defs.kinds[row.kind], id, row }))
    }

    fn is_alive(&self) -> bool {
        self.host.world().borrow().table(self.row).alive[self.row.index()]
    }

    /// Pops whatever a `go` to `target` leaves. Returns the state that is then current, and its entered levels.
    #[cold]
    fn unwind(&self, target: StateId, mut entered: usize) -> Result<(StateId, usize)> {
        let (kind, index) = (self.kind, self.row.index());
        let mut pops = {
            let world = self.host.world().borrow();
            let (table, path) = (world.table(self.row), &kind.states[target].path);
            let kept = kind.shared_levels(table.states[index], target);
            let in_common =
                |state: StateId| kind.states[state].path.iter().zip(path).take_while(|(a, b)| a == b).count();
            let stack = table.covered_of(index);
            let closest =
                stack.iter().map(|it| in_common(it.state)).zip(0..).max().filter(|(levels, _)| *levels > kept);
            closest.map_or(0, |(_, below)| stack.len() - below)
        };
        loop {
            let world = self.host.world().borrow();
            let table = world.table(self.row);
            let current = table.states[index];
            let leaves_parent = table.shared_with_covered(index) > kind.shared_levels(current, target);
            drop(world);
            let Some(uncovered) = (if pops > 0 || leaves_parent { self.pop_one(entered)? } else { None }) else {
                return Ok((current, entered));
            };
            (pops, entered) = (pops.saturating_sub(1), kind.states[uncovered].path.len());
        }
    }

    /// Returns the uncovered state, unless an `exit` has despawned the entity.
    fn pop_one(&self, entered: usize) -> Result<Option<StateId>> {
        let (world, index) = (self.host.world().borrow(), self.row.index());
        let (current, shared) = (world.table(self.row).states[index], world.table(self.row).shared_with_covered(index));
        drop(world);
        self.exit(current, shared..entered)?;
        let is_alive = self.is_alive();
        Ok(is_alive.then(|| self.host.world().borrow_mut().table_mut(self.row).uncover(index, self.kind)).flatten())
    }

    /// Exits some levels of a state's path, from the inside out.
    #[inline(always)]
    fn exit(&self, state: StateId, levels: std::ops::Range<usize>) -> Result<()> {
        for level in levels.rev().take_while(|_| self.kind.states_need_exits) {
            let def = &self.kind.states[self.kind.states[state].path[level]];
            if def.script.is_some() {
                self.host.world().borrow_mut().table_mut(self.row).end_script(self.row.index(), level);
            }
            if def.exit.is_some() && self.is_alive() {
                self.host.world().borrow_mut().scratch.progress.exiting.push(self.id);
                let result = notify(self.host, &def.exit, self.id);
                self.host.world().borrow_mut().scratch.progress.exiting.pop();
                result?;
            }
        }
        Ok(())
    }

    /// Enters `target`'s path, but for the `kept` outer levels.
    #[inline(always)]
    fn enter(&self, from: StateId, target: StateId, kept: usize, verb: Verb, rule: Option<&Rule>) -> Result<()> {
        let (kind, index) = (self.kind, self.row.index());
        let to = kind.states[target].innermost;
        let path = &kind.states[to].path;
        let mut borrowed = self.host.world().borrow_mut();
        let world = &mut *borrowed;
        let table = &mut world.entities.tables[self.row.kind];
        if !table.alive[index] {
            return Ok(());
        }
        table.switch(index, to, kept, kind);
        table.activate(index, kept..path.len());
        table.start_timers(index, kind.states[path[kept]].first_timer..kind.timers, kind, &mut world.rng);
        let (is_traced, has_inner) = (world.trace.is_some(), kept + 1 < path.len());
        if has_inner {
            world.scratch.progress.entering.push(Entering { id: self.id, levels: kept });
        }
        drop(borrowed);
        if is_traced {
            self.trace(Switch { kind: self.row.kind, from, to, kept, verb }, rule);
        }
        if has_inner { self.finish_entering() } else { self.begin(to) }
    }

    /// Enters the levels of its path that it has yet to, unless one of them changes its state.
    fn finish_entering(&self) -> Result<()> {
        loop {
            let mut world = self.host.world().borrow_mut();
            let (level, table) = (world.stop_entering(self.id), world.table(self.row));
            let Some(level) = level.filter(|_| table.alive[self.row.index()]) else { return Ok(()) };
            let path = &self.kind.states[table.states[self.row.index()]].path;
            drop(world);
            if level + 1 == path.len() {
                return self.begin(path[level]);
            }
            self.entering(level + 1, || self.begin(path[level]))?;
        }
    }

    /// Runs a callback of an entity that has entered only some levels. If that fails, it enters no more.
    #[inline(always)]
    fn entering(&self, levels: usize, callback: impl FnOnce() -> Result<()>) -> Result<()> {
        self.host.world().borrow_mut().scratch.progress.entering.push(Entering { id: self.id, levels });
        callback().inspect_err(|_| _ = self.host.world().borrow_mut().stop_entering(self.id))
    }

    /// Runs a state's `enter`, and then starts its script.
    #[inline(always)]
    fn begin(&self, state: StateId) -> Result<()> {
        let def = &self.kind.states[state];
        if def.script.is_some() {
            return scripts::enter(self.host, self.kind, self.row, state);
        }
        notify(self.host, &def.enter, self.id)
    }

    /// The world must not be borrowed.
    #[cold]
    fn trace(&self, switch: Switch, rule: Option<&Rule>) {
        if self.host.world().borrow().trace.is_none() {
            return;
        }
        let caller = self.host.caller();
        if let World { trace: Some(trace), defs, tick, .. } = &mut *self.host.world().borrow_mut() {
            trace.note_switch(defs, *tick, self.id, switch, (rule, caller), |rule| self.host.locate(rule));
        }
    }
}

impl World {
    /// How many levels of its path an entity has entered, if that isn't all of them.
    #[inline]
    fn entered_levels(&self, id: EntityId) -> Option<usize> {
        self.scratch.progress.entering.iter().find(|it| it.id == id).map(|it| it.levels)
    }

    /// Takes [`Self::entered_levels`], so that whoever was entering the rest doesn't.
    #[inline(always)]
    fn stop_entering(&mut self, id: EntityId) -> Option<usize> {
        self.entered_levels(id).inspect(|_| self.scratch.progress.entering.retain(|it| it.id != id))
    }
}
