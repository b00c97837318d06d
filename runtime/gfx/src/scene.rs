//! What one viewport's picture is drawn from, and where moving things are in it.

use glam::DVec2;

use crate::Projection;
use crate::gallery::Sheets;
use crate::scenery::Scenery;
use snout_sim::World;
use snout_sim::entities::Table;
use snout_sim::map::Map;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub world: &'a World,
    pub sheets: &'a Sheets,
    pub scenery: Option<&'a Scenery>,
    pub projection: &'a Projection,
    pub motion: Motion,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    /// The share of a tick by which the picture is behind the world.
    pub lag: f64,
    camera_step: DVec2,
    /// What to add to a position so that it rounds relative to the camera. `None` while the camera is still.
    rounding: Option<DVec2>,
}

impl Motion {
    /// Keeps a distance from the camera of exactly half a pixel from rounding either way by chance.
    const BIAS: f64 = 1.0 / 4096.0;

    pub fn new(world: &World, viewport: usize, projection: &Projection) -> Self {
        let viewport = &world.camera.viewports()[viewport];
        let rounding = viewport.was_moving().then_some(projection.rounding - Self::BIAS);
        Self { lag: world.camera.drawing.lag, camera_step: viewport.step(), rounding }
    }

    /// Where an entity is drawn. One that keeps pace with the camera more nearly than with the ground is rounded
    /// relative to the camera, or it would flip between two pixels.
    #[inline(always)]
    pub fn position(&self, table: &Table, row: usize, map: &Map) -> DVec2 {
        let position = table.position(row);
        if self.lag == 0.0 && self.rounding.is_none() {
            return position;
        }
        let step = table.step(row, map, self.camera_step).unwrap_or_default();
        let keeps_pace = (step - self.camera_step).abs().cmplt(step.abs());
        position - step * self.lag + DVec2::select(keeps_pace, self.rounding.unwrap_or_default(), DVec2::ZERO)
    }
}
