//! Aseprite files, as sheets with a frame for each of theirs and an animation for each tag.
//!
//! `file` reads the structure, and `render` decompresses and blends only the cels that show. Every size is checked
//! before anything of that size is made.

mod blend;
mod bytes;
mod cel;
mod errors;
mod file;
mod palette;
mod render;
mod slices;
mod tags;

use snout_gfx::Image;
use snout_sim::Result;

use file::Sprite;

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&file::FILE_MAGIC.to_le_bytes())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let sprite = Sprite::parse(bytes)?;
    let times: Vec<u32> = sprite.frames.iter().map(|frame| frame.milliseconds.into()).collect();
    let image = Image::from_pixels(sprite.size.with_y(sprite.size.y * times.len() as u32), render::frames(&sprite)?);
    let image = image.with_slices(sprite.slices.origin, sprite.slices.border);
    Ok(image.with_frames(sprite.size, tags::animations(sprite.tags, &times)?))
}
