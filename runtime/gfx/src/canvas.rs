//! The opaque picture that everything is drawn on.

use std::io::Cursor;

use fearless_simd::Level;
use glam::{DVec2, I64Vec2, UVec2};

use crate::Color;
use snout_sim::geometry::floor;
use snout_sim::map::{Cell, Map};
use snout_sim::{Error, Result, Workers};

/// A pixel, which may lie far outside the canvas.
pub(crate) type Pixel = I64Vec2;

#[derive(Clone)]
pub struct Canvas {
    size: UVec2,
    pub(crate) pixels: Vec<Color>,
    /// The point that lands on the top left pixel.
    pub(crate) corner: DVec2,
    /// Only the pixels from the first of these up to the second are drawn.
    pub(crate) clip: [Pixel; 2],
    pub(crate) simd: Level,
}

impl Canvas {
    pub fn new(size: UVec2, workers: &Workers) -> Self {
        let pixels = vec![Color::BLACK; size.element_product() as usize];
        Self { size, pixels, corner: DVec2::ZERO, clip: [Pixel::ZERO, size.as_i64vec2()], simd: workers.simd }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// RGBA, row by row.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut png = Cursor::new(Vec::new());
        let (layout, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
        image::write_buffer_with_format(&mut png, self.bytes(), self.size.x, self.size.y, layout, format)
            .map_err(|error| Error::new(error.to_string()))?;
        Ok(png.into_inner())
    }

    /// Takes another canvas's size and pixels.
    pub fn copy_from(&mut self, other: &Self) {
        self.size = other.size;
        self.pixels.clone_from(&other.pixels);
        self.use_screen_space();
    }

    pub fn clear(&mut self, color: Color) {
        self.pixels.fill(color.over(Color::BLACK));
    }

    /// Draws in the canvas's own coordinates from here on.
    pub fn use_screen_space(&mut self) {
        (self.corner, self.clip) = (DVec2::ZERO, [Pixel::ZERO, self.size.as_i64vec2()]);
    }

    /// Draws from here on with `corner` at the top left, and only within `bounds` if there are any.
    pub(crate) fn use_world_space(&mut self, corner: DVec2, bounds: Option<DVec2>) {
        self.use_screen_space();
        self.corner = corner;
        if let Some(bounds) = bounds {
            self.clip = self.clipped([self.pixel_at(DVec2::ZERO), self.pixel_at(bounds)]).unwrap_or_default();
        }
    }

    /// The corners of the part of the world that shows.
    pub(crate) fn visible(&self) -> [DVec2; 2] {
        self.clip.map(|pixel| pixel.as_dvec2() + self.corner)
    }

    /// The cells that show, and those within `margin` pixels of showing.
    pub(crate) fn visible_cells(&self, map: &Map, margin: f64) -> impl Iterator<Item = Cell> + use<> {
        let [low, high] = self.visible();
        let (low, high) = (map.cell(low - margin).max(Cell::ZERO), (map.cell(high + margin) + 1).min(map.size()));
        (low.y..high.y).flat_map(move |row| (low.x..high.x).map(move |col| Cell::new(col, row)))
    }

    /// Has `parts` threads each run `draw` on a band of the clip, all but one on a spare canvas.
    pub(crate) fn in_bands(
        &mut self,
        workers: &Workers,
        parts: usize,
        spares: &mut Vec<Self>,
        draw: impl Fn(&mut Self) + Sync,
    ) {
        let ([low, high], width) = (self.clip, self.size.x as usize);
        let cut = |part: usize| low.y + (high.y - low.y) * part as i64 / parts as i64;
        let band = |part: usize| [low.with_y(cut(part)), high.with_y(cut(part + 1))];
        let pixels = |part: usize| cut(part) as usize * width..cut(part + 1) as usize * width;
        spares.resize_with(spares.len().max(parts - 1), || self.clone());
        for (part, spare) in (1..parts).zip(&mut *spares) {
            (spare.corner, spare.clip) = (self.corner, band(part));
            spare.pixels[pixels(part)].copy_from_slice(&self.pixels[pixels(part)]);
        }
        self.clip = band(0);
        workers.run(std::iter::once(&mut *self).chain(&mut spares[..parts - 1]), draw);
        self.clip = [low, high];
        for (part, spare) in (1..parts).zip(spares) {
            self.pixels[pixels(part)].copy_from_slice(&spare.pixels[pixels(part)]);
        }
    }

    /// The pixel whose top left corner is nearest to a point.
    #[inline]
    pub(crate) fn pixel_at(&self, point: DVec2) -> Pixel {
        let point = point - self.corner + 0.5;
        Pixel::new(floor(point.x), floor(point.y))
    }

    /// What is left of a rectangle inside the clip, if anything.
    #[inline]
    pub(crate) fn clipped(&self, [low, high]: [Pixel; 2]) -> Option<[Pixel; 2]> {
        let (low, high) = (low.max(self.clip[0]), high.min(self.clip[1]));
        low.cmplt(high).all().then_some([low, high])
    }

    /// The rows of a rectangle that is inside the clip.
    #[inline(always)]
    pub(crate) fn rows(&mut self, [low, high]: [Pixel; 2]) -> impl Iterator<Item = &mut [Color]> {
        let (stride, width) = (self.size.x as usize, (high.x - low.x) as usize);
        let pixels = &mut self.pixels[low.y as usize * stride + low.x as usize..];
        pixels.chunks_mut(stride).take((high.y - low.y) as usize).map(move |row| &mut row[..width])
    }

    #[inline]
    pub(crate) fn fill(&mut self, area: [Pixel; 2], color: Color) {
        let Some(area) = self.clipped(area) else { return };
        if color.alpha() == 255 {
            self.rows(area).for_each(|row| row.fill(color));
        } else {
            self.rows(area).for_each(|row| row.iter_mut().for_each(|pixel| *pixel = color.over(*pixel)));
        }
    }

    #[inline(always)]
    pub(crate) fn plot(&mut self, pixel: Pixel, color: Color) {
        if (pixel.cmpge(self.clip[0]) & pixel.cmplt(self.clip[1])).all() {
            let under = &mut self.pixels[pixel.y as usize * self.size.x as usize + pixel.x as usize];
            *under = if color.alpha() == 255 { color } else { color.over(*under) };
        }
    }
}
