//! `spawn` and the `world` table.

use std::cell::RefMut;

use snout_sim::query::RayHit;
use snout_sim::{Result, World, bail, controller};

use super::{Library, entity, library};
use crate::vm::{Call, Slot};

pub(super) fn library() -> Library {
    library! {
        c"spawn" => spawn,
        c"world.all" => |call| query(call, |world, selection| Ok(world.all(selection))).and_then(|all| call.give(all)),
        c"world.first" => |call| call.give(query(call, |world, selection| Ok(world.first(selection)))?),
        c"world.count" => |call| call.give(query(call, |world, selection| Ok(world.count(selection)))?),
        c"world.near" => |call| call.give(query(call, |world, selection| Ok(world.near(selection, call.point(2)?, call.distance(4)?)))?),
        c"world.nearest" => nearest,
        c"world.raycast" => raycast,
        c"world.send" => send,
        c"world.smell" => smell,
        c"world.gradient" => gradient,
        c"world.particles" => super::effects::particles,
        c"world.tick" => |call| call.give(f64::from(world(call)?.tick)),
        c"world.quit" => |call| call.playing().map(|call| call.rt.quit.set(true)).map(|()| 0),
    }
}

fn world(call: Call<'_>) -> Result<RefMut<'_, World>> {
    Ok(call.reading()?.rt.world.borrow_mut())
}

/// Asks about the selector that is the first argument.
fn query<T>(call: Call, ask: impl FnOnce(&mut World, &snout_sim::defs::Selection) -> Result<T>) -> Result<T> {
    let selection = call.reading()?.selection(1)?;
    ask(&mut *world(call)?, &selection)
}

fn spawn(call: Call) -> Result<usize> {
    let kind = call.playing()?.kind(1)?;
    let has_fields = match call.slot(2) {
        Slot::Nil => false,
        Slot::Table => true,
        _ => return Err(call.wrong_argument(2, "a table of fields")),
    };
    let fill = |row| {
        if !has_fields {
            return Ok(());
        }
        call.pairs(2, |key, value| {
            let Some(name) = call.word(key) else { bail!("spawn takes fields by name, as in {{ x = 8, y = 8 }}") };
            entity::set(call, &mut call.rt.world.borrow_mut(), row, name, value)
                .map_err(|error| call.blame_key(&name.text(), error))
        })
    };
    call.give(controller::spawn(&call, &call.rt.defs(), kind, fill)?)
}

fn nearest(call: Call) -> Result<usize> {
    let found = query(call, |world, selection| {
        let radius = call.optional(4, Call::distance)?.unwrap_or(f64::INFINITY);
        Ok(world
            .nearest(selection, call.point(2)?, radius, None)
            .map(|(row, distance)| (world.entities.id(row), distance)))
    });
    call.give(found?)
}

fn raycast(call: Call) -> Result<usize> {
    let (from, to, selection) = (call.reading()?.point(1)?, call.point(3)?, call.optional(5, Call::selection)?);
    let hit = world(call)?.raycast(from, to, selection.as_deref());
    let Some(RayHit { point, normal, distance, entity, tile }) = hit else { return call.give(None::<bool>) };
    call.push_numbers(
        [(c"x", point.x), (c"y", point.y), (c"nx", normal.x), (c"ny", normal.y), (c"distance", distance)],
        1,
    );
    if let Some(entity) = entity {
        call.push_entity(entity);
        call.set_key(c"entity");
    }
    if let Some(tile) = tile {
        call.push_tile(tile);
        call.set_key(c"tile");
    }
    Ok(1)
}

fn send(call: Call) -> Result<usize> {
    let receivers = query(call.playing()?, |world, selection| Ok(world.all(selection)))?;
    let (message, values, defs) = (call.text(2)?, call.values(3), call.rt.defs());
    receivers.into_iter().try_for_each(|id| controller::send(&call, &defs, id, &message, &values)).map(|()| 0)
}

fn smell(call: Call) -> Result<usize> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    let world = call.rt.world.borrow();
    call.give(f64::from(world.scents.field(scent).smell(&world.map, point, false)))
}

fn gradient(call: Call) -> Result<usize> {
    let (scent, point) = (call.reading()?.scent(1)?, call.point(2)?);
    call.give(call.rt.world.borrow().gradient(scent, point))
}
