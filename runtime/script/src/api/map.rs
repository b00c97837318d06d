//! The `map` table.

use std::cell::Ref;

use snout_sim::map::{Cell, Map};
use snout_sim::{Result, TileId};

use super::{Library, library};
use crate::maps;
use crate::vm::Call;

pub(super) fn library() -> Library {
    library! {
        c"map.load" => |call| maps::load(call.playing()?).map(|()| 0),
        c"map.clear" => |call| maps::clear(call.playing()?).map(|()| 0),
        c"map.get" => get,
        c"map.set" => set,
        c"map.solid" => solid,
        c"map.cell" => |call| call.give(map(call)?.cell(call.point(1)?).as_dvec2()),
        c"map.center" => center,
        c"map.count" => |call| call.give(map(call)?.count(call.tile(1)?)),
        c"map.find" => find,
        c"map.size" => |call| call.give(map(call)?.size().as_dvec2()),
    }
}

#[inline]
fn map(call: Call<'_>) -> Result<Ref<'_, Map>> {
    Ok(Ref::map(call.reading()?.rt.world.borrow(), |world| &world.map))
}

#[inline]
fn cell(call: Call) -> Result<Cell> {
    Ok(Cell::new(call.whole(1)?, call.whole(2)?))
}

fn get(call: Call) -> Result<usize> {
    let tile = map(call)?.get(cell(call)?);
    call.give(&call.rt.names.borrow().tiles[tile])
}

fn set(call: Call) -> Result<usize> {
    let cell = cell(call.playing()?)?;
    let is_floor = call.word(3).map_or_else(|| call.is_nil(3), |name| name.bytes == b" ");
    let tile = if is_floor { TileId::EMPTY } else { call.tile(3)? };
    call.rt.world.borrow_mut().map.set(cell, tile).map(|()| 0)
}

fn solid(call: Call) -> Result<usize> {
    let tile = map(call)?.get(cell(call)?);
    call.give(call.rt.world.borrow().defs.tiles[tile].solid)
}

/// Takes fractions too, for the point between two cells.
fn center(call: Call) -> Result<usize> {
    call.give((call.point(1)? + 0.5) * map(call)?.tile_size())
}

fn find(call: Call) -> Result<usize> {
    let map = map(call)?;
    call.push_list(map.find(call.tile(1)?), |tile| call.push_tile(tile));
    Ok(1)
}
