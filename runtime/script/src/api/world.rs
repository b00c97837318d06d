//! `spawn` and the `world` table.

use std::cell::RefMut;

use std::rc::Rc;

use snout_sim::query::RayHit;
use snout_sim::{Result, World, bail, controller};

use super::entity;
use crate::services::Console;
use crate::vm::locate::Step;
use crate::vm::{Call, Given, Library, Light, Slot, number_entry};

pub(super) fn add(library: &mut Library, console: &Rc<Console>) {
    library.add(c"spawn", spawn);
    library.add(c"world.all", |call| {
        query(call, |world, selection| Ok(world.all(selection))).and_then(|all| call.give(all))
    });
    library.add(c"world.first", |call| call.give(query(call, |world, selection| Ok(world.first(selection)))?));
    library.add(c"world.count", |call| call.give(query(call, |world, selection| Ok(world.count(selection)))?));
    library.add(c"world.near", |call| {
        call.give(query(call, |world, selection| Ok(world.near(selection, call.point(2)?, call.distance(4)?)))?)
    });
    library.add(c"world.nearest", nearest);
    library.add(c"world.raycast", raycast);
    library.add(c"world.send", send);
    library.add(c"world.smell", smell);
    library.add(c"world.gradient", gradient);
    library.add(c"world.particles", super::effects::particles);
    library.add(c"world.speed", speed);
    library.add(c"world.freeze", freeze);
    library.add(c"world.tick", |call| call.give(f64::from(world(call)?.tick)));
    library.add_with(c"world.quit", console, |call, console| call.playing().map(|_| console.wants_to_quit.set(true)));
}

fn world(call: Call<'_>) -> Result<RefMut<'_, World>> {
    Ok(call.reading()?.cx.world.borrow_mut())
}

/// Asks about the selector that is the first argument.
#[inline(always)]
fn query<T>(call: Call, ask: impl FnOnce(&mut World, &snout_sim::defs::Selection) -> Result<T>) -> Result<T> {
    let selection = call.reading()?.selection(1)?;
    ask(&mut call.cx.world.borrow_mut(), &selection)
}

fn spawn(call: Call) -> Result<()> {
    let kind = call.playing()?.kind(1)?;
    if !matches!(call.slot(2), Slot::Nil | Slot::Table) {
        return Err(call.wrong_argument(2, "a table of fields"));
    }
    let fill = |row| {
        call.argument(2).pairs(|key, value| {
            let Some(name) = key.text() else { bail!("spawn takes fields by name, as in {{ x = 8, y = 8 }}") };
            entity::set(call, &mut call.cx.world.borrow_mut(), row, name, value)
                .map_err(|error| call.blame_steps(&[Step::Key(&name.to_str())], error))
        })
    };
    call.give(controller::spawn(&call, &call.cx.defs(), kind, fill)?)
}

fn speed(call: Call) -> Result<()> {
    match call.optional(1, Call::number)? {
        Some(factor) => call.change_world()?.time.set_speed(factor),
        None => call.give(world(call)?.time.speed()),
    }
}

fn freeze(call: Call) -> Result<()> {
    let seconds = call.distance(1)?;
    call.change_world().map(|mut world| world.time.freeze(seconds))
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
    let hit = world(call)?.raycast(from, to, selection.as_deref());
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

fn send(call: Call) -> Result<()> {
    let receivers = query(call.playing()?, |world, selection| Ok(world.all(selection)))?;
    let (message, values, defs) = (call.text(2)?, call.values_from(3), call.cx.defs());
    receivers.into_iter().try_for_each(|id| controller::send(&call, &defs, id, &message, &values))
}

fn smell(call: Call) -> Result<()> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    let world = call.cx.world.borrow();
    call.give(f64::from(world.scents.field(scent).smell(&world.map, point, false)))
}

fn gradient(call: Call) -> Result<()> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    call.give(call.cx.world.borrow().gradient(scent, point))
}
