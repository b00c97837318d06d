//! The `map` table.

use std::cell::Ref;

use std::rc::Rc;

use snout_sim::map::{Cell, Map};
use snout_sim::{Result, TileId};

use crate::maps::{self, Maps};
use crate::vm::{Call, Given, Library};

pub(super) fn add(library: &mut Library, maps: &Rc<Maps>) {
    library.add_with(c"map.load", maps, |call, maps| maps::load(call.playing()?, maps));
    library.add_with(c"map.clear", maps, |call, maps| maps::clear(call.playing()?, maps));
    library.add(c"map.get", get);
    library.add(c"map.set", set);
    library.add(c"map.solid", solid);
    library.add(c"map.cell", |call| call.give(map(call)?.cell(call.point(1)?).as_dvec2()));
    library.add(c"map.center", center);
    library.add(c"map.count", |call| call.give(map(call)?.count(call.tile(1)?)));
    library.add(c"map.find", find);
    library.add(c"map.size", |call| call.give(map(call)?.size().as_dvec2()));
}

#[inline]
fn map(call: Call<'_>) -> Result<Ref<'_, Map>> {
    Ok(Ref::map(call.read_world()?, |world| &world.map))
}

#[inline]
fn cell(call: Call) -> Result<Cell> {
    Ok(Cell::new(call.whole(1)?, call.whole(2)?))
}

fn get(call: Call) -> Result<()> {
    let tile = map(call)?.get(cell(call)?);
    call.give(&call.cx.names.borrow().tiles[tile])
}

fn set(call: Call) -> Result<()> {
    let cell = cell(call.playing()?)?;
    let is_floor = call.argument(3).text().map_or_else(|| call.is_nil(3), |name| name.bytes() == b" ");
    let tile = if is_floor { TileId::EMPTY } else { call.tile(3)? };
    call.cx.world.borrow_mut().map.set(cell, tile)
}

fn solid(call: Call) -> Result<()> {
    let tile = map(call)?.get(cell(call)?);
    call.give(call.cx.world.borrow().defs.tiles[tile].solid)
}

/// Takes fractions too, for the point between two cells.
fn center(call: Call) -> Result<()> {
    call.give((call.point(1)? + 0.5) * map(call)?.tile_size())
}

fn find(call: Call) -> Result<()> {
    // One at a time, so that only Lua's limit bounds the memory.
    let (map, list) = (map(call)?, call.hold_given(Given::list(&[])));
    for (tile, position) in map.find(call.tile(1)?).zip(1u32..) {
        call.luau.raw_set(list.key(), Given::number(position.into()), Given::record(&call.tile_record(tile)));
    }
    call.give(&list)
}
