//! An entity that a map asks for, and how it is recognised after the map's file is edited.

use glam::DVec2;
use snout_sim::controller::Placement;
use snout_sim::defs::Defs;
use snout_sim::map_id::MapId;
use snout_sim::{EntityId, Host, Result};

#[derive(Clone)]
pub struct Spawn {
    pub placement: Placement,
    pub id: MapId,
    pub(super) orientation: Orientation,
    /// A hash of all that the file says about the entity, except its position. It is only compared for equality.
    pub fingerprint: u64,
}

/// What is added to an entity's view.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Orientation {
    pub flips: [bool; 2],
    pub rotation: f64,
}

/// Identifies a spawn across edits. One whose key is unchanged is left alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpawnKey {
    position: [u64; 2],
    pub fingerprint: u64,
}

impl Spawn {
    /// Makes the entity. Its `init` sees all that the map says of it, but its links.
    pub fn spawn(&self, host: &impl Host, defs: &Defs) -> Result<EntityId> {
        self.placement.spawn_with(host, defs, |world, row| {
            world.map_ids.insert(world.entities.id(row), self.id.clone());
            if self.orientation != Orientation::default() {
                let look = world.entities.tables[row.kind].look_mut(row.index(), &defs.kinds[row.kind]);
                look.flip_x ^= self.orientation.flips[0];
                look.flip_y ^= self.orientation.flips[1];
                look.rotation += self.orientation.rotation;
            }
        })
    }

    pub fn key(&self) -> SpawnKey {
        SpawnKey::new(self.placement.position, self.fingerprint)
    }
}

impl SpawnKey {
    pub(super) fn new(position: DVec2, fingerprint: u64) -> Self {
        Self { position: position.to_array().map(f64::to_bits), fingerprint }
    }
}
