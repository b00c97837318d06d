//! Shows the canvas in the window, scaled by a whole number and centred: on the GPU if there is one.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use snout_core::gfx::Canvas;
use snout_core::{DVec2, IVec2, UVec2};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::gpu::Gpu;
use super::size_of;
use crate::log;

/// Where a canvas lands in a window, in physical pixels.
pub struct Fit {
    pub scale: u32,
    /// Negative if the window is too small.
    pub corner: IVec2,
}

impl Fit {
    pub fn new(canvas: UVec2, window: UVec2) -> Self {
        let scale = (window / canvas).min_element().max(1);
        Self { scale, corner: (window.as_ivec2() - (canvas * scale).as_ivec2()) / 2 }
    }

    pub fn to_canvas(&self, point: DVec2) -> DVec2 {
        ((point - self.corner.as_dvec2()) / f64::from(self.scale)).floor()
    }
}

pub enum Presenter {
    Gpu(Box<Gpu>),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, canvas: UVec2) -> Result<Self> {
        match Gpu::new(event_loop, window, canvas) {
            Ok(gpu) => Ok(Self::Gpu(Box::new(gpu))),
            Err(error) => {
                log::diagnostic(format_args!("drawing without a GPU ({error})"));
                let context = softbuffer::Context::new(Arc::clone(window)).map_err(unshareable)?;
                softbuffer::Surface::new(&context, Arc::clone(window)).map(Self::Cpu).map_err(unshareable)
            }
        }
    }

    pub fn present(&mut self, window: &Window, canvas: &Canvas) -> Result<()> {
        let size = size_of(window.inner_size());
        let (Some(width), Some(height)) = (NonZeroU32::new(size.x), NonZeroU32::new(size.y)) else { return Ok(()) };
        match self {
            Self::Gpu(gpu) => gpu.present(size, canvas),
            Self::Cpu(surface) => {
                surface.resize(width, height).map_err(unshareable)?;
                let mut buffer = surface.buffer_mut().map_err(unshareable)?;
                enlarge(canvas, size, &mut buffer);
                buffer.present().map_err(unshareable)
            }
        }
    }
}

/// softbuffer's errors can't cross threads, so only their text is kept.
fn unshareable(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("{error}")
}

/// Fills a window's `0RGB` pixels.
fn enlarge(canvas: &Canvas, window: UVec2, buffer: &mut [u32]) {
    let Fit { scale, corner } = Fit::new(canvas.size(), window);
    let (scale, width) = (scale as usize, window.x as usize);
    let (margin, cut) = (corner.max(IVec2::ZERO).as_usizevec2(), (-corner).max(IVec2::ZERO).as_usizevec2());
    let (above, rest) = buffer.split_at_mut(margin.y * width);
    above.fill(0);
    let mut sources = canvas.pixels().chunks(canvas.size().x as usize).skip(cut.y);
    for band in rest.chunks_mut(scale * width) {
        band[..width].fill(0);
        let source = sources.next().map_or(&[][..], |row| &row[cut.x..]);
        for (block, color) in band[margin.x..width].chunks_mut(scale).zip(source) {
            block.fill(u32::from_be_bytes(color.channels()) >> 8);
        }
        (width..band.len()).step_by(width).for_each(|start| band.copy_within(..width, start));
    }
}
