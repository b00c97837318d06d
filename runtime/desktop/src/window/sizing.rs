//! The window's size and whether it is fullscreen, as scripts set and read them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use snout_script::Requests;
use snout_sim::UVec2;
use snout_sim::input::WindowStatus;
use winit::dpi::PhysicalSize;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

/// A window manager takes a moment to obey. Until then the window's size says nothing of where it will end up.
const SETTLING: Duration = Duration::from_millis(300);

pub struct Sizing {
    window: Arc<Window>,
    /// It waits for the window to leave fullscreen.
    wanted_scale: Option<u32>,
    settled_at: Instant,
}

pub fn size_of(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

/// A scale is in logical pixels, so that a game is as large on a high-DPI screen, and is then rounded.
pub fn size_at(scale: u32, canvas: UVec2, monitor: Option<MonitorHandle>) -> PhysicalSize<u32> {
    let wanted = f64::from(scale) * monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
    let max_scale = monitor.map_or(u32::MAX, |monitor| (size_of(monitor.size()) * 9 / 10 / canvas).min_element());
    let size = canvas * (wanted.round() as u32).min(max_scale).max(1);
    PhysicalSize::new(size.x, size.y)
}

impl Sizing {
    pub fn new(window: &Arc<Window>) -> Self {
        Self { window: Arc::clone(window), wanted_scale: None, settled_at: Instant::now() }
    }

    fn is_settled_window(&self) -> bool {
        self.window.fullscreen().is_none() && Instant::now() >= self.settled_at
    }

    pub fn status(&self, canvas: UVec2) -> WindowStatus {
        let window = &self.window;
        let scale = f64::from((size_of(window.inner_size()) / canvas).min_element()) / window.scale_factor();
        let scale = if self.is_settled_window() { scale.round() as u32 } else { 0 };
        WindowStatus { fullscreen: window.fullscreen().is_some(), focused: window.has_focus(), scale }
    }

    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        if fullscreen != self.window.fullscreen().is_some() {
            self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
            self.settled_at = Instant::now() + SETTLING;
        }
    }

    pub fn obey(&mut self, requests: &Requests, canvas: UVec2) {
        requests.fullscreen.into_iter().for_each(|fullscreen| self.set_fullscreen(fullscreen));
        self.wanted_scale = requests.scale.or(self.wanted_scale);
        if let Some(scale) = self.wanted_scale.filter(|_| self.is_settled_window()) {
            self.window.set_maximized(false);
            _ = self.window.request_inner_size(size_at(scale, canvas, self.window.current_monitor()));
            (self.wanted_scale, self.settled_at) = (None, Instant::now() + SETTLING);
        }
    }
}
