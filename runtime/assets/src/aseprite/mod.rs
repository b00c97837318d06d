//! Aseprite files, as sheets with a frame for each of theirs and an animation for each tag.
//!
//! `ah_asefile` blends layers as Aseprite does, but it trusts its input, and knows nothing of flipped
//! tiles, z-indices or reference layers. So `file` finds what shows in each frame, checking every size,
//! and the library is given only that: one frame of plain layers.

mod bytes;
mod cel;
mod file;
mod tags;

use snout_gfx::{Color, Image};
use snout_sim::{Error, Result, bail};

use cel::Budget;
use file::{CEL, File, Frame, LAYER};

const FRAMES: usize = 4096;
const LAYERS: usize = 1024;
const TAGS: usize = 1024;
/// Of all the frames together, and again of all that is inflated to make them.
const PIXELS: u64 = 64 << 20;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let file = File::parse(bytes)?;
    let (mut pixels, mut budget) = (Vec::new(), Budget::default());
    for frame in &file.frames {
        let plain = ah_asefile::AsepriteFile::read(&plain_file(&file, frame, &mut budget)?[..]).map_err(damaged)?;
        pixels.extend(plain.frame(0).image().pixels().map(|pixel| Color::new(pixel.0)));
    }
    let times: Vec<u32> = file.frames.iter().map(|frame| frame.milliseconds.into()).collect();
    let image = Image::from_pixels(file.size.with_y(file.size.y * times.len() as u32), pixels);
    Ok(image.with_frames(file.size, tags::animations(file.tags, &times)?))
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(format!("not a whole, valid Aseprite file: {reason}"))
}

fn check_count(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        bail!("the sprite has too many {what}: the limit is {limit}");
    }
    Ok(())
}

/// An Aseprite file of one frame, with a layer and an uncompressed cel for each thing that shows.
fn plain_file(file: &File, frame: &Frame, budget: &mut Budget) -> Result<Vec<u8>> {
    let mut chunks: Vec<(u16, Vec<u8>)> = frame.palette.iter().map(|(kind, body)| (*kind, body.to_vec())).collect();
    let mut cels: Vec<_> = frame.cels.iter().filter(|(layer, _)| file.layers[**layer].is_visible).collect();
    cels.sort_by_key(|(layer, cel)| (**layer as i32 + i32::from(cel.z_index), cel.z_index));
    for (index, (layer, cel)) in (0..).zip(cels) {
        let layer = &file.layers[*layer];
        let (size, pixels) = cel.pixels(file, layer, budget)?;
        let layer = [layer.flags, 0, 0, 0, 0, layer.blend_mode, layer.opacity.into(), 0, 0];
        let place = [index, cel.position[0], cel.position[1]];
        chunks.push((LAYER, words(&layer)));
        chunks.push((CEL, [&words(&place), &[cel.opacity][..], &[0; 9], &words(&size), &pixels].concat()));
    }
    let length = 16 + chunks.iter().map(|(_, body)| 6 + body.len() as u32).sum::<u32>();
    let mut plain = file.header.to_vec();
    // One frame, of square pixels.
    plain[6..8].copy_from_slice(&words(&[1]));
    plain[34..36].fill(1);
    plain.extend(length.to_le_bytes().into_iter().chain(words(&[file::FRAME_MAGIC, chunks.len() as u16, 0, 0, 0, 0])));
    for (kind, body) in chunks {
        plain.extend((6 + body.len() as u32).to_le_bytes().into_iter().chain(kind.to_le_bytes()).chain(body));
    }
    Ok(plain)
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
