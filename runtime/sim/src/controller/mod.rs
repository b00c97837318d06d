//! Runs the game: state machines, rules, and the order of a tick.
//!
//! Scripts call back into the world at any depth, so the logic here borrows the world only between
//! callbacks, and looks an entity up again after each one.

mod lifecycle;
mod machine;
mod rules;
mod tick;
mod triggers;
mod updates;

use std::cell::RefCell;

pub use lifecycle::{Placement, announce_map, despawn, replace_map, spawn};
pub use machine::{go, pop, push};
pub use rules::send;
pub use tick::tick;

use crate::defs::Rule;
use crate::map::TileAt;
use crate::pairs::Contact;
use crate::trace::{Caller, LazyPlace};
use crate::workers::Findings;
use crate::{Callback, EntityId, Error, Result, Value, World};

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

/// What the controller is in the middle of. It is empty between ticks.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// Entities in `init`, whose first state has yet to be entered.
    unentered: Vec<EntityId>,
    exiting: Vec<EntityId>,
    due: Vec<rules::Due>,
    /// Rows whose trigger holds.
    triggered: Findings<usize>,
}

/// Calls a callback of an entity, if it has one.
#[inline]
fn notify(host: &impl Host, callback: &Option<Callback>, entity: EntityId) -> Result<()> {
    callback.as_ref().map_or(Ok(()), |callback| host.call(callback, &[Arg::Entity(entity)]).map(drop))
}
