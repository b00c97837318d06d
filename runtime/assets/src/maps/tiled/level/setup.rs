//! What an entity gets from a Tiled map after it has been spawned, when the map's other entities exist too.

use snout_gfx::scenery::StampId;
use snout_sim::Name;

#[derive(Clone, Default)]
pub struct EntitySetup {
    /// The id of its object, unless it was painted in a cell.
    pub object: Option<u32>,
    /// The plane that it was placed on, and its tile's stamp.
    pub art: Option<(usize, StampId)>,
    /// Fields that are to hold the entities of other objects, with those objects' ids. The fields go by name,
    /// because a reload may renumber them.
    pub links: Vec<(Name, u32)>,
}
