//! The opaque picture that everything is drawn on.

use std::io::Cursor;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{I64Vec2, UVec2};

use crate::ink::{Colors, LANES, paint_row};
use crate::mask::Mask;
use crate::sprite::PoseCache;
use crate::{Color, Ink, Space};
use snout_sim::defs::Blend;
use snout_sim::{Error, Result, Workers};

/// A pixel, which may lie far outside the canvas.
pub(crate) type Pixel = I64Vec2;

#[derive(Clone)]
pub struct Canvas {
    size: UVec2,
    /// Row by row, and then [`LANES`] more, so that a vector can start at any pixel.
    pub(crate) pixels: Vec<Color>,
    pub(crate) space: Space,
    pub(crate) simd: Level,
    /// The pixels under each layer that is being drawn, and then spare buffers for more.
    pub(crate) sheets: Vec<Vec<Color>>,
    pub(crate) open_layers: usize,
    pub(crate) mask: Mask,
    pub(crate) poses: PoseCache,
}

impl Canvas {
    pub fn new(size: UVec2, workers: &Workers) -> Self {
        Self::filled(size, Color::BLACK, workers.simd)
    }

    /// A layer with nothing under it.
    pub(crate) fn clear_layer(size: UVec2, simd: Level) -> Self {
        Self { open_layers: 1, ..Self::filled(size, Color::CLEAR, simd) }
    }

    fn filled(size: UVec2, color: Color, simd: Level) -> Self {
        Self {
            size,
            pixels: vec![color; size.element_product() as usize + LANES],
            space: Space::of_screen(size.as_i64vec2()),
            simd,
            sheets: Vec::new(),
            open_layers: 0,
            mask: Mask::default(),
            poses: PoseCache::default(),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Leaves the pixels in no order.
    pub(crate) fn resize(&mut self, size: UVec2) {
        self.size = size;
        self.pixels.resize(size.element_product() as usize + LANES, Color::BLACK);
        self.use_screen_space();
    }

    pub fn pixels(&self) -> &[Color] {
        &self.pixels[..self.pixels.len() - LANES]
    }

    /// RGBA, row by row.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.pixels())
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
        self.resize(other.size);
        self.pixels.copy_from_slice(&other.pixels);
    }

    pub fn clear(&mut self, color: Color) {
        dispatch!(self.simd, _ => self.pixels.fill(color.over(Color::BLACK)));
    }

    /// Has `parts` threads each run `draw` on a band of the clip, all but one on a spare canvas.
    pub(crate) fn in_bands(
        &mut self,
        workers: &Workers,
        parts: usize,
        spares: &mut Vec<Self>,
        draw: impl Fn(&mut Self) + Sync,
    ) {
        let ([low, high], width) = (self.space.clip, self.size.x as usize);
        let cut = |part: usize| low.y + (high.y - low.y) * part as i64 / parts as i64;
        let band = |part: usize| [low.with_y(cut(part)), high.with_y(cut(part + 1))];
        let pixels = |part: usize| cut(part) as usize * width..cut(part + 1) as usize * width;
        spares.resize_with(spares.len().max(parts - 1), || Self::new(UVec2::ZERO, workers));
        for (part, spare) in (1..parts).zip(&mut *spares) {
            spare.resize(self.size);
            spare.space = Space { clip: band(part), ..self.space };
            spare.pixels[pixels(part)].copy_from_slice(&self.pixels[pixels(part)]);
        }
        self.space.clip = band(0);
        workers.run(std::iter::once(&mut *self).chain(&mut spares[..parts - 1]), draw);
        self.space.clip = [low, high];
        for (part, spare) in (1..parts).zip(spares) {
            self.pixels[pixels(part)].copy_from_slice(&spare.pixels[pixels(part)]);
        }
    }

    /// Where a pixel of the canvas is in `pixels`.
    #[inline(always)]
    pub(crate) fn index(&self, pixel: Pixel) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }

    /// The pixels from one of the canvas's on.
    #[inline(always)]
    pub(crate) fn row(&mut self, start: Pixel) -> &mut [Color] {
        let start = self.index(start);
        &mut self.pixels[start..]
    }

    /// What erasing uncovers.
    #[inline(always)]
    pub(crate) fn backing(&self) -> Color {
        if self.open_layers == 0 { Color::BLACK } else { Color::CLEAR }
    }

    /// An ink with the space's alpha, and with its blend mode unless it has one of its own.
    #[inline(always)]
    pub(crate) fn in_space<'a>(&self, ink: &Ink<'a>) -> Ink<'a> {
        let blend = if ink.blend == Blend::Normal { self.space.blend } else { ink.blend };
        Ink { tint: if self.space.alpha == 1.0 { ink.tint } else { ink.tint.faded(self.space.alpha) }, blend, ..*ink }
    }

    #[inline(always)]
    pub(crate) fn has_plain_ink(&self) -> bool {
        (self.space.alpha == 1.0) & (self.space.blend == Blend::Normal)
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, area: [Pixel; 2], color: Color) {
        let Some([low, high]) = self.clipped(area) else { return };
        if self.has_plain_ink() && color.alpha() == 255 {
            self.overwrite([low, high], color);
        } else {
            self.blend_box([low, high], color, &self.in_space(&Ink::PLAIN));
        }
    }

    /// Sets the pixels of a rectangle that is inside the canvas.
    #[inline(always)]
    pub(crate) fn overwrite(&mut self, [low, high]: [Pixel; 2], color: Color) {
        for y in low.y..high.y {
            let row = &mut self.row(low.with_y(y))[..(high.x - low.x) as usize];
            // Stores that overlap cover a short row with no loop, whose end would be mispredicted.
            match row.len() {
                width @ 1..4 => [0, width / 2, width - 1].into_iter().for_each(|x| row[x] = color),
                width @ 4..=16 => [0, 4, 8, 12].into_iter().for_each(|x| row[x.min(width - 4)..][..4].fill(color)),
                _ => row.fill(color),
            }
        }
    }

    /// Inks a rectangle that is inside the canvas.
    #[inline(never)]
    pub(crate) fn blend_box(&mut self, [low, high]: [Pixel; 2], color: Color, ink: &Ink) {
        let (backing, width) = (self.backing(), (high.x - low.x) as usize);
        dispatch!(self.simd, simd => for y in low.y..high.y {
            let colors = Colors::splat(simd, color.0);
            paint_row(simd, self.row(low.with_y(y)), width, #[inline(always)] |_, under| ink.put(colors, under, backing));
        });
    }

    /// Fills a row's pixels from `from` up to `to`.
    #[inline(always)]
    pub(crate) fn span(&mut self, y: i64, [from, to]: [i64; 2], color: Color) {
        self.fill([Pixel::new(from, y), Pixel::new(to, y + 1)], color);
    }

    #[inline(always)]
    pub(crate) fn plot(&mut self, pixel: Pixel, color: Color) {
        if !self.has_plain_ink() {
            self.fill([pixel, pixel + 1], color);
        } else if (pixel.cmpge(self.space.clip[0]) & pixel.cmplt(self.space.clip[1])).all() {
            let under = &mut self.row(pixel)[0];
            *under = if color.alpha() == 255 { color } else { color.over(*under) };
        }
    }
}
