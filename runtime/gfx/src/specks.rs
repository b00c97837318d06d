//! Draws a burst of particles.

use glam::DVec2;

use crate::scene::Scene;
use crate::{Canvas, Ink, Pose};
use snout_sim::particles::Speck;

impl Canvas {
    pub(crate) fn burst(&mut self, Scene { world, sheets, motion, .. }: Scene, index: usize) {
        let (burst, specks) = world.particles.specks(index, motion.lag);
        let sheet = burst.sprite.as_ref().and_then(|path| sheets.named(path, burst.frame_size));
        let outside = std::mem::replace(&mut self.space.blend, burst.blend);
        for Speck { center, size, color, rotation, spent } in specks {
            let size = DVec2::splat(size);
            match sheet {
                Some(sheet) => {
                    let origin = sheet.image.origin().unwrap_or(sheet.frame_size().as_dvec2() / 2.0);
                    let pose =
                        Pose { origin, rotation, scale: size, ink: Ink { tint: color, ..Ink::PLAIN }, ..Pose::PLAIN };
                    self.sprite(sheet, (spent * f64::from(sheet.frame_count())) as u32, center, &pose);
                }
                None if rotation == 0.0 => self.rect(center - size / 2.0, size, color, true),
                None => self.posed_box(size, color, center, &Pose { origin: size / 2.0, rotation, ..Pose::PLAIN }),
            }
        }
        self.space.blend = outside;
    }
}
