//! Multiplies the picture by the light at each pixel, which is the ambient colour plus every light that reaches it.

use fearless_simd::{Simd, dispatch, f32x8, i32x8, mask32x8, prelude::*};
use glam::{BVec2, DVec2};

use crate::canvas::Pixel;
use crate::ink::{Colors, doubled, paint_row, plus, scaled};
use crate::mask::Mask;
use crate::scene::Scene;
use crate::shadow::{self, Lamp};
use crate::{Canvas, Color};
use snout_sim::defs::{Blend, Light, Look, StateDef, Style, StyleKey, ViewDef};
use snout_sim::entities::Row;
use snout_sim::geometry::floor;
use snout_sim::map::Cell;
use snout_sim::math::Bound;
use snout_sim::{KindId, TileId, World, limits};

/// A pushed state that has none of its own, such as a menu, keeps that of the scene under it.
fn ambient(world: &World) -> Color {
    let (Some(scene), game) = (world.scene(), Row::new(KindId::GAME, 0)) else { return Color::WHITE };
    let (def, table) = (world.kind(game), world.table(game));
    let is_given = |state: &&StateDef| {
        state.path.iter().any(|level| def.states[*level].view.style_keys.contains(&StyleKey::Ambient))
    };
    let covered = table.covered_of(0).iter().map(|covered| &def.states[covered.state]);
    match table.style(0, def).ambient {
        written if written != scene.view.style.ambient => written,
        _ => covered.chain([scene]).rfind(is_given).unwrap_or(scene).view.style.ambient,
    }
}

/// The light that a view gives, with its offset flipped as the view is.
fn light_of(look: &Look, style: &Style) -> Option<Light> {
    let light = style.light.filter(|_| look.visible)?;
    Some(Light { offset: DVec2::select(BVec2::new(look.flip_x, look.flip_y), -light.offset, light.offset), ..light })
}

impl Canvas {
    pub(crate) fn light(&mut self, scene: Scene) {
        // Its alpha says how dark it gets.
        let ambient = ambient(scene.world).over(Color::WHITE);
        if ambient == Color::WHITE {
            return;
        }
        let outside = self.begin_layer(ambient).expect("no layer is open between two entities");
        let budget = &mut { limits::LIGHT_PIXELS };
        self.add_entity_lights(scene, budget);
        self.add_tile_lights(scene.world, budget);
        self.end_layer(outside, 1.0, Blend::Multiply);
    }

    fn add_entity_lights(&mut self, Scene { world, motion, .. }: Scene, budget: &mut i64) {
        for (def, table) in world.defs.kinds.iter().zip(&world.entities.tables).skip(1) {
            if !table.has_own_styles() && def.states.iter().all(|state| state.view.style.light.is_none()) {
                continue;
            }
            for row in table.living() {
                if let Some(light) = light_of(table.look(row, def), table.style(row, def)) {
                    let position = motion.position(table, row, &world.map) + light.offset;
                    for shift in
                        self.space.laps(self.space.screen_bounds([-1.0, 1.0].map(|it| position + it * light.radius)))
                    {
                        self.add_light(world, position + shift, light, budget);
                    }
                }
            }
        }
    }

    fn add_tile_lights(&mut self, world: &World, budget: &mut i64) {
        let (map, [low, high]) = (&world.map, self.visible());
        let light_of = |view: &ViewDef| light_of(&view.look, &view.style);
        let present = world.defs.tiles.iter().enumerate().filter(|(id, _)| map.count(TileId::new(*id)) > 0);
        let radii = present
            .filter_map(|(_, tile)| light_of(&tile.view))
            .map(|light| light.radius + light.offset.abs().max_element());
        let Some(reach) = radii.reduce(f64::at_least) else { return };
        // A wrapped map has a copy on each side.
        let margin = map.size() * i64::from(map.wraps());
        let (low, high) = (map.cell(low - reach).max(-margin), (map.cell(high + reach) + 1).min(map.size() + margin));
        for cell in (low.y..high.y).flat_map(|row| (low.x..high.x).map(move |col| Cell::new(col, row))) {
            if let Some(light) = light_of(&world.defs.tiles[map.get(cell)].view) {
                self.add_light(world, map.center(cell) + light.offset, light, budget);
            }
        }
    }

    /// It takes from `budget` each pixel that it may light, and each cell that may shade it.
    fn add_light(&mut self, world: &World, position: DVec2, light: Light, budget: &mut i64) {
        let (pixel, reach) = (self.pixel_at(position), floor(light.radius + 0.5));
        let Some(area) = self.clipped([pixel - reach, pixel + reach]) else { return };
        let cells =
            if light.shadows { (light.radius * 2.0 / world.map.tile_size() + 1.0).element_product() } else { 0.0 };
        *budget = budget.saturating_sub((area[1] - area[0]).element_product() + floor(cells));
        if *budget < 0 {
            return;
        }
        let mut shadows = std::mem::take(&mut self.mask);
        shadows.reset(area);
        if light.shadows {
            let lamp = Lamp { pixel, point: pixel.as_dvec2() + self.space.corner, cell: world.map.cell(position) };
            shadow::cast(&mut shadows, area, lamp, world);
        }
        dispatch!(self.simd, simd => self.add_disc(simd, area, pixel, light, &shadows));
        self.mask = shadows;
    }

    /// The strength at a distance `d` is `(1 - (d / radius)²)²`, which needs no square root and has no hard rim.
    #[inline(always)]
    fn add_disc<S: Simd>(&mut self, simd: S, [low, high]: [Pixel; 2], center: Pixel, light: Light, shadows: &Mask) {
        let color = Colors::splat(simd, light.color.over(Color::BLACK).0);
        let falloff = (light.radius * light.radius).recip() as f32;
        let columns = f32x8::from_fn(simd, |lane| (low.x - center.x + lane as i64) as f32 + 0.5);
        for y in low.y..high.y {
            let (down, shadows) = ((y - center.y) as f32 + 0.5, shadows.row(y));
            let peak = f32x8::splat(simd, 1.0 - down * down * falloff);
            paint_row(
                simd,
                self.row(low.with_y(y)),
                (high.x - low.x) as usize,
                #[inline(always)]
                |column, under| {
                    let across = columns + column as i32 as f32;
                    let share = (peak - across * across * falloff).max(0.0);
                    let level: i32x8<S> = (share * share * 255.0 + 0.5).to_int();
                    let is_shaded = mask32x8::from_bitmask(simd, shadows[column / 64] >> (column % 64));
                    is_shaded.select(under, plus(under, scaled(color, doubled(level.bitcast()))))
                },
            );
        }
    }
}
