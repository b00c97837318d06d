//! The `map` table.

use std::cell::Ref;
use std::rc::Rc;

use smallvec::SmallVec;
use snout_sim::map::{Cell, Map};
use snout_sim::navigation::{Path, PathOptions};
use snout_sim::{Handle, IVec2, Result, TileId, limits};

use super::query::{tiles, world};
use crate::maps::{self, Maps};
use crate::options::{Entry, Setting};
use crate::vm::{Call, Given, Library, Light, Slot};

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
    library.add(c"map.path", path);
    library.add(c"map.visible", visible);
    library.add(c"map.size", |call| call.give(map(call)?.size().as_dvec2()));
}

#[inline]
fn map(call: Call<'_>) -> Result<Ref<'_, Map>> {
    Ok(Ref::map(call.read_world()?, |world| &world.map))
}

#[inline]
fn cell(call: Call, number: usize) -> Result<Cell> {
    Ok(Cell::new(call.whole(number)?, call.whole(number + 1)?))
}

fn get(call: Call) -> Result<()> {
    let tile = map(call)?.get(cell(call, 1)?);
    call.give(&call.cx.names.borrow().tiles[tile])
}

fn set(call: Call) -> Result<()> {
    let cell = cell(call.playing()?, 1)?;
    let is_floor = call.argument(3).text().map_or_else(|| call.is_nil(3), |name| name.bytes() == b" ");
    let tile = if is_floor { TileId::EMPTY } else { call.tile(3)? };
    call.cx.world.borrow_mut().map.set(cell, tile)
}

fn solid(call: Call) -> Result<()> {
    let tile = map(call)?.get(cell(call, 1)?);
    call.give(call.cx.world.borrow().defs.tiles[tile].solid)
}

/// Takes fractions too, for the point between two cells.
fn center(call: Call) -> Result<()> {
    call.give((call.point(1)? + 0.5) * map(call)?.tile_size())
}

fn find(call: Call) -> Result<()> {
    let map = map(call)?;
    call.give(&hold_records(call, map.find(call.tile(1)?).map(|tile| call.tile_record(tile))))
}

fn path(call: Call) -> Result<()> {
    let (from, to) = (cell(call.reading()?, 1)?, cell(call, 3)?);
    let (mut diagonal, mut through, mut costs, mut avoid) = (false, SmallVec::new(), Vec::new(), Vec::new());
    call.options(5, "map.path", &["diagonal", "through", "costs", "avoid"], |key, value| {
        match key {
            "diagonal" => diagonal = value.boolean()?,
            "through" => through = tiles(call, value)?,
            "costs" => costs = tile_costs(call, value)?,
            _ => value.each_listed(|item| occupied_cell(call, item).map(|cell| avoid.extend(cell)))?,
        }
        Ok(())
    })?;
    let path = world(call)?.path(from, to, &PathOptions { diagonal, through: &through, costs: &costs, avoid: &avoid });
    let Some(Path { cells, cost }) = path else { return call.give(Given::NIL) };
    call.give((&hold_cells(call, &cells), cost))
}

/// Reads a `{ col, row }`, or the cell under an entity. A despawned one has none.
fn occupied_cell(call: Call, item: &Entry) -> Result<Option<Cell>> {
    let mut cell = [None; 2];
    match item.slot() {
        Slot::Light(bits) if let Some(id) = Light(bits).entity() => {
            let world = call.read_world()?;
            return Ok(world.entities.find_alive(id).map(|row| world.map.cell(world.position(row))));
        }
        Slot::Table => item.each_named(|key, value| {
            if let Some(axis) = ["col", "row"].iter().position(|name| *name == key) {
                cell[axis] = Some(value.number()?).filter(|number| number.fract() == 0.0);
            }
            Ok(())
        })?,
        _ => {}
    }
    let [Some(col), Some(row)] = cell else {
        return Err(item.expected("an entity, or a cell such as { col = 2, row = 3 }"));
    };
    Ok(Some(Cell::new(col as i64, row as i64)))
}

fn tile_costs(call: Call, table: &Entry) -> Result<Vec<(TileId, f64)>> {
    let (defs, mut costs, range) = (call.cx.defs(), Vec::new(), limits::PATH_COSTS);
    table.each_named(|name, entry| {
        let tile = defs.tile(name).map_err(|error| entry.blame(error))?;
        match entry.slot() {
            Slot::Number(cost) if range.contains(&cost) || cost == f64::INFINITY => costs.push((tile, cost)),
            _ => {
                return Err(entry.expected(&format!("a cost from {} to {}, or math.huge", range.start(), range.end())));
            }
        }
        Ok(())
    })?;
    Ok(costs)
}

fn visible(call: Call) -> Result<()> {
    let (eye, radius) = (cell(call.reading()?, 1)?, call.distance(3)?);
    let mut through = SmallVec::new();
    call.options(4, "map.visible", &["through"], |_, value| tiles(call, value).map(|tiles| through = tiles))?;
    let cells = call.read_world()?.visible(eye, radius, &through);
    call.give(&hold_cells(call, &cells))
}

fn hold_cells(call: Call, cells: &[IVec2]) -> Handle {
    // Held keys aren't hashed again for each record.
    let keys = ["col", "row"].map(|key| call.hold_given(Given::text(key)));
    let record = |cell: &IVec2| [0, 1].map(|axis| [Given::held(keys[axis].key()), Given::number(cell[axis].into())]);
    hold_records(call, cells.iter().map(record))
}

/// Makes a list of tables. The end of a long one goes in one at a time, so that only Lua's limit bounds the memory.
fn hold_records<'a, const KEYS: usize>(
    call: Call,
    mut records: impl Iterator<Item = [[Given<'a>; 2]; KEYS]>,
) -> Handle {
    const AT_ONCE: u32 = 16_384;
    let first: Vec<_> = records.by_ref().take(AT_ONCE as usize).collect();
    let list = call.hold_given(Given::list(&first.iter().map(|record| Given::record(record)).collect::<Vec<_>>()));
    for (record, position) in records.zip(AT_ONCE + 1..) {
        call.luau.raw_set(list.key(), Given::number(position.into()), Given::record(&record));
    }
    list
}
