//! Draws a grid of values as a picture with a texel for each.

use glam::{DVec2, UVec2};

use crate::{Canvas, Color, Pose};
use snout_sim::map::Map;
use snout_sim::math::Bound;

impl Canvas {
    /// Each byte is an index into the palette. A last row that isn't whole ends in clear cells.
    pub fn cells(&mut self, bytes: &[u8], size: UVec2, palette: &[Color; 256], position: DVec2, pose: &Pose) {
        let texels =
            |x, y| bytes.get((y * size.x + x) as usize).map_or(Color::CLEAR, |byte| palette[usize::from(*byte)]);
        self.picture(size, position, pose, &texels);
    }

    /// Shades each cell of a map, from clear at 0 to all of `color` at `max`.
    pub fn field(&mut self, map: &Map, values: &[f32], color: Color, max: f32) {
        let (size, pose) = (map.size().as_uvec2(), Pose { scale: map.tile_size(), ..Pose::PLAIN });
        let texels = |x, y| {
            let value = values.get((y * size.x + x) as usize).copied().unwrap_or(0.0);
            color.faded((value / max).at_least(0.0).at_most(1.0).into())
        };
        self.picture(size, DVec2::ZERO, &pose, &texels);
    }
}
