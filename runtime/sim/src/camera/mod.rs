//! Which parts of the world the canvas shows, and the shake and fade over them all.

mod transition;
mod viewport;

use fastrand::Rng;
use glam::{DVec2, UVec2};

use crate::entities::Entities;
use crate::map::Map;
use crate::{Color, Result, bail, limits};
use transition::Transition;
pub use viewport::{Aim, Viewport};

/// What is being drawn, so that a script's `draw` reads the camera as the picture has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drawing {
    /// `None` outside the world's part of a frame.
    pub viewport: Option<usize>,
    /// The share of a tick by which the picture is behind the world.
    pub lag: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    canvas: UVec2,
    /// Never empty.
    viewports: Vec<Viewport>,
    /// Until the end of the tick in which a map loads, nothing eases.
    snaps: bool,
    shake_pixels: f64,
    shake_ticks: u32,
    fade: Transition<[Color; 2]>,
    pub fade_covers_hud: bool,
    pub drawing: Drawing,
}

impl Camera {
    pub(crate) fn new(canvas: UVec2) -> Self {
        Self {
            canvas,
            viewports: vec![Viewport::new(canvas)],
            snaps: true,
            shake_pixels: 0.0,
            shake_ticks: 0,
            fade: Transition::new([Color::CLEAR; 2], 0),
            fade_covers_hud: true,
            drawing: Drawing::default(),
        }
    }

    pub fn canvas(&self) -> UVec2 {
        self.canvas
    }

    pub fn viewports(&self) -> &[Viewport] {
        &self.viewports
    }

    /// Gives the canvas a viewport for each corner and size. A new one starts out as the first.
    pub fn arrange(&mut self, rects: impl ExactSizeIterator<Item = [UVec2; 2]>) {
        self.viewports.resize(rects.len().max(1), self.viewports[0].clone());
        self.viewports.iter_mut().zip(rects).for_each(|(viewport, rect)| [viewport.corner, viewport.size] = rect);
    }

    /// Points a viewport, gliding there over `ticks` if that is a change.
    pub fn aim(&mut self, viewport: usize, aim: Aim, ticks: u32, entities: &Entities, map: &Map) {
        self.viewports[viewport].aim(aim, ticks, self.snaps, entities, map);
    }

    pub fn check_zoom(&self, zoom: f64) -> Result<()> {
        // The world is drawn at its own size first, on a canvas that has the same limit.
        let least = f64::from(self.canvas.max_element()) / f64::from(limits::CANVAS_SIDE);
        if !(least..=limits::ZOOM).contains(&zoom) {
            bail!("at this size of canvas the zoom must be from {least} to {}, not {zoom}", limits::ZOOM);
        }
        Ok(())
    }

    /// The zoom must have been [checked](Self::check_zoom).
    pub fn zoom(&mut self, viewport: usize, zoom: f64, ticks: u32, entities: &Entities, map: &Map) {
        self.viewports[viewport].zoom_to(zoom, ticks);
        self.viewports[viewport].settle(self.snaps, entities, map);
    }

    pub(crate) fn enter_map(&mut self, entities: &Entities, map: &Map) {
        self.snaps = true;
        self.viewports.iter_mut().for_each(|viewport| viewport.enter_map(entities, map));
    }

    /// At the end of each tick.
    pub(crate) fn advance(&mut self, entities: &Entities, map: &Map) {
        let snaps = std::mem::take(&mut self.snaps);
        self.viewports.iter_mut().for_each(|viewport| viewport.advance(snaps, entities, map));
        self.shake_pixels -= self.shake_pixels / f64::from(self.shake_ticks.max(1));
        self.shake_ticks = self.shake_ticks.saturating_sub(1);
        self.fade.advance();
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.viewports.iter().any(|viewport| viewport.step() != DVec2::ZERO)
    }

    /// A weaker shake doesn't cut a stronger one short.
    pub fn shake(&mut self, pixels: f64, ticks: u32) {
        if pixels >= self.shake_pixels {
            (self.shake_pixels, self.shake_ticks) = (pixels, ticks);
        }
    }

    /// Shaking doesn't use the world's generator.
    pub fn shake_offset(&self, tick: u32) -> DVec2 {
        let mut rng = Rng::with_seed(tick.into());
        (DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0) * self.shake_pixels
    }

    /// A fade to that colour which is under way goes on.
    pub fn fade_to(&mut self, color: Color, ticks: u32) {
        if color != self.fade.ends[1] || ticks == 0 {
            self.fade = Transition::new([self.fade_color(), color], ticks);
        }
    }

    /// What to lay over the picture.
    pub fn fade_color(&self) -> Color {
        let [from, to] = self.fade.ends;
        // A clear end takes the other's hue, so that a fade to white doesn't pass through grey.
        let hued = |end: Color, other: Color| if end.alpha() == 0 { other.faded(0.0) } else { end }.channels();
        let (from, to, share) = (hued(from, to), hued(to, from), self.fade.share());
        let mix = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share + 0.5) as u8;
        Color::new(std::array::from_fn(|channel| mix(from[channel], to[channel])))
    }

    /// What scripts can read of it, for the world's digest.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f64> {
        self.viewports.iter().flat_map(|viewport| {
            viewport.center(0.0).to_array().into_iter().chain(Some(viewport.zoom(0.0)).filter(|zoom| *zoom != 1.0))
        })
    }
}
