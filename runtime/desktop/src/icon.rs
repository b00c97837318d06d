//! The picture that `icon` in `pack.toml` names, at the sizes that windows, programs and pages want.

use std::io::Cursor;

use anyhow::Result;
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba, RgbaImage};
use snout_assets::{Assets, Pack};

pub struct Icon(RgbaImage);

impl Icon {
    /// Of an animation, it is the first frame.
    pub fn of(pack: &Pack) -> snout_sim::Result<Option<Self>> {
        let Some(name) = pack.manifest()?.icon else { return Ok(None) };
        let image = Assets::default().image(std::slice::from_ref(pack), name.get_ref());
        let image = image.map_err(|error| error.at(pack.manifest_place(name.span().start)))?;
        let (size, stride) = (image.frame_size().unwrap_or(image.size()), image.size().x);
        let pixel = |x, y| Rgba(image.pixels()[(y * stride + x) as usize].channels());
        Ok(Some(Self(RgbaImage::from_fn(size.x, size.y, pixel))))
    }

    /// Centred in a square. It grows only by a whole number, so that pixel art stays sharp and even.
    pub fn pixels(&self, side: u32) -> RgbaImage {
        let (width, height) = self.0.dimensions();
        let longest = width.max(height);
        let scaled = match side / longest {
            0 => imageops::thumbnail(&self.0, (width * side).div_ceil(longest), (height * side).div_ceil(longest)),
            factor => imageops::resize(&self.0, width * factor, height * factor, FilterType::Nearest),
        };
        let mut square = RgbaImage::new(side, side);
        let margin = |length: u32| i64::from((side - length) / 2);
        imageops::replace(&mut square, &scaled, margin(scaled.width()), margin(scaled.height()));
        square
    }

    pub fn png(&self, side: u32) -> Result<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        self.pixels(side).write_to(&mut bytes, ImageFormat::Png)?;
        Ok(bytes.into_inner())
    }
}
