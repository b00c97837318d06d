//! Images, and sheets of equal frames within them.

use std::borrow::Borrow;
use std::io::Cursor;
use std::sync::Arc;

use glam::{DVec2, UVec2};

use crate::Color;
use snout_sim::defs::Animation;
use snout_sim::{Error, Result, bail, limits};

#[derive(Clone)]
pub struct Image {
    size: UVec2,
    pub(crate) pixels: Vec<Color>,
    /// Whether every pixel is either opaque or clear, as in most pixel art, which needs no blending.
    pub(crate) is_cutout: bool,
    /// The size of a frame, if its file says.
    frame_size: Option<UVec2>,
    /// Those that its file defines.
    animations: Vec<Animation>,
    origin: Option<DVec2>,
    border: Option<[u32; 4]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Image({})", self.size)
    }
}

impl Image {
    /// Refuses a size that is over the limit, before anything of that size is made.
    pub fn check_size(size: UVec2) -> Result<()> {
        if size.max_element() > limits::IMAGE_SIDE || size.min_element() == 0 {
            bail!("the image is {} by {}, and a side must be from 1 to {} pixels", size.x, size.y, limits::IMAGE_SIDE);
        }
        Ok(())
    }

    /// `rgba` holds four bytes for each pixel, row by row.
    pub fn new(size: UVec2, rgba: &[u8]) -> Self {
        Self::from_pixels(size, rgba.as_chunks().0.iter().map(|channels| Color::new(*channels)).collect())
    }

    pub fn from_pixels(size: UVec2, pixels: Vec<Color>) -> Self {
        assert_eq!(pixels.len(), size.element_product() as usize);
        let is_cutout = pixels.iter().all(|pixel| matches!(pixel.alpha(), 0 | 255));
        Self { size, pixels, is_cutout, frame_size: None, animations: Vec::new(), origin: None, border: None }
    }

    #[must_use]
    pub fn with_frames(self, frame_size: UVec2, animations: Vec<Animation>) -> Self {
        Self { frame_size: Some(frame_size), animations, ..self }
    }

    #[must_use]
    pub fn with_slices(self, origin: Option<DVec2>, border: Option<[u32; 4]>) -> Self {
        Self { origin, border, ..self }
    }

    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let reader = || image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
        let unreadable = |error: image::ImageError| Error::new(format!("not a whole, valid PNG image: {error}"));
        let size = reader().into_dimensions().map_err(unreadable)?.into();
        Self::check_size(size)?;
        Ok(Self::new(size, &reader().decode().map_err(unreadable)?.into_rgba8()))
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn frame_size(&self) -> Option<UVec2> {
        self.frame_size
    }

    /// The point of a frame that its file marks as the pivot.
    #[inline]
    pub fn origin(&self) -> Option<DVec2> {
        self.origin
    }

    /// The left, top, right and bottom of the nine-slice that its file marks.
    pub fn border(&self) -> Option<[u32; 4]> {
        self.border
    }

    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }
}

/// An image cut into frames, which count from 0, left to right and then down. A sheet that lasts for one call
/// can borrow its image.
#[derive(Clone, Debug)]
pub struct Sheet<I = Arc<Image>> {
    pub(crate) image: I,
    frame_size: UVec2,
    columns: u32,
    frames: u32,
}

impl<I: Borrow<Arc<Image>>> Sheet<I> {
    /// With no `frame_size`, the frames are the image's own, or else it is all one frame.
    #[inline(always)]
    pub fn new(image: I, frame_size: Option<UVec2>) -> Result<Self> {
        let Image { size, frame_size: own, .. } = **image.borrow();
        let frame_size = frame_size.or(own).unwrap_or(size);
        if frame_size.min_element() == 0 || frame_size.cmpgt(size).any() {
            bail!("a frame of {} by {} doesn't fit an image of {} by {}", frame_size.x, frame_size.y, size.x, size.y);
        }
        let grid = if frame_size == size { UVec2::ONE } else { size / frame_size };
        Ok(Self { image, frame_size, columns: grid.x, frames: grid.element_product() })
    }

    pub fn image(&self) -> &Arc<Image> {
        self.image.borrow()
    }

    pub fn frame_size(&self) -> UVec2 {
        self.frame_size
    }

    pub fn frame_count(&self) -> u32 {
        self.frames
    }

    #[inline]
    pub fn check_frame(&self, frame: f64) -> Result<u32> {
        if !(0.0..f64::from(self.frames)).contains(&frame) {
            bail!("there is no frame {frame}: the sheet's frames are 0 to {}", self.frames - 1);
        }
        Ok(frame as u32)
    }

    /// Where a frame's top left pixel is in the image's pixels. A reload can shrink the sheet under a
    /// frame that a script chose, so one past the end is the last.
    #[inline]
    pub(crate) fn start_of(&self, frame: u32) -> usize {
        let frame = frame.min(self.frames - 1);
        let (col, row) = if frame < self.columns { (frame, 0) } else { (frame % self.columns, frame / self.columns) };
        (row * self.frame_size.y * self.image().size.x + col * self.frame_size.x) as usize
    }
}
