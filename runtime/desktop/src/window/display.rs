//! The window, and a copy of the last frame, so that it can be drawn again with no help from the game.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use snout_gfx::{Canvas, Color, Font, TextStyle};
use snout_script::Game;
use snout_sim::{DVec2, UVec2, Workers};
use snout_tools::picture::{Fit, Picture, Pixel};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::present::Presenter;
use super::sizing::{size_at, size_of};
use crate::icon::Icon;
use crate::log;

/// Under vsync, frames are capped at this multiple of the refresh rate, in case presenting doesn't wait after all.
const FRAME_CAP: f64 = 1.25;
/// Assumed of a monitor that doesn't say.
const FAST_MILLIHERTZ: u32 = 240_000;
const ICON_SIDE: u32 = 64;
const NOTICE: Color = Color::rgb(0x8c1d34);

pub struct Display {
    presenter: Presenter,
    pub window: Arc<Window>,
    /// Of the fastest monitor, since the window may be moved to it.
    refresh_period: Duration,
    pixels: Vec<Pixel>,
    size: UVec2,
    fills: bool,
    has_notice: bool,
    /// Whether the frame has yet to be presented.
    pub is_due: bool,
}

impl Display {
    pub fn open(event_loop: &ActiveEventLoop, game: &Game) -> Result<Self> {
        let (manifest, settings) = (game.manifest(), game.world().input.window);
        let canvas = manifest.window.size();
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let attributes = Window::default_attributes()
            .with_title(manifest.title.as_deref().or(manifest.name.as_deref()).unwrap_or("Snout").replace('\0', ""))
            .with_window_icon(icon(game))
            .with_inner_size(size_at(settings.scale, canvas, monitor))
            .with_min_inner_size(PhysicalSize::new(canvas.x, canvas.y))
            .with_fullscreen(settings.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let rates = event_loop.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz());
        let millihertz = rates.filter(|rate| *rate > 0).max().unwrap_or(FAST_MILLIHERTZ);
        Ok(Self {
            presenter: Presenter::new(&window, canvas),
            window,
            refresh_period: Duration::from_secs(1000) / millihertz,
            pixels: vec![[0, 0, 0, 255]; canvas.element_product() as usize],
            size: canvas,
            fills: settings.fill,
            has_notice: false,
            is_due: false,
        })
    }

    /// The shortest time between frames, if it is the display that paces them.
    pub fn frame_interval(&self) -> Option<Duration> {
        self.presenter.has_vsync().then(|| self.refresh_period.div_f64(FRAME_CAP))
    }

    pub fn show(&mut self, picture: Picture, fills: bool) {
        picture.pixels.clone_into(&mut self.pixels);
        (self.size, self.fills, self.has_notice, self.is_due) = (picture.size, fills, false, true);
        self.window.request_redraw();
    }

    /// Writes across the top of the last frame.
    pub fn show_notice(&mut self, text: &str) {
        if std::mem::replace(&mut self.has_notice, true) {
            return;
        }
        let font = Font::built_in();
        let style = TextStyle { width: f64::from(self.size.x) - 4.0, ..Color::WHITE.into() };
        let height = font.line_height() * font.lines(text, &style).count() as u32 + 2;
        let mut strip = Canvas::new(self.size.with_y(height), &Workers::default());
        strip.clear(NOTICE);
        strip.text(&font, text, DVec2::new(2.0, 1.0), &style);
        self.pixels.iter_mut().zip(Picture::from(&strip).pixels).for_each(|(pixel, over)| *pixel = *over);
        self.window.request_redraw();
    }

    pub fn present(&mut self) -> Result<()> {
        self.is_due = false;
        let (size, picture) = (size_of(self.window.inner_size()), Picture { size: self.size, pixels: &self.pixels });
        self.presenter.present(size, picture, Fit::filling(self.size, size, self.fills))
    }
}

/// A game plays on without one that can't be read.
fn icon(game: &Game) -> Option<winit::window::Icon> {
    let icon = Icon::of(&game.packs()[0]).inspect_err(|error| log::diagnostic(format_args!("no icon: {error}")));
    winit::window::Icon::from_rgba(icon.ok()??.pixels(ICON_SIDE).into_raw(), ICON_SIDE, ICON_SIDE).ok()
}
