//! Blends the visible cels of each frame into one picture.

use glam::IVec2;
use snout_gfx::Color;
use snout_sim::Result;

use super::blend::BlendMode;
use super::cel::{Cel, ColorMode, PixelBudget};
use super::file::{Layer, Sprite, SpriteFrame};

/// The pixels of all the frames, one after another.
pub(super) fn frames(sprite: &Sprite) -> Result<Vec<Color>> {
    let (area, mut budget) = (sprite.size.element_product() as usize, PixelBudget::default());
    let mut pixels = vec![Color::default(); area * sprite.frames.len()];
    for (frame, canvas) in sprite.frames.iter().zip(pixels.chunks_mut(area)) {
        let mut cels: Vec<_> = frame.cels.iter().filter(|(layer, _)| sprite.layers[**layer].is_visible).collect();
        cels.sort_by_key(|(layer, cel)| (**layer as i32 + i32::from(cel.z_index), cel.z_index));
        for (layer, cel) in cels {
            draw_cel(canvas, sprite, frame, &sprite.layers[*layer], cel, &mut budget)?;
        }
    }
    Ok(pixels)
}

fn draw_cel(
    canvas: &mut [Color],
    sprite: &Sprite,
    frame: &SpriteFrame,
    layer: &Layer,
    cel: &Cel,
    budget: &mut PixelBudget,
) -> Result<()> {
    let tileset = layer.tileset.and_then(|id| sprite.tilesets.get(&id));
    let (size, bytes) = cel.pixels(sprite.color_mode, tileset, budget)?;
    let [layer_opacity, cel_opacity] = [layer.opacity, cel.opacity].map(|alpha| Color::new([255, 255, 255, alpha]));
    let (mode, opacity) = (BlendMode::from_id(layer.blend_mode)?, layer_opacity.times(cel_opacity));
    let depth = sprite.color_mode.bytes_per_pixel();
    let (first, end) = (cel.position.max(IVec2::ZERO), (cel.position + size.as_ivec2()).min(sprite.size.as_ivec2()));
    for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y))) {
        let within = (at - cel.position).as_uvec2();
        let pixel = &bytes[(within.y * size.x + within.x) as usize * depth..];
        let color = match sprite.color_mode {
            ColorMode::Rgba => Color::new([pixel[0], pixel[1], pixel[2], pixel[3]]),
            ColorMode::Grayscale => Color::new([pixel[0], pixel[0], pixel[0], pixel[1]]),
            ColorMode::Indexed { transparent } if pixel[0] == transparent && !layer.is_background => continue,
            ColorMode::Indexed { .. } => frame.palette.get(pixel[0])?,
        };
        let backdrop = &mut canvas[at.y as usize * sprite.size.x as usize + at.x as usize];
        *backdrop = mode.composite(*backdrop, color.times(opacity));
    }
    Ok(())
}
