//! What a frame is drawn from, and where the camera puts it on the canvas.

use glam::DVec2;

use crate::figure::picture_size;
use crate::scenery::Scenery;
use crate::{Canvas, Gallery};
use snout_sim::World;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub world: &'a World,
    pub gallery: &'a Gallery,
    pub scenery: Option<&'a Scenery>,
}

impl Canvas {
    /// Draws in the world's coordinates from here on.
    pub(crate) fn show_world(&mut self, world: &World, gallery: &Gallery) {
        let origin = world.camera.target.and_then(|id| world.entities.find(id)).map_or(DVec2::ZERO, |row| {
            let view = &world.state(row).view;
            view.origin.unwrap_or(picture_size(gallery, view, world.kind(row), &world.map) / 2.0)
        });
        self.use_world_space(world.camera.corner(world.tick, origin), world.map.wraps().then(|| world.map.extent()));
    }

    /// The point of the world that lands on the top left pixel.
    pub fn corner_in(&mut self, world: &World, gallery: &Gallery) -> DVec2 {
        self.show_world(world, gallery);
        let corner = self.corner;
        self.use_screen_space();
        corner
    }
}
