//! How the simulation calls scripts, and what it passes them.

use std::cell::RefCell;

use glam::DVec2;

use crate::defs::Rule;
use crate::map::TileAt;
use crate::trace::{Caller, LazyPlace};
use crate::{Callback, EntityId, Error, KindId, Result, StateId, Value, World};

/// Whoever owns the world and runs its scripts.
pub trait Host {
    fn world(&self) -> &RefCell<World>;

    /// Calls a script's function, and says whether its result was truthy.
    fn call(&self, callback: &Callback, args: &[Arg]) -> Result<bool>;

    /// A value of its own, for one entity, from a field's default.
    fn copy(&self, default: &Value) -> Result<Value>;

    /// Takes an error that has no script to go back to. The tick goes on.
    fn report(&self, error: Error);

    /// The script that is running, if one is.
    fn caller(&self) -> Option<Caller>;

    /// The line that a rule is written on.
    fn locate(&self, rule: &Rule) -> LazyPlace;

    /// Calls `update(entity, dt)` for each that `next` gives, reporting errors.
    fn update_all<'a>(&self, mut next: impl FnMut() -> Option<(&'a Callback, EntityId)>) {
        while let Some((callback, entity)) = next() {
            if let Err(error) = self.call(callback, &[Arg::Entity(entity), Arg::Number(crate::DT)]) {
                self.report(error);
            }
        }
    }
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
}

impl World {
    /// The state that a callback's time counts against, which is that of its first entity.
    pub fn state_served(&self, args: &[Arg]) -> Option<(KindId, StateId)> {
        let row = args.iter().find_map(|arg| if let Arg::Entity(id) = arg { self.entities.find(*id) } else { None })?;
        Some((row.kind, self.table(row).states[row.index()]))
    }
}
