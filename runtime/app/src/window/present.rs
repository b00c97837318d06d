//! Shows the canvas in the window, scaled by a whole number and centred: on the GPU if there is one.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use pixels::{Pixels, SurfaceTexture};
use snout_core::gfx::Canvas;
use snout_core::{DVec2, IVec2, UVec2};
use winit::window::Window;

use super::size_of;
use crate::log;

/// Where a canvas lands in a window, in physical pixels.
pub struct Fit {
    scale: u32,
    /// Negative if the window is too small.
    corner: IVec2,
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
    /// With the sizes of the canvas and the window that it is set up for.
    Gpu(Box<Pixels<'static>>, [UVec2; 2]),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub fn new(window: &Arc<Window>, canvas: UVec2) -> Result<Self> {
        let size = size_of(window.inner_size()).max(UVec2::ONE);
        match Pixels::new(canvas.x, canvas.y, SurfaceTexture::new(size.x, size.y, Arc::clone(window))) {
            Ok(pixels) => Ok(Self::Gpu(Box::new(pixels), [canvas, size])),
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
            Self::Gpu(pixels, [canvas_size, window_size]) => {
                if std::mem::replace(canvas_size, canvas.size()) != canvas.size() {
                    pixels.resize_buffer(canvas_size.x, canvas_size.y)?;
                }
                if std::mem::replace(window_size, size) != size {
                    pixels.resize_surface(size.x, size.y)?;
                }
                pixels.frame_mut().copy_from_slice(canvas.bytes());
                Ok(pixels.render()?)
            }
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
