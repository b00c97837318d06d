//! An entity that a map asks for, and how it is recognised after the map's file is edited.

use glam::DVec2;
use snout_sim::controller::Placement;

#[derive(Clone)]
pub struct Spawn {
    pub placement: Placement,
    /// A hash of all that the file says about the entity, except its position. It is only compared for equality.
    pub fingerprint: u64,
}

/// Identifies a spawn across edits. One whose key is unchanged is left alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpawnKey {
    position: [u64; 2],
    pub fingerprint: u64,
}

impl Spawn {
    pub fn key(&self) -> SpawnKey {
        SpawnKey::new(self.placement.position, self.fingerprint)
    }
}

impl SpawnKey {
    pub(super) fn new(position: DVec2, fingerprint: u64) -> Self {
        Self { position: position.to_array().map(f64::to_bits), fingerprint }
    }
}
