//! Spawning and despawning, one entity at a time or with a map.

use glam::DVec2;

use super::{Host, machine, notify, send};
use crate::defs::{Builtin, Defs};
use crate::entities::Row;
use crate::map::Map;
use crate::{EntityId, FieldId, KindId, Result, Value, World, bail};

/// An entity that comes with a map.
#[derive(Clone, Debug)]
pub struct Placement {
    pub kind: KindId,
    pub position: DVec2,
    pub builtins: Vec<(Builtin, f64)>,
    pub fields: Vec<(FieldId, Value)>,
}

/// Makes an entity, lets `fill` set its fields, then runs its `init` and its first `enter`.
pub fn spawn(host: &impl Host, defs: &Defs, kind: KindId, fill: impl FnOnce(Row) -> Result<()>) -> Result<EntityId> {
    let def = &defs.kinds[kind];
    let (id, row) = {
        let mut world = host.world().borrow_mut();
        if kind == KindId::GAME && world.game().is_some() {
            bail!("there is only one game, and it is spawned for you");
        }
        world.entities.insert(kind, def)?
    };
    let copy_defaults = || {
        def.fields.iter().enumerate().filter(|(_, field)| field.copied).try_for_each(|(index, field)| {
            let value = host.copy(&field.default)?;
            host.world().borrow_mut().set_field(row, FieldId::new(index), value)
        })
    };
    let filled = copy_defaults().and_then(|()| fill(row));
    {
        let world = &mut *host.world().borrow_mut();
        if let Err(error) = filled {
            world.entities.kill(row);
            return Err(error);
        }
        world.entities.tables[kind].start_timers(row.index(), 0..def.timers, def, &mut world.rng);
    }
    machine::start(host, def, id, row)?;
    Ok(id)
}

/// Despawns an entity, and then all that is attached to it.
pub fn despawn(host: &impl Host, defs: &Defs, id: EntityId) -> Result<()> {
    let mut orphans = Vec::new();
    let mut result = despawn_one(host, defs, id, &mut orphans);
    while let Some(orphan) = orphans.pop() {
        result = result.and(despawn_one(host, defs, orphan, &mut orphans));
    }
    result
}

#[inline(always)]
fn despawn_one(host: &impl Host, defs: &Defs, id: EntityId, orphans: &mut Vec<EntityId>) -> Result<()> {
    let mut world = host.world().borrow_mut();
    let Some(row) = world.entities.find_alive(id) else { return Ok(()) };
    if row.kind == KindId::GAME {
        bail!("the game can't be despawned; world.quit() ends it");
    }
    world.entities.kill(row);
    drop(world);
    // It may `detach` what should outlive it.
    let result = notify(host, &defs.kinds[row.kind].on_despawn, id);
    host.world().borrow_mut().attachments.release(id, orphans);
    result
}

/// Tells the game that its map and the entities on it are ready.
pub fn announce_map(host: &impl Host, defs: &Defs) -> Result<()> {
    let world = host.world().borrow();
    let game = world.game().filter(|_| world.map.cell_count() > 0);
    drop(world);
    game.map_or(Ok(()), |game| send(host, defs, game, "map_loaded", &[]))
}

/// Replaces the map, and with it the scent and every entity but the game and the persistent.
pub fn replace_map(host: &impl Host, defs: &Defs, map: Map) -> Result<()> {
    crate::scent::check_size(map.cell_count(), &defs.scents)?;
    let transient = |world: &World| world.entities.in_spawn_order(|kind, _| !defs.kinds[kind].persistent);
    let old = transient(&host.world().borrow());
    old.into_iter().try_for_each(|id| despawn(host, defs, id))?;

    let world = &mut *host.world().borrow_mut();
    // What `on_despawn` spawned, such as loot, belongs to the old map too.
    let mut late = transient(world);
    late.reverse();
    while let Some(id) = late.pop() {
        world.entities.find_alive(id).into_iter().for_each(|row| world.entities.kill(row));
        world.attachments.release(id, &mut late);
    }
    world.map = map;
    world.map_ids.forget_removed(&world.entities);
    world.scents.clear(&world.map);
    world.contacts.end_with_tiles(&defs.pairs.rules);
    world.particles.clear();
    world.camera.enter_map(&world.entities, &world.map);
    Ok(())
}

impl Placement {
    pub fn spawn(&self, host: &impl Host, defs: &Defs) -> Result<EntityId> {
        self.spawn_with(host, defs, |_, _| {})
    }

    /// Runs `prepare` before the entity's `init`.
    pub fn spawn_with(&self, host: &impl Host, defs: &Defs, prepare: impl FnOnce(&mut World, Row)) -> Result<EntityId> {
        spawn(host, defs, self.kind, |row| {
            prepare(&mut host.world().borrow_mut(), row);
            let position = [(Builtin::X, self.position.x), (Builtin::Y, self.position.y)];
            for (builtin, number) in position.iter().chain(&self.builtins) {
                host.world().borrow_mut().set_builtin(row, *builtin, *number)?;
            }
            self.fields.iter().try_for_each(|(field, value)| {
                let value = host.copy(value)?;
                host.world().borrow_mut().set_field(row, *field, value)
            })
        })
    }
}
