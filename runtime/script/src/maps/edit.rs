//! The map in play, and what an edit of its file does to it: only what was edited changes.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_gfx::scenery::Scenery;
use snout_sim::controller::{self, Placement};
use snout_sim::defs::{Builtin, Defs};
use snout_sim::map::{Cell, Map};
use snout_sim::{DVec2, EntityId, Result, TileId};

use super::text::TextMap;
use super::tiled::TiledMap;
use crate::vm::Call;

/// What is remembered of the map in play, to compare its file with.
#[derive(Clone)]
pub(crate) struct LoadedMap {
    /// Shared with snapshots.
    source: Rc<Source>,
    scenery: Option<Rc<Scenery>>,
    /// The entities that came with it.
    spawned: FxHashMap<Mark, EntityId>,
}

#[derive(Clone)]
pub(super) enum Source {
    Text(TextMap),
    Tiled(TiledMap),
}

/// What a file says of an entity: where it is, and a digest of all else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    position: [u64; 2],
    likeness: u64,
}

/// An entity that a file asks for.
#[derive(Clone)]
pub(super) struct Arrival {
    pub placement: Placement,
    pub likeness: u64,
}

/// An edit of the file, checked and ready to apply.
pub(crate) struct Edit {
    pub(super) changes: Option<Changes>,
    pub notes: Vec<String>,
}

pub(super) struct Changes {
    pub source: Source,
    /// Blank, and of the new size.
    pub resized: Map,
    pub scenery: Option<Scenery>,
    pub tiles: Vec<(Cell, TileId)>,
    pub gone: Vec<Mark>,
    pub arrivals: Vec<Arrival>,
}

impl Mark {
    pub fn new(position: DVec2, likeness: u64) -> Self {
        Self { position: position.to_array().map(f64::to_bits), likeness }
    }
}

impl Arrival {
    pub fn mark(&self) -> Mark {
        Mark::new(self.placement.position, self.likeness)
    }
}

impl LoadedMap {
    /// Puts a map in play. One with no `source` has no file to be edited.
    pub(super) fn start(
        call: Call,
        defs: &Defs,
        map: Map,
        source: Option<Source>,
        scenery: Option<Scenery>,
        arrivals: &[Arrival],
    ) -> Result<()> {
        controller::replace_map(&call, defs, map)?;
        call.rt.map.replace(source.map(|source| Self {
            source: source.into(),
            scenery: scenery.map(Rc::new),
            spawned: FxHashMap::default(),
        }));
        Self::populate(call, defs, arrivals)?;
        controller::announce_map(&call, defs)
    }

    fn populate(call: Call, defs: &Defs, arrivals: &[Arrival]) -> Result<()> {
        let entities: Vec<_> = arrivals.iter().map(|it| it.placement.spawn(&call, defs)).collect::<Result<_>>()?;
        let (Some(loaded), world) = (&mut *call.rt.map.borrow_mut(), &mut *call.rt.world.borrow_mut()) else {
            return Ok(());
        };
        // A handler may have loaded another map by now, and these entities would be gone.
        let arrived = arrivals.iter().map(Arrival::mark).zip(entities.iter().copied());
        loaded.spawned.extend(arrived.filter(|(_, id)| world.entities.find_alive(*id).is_some()));
        match &*loaded.source {
            Source::Text(_) => Ok(()),
            Source::Tiled(map) => map.dress(
                world,
                loaded.scenery.as_mut().map(Rc::make_mut),
                &loaded.spawned,
                &entities.into_iter().collect(),
            ),
        }
    }

    pub fn scenery(&self) -> Option<Rc<Scenery>> {
        self.scenery.clone()
    }

    /// The memory that a clone takes.
    pub fn bytes(&self) -> usize {
        self.spawned.capacity() * size_of::<(Mark, EntityId)>()
    }

    /// Reads the file again.
    pub fn compare(&mut self, call: Call, defs: &Defs, scripts_changed: bool) -> Result<Option<Edit>> {
        let edit = match Rc::make_mut(&mut self.source) {
            Source::Text(map) => map.compare(call, defs, scripts_changed)?,
            Source::Tiled(map) => map.compare(call, defs, self.scenery.as_deref())?,
        };
        if let Some(changes) = edit.as_ref().and_then(|edit| edit.changes.as_ref()) {
            snout_sim::scent::check_size(changes.resized.cell_count(), &defs.scents)?;
        }
        Ok(edit)
    }
}

impl Edit {
    /// Changes the edited cells. An entity whose mark has moved goes with it, one whose mark is gone is
    /// despawned, and a new mark spawns one.
    pub fn apply(self, call: Call, defs: &Defs) -> Result<()> {
        let Some(Changes { source, resized, scenery, tiles, gone, arrivals }) = self.changes else { return Ok(()) };
        let Some(LoadedMap { mut spawned, .. }) = call.rt.map.take() else { return Ok(()) };
        let mut world = call.rt.world.borrow_mut();
        world.resize_map(resized);
        tiles.into_iter().try_for_each(|(cell, tile)| world.map.set(cell, tile))?;

        let (mut orphans, mut alike) = (Vec::new(), FxHashMap::<u64, VecDeque<usize>>::default());
        for (mark, id) in gone.iter().filter_map(|mark| spawned.remove_entry(mark)) {
            alike.entry(mark.likeness).or_default().push_back(orphans.len());
            orphans.push(Some(id));
        }
        let mut newcomers = Vec::new();
        for arrival in arrivals {
            let Some(id) = alike.get_mut(&arrival.likeness).and_then(|alike| orphans[alike.pop_front()?].take()) else {
                newcomers.push(arrival);
                continue;
            };
            spawned.insert(arrival.mark(), id);
            if let Some(row) = world.entities.find_alive(id) {
                world.set_builtin(row, Builtin::X, arrival.placement.position.x)?;
                world.set_builtin(row, Builtin::Y, arrival.placement.position.y)?;
            }
        }
        drop(world);
        call.rt.map.replace(Some(LoadedMap { source: source.into(), scenery: scenery.map(Rc::new), spawned }));
        orphans.into_iter().flatten().try_for_each(|id| controller::despawn(&call, defs, id))?;
        LoadedMap::populate(call, defs, &newcomers)
    }
}
