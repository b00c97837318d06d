//! How the simulation calls scripts, and what it passes them.

use std::cell::RefCell;

use glam::DVec2;

use crate::defs::Rule;
use crate::map::TileAt;
use crate::trace::{Caller, LazyPlace};
use crate::{Callback, EntityId, Error, Handle, KindId, Name, Result, StateId, Value, World};

/// Whoever owns the world and runs its scripts.
pub trait Host {
    fn world(&self) -> &RefCell<World>;

    /// Calls a script's function, and says whether its result was truthy.
    fn call(&self, callback: &Callback, args: &[Arg]) -> Result<bool>;

    /// Makes a coroutine of a state's script, without running it.
    fn start_script(&self, script: &Callback) -> Result<Handle>;

    /// Runs an entity's script up to its next wait. `values` are its arguments, or the results of its last wait.
    fn resume_script(&self, script: &Callback, coroutine: &Handle, entity: EntityId, values: &[Value]) -> Result<Wait>;

    /// A value of its own, for one entity, from a field's default.
    fn copy(&self, default: &Value) -> Result<Value>;

    /// Takes an error that has no script to go back to. The tick goes on.
    fn report(&self, error: Error);

    /// Fails once the tick has run past its time limit. It is cheap enough to call for each entity.
    fn check_time(&self) -> Result<()> {
        Ok(())
    }

    /// The point that one of the host's values stands for, if it does. It must not borrow the world.
    fn point(&self, _held: &Handle) -> Option<DVec2> {
        None
    }

    /// The script that is running, if one is.
    fn caller(&self) -> Option<Caller>;

    /// The line that a rule is written on.
    fn locate(&self, rule: &Rule) -> LazyPlace;

    /// Calls `update(entity, dt)` for each that `next` gives, reporting errors.
    fn update_all<'a>(&self, mut next: impl FnMut() -> Option<Update<'a>>) {
        while let Some(Update { callback, entity, dt }) = next() {
            if let Err(error) = self.call(callback, &[Arg::Entity(entity), Arg::Number(dt)]) {
                self.report(error);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub callback: &'a Callback,
    pub entity: EntityId,
    pub dt: f64,
}

/// What a script has stopped for.
#[derive(Clone, Debug)]
pub enum Wait {
    /// The next tick, at any speed.
    Tick,
    Seconds(f64),
    Message(Name),
    Ended,
}

#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    Entity(EntityId),
    Number(f64),
    Values(&'a [Value]),
    Tile(TileAt),
    Contact(&'a Contact),
}

/// Where two parties met, as a handler sees it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub point: DVec2,
    /// Points at the first argument.
    pub normal: DVec2,
    /// The first argument's, before anything stopped it; if that is a tile, the entity's.
    pub velocity: DVec2,
    /// The share of the tick at which they met.
    pub time: f64,
}

impl World {
    /// The state that a callback's time counts against, which is that of its first entity.
    pub fn state_served(&self, args: &[Arg]) -> Option<(KindId, StateId)> {
        let row = args.iter().find_map(|arg| if let Arg::Entity(id) = arg { self.entities.find(*id) } else { None })?;
        Some((row.kind, self.table(row).states[row.index()]))
    }
}
