//! Shows a picture in the window, scaled by a whole number and centred: on the GPU if there is one.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use snout_sim::UVec2;
use snout_tools::picture::{Fit, Picture};
use winit::window::Window;

use super::gpu::Gpu;
use crate::log;

pub enum Presenter {
    Gpu(Box<Gpu>),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub fn new(window: &Arc<Window>) -> Result<Self> {
        match Gpu::new(window) {
            Ok(gpu) => Ok(Self::Gpu(Box::new(gpu))),
            Err(error) => {
                log::diagnostic(format_args!("drawing without a GPU ({error})"));
                let context = softbuffer::Context::new(Arc::clone(window)).map_err(unshareable)?;
                softbuffer::Surface::new(&context, Arc::clone(window)).map(Self::Cpu).map_err(unshareable)
            }
        }
    }

    pub fn present(&mut self, window: UVec2, picture: Picture) -> Result<()> {
        let (Some(width), Some(height)) = (NonZeroU32::new(window.x), NonZeroU32::new(window.y)) else { return Ok(()) };
        match self {
            Self::Gpu(gpu) => gpu.present(window, picture),
            Self::Cpu(surface) => {
                surface.resize(width, height).map_err(unshareable)?;
                let mut buffer = surface.buffer_mut().map_err(unshareable)?;
                let as_0rgb = |pixel| u32::from_be_bytes(pixel) >> 8;
                Fit::new(picture.size, window).enlarge(picture, window.x as usize, &mut buffer, as_0rgb);
                buffer.present().map_err(unshareable)
            }
        }
    }
}

/// softbuffer's errors can't cross threads, so only their text is kept.
fn unshareable(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("{error}")
}
