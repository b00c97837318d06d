//! The commonest things that a script does: read a number from an entity, or put one in place of another.
//!
//! These give up on anything else, which is then left to [`super::entity`].

use snout_core::defs::Builtin;
use snout_core::entities::Row;
use snout_core::{EntityId, FieldId, World};

use crate::names::Names;

/// What a name is to the entities of one kind.
#[derive(Clone, Copy, Default)]
#[repr(u16)]
pub(crate) enum Place {
    #[default]
    Other,
    /// A field that only scripts read.
    Field(FieldId),
    /// One that the kind's definition reads too, so that changing it may do more.
    Amount(FieldId),
    Builtin(Builtin),
}

#[inline(always)]
fn locate(names: &Names, world: &World, id: EntityId, atom: usize) -> Option<(Row, Place)> {
    let row = world.entities.find(id)?;
    Some((row, names.place(atom, row.kind)?))
}

#[inline(always)]
pub(crate) fn read(names: &Names, world: &World, id: EntityId, atom: usize) -> Option<f64> {
    let (row, place) = locate(names, world, id, atom)?;
    let table = world.entities.tables.get(row.kind.index())?;
    match place {
        Place::Field(field) | Place::Amount(field) => table.number(row.index(), field),
        Place::Builtin(builtin) => table.coordinate(row.index(), builtin),
        Place::Other => None,
    }
}

#[inline(always)]
pub(crate) fn write_field(names: &Names, world: &mut World, id: EntityId, atom: usize, number: f64) -> Option<()> {
    let (row, Place::Field(field)) = locate(names, world, id, atom)? else { return None };
    *world.entities.tables.get_mut(row.kind.index())?.number_mut(row.index(), field)? = number;
    Some(())
}

#[inline(always)]
pub(crate) fn write_builtin(names: &Names, world: &mut World, id: EntityId, atom: usize, number: f64) -> Option<()> {
    let (row, Place::Builtin(builtin)) = locate(names, world, id, atom)? else { return None };
    world.set_builtin(row, builtin, number).ok()
}
