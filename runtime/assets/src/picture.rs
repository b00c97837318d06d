//! Decodes an image by its contents, whatever its name. Its size is checked before its pixels are made.

use std::io::Cursor;

use glam::UVec2;
use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageFormat};
use snout_gfx::{Color, Image};
use snout_sim::{Error, Result, bail};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::animation::{UNNAMED, timed_animation};
use crate::{aseprite, limits};

const SUPPORTED: &str = "PNG, Aseprite, JPEG, GIF, BMP or WebP";

pub(crate) fn is_picture(bytes: &[u8]) -> bool {
    aseprite::is_aseprite(bytes) || image::guess_format(bytes).is_ok()
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Image> {
    if aseprite::is_aseprite(bytes) {
        return aseprite::decode(bytes);
    }
    let other = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => return Image::from_png(bytes),
        Ok(ImageFormat::Jpeg) => return jpeg(bytes),
        Ok(ImageFormat::Gif) => return gif(bytes),
        Ok(ImageFormat::WebP) => return webp(bytes),
        Ok(ImageFormat::Bmp) => return still("BMP", BmpDecoder::new(Cursor::new(bytes)).map_err(damaged("BMP"))?),
        Ok(other) => format!("{other:?}").to_uppercase(),
        Err(_) if bytes.starts_with(b"8BPS") => "Photoshop's format".to_owned(),
        Err(_) if bytes.starts_with(b"gimp xcf") => "GIMP's format".to_owned(),
        Err(_) => bail!("this is not a whole {SUPPORTED} image"),
    };
    bail!("the image is in {other}, which Snout doesn't read; save it as {SUPPORTED}")
}

fn damaged<E: std::fmt::Display>(format: &str) -> impl Fn(E) -> Error {
    move |error| Error::new(format!("not a whole, valid {format} image: {error}"))
}

fn still(format: &str, decoder: impl ImageDecoder) -> Result<Image> {
    let size = decoder.dimensions().into();
    Image::check_size(size)?;
    Ok(Image::new(size, &DynamicImage::from_decoder(decoder).map_err(damaged(format))?.into_rgba8()))
}

fn gif(bytes: &[u8]) -> Result<Image> {
    let mut decoder = GifDecoder::new(Cursor::new(bytes)).map_err(damaged("GIF"))?;
    // A frame may claim to be larger than the picture.
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(3 * 4 * limits::ANIMATION_PIXELS);
    decoder.set_limits(limits).map_err(damaged("GIF"))?;
    animated("GIF", decoder.dimensions().into(), || decoder.into_frames())
}

fn webp(bytes: &[u8]) -> Result<Image> {
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged("WebP"))?;
    if decoder.has_animation() {
        animated("WebP", decoder.dimensions().into(), || decoder.into_frames())
    } else {
        still("WebP", decoder)
    }
}

/// A sheet of the frames, which play as one looping animation.
fn animated<'a>(format: &str, size: UVec2, frames: impl FnOnce() -> Frames<'a>) -> Result<Image> {
    Image::check_size(size)?;
    let most = limits::ANIMATION_FRAMES.min(limits::ANIMATION_PIXELS / u64::from(size.element_product()));
    let (mut pixels, mut times) = (Vec::new(), Vec::new());
    for frame in frames() {
        if times.len() as u64 == most {
            let (frames, pixels) = (limits::ANIMATION_FRAMES, limits::ANIMATION_PIXELS);
            bail!("the animation is too long: the limit is {frames} frames, and {pixels} pixels in all");
        }
        let frame = frame.map_err(damaged(format))?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        // Browsers show a frame with next to no delay for a tenth of a second, and files rely on it.
        times.push(Some(numerator / denominator).filter(|milliseconds| *milliseconds > 10).unwrap_or(100));
        pixels.extend(frame.buffer().pixels().map(|pixel| Color::new(pixel.0)));
    }
    let sheet = |count: usize| Image::from_pixels(size.with_y(size.y * count as u32), pixels);
    match times.len() {
        0 => Err(damaged(format)("it has no frames")),
        1 => Ok(sheet(1)),
        count => Ok(sheet(count).with_frames(size, vec![timed_animation(UNNAMED, (0..).zip(times), true)])),
    }
}

fn jpeg(bytes: &[u8]) -> Result<Image> {
    let side = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(side).set_max_height(side);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::RGB));
    // Otherwise what is missing from a file that is cut short comes out grey.
    decoder.set_incremental_mode(true);
    decoder.decode_headers().map_err(damaged("JPEG"))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = UVec2::new(width as u32, height as u32);
    Image::check_size(size)?;
    let rgb = decoder.decode().map_err(damaged("JPEG"))?;
    let rgb = image::RgbImage::from_raw(size.x, size.y, rgb).ok_or("it lacks pixels").map_err(damaged("JPEG"))?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok(upright(&rgb, orientation.map_or(1, Orientation::to_exif)))
}

/// Turns and flips a photograph as its Exif orientation, from 1 to 8, says.
fn upright(stored: &image::RgbImage, orientation: u8) -> Image {
    let swapped = |it: UVec2| if orientation > 4 { UVec2::new(it.y, it.x) } else { it };
    let flips = [matches!(orientation, 2 | 3 | 7 | 8), matches!(orientation, 3 | 4 | 6 | 7)].into();
    let stored_size = UVec2::from(stored.dimensions());
    let size = swapped(stored_size);
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| swapped(UVec2::new(x, y)))).map(|at| {
        let [red, green, blue] = stored[UVec2::select(flips, stored_size - 1 - at, at).into()].0;
        Color::new([red, green, blue, u8::MAX])
    });
    Image::from_pixels(size, pixels.collect())
}
