//! The map in play, and what an edit of its file does to it: only what was edited changes.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_assets::Asset;
use snout_assets::maps::tiled::{Revision, TiledMap};
use snout_assets::maps::{Changes, Spawn, SpawnKey};
use snout_gfx::scenery::Scenery;
use snout_sim::defs::{Builtin, Defs};
use snout_sim::map::Map;
use snout_sim::{EntityId, Result, controller};

use super::text::TextMap;
use super::{Maps, tiled};
use crate::files::Files;
use crate::vm::Call;

/// A map that came from a file.
#[derive(Clone)]
pub(crate) struct LoadedMap {
    /// Shared with snapshots.
    source: Rc<Source>,
    scenery: Option<Rc<Scenery>>,
    /// The entities that came with it. Only for look-up, since its order differs between systems.
    spawned: FxHashMap<SpawnKey, EntityId>,
}

#[derive(Clone)]
pub(super) enum Source {
    Text(TextMap),
    Tiled(TiledMap),
}

/// An edit of the file, checked and ready to apply.
pub(crate) struct Edit {
    update: Option<(Source, Changes)>,
    pub notes: Vec<String>,
}

impl LoadedMap {
    /// Puts a map in play. One with no `source` has no file to be edited.
    pub(super) fn start(
        call: Call,
        maps: &Maps,
        defs: &Defs,
        map: Map,
        source: Option<Source>,
        scenery: Option<Scenery>,
        spawns: &[Spawn],
    ) -> Result<()> {
        controller::replace_map(&call, defs, map)?;
        maps.loaded.replace(source.map(|source| Self {
            source: source.into(),
            scenery: scenery.map(Rc::new),
            spawned: FxHashMap::default(),
        }));
        Self::spawn_all(call, maps, defs, spawns)?;
        controller::announce_map(&call, defs)
    }

    fn spawn_all(call: Call, maps: &Maps, defs: &Defs, spawns: &[Spawn]) -> Result<()> {
        let entities: Vec<_> = spawns.iter().map(|it| it.spawn(&call, defs)).collect::<Result<_>>()?;
        let (Some(loaded), world) = (&mut *maps.loaded.borrow_mut(), &mut *call.cx.world.borrow_mut()) else {
            return Ok(());
        };
        // A handler may have loaded another map by now, and these entities would be gone.
        let keyed = spawns.iter().map(Spawn::key).zip(entities.iter().copied());
        loaded.spawned.extend(keyed.filter(|(_, id)| world.entities.find_alive(*id).is_some()));
        let Source::Tiled(map) = &*loaded.source else { return Ok(()) };
        let scenery = loaded.scenery.as_mut().map(Rc::make_mut);
        tiled::set_up_entities(map, world, scenery, &loaded.spawned, &entities.into_iter().collect())
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    pub fn scenery(&self) -> Option<Rc<Scenery>> {
        self.scenery.clone()
    }

    /// The memory that a clone takes.
    pub fn bytes(&self) -> usize {
        self.spawned.capacity() * size_of::<(SpawnKey, EntityId)>()
    }

    /// Reads the file again. Returns `None` if it hasn't changed.
    pub fn compare(&mut self, call: Call, files: &Files, defs: &Defs, scripts_changed: bool) -> Result<Option<Edit>> {
        let file = match self.source() {
            Source::Text(map) => map.file()?,
            Source::Tiled(map) => &map.name,
        };
        // The scripts may have moved on to another name, and the map in play must not hold up every reload.
        if let Err(error) = Asset::find(&files.packs, file) {
            return Ok(Some(Edit { update: None, notes: vec![format!("the map stays as it was: {error}")] }));
        }
        let edit = match Rc::make_mut(&mut self.source) {
            Source::Text(map) => map
                .revise(call, files, defs, scripts_changed)?
                .map(|(map, changes)| Edit { update: Some((Source::Text(map), changes)), notes: Vec::new() }),
            Source::Tiled(map) => {
                let authored = self.scenery.as_ref().map_or(&[][..], |scenery| &scenery.authored);
                tiled::revise(call, files, defs, map, authored)?.map(|Revision { update, note, .. }| Edit {
                    update: update.map(|(map, changes)| (Source::Tiled(map), changes)),
                    notes: Vec::from_iter(note),
                })
            }
        };
        if let Some((_, changes)) = edit.as_ref().and_then(|edit| edit.update.as_ref()) {
            snout_sim::scent::check_size(changes.resized.cell_count(), &defs.scents)?;
        }
        Ok(edit)
    }
}

impl Edit {
    /// Sets the edited cells, and despawns and spawns entities. A removed entity and an added one with the same
    /// fingerprint are one entity that has moved.
    pub fn apply(self, call: Call, maps: &Maps, defs: &Defs) -> Result<()> {
        let Some((source, Changes { resized, scenery, tiles, removed, added })) = self.update else { return Ok(()) };
        let Some(LoadedMap { mut spawned, .. }) = maps.loaded.take() else { return Ok(()) };
        let mut world = call.cx.world.borrow_mut();
        world.resize_map(resized);
        tiles.into_iter().try_for_each(|(cell, tile)| world.map.set(cell, tile))?;

        let (mut to_despawn, mut by_fingerprint) = (Vec::new(), FxHashMap::<u64, VecDeque<usize>>::default());
        for (key, id) in removed.iter().filter_map(|key| spawned.remove_entry(key)) {
            by_fingerprint.entry(key.fingerprint).or_default().push_back(to_despawn.len());
            to_despawn.push(Some(id));
        }
        let mut to_spawn = Vec::new();
        for spawn in added {
            let moved = by_fingerprint.get_mut(&spawn.fingerprint).and_then(VecDeque::pop_front);
            let Some(id) = moved.and_then(|index| to_despawn[index].take()) else {
                to_spawn.push(spawn);
                continue;
            };
            spawned.insert(spawn.key(), id);
            if let Some(row) = world.entities.find_alive(id) {
                world.set_builtin(row, Builtin::X, spawn.placement.position.x)?;
                world.set_builtin(row, Builtin::Y, spawn.placement.position.y)?;
            }
        }
        drop(world);
        maps.loaded.replace(Some(LoadedMap { source: source.into(), scenery: scenery.map(Rc::new), spawned }));
        to_despawn.into_iter().flatten().try_for_each(|id| controller::despawn(&call, defs, id))?;
        LoadedMap::spawn_all(call, maps, defs, &to_spawn)
    }
}
