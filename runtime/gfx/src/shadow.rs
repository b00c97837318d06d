//! The shadows that solid tiles cast.
//!
//! A pixel is in shadow if the ray from the light comes out of solid tiles before it gets there. So a wall is lit, and
//! what is behind it is not. Each straight run of such exits shades one span of each row.

use glam::DVec2;

use crate::canvas::Pixel;
use crate::mask::Mask;
use snout_sim::World;
use snout_sim::geometry::floor;
use snout_sim::map::Cell;
use snout_sim::math::Bound;

/// A light's place. It shines from the top left corner of a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Lamp {
    pub pixel: Pixel,
    /// That corner, in the world.
    pub point: DVec2,
    /// The cell that the light is really in, which casts no shadow, so that a torch can hang on a wall.
    pub cell: Cell,
}

/// Sets the bits of the pixels of `area` that are in shadow.
pub(crate) fn cast(mask: &mut Mask, area: [Pixel; 2], lamp: Lamp, world: &World) {
    let map = &world.map;
    let is_solid = |cell: Cell| world.defs.tiles[map.get(cell)].solid;
    let [low, high] = area.map(|pixel| map.cell((pixel - lamp.pixel).as_dvec2() + lamp.point));
    let (low, high) = (low.min(lamp.cell), high.max(lamp.cell));
    let offset = |corner: Cell| corner.as_dvec2() * map.tile_size() - lamp.point;
    for (across, along) in [(Cell::X, Cell::Y), (Cell::Y, Cell::X)] {
        for line in low.dot(across) + 1..=high.dot(across) {
            let distance = offset(across * line).dot(across.as_dvec2());
            let (near, far) = if distance > 0.0 { (line - 1, line) } else { (line, line - 1) };
            let is_exit = |place: i64| {
                let cell = across * near + along * place;
                is_solid(cell) && !is_solid(across * far + along * place) && cell != lamp.cell
            };
            let (mut start, end) = (low.dot(along), if distance == 0.0 { i64::MIN } else { high.dot(along) + 1 });
            while start < end {
                let stop = (start..end).find(|place| !is_exit(*place)).unwrap_or(end);
                if stop > start {
                    let ends = [start, stop].map(|place| offset(across * line + along * place));
                    shade(mask, area, lamp.pixel, ends);
                }
                start = stop + 1;
            }
        }
    }
}

/// Shades what is behind a level or upright edge, whose ends are given from the light, top or left first.
fn shade(mask: &mut Mask, [low, high]: [Pixel; 2], light: Pixel, [a, b]: [DVec2; 2]) {
    // The rows below the light, and then those above it, mirrored.
    for (sign, [a, b]) in [(1.0, [a, b]), (-1.0, [b * DVec2::new(1.0, -1.0), a * DVec2::new(1.0, -1.0)])] {
        if b.y <= 0.0 {
            continue;
        }
        // The span is between the rays through the two ends. An end that is not below the light leaves it open.
        let open = f64::MAX.copysign(a.x);
        let (near, far) = (if a.y > 0.0 { a.x / a.y } else { open }, b.x / b.y);
        let (left, right) = (near.at_most(far), near.at_least(far));
        let limits = match a.x {
            x if x != b.x => [f64::MIN, f64::MAX],
            x if x > 0.0 => [x, f64::MAX],
            x => [f64::MIN, x],
        };
        let first = floor(a.y.at_least(0.0) + 0.5);
        let rows = match sign > 0.0 {
            true => (light.y + first).max(low.y)..high.y,
            false => low.y..(light.y - first).min(high.y),
        };
        for y in rows {
            let down = ((y - light.y) as f64 + 0.5) * sign;
            let (from, to) = ((down * left).at_least(limits[0]), (down * right).at_most(limits[1]));
            mask.set(y, [light.x - floor(0.5 - from), light.x + floor(to + 0.5)]);
        }
    }
}
