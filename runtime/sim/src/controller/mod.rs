//! Runs the game: state machines, rules, and the order of a tick.
//!
//! Scripts call back into the world at any depth, so the logic here borrows the world only between
//! callbacks, and looks an entity up again after each one.

mod lifecycle;
mod machine;
mod presses;
mod rules;
mod scripts;
mod tick;
mod triggers;
mod updates;

pub use lifecycle::{Placement, announce_map, despawn, replace_map, spawn};
pub use machine::{go, pop, push};
pub(crate) use presses::Presses;
pub use rules::send;
pub use tick::tick;

use crate::workers::PartLists;
use crate::{Arg, Callback, EntityId, Host, Result};

/// What the controller is in the middle of. It is empty between ticks.
#[derive(Default)]
pub(crate) struct Progress {
    entering: Vec<machine::Entering>,
    exiting: Vec<EntityId>,
    presses: presses::PressState,
    due: Vec<rules::Due>,
    /// Rows whose trigger holds.
    triggered: PartLists<usize>,
}

/// Calls a callback of an entity, if it has one.
#[inline(always)]
fn notify(host: &impl Host, callback: &Option<Callback>, entity: EntityId) -> Result<()> {
    let Some(callback) = callback else { return Ok(()) };
    host.call(callback, &[Arg::Entity(entity)]).map(drop)
}
