//! The commonest things that a script does: read an entity's field, or put a plain value in one.
//!
//! Numbers have ways of their own, which make no call. Each of these gives up on anything unusual, errors
//! included, which is then left to [`super::entity`].

use snout_sim::defs::Builtin;
use snout_sim::entities::Row;
use snout_sim::{EntityId, FieldId, Value, World};

use crate::names::Names;
use crate::runtime::Runtime;
use crate::vm::Given;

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
pub(crate) fn read_number(names: &Names, world: &World, id: EntityId, atom: usize) -> Option<f64> {
    let (row, place) = locate(names, world, id, atom)?;
    let table = world.entities.tables.get(row.kind.index())?;
    match place {
        Place::Field(field) | Place::Amount(field) => table.number(row.index(), field),
        Place::Builtin(builtin) => table.coordinate(row.index(), builtin),
        Place::Other => None,
    }
}

#[inline(always)]
pub(crate) fn read_any<'a>(
    rt: &'a Runtime,
    names: &'a Names,
    world: &'a World,
    id: EntityId,
    atom: usize,
) -> Option<Given<'a>> {
    super::entity::read(rt, names, world, world.entities.find(id)?, names.by_atom(atom)?)
}

/// Puts a number in place of another.
#[inline(always)]
pub(crate) fn write_number(names: &Names, world: &mut World, id: EntityId, atom: usize, number: f64) -> Option<()> {
    let (row, Place::Field(field)) = locate(names, world, id, atom)? else { return None };
    *world.entities.tables.get_mut(row.kind.index())?.number_mut(row.index(), field)? = number;
    Some(())
}

#[inline(always)]
pub(crate) fn write_any(names: &Names, world: &mut World, id: EntityId, atom: usize, value: Value) -> Option<()> {
    match locate(names, world, id, atom)? {
        (row, Place::Builtin(builtin)) => world.set_builtin(row, builtin, value.as_number()?).ok(),
        (row, Place::Field(field) | Place::Amount(field)) => world.set_field(row, field, value).ok(),
        (_, Place::Other) => None,
    }
}
