//! Finds the entities under a point, by what they cover in the picture.

use glam::DVec2;

use crate::Gallery;
use crate::figure::Figure;
use snout_sim::defs::Picture;
use snout_sim::entities::Row;
use snout_sim::{EntityId, KindId, World};

impl Gallery {
    /// The middle of what an entity covers with its picture and its box, and how far that reaches.
    pub fn outline(&self, world: &World, row: Row) -> (DVec2, DVec2) {
        let reach = Figure::of(&self.sheets(), world, row).reach();
        (world.map.wrap(world.position(row)), reach.max(world.table(row).half(row.index(), world.kind(row))))
    }

    /// The entities within `slack` of a point: those that show first, then the top layer's, then the nearest.
    pub fn pick(&self, world: &World, point: DVec2, slack: f64) -> Vec<EntityId> {
        let mut found = Vec::new();
        for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
            for row in table.living().filter(|_| !def.dormant).map(|row| Row::new(KindId::new(kind), row)) {
                let (middle, reach) = self.outline(world, row);
                let offset = world.map.offset(middle, point);
                if offset.abs().cmple(reach + slack).all() {
                    let (view, style) = (&world.state(row).view, table.style(row.index(), def));
                    let has_picture = view.draw.is_some() || style.picture != Picture::Nothing;
                    let is_hidden = !(has_picture && table.look(row.index(), def).visible);
                    found.push(([is_hidden.into(), -style.layer, offset.length()], world.entities.id(row)));
                }
            }
        }
        found.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        found.into_iter().map(|(_, id)| id).collect()
    }
}
