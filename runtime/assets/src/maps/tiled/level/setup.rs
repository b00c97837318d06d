//! What an entity gets from a Tiled map after it has been spawned, when the map's other entities exist too.

use std::f64::consts::FRAC_PI_2;

use snout_gfx::scenery::StampId;
use snout_sim::Name;
use snout_sim::defs::Look;

use crate::maps::tiled::document::Flips;

#[derive(Clone, Default)]
pub struct EntitySetup {
    /// The id of its object, unless it was painted in a cell.
    pub object: Option<u32>,
    pub(super) flips: Flips,
    pub(super) rotation: f64,
    /// The plane that it was placed on, and its tile's stamp.
    pub art: Option<(usize, StampId)>,
    /// Fields that are to hold the entities of other objects, with those objects' ids. The fields go by name,
    /// because a reload may renumber them.
    pub links: Vec<(Name, u32)>,
}

impl EntitySetup {
    pub fn is_transformed(&self) -> bool {
        self.flips != Flips::default() || self.rotation != 0.0
    }

    /// Adds the flips and the rotation. A view has no diagonal flip, so that becomes a quarter turn and a flip.
    pub fn transform(&self, look: &mut Look) {
        let Flips { x, y, diagonal } = self.flips;
        let (x, y, turn) = if diagonal { (y, !x, FRAC_PI_2) } else { (x, y, 0.0) };
        look.flip_x ^= x;
        look.flip_y ^= y;
        look.rotation += self.rotation + turn;
    }
}
