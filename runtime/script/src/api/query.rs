//! The functions of the `world` table that ask about entities, rays and scent.

use std::cell::RefMut;

use smallvec::SmallVec;
use snout_sim::defs::Selection;
use snout_sim::ray::{Ray, RayHit};
use snout_sim::{Result, TileId, World};

use crate::options::{Entry, Setting};
use crate::vm::{Call, Given, Library, Light, Slot, number_entry};

pub(super) fn add(library: &mut Library) {
    library.add(c"world.all", |call| query(call, |world, selection| call.give(&*world.all(selection))));
    library.add(c"world.first", |call| call.give(query(call, |world, selection| Ok(world.first(selection)))?));
    library.add(c"world.count", |call| call.give(query(call, |world, selection| Ok(world.count(selection)))?));
    library.add(c"world.near", |call| {
        query(call, |world, selection| call.give(world.near(selection, call.point(2)?, call.distance(4)?)))
    });
    library.add(c"world.within", |call| {
        query(call, |world, selection| call.give(world.within(selection, call.point(2)?, call.point(4)?)))
    });
    library.add(c"world.nearest", nearest);
    library.add(c"world.raycast", raycast);
    library.add(c"world.smell", smell);
    library.add(c"world.gradient", gradient);
}

/// A query may change the world's indexes and caches, even while drawing.
pub(super) fn world(call: Call<'_>) -> Result<RefMut<'_, World>> {
    Ok(call.reading()?.cx.world.borrow_mut())
}

/// Asks about the selector that is the first argument.
#[inline(always)]
fn query<T>(call: Call, ask: impl FnOnce(&mut World, &Selection) -> Result<T>) -> Result<T> {
    let selection = call.reading()?.selection(1)?;
    ask(&mut call.cx.world.borrow_mut(), &selection)
}

/// Reads the option `through`, a list of tiles' names.
pub(super) fn tiles(call: Call, list: &Entry) -> Result<SmallVec<[TileId; 4]>> {
    let (defs, mut tiles) = (call.cx.defs(), SmallVec::new());
    list.each_item(&mut |name| {
        let tile = defs.tile(&name.string()?).map_err(|error| name.blame(error))?;
        tiles.extend(Some(tile).filter(|tile| !tiles.contains(tile)));
        Ok(())
    })?;
    Ok(tiles)
}

fn nearest(call: Call) -> Result<()> {
    let found = query(call, |world, selection| {
        let radius = call.optional(4, Call::distance)?.unwrap_or(f64::INFINITY);
        Ok(world
            .nearest(selection, call.point(2)?, radius, None)
            .map(|(row, distance)| (world.entities.id(row), distance)))
    });
    call.give(found?)
}

fn raycast(call: Call) -> Result<()> {
    let (from, to, selection) = (call.reading()?.point(1)?, call.point(3)?, call.optional(5, Call::selection)?);
    let (mut through, mut ignore) = (SmallVec::new(), None);
    call.options(6, "world.raycast", &["through", "ignore"], |key, value| {
        match (key, value.slot()) {
            ("through", _) => through = tiles(call, value)?,
            (_, Slot::Light(bits)) if let Some(entity) = Light(bits).entity() => ignore = Some(entity),
            _ => return Err(value.expected("an entity")),
        }
        Ok(())
    })?;
    let hit = world(call)?.raycast(&Ray { from, to, selection: selection.as_deref(), through: &through, ignore });
    let Some(RayHit { point, normal, distance, entity, tile }) = hit else { return call.give(None::<bool>) };
    let tile = tile.map(|tile| call.tile_record(tile));
    // A ray stops at an entity or at a tile.
    let obstacle = match (entity, &tile) {
        (Some(entity), _) => [Given::text("entity"), Light::give_entity(entity)],
        (None, tile) => [Given::text("tile"), tile.as_ref().map_or(Given::NIL, |tile| Given::record(tile))],
    };
    call.give(Given::record(&[
        number_entry("x", point.x),
        number_entry("y", point.y),
        number_entry("nx", normal.x),
        number_entry("ny", normal.y),
        number_entry("distance", distance),
        obstacle,
    ]))
}

fn smell(call: Call) -> Result<()> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    call.give(f64::from(world(call)?.smell_at(scent, point)))
}

fn gradient(call: Call) -> Result<()> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    call.give(world(call)?.gradient(scent, point))
}
