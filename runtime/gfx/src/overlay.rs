//! Shows what a game's own picture doesn't: scent, bodies and states.

use glam::DVec2;

use crate::{Canvas, Color, Font, Gallery, Projection, wireframe};
use snout_sim::math::Bound;
use snout_sim::{ScentId, World, math};

/// Scent is shaded over this many powers of ten below its peak.
const DECADES: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Overlay {
    pub scent: Option<ScentId>,
    pub boxes: bool,
}

impl Overlay {
    /// Shows the next scent or, after the last, none.
    pub fn cycle_scent(&mut self, world: &World) {
        let scents = &world.defs.scents;
        let after = self.scent.map_or(0, |scent| scent.index() + 1);
        self.scent = (after..scents.len()).find(|index| !scents[*index].dormant).map(ScentId::new);
    }

    pub fn draw(&self, world: &World, gallery: &Gallery, font: &Font, canvas: &mut Canvas) {
        let scent = self.scent.filter(|scent| scent.index() < world.defs.scents.len());
        let mut peak = None;
        canvas.use_screen_space();
        for projection in Projection::all(world, gallery) {
            projection.draw_over(canvas, &world.map, |canvas| {
                peak = scent.map(|scent| (scent, shade_scent(world, scent, &projection, canvas)));
                if self.boxes {
                    wireframe::draw(world, &projection, font, canvas);
                }
            });
        }
        if let Some((scent, peak)) = peak {
            let caption = format!("{}: peak {peak:.4}, log scale", world.defs.scents[scent].name);
            let corner = DVec2::new(0.0, f64::from(canvas.size().y) - f64::from(font.line_height()));
            let size = DVec2::new(font.width(&caption, &Color::WHITE.into()) + 4.0, font.line_height().into());
            canvas.rect(corner, size, Color::BLACK, true);
            canvas.text(font, &caption, corner + 2.0 * DVec2::X, &Color::WHITE.into());
        }
    }
}

/// Returns the field's greatest magnitude.
fn shade_scent(world: &World, scent: ScentId, projection: &Projection, canvas: &mut Canvas) -> f32 {
    let (map, values) = (&world.map, world.scents.field(scent).values());
    let magnitudes = || values.iter().map(|value| value.abs()).filter(|magnitude| *magnitude > 0.0);
    let peak = magnitudes().fold(0.0, f32::at_least);
    let log10 = |ratio: f32| math::log10(ratio.into()) as f32;
    // A field that spans less gets the whole range of colours too.
    let decades = log10(peak / magnitudes().fold(peak, f32::at_most)).clamp(1e-3, DECADES);
    projection.each_map(canvas, |canvas| {
        for cell in canvas.visible_cells(map, 0.0) {
            let Some(value) = map.index(cell).map(|index| values[index]).filter(|value| *value != 0.0) else {
                continue;
            };
            let heat = (1.0 + log10(value.abs() / peak) / decades).at_least(0.0);
            let channel = |level: f32| (level.clamp(0.0, 1.0) * 255.0) as u8;
            let (warm, cool) = (channel(heat * 2.0), channel(0.7 - heat));
            let [red, blue] = if value > 0.0 { [warm, cool] } else { [0, warm.max(96)] };
            let color = Color::new([red, channel(heat * 2.0 - 1.0), blue, 120]);
            canvas.rect(cell.as_dvec2() * map.tile_size(), map.tile_size(), color, true);
        }
    });
    peak
}
