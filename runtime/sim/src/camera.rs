//! Which part of the world the canvas shows.

use fastrand::Rng;
use glam::{DVec2, UVec2};

use crate::EntityId;
use crate::entities::Entities;
use crate::map::Map;

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    view: DVec2,
    /// The point in the middle of the canvas.
    pub center: DVec2,
    pub target: Option<EntityId>,
    /// The size of the box within which the target moves freely.
    pub deadzone: DVec2,
    shake_pixels: f64,
    shake_ticks: u32,
}

impl Camera {
    pub(crate) fn new(view: UVec2) -> Self {
        let view = view.as_dvec2();
        Self { view, center: view / 2.0, target: None, deadzone: DVec2::ZERO, shake_pixels: 0.0, shake_ticks: 0 }
    }

    /// Follows the target, stays inside the map, and centres a map that is smaller than the view.
    pub fn update(&mut self, entities: &Entities, map: &Map) {
        if let Some(row) = self.target.and_then(|id| entities.find(id)) {
            let target = entities.tables[row.kind].position(row.index());
            let slack = (self.deadzone / 2.0).floor();
            self.center = self.center.clamp(target - slack, target + slack);
        }
        if map.cell_count() > 0 {
            let margin = self.view.min(map.extent()) / 2.0;
            self.center = self.center.clamp(margin, map.extent() - margin);
        }
    }

    /// A weaker shake doesn't cut a stronger one short.
    pub fn shake(&mut self, pixels: f64, ticks: u32) {
        if pixels >= self.shake_pixels {
            (self.shake_pixels, self.shake_ticks) = (pixels, ticks);
        }
    }

    pub(crate) fn decay_shake(&mut self) {
        self.shake_pixels -= self.shake_pixels / f64::from(self.shake_ticks.max(1));
        self.shake_ticks = self.shake_ticks.saturating_sub(1);
    }

    /// The point at the canvas's top left, in whole pixels. Shaking doesn't use the world's generator.
    /// It rounds in step with a picture that has `origin`, so that the target doesn't jitter.
    pub fn corner(&self, tick: u32, origin: DVec2) -> DVec2 {
        let mut rng = Rng::with_seed(tick.into());
        let jitter = DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0;
        (self.center - origin + jitter * self.shake_pixels + 0.5).floor() + (origin - self.view / 2.0 - 0.5).ceil()
    }
}
