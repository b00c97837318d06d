//! Finds the entities under a point, by what they cover in the picture.

use glam::DVec2;

use crate::Gallery;
use crate::figure::{picture_size, pose};
use snout_sim::defs::Picture;
use snout_sim::entities::Row;
use snout_sim::{EntityId, KindId, World};

impl Gallery {
    /// The middle of what an entity covers with its picture and its box, and how far that reaches.
    pub fn outline(&self, world: &World, row: Row) -> (DVec2, DVec2) {
        let (def, view) = (world.kind(row), &world.state(row).view);
        let size = picture_size(self, view, def, &world.map);
        let reach = pose(view, world.table(row).look(row.index(), def), size).reach(size);
        (world.map.wrap(world.position(row)), reach.max(def.half.unwrap_or_default()))
    }

    /// The entities within `slack` of a point: those that show first, then the top layer's, then the nearest.
    pub fn pick(&self, world: &World, point: DVec2, slack: f64) -> Vec<EntityId> {
        let mut found = Vec::new();
        for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
            for row in table.living().filter(|_| !def.dormant).map(|row| Row::new(KindId::new(kind), row)) {
                let (middle, reach) = self.outline(world, row);
                let offset = world.map.offset(middle, point);
                if offset.abs().cmple(reach + slack).all() {
                    let view = &world.state(row).view;
                    let has_picture = view.draw.is_some() || !matches!(view.picture, Picture::Nothing);
                    let is_hidden = !(has_picture && table.look(row.index(), def).visible);
                    found.push(([is_hidden.into(), -view.layer, offset.length()], world.entities.id(row)));
                }
            }
        }
        found.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        found.into_iter().map(|(_, id)| id).collect()
    }
}
