//! The fast path for the commonest thing that a script does: read an entity's field, or put a plain value in one.
//!
//! It declines anything unusual, errors included, which is then left to the entity's metamethods.

use std::cell::RefMut;
use std::num::NonZeroU64;

use snout_luau::Fields;
use snout_sim::entities::Row;
use snout_sim::{EntityId, World};

use super::light::given;
use super::names::{Column, Meaning, Names};
use super::{Context, Given, Light, Member, Slot, Stage, plain_value};

/// Bits that aren't an entity's make an id that the world doesn't find.
#[inline(always)]
fn find(world: &World, light: u64) -> Option<Row> {
    world.entities.find(EntityId(NonZeroU64::new(light)?))
}

impl Context {
    /// Even for reading, since a unique borrow takes half the instructions of a shared one.
    #[inline(always)]
    fn borrow_both(&self) -> Option<(RefMut<'_, Names>, RefMut<'_, World>)> {
        Some((self.names.try_borrow_mut().ok()?, self.world.try_borrow_mut().ok()?))
    }

    #[inline(always)]
    fn write_with(&self, light: u64, atom: usize, write: impl FnOnce(&mut World, Row, Column) -> Option<()>) -> bool {
        let attempt = || {
            let (names, mut world) = self.borrow_both()?;
            let row = find(&world, light)?;
            write(&mut world, row, names.column(atom, row.kind)?)
        };
        self.stage.get() == Stage::Playing && attempt().is_some()
    }
}

impl Fields for Context {
    #[inline(always)]
    fn read_number(&self, light: u64, atom: usize) -> Option<f64> {
        let (names, world) = self.borrow_both()?;
        let row = find(&world, light)?;
        let table = world.entities.tables.get(row.kind.index())?;
        match names.column(atom, row.kind)? {
            Column::Field(field) | Column::Amount(field) => table.number(row.index(), field),
            Column::Builtin(builtin) => table.coordinate(row.index(), builtin),
            Column::None => None,
        }
    }

    #[inline(always)]
    fn read(&self, light: u64, atom: usize) -> Option<Given<'static>> {
        let (names, world) = self.borrow_both()?;
        read_field(&names, &world, find(&world, light)?, names.by_atom(atom)?)
    }

    /// Only in place of another number.
    #[inline(always)]
    fn write_number(&self, light: u64, atom: usize, number: f64) -> bool {
        self.write_with(light, atom, |world, row, column| {
            let Column::Field(field) = column else { return None };
            *world.entities.tables.get_mut(row.kind.index())?.number_mut(row.index(), field)? = number;
            Some(())
        })
    }

    #[inline(always)]
    fn write(&self, light: u64, atom: usize, value: Slot) -> bool {
        self.write_with(light, atom, |world, row, column| match (column, value) {
            (Column::Builtin(builtin), Slot::Number(number)) => world.set_builtin(row, builtin, number).ok(),
            (Column::Field(field) | Column::Amount(field), _) => world.set_field(row, field, plain_value(value)?).ok(),
            _ => None,
        })
    }
}

/// What a name is to an entity, if it is anything.
#[inline(always)]
pub(crate) fn read_field(names: &Names, world: &World, row: Row, meaning: &Meaning) -> Option<Given<'static>> {
    let (table, index) = (world.table(row), row.index());
    if let Some(field) = meaning.field(row.kind) {
        return Some(given(table.field(index, field)));
    }
    Some(match meaning.member? {
        Member::Number(builtin) => Given::number(table.builtin(index, builtin)),
        Member::Kind => Given::held(names.kinds[row.kind].key()),
        Member::State => Given::held(names.states[row.kind][table.states[index]].key()),
        Member::Alive => Given::bool(table.alive[index]),
        Member::OnGround => Given::bool(table.on_ground(index)),
        Member::View => Light::give_view(table.ids[index]),
        Member::Method(key) => Given::held(key),
    })
}
