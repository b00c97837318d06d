//! The difference between two versions of a map's file.

use snout_gfx::scenery::Scenery;
use snout_sim::TileId;
use snout_sim::map::{Cell, Map};

use super::spawn::{Spawn, SpawnKey};

pub struct Changes {
    /// Blank, and of the new size.
    pub resized: Map,
    /// All of the new version's art.
    pub scenery: Option<Scenery>,
    pub tiles: Vec<(Cell, TileId)>,
    pub removed: Vec<SpawnKey>,
    pub added: Vec<Spawn>,
}
