//! The window that the GPU draws on, whose size never changes during a frame.
//!
//! On most systems that is the game's own window, which is resized only between events. Under X11 the window manager
//! can resize it at any moment, so the GPU draws on a child window that covers it and that only this thread resizes.

use std::sync::Arc;

use anyhow::Result;
use snout_sim::UVec2;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub struct Target {
    window: Arc<Window>,
    is_child: bool,
}

impl Target {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self> {
        let child = x11_child(event_loop, window)?;
        Ok(Self { is_child: child.is_some(), window: child.map_or_else(|| Arc::clone(window), Arc::new) })
    }

    pub fn window(&self) -> Arc<Window> {
        Arc::clone(&self.window)
    }

    /// Asks the system, since a resize event may not have arrived yet.
    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height)
    }

    /// Resizes a child to cover its parent. Returns the size that the target really has.
    pub fn follow(&self, parent_size: UVec2) -> UVec2 {
        let size = self.size();
        if !self.is_child || size == parent_size {
            return size;
        }
        _ = self.window.request_inner_size(PhysicalSize::new(parent_size.x, parent_size.y));
        self.size()
    }
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn x11_child(event_loop: &ActiveEventLoop, parent: &Window) -> Result<Option<Window>> {
    use winit::platform::x11::WindowAttributesExtX11;
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    let RawWindowHandle::Xlib(handle) = parent.window_handle()?.as_raw() else { return Ok(None) };
    let attributes = Window::default_attributes().with_embed_parent_window(handle.window as _);
    let child = event_loop.create_window(attributes.with_inner_size(parent.inner_size()))?;
    // So that pointer events go to the parent, and the parent's cursor shows.
    child.set_cursor_hittest(false)?;
    Ok(Some(child))
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn x11_child(_: &ActiveEventLoop, _: &Window) -> Result<Option<Window>> {
    Ok(None)
}
