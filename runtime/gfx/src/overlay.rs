//! Shows what a game's own picture doesn't: scent, collision boxes and states.

use glam::DVec2;

use crate::{Align, Canvas, Color, Font, Gallery, TextStyle};
use snout_sim::math::Bound;
use snout_sim::{ScentId, World, math};

/// Scent is shaded over this many powers of ten below its peak.
const DECADES: f32 = 8.0;
/// More names than this would hide the game.
const MOST_LABELS: usize = 200;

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
        canvas.show_world(world, gallery);
        let scent = self.scent.filter(|scent| scent.index() < world.defs.scents.len());
        let peak = scent.map(|scent| (scent, shade_scent(world, scent, canvas)));
        if self.boxes {
            outline_entities(world, font, canvas);
        }
        canvas.use_screen_space();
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
fn shade_scent(world: &World, scent: ScentId, canvas: &mut Canvas) -> f32 {
    let (map, values) = (&world.map, world.scents.field(scent).values());
    let magnitudes = || values.iter().map(|value| value.abs()).filter(|magnitude| *magnitude > 0.0);
    let peak = magnitudes().fold(0.0, f32::at_least);
    let log10 = |ratio: f32| math::log10(ratio.into()) as f32;
    // A field that spans less gets the whole range of colours too.
    let decades = log10(peak / magnitudes().fold(peak, f32::at_most)).clamp(1e-3, DECADES);
    for cell in canvas.visible_cells(map, 0.0) {
        let Some(value) = map.index(cell).map(|index| values[index]).filter(|value| *value != 0.0) else { continue };
        let heat = (1.0 + log10(value.abs() / peak) / decades).at_least(0.0);
        let channel = |level: f32| (level.clamp(0.0, 1.0) * 255.0) as u8;
        let (warm, cool) = (channel(heat * 2.0), channel(0.7 - heat));
        let [red, blue] = if value > 0.0 { [warm, cool] } else { [0, warm.max(96)] };
        let color = Color::new([red, channel(heat * 2.0 - 1.0), blue, 120]);
        canvas.rect(cell.as_dvec2() * map.tile_size(), map.tile_size(), color, true);
    }
    peak
}

fn outline_entities(world: &World, font: &Font, canvas: &mut Canvas) {
    let [low, high] = canvas.visible();
    let mut labels = 0;
    for (def, table) in world.defs.kinds.iter().zip(&world.entities.tables).skip(1).filter(|(def, _)| !def.dormant) {
        let half = def.half.unwrap_or(DVec2::splat(0.5));
        for row in table.living() {
            let (center, state) = (table.position(row), &def.states[table.states[row]].name);
            canvas.rect(center - half, half * 2.0, Color::rgb(0x40ff80), false);
            if labels < MOST_LABELS && !state.is_empty() && (center.cmpge(low) & center.cmple(high)).all() {
                labels += 1;
                label(canvas, font, state, center - DVec2::Y * (half.y + f64::from(font.line_height())));
            }
        }
    }
}

/// Text with a dark outline, to read over anything.
fn label(canvas: &mut Canvas, font: &Font, text: &str, position: DVec2) {
    let align = Align::Center;
    for offset in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
        canvas.text(font, text, position + offset, &TextStyle { align, ..Color::BLACK.into() });
    }
    canvas.text(font, text, position, &TextStyle { align, ..Color::WHITE.into() });
}
