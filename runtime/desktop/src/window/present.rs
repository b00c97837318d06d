//! Shows a picture in the window, scaled and centred.
//!
//! It uses the GPU, and sets that up again if it fails. If it fails twice in a row, it uses softbuffer from then on.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use snout_sim::UVec2;
use softbuffer::SoftBufferError;
use winit::window::Window;

use super::fill;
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

    pub fn has_vsync(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| gpu.has_vsync)
    }

    pub fn present(&mut self, size: UVec2, picture: Picture, fit: Fit) -> Result<()> {
        let (Some(width), Some(height)) = (NonZeroU32::new(size.x), NonZeroU32::new(size.y)) else { return Ok(()) };
        let window = &self.window;
        let show = |mut gpu: Gpu| gpu.present(size, picture, fit, window).map(|()| gpu);
        // One that fails is dropped first, since a window can have only one surface.
        let show_or_remake = |gpu| show(gpu).or_else(|_| Gpu::new(window, picture.size).and_then(show));
        self.gpu = self.gpu.take().and_then(|gpu| show_or_remake(gpu).inspect_err(log_fallback).ok());
        if self.gpu.is_some() {
            return Ok(());
        }
        // softbuffer's errors aren't `Send`, so only their text is kept.
        self.present_in_software([width, height], picture, fit)
            .map_err(|error| anyhow!("can't draw on the window: {error}"))
    }

    fn present_in_software(
        &mut self,
        [width, height]: [NonZeroU32; 2],
        picture: Picture,
        fit: Fit,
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
        fill::enlarge(fit, picture, width.get() as usize, &mut buffer);
        self.window.pre_present_notify();
        buffer.present()
    }
}

fn log_fallback(error: &anyhow::Error) {
    log::diagnostic(format_args!("drawing without a GPU ({error})"));
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;

    use winit::event_loop::EventLoop;
    use winit::platform::x11::EventLoopBuilderExtX11;

    use super::*;

    /// winit finds its display in the environment, so the test runs itself again on one of its own.
    const HAS_OWN_DISPLAY: &str = "SNOUT_TEST_HAS_OWN_DISPLAY";

    #[test]
    #[ignore = "needs Xvfb and Mesa"]
    fn a_lost_device_is_made_again() {
        if std::env::var_os(HAS_OWN_DISPLAY).is_none() {
            let mut command = Command::new("xvfb-run");
            command.arg("-a").arg(std::env::current_exe().unwrap()).arg("--ignored");
            command.arg(std::thread::current().name().unwrap()).env(HAS_OWN_DISPLAY, "1");
            let said = String::from_utf8(command.output().unwrap().stdout).unwrap();
            return assert!(said.contains("ok. 1 passed"), "{said}");
        }
        let event_loop = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
        #[expect(deprecated, reason = "the test needs no running loop")]
        let window = Arc::new(event_loop.create_window(Window::default_attributes()).unwrap());
        let (size, picture) = (UVec2::new(800, 600), Picture { size: UVec2::ONE, pixels: &[[255; 4]] });
        let (fit, mut presenter) = (Fit::new(picture.size, size), Presenter::new(&window, picture.size));
        for _ in 0..3 {
            let gpu = presenter.gpu.as_mut().expect("a GPU");
            gpu.present(size, picture, fit, &window).unwrap();
            gpu.lose_device();
            assert!(gpu.present(size, picture, fit, &window).is_err());
            presenter.present(size, picture, fit).unwrap();
        }
        assert!(presenter.software.is_none());
    }
}
