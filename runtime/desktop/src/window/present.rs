//! Shows a picture in the window, scaled by a whole number and centred.
//!
//! It uses the GPU until that fails, and softbuffer from then on. Both give the same pixels.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use snout_sim::UVec2;
use softbuffer::SoftBufferError;
use winit::window::Window;

use super::gpu::Gpu;
use crate::log;
use snout_tools::picture::{Fit, Picture};

type SoftwareSurface = softbuffer::Surface<Arc<Window>, Arc<Window>>;

pub struct Presenter {
    gpu: Option<Gpu>,
    /// Made when it is first needed, after the GPU has let go of the window.
    software: Option<SoftwareSurface>,
    window: Arc<Window>,
}

impl Presenter {
    pub fn new(window: &Arc<Window>, picture_size: UVec2) -> Self {
        let gpu = Gpu::new(window, picture_size).inspect_err(log_fallback).ok();
        Self { gpu, software: None, window: Arc::clone(window) }
    }

    pub fn present(&mut self, size: UVec2, picture: Picture) -> Result<()> {
        let (Some(width), Some(height)) = (NonZeroU32::new(size.x), NonZeroU32::new(size.y)) else { return Ok(()) };
        if self.gpu.as_mut().is_some_and(|gpu| gpu.present(size, picture).inspect_err(log_fallback).is_ok()) {
            return Ok(());
        }
        self.gpu = None;
        // softbuffer's errors aren't `Send`, so only their text is kept.
        self.present_in_software([width, height], picture).map_err(|error| anyhow!("can't draw on the window: {error}"))
    }

    fn present_in_software(
        &mut self,
        [width, height]: [NonZeroU32; 2],
        picture: Picture,
    ) -> Result<(), SoftBufferError> {
        let surface = match &mut self.software {
            Some(surface) => surface,
            empty => {
                let context = softbuffer::Context::new(Arc::clone(&self.window))?;
                empty.insert(SoftwareSurface::new(&context, Arc::clone(&self.window))?)
            }
        };
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        let as_0rgb = |pixel| u32::from_be_bytes(pixel) >> 8;
        let fit = Fit::new(picture.size, UVec2::new(width.get(), height.get()));
        fit.enlarge(picture, width.get() as usize, &mut buffer, as_0rgb);
        buffer.present()
    }
}

fn log_fallback(error: &anyhow::Error) {
    log::diagnostic(format_args!("drawing without a GPU ({error})"));
}
