//! The commonest things that a script does: read a number from an entity, or put one in place of another.
//!
//! These give up on anything else, which is then left to [`super::entity`].

use snout_core::EntityId;

use super::Member;
use crate::runtime::{Runtime, Stage};

#[inline(always)]
pub(crate) fn read(rt: &Runtime, id: EntityId, atom: usize) -> Option<f64> {
    let (names, world) = (rt.names.try_borrow().ok()?, rt.world.try_borrow().ok()?);
    let (meaning, row) = (names.by_atom(atom)?, world.entities.find(id)?);
    let table = world.entities.tables.get(row.kind.index())?;
    match meaning.member {
        Some(Member::Number(builtin)) => Some(table.builtin(row.index(), builtin)),
        _ => table.field(row.index(), meaning.field(row.kind)?).as_number(),
    }
}

#[inline(always)]
pub(crate) fn write(rt: &Runtime, id: EntityId, atom: usize, number: f64) -> Option<()> {
    let (names, mut world) = (rt.names.try_borrow().ok()?, rt.world.try_borrow_mut().ok()?);
    let (meaning, row) = (names.by_atom(atom)?, world.entities.find(id).filter(|_| rt.stage.get() == Stage::Playing)?);
    match meaning.member {
        Some(Member::Number(builtin)) => world.set_builtin(row, builtin, number).ok(),
        _ => world.plain_number_mut(row, meaning.field(row.kind)?).map(|old| *old = number),
    }
}
