//! Draws one frame of a sheet: row by row if it is upright and unscaled, else pixel by pixel.

use fearless_simd::{Simd, dispatch};
use glam::{BVec2, DMat2, DVec2};

use crate::blit::Blit;
use crate::canvas::Pixel;
use crate::{Canvas, Color, Sheet};
use snout_sim::defs::Look;
use snout_sim::math::{self, Bound};

/// Pixels of a rotated picture that are worked out at once.
const LANES: usize = 16;

/// How a frame is placed. Flips, scale and rotation are all about `origin`, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The point of the frame that lands on the position.
    pub origin: DVec2,
    pub flip_x: bool,
    pub flip_y: bool,
    pub rotation: f64,
    pub scale: f64,
    /// Multiplies each pixel, alpha included.
    pub tint: Color,
}

impl Pose {
    #[inline]
    pub fn new(look: &Look, origin: DVec2) -> Self {
        let tint = if look.alpha == 1.0 { look.tint } else { look.tint.faded(look.alpha) };
        Self { origin, flip_x: look.flip_x, flip_y: look.flip_y, rotation: look.rotation, scale: look.scale, tint }
    }

    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.rotation == 0.0 && self.scale == 1.0
    }

    #[inline(always)]
    fn flips(&self) -> BVec2 {
        BVec2::new(self.flip_x, self.flip_y)
    }

    /// From the top left of an upright sprite, as it is drawn, to its position.
    #[inline(always)]
    fn anchor(&self, sheet: &Sheet) -> DVec2 {
        DVec2::select(self.flips(), sheet.frame_size().as_dvec2() - self.origin, self.origin)
    }

    /// The tint to blend a sheet with, unless its pixels can simply be copied.
    #[inline]
    fn blending(&self, sheet: &Sheet) -> Option<Color> {
        Some(self.tint).filter(|tint| *tint != Color::WHITE || !sheet.image.is_cutout)
    }

    /// How far from its position a picture of this size can reach.
    #[inline(always)]
    pub(crate) fn reach(&self, size: DVec2) -> DVec2 {
        let upright = self.origin.abs().max((size - self.origin).abs()) * self.scale.abs();
        if self.rotation == 0.0 { upright } else { DVec2::splat(upright.element_sum()) }
    }
}

impl Canvas {
    pub fn sprite(&mut self, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
        if pose.is_plain() {
            dispatch!(self.simd, simd => self.upright(simd, sheet, frame, position, pose));
        } else {
            let size = sheet.frame_size().as_dvec2();
            let texels = Texels { colors: &sheet.image.pixels[sheet.start_of(frame)..], stride: sheet.image.size().x };
            dispatch!(self.simd, _ => self.transformed(size, position, pose, pose.blending(sheet), texels));
        }
    }

    /// Draws a sprite that is neither rotated nor scaled.
    #[inline(always)]
    pub(crate) fn upright<S: Simd>(&mut self, simd: S, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
        let source = &sheet.image.pixels[sheet.start_of(frame)..];
        let (stride, size) = (sheet.image.size().x as usize, sheet.frame_size().as_i64vec2());
        let (flips, low) = (pose.flips(), self.pixel_at(position - pose.anchor(sheet)));
        let Some(area) = self.clipped([low, low + size]) else { return };
        // The part of the frame that shows starts this far in, from whichever side is drawn first.
        let skip = Pixel::select(flips, low + size - area[1], area[0] - low).as_usizevec2();
        let shown = (area[1] - area[0]).as_usizevec2();
        let canvas_width = self.size().x as usize;
        let first_row = skip.y + if pose.flip_y { shown.y - 1 } else { 0 };
        let blit = Blit {
            source,
            start: first_row * stride + skip.x,
            source_step: if pose.flip_y { -(stride as isize) } else { stride as isize },
            target: &mut self.pixels[area[0].y as usize * canvas_width + area[0].x as usize..],
            target_step: canvas_width,
            size: shown,
            mirrored: pose.flip_x,
        };
        blit.run(simd, pose.blending(sheet));
    }

    /// A filled box, posed as a sprite would be.
    pub(crate) fn posed_box(&mut self, size: DVec2, color: Color, position: DVec2, pose: &Pose) {
        if pose.is_plain() {
            self.rect(position - pose.origin, size, color.times(pose.tint), true);
        } else {
            let texels = Texels { colors: &[color], stride: 0 };
            dispatch!(self.simd, _ => self.transformed(size, position, pose, Some(pose.tint), texels));
        }
    }

    /// Maps the centre of each pixel that it may cover back into the picture.
    #[inline(always)]
    fn transformed(&mut self, size: DVec2, position: DVec2, pose: &Pose, tint: Option<Color>, texels: Texels) {
        let stretch =
            DVec2::new(if pose.flip_x { -1.0 } else { 1.0 }, if pose.flip_y { -1.0 } else { 1.0 }) * pose.scale;
        let x_axis = math::direction(pose.rotation);
        let forward = DMat2::from_cols(x_axis * stretch.x, x_axis.perp() * stretch.y);
        // The anchor is where an upright sprite's would be, so that rotating doesn't shift it.
        let anchor = self.pixel_at(position - pose.origin).as_dvec2() + pose.origin;
        let corners =
            [DVec2::ZERO, size.with_x(0.0), size.with_y(0.0), size].map(|it| anchor + forward * (it - pose.origin));
        let (low, high) =
            corners.iter().fold((corners[0], corners[0]), |(low, high), it| (low.min(*it), high.max(*it)));
        let area = self.clipped([low.as_i64vec2(), (high + 1.0).as_i64vec2()]);
        let Some(area) = area.filter(|_| pose.scale.abs() > 1e-6) else { return };
        let backward = forward.inverse();
        // Samples are in fixed point, with a nudge to settle those on the border between two texels.
        const ONE: f64 = (1u64 << 32) as f64;
        let first = ((backward * (area[0].as_dvec2() + 0.5 - anchor) + pose.origin + 1e-6) * ONE).as_i64vec2();
        let [across, down] = [backward.x_axis, backward.y_axis].map(|step| (step * ONE).as_i64vec2());
        let (bounds, mut row_start) = ((size * ONE).as_u64vec2(), first);
        let per_pixel = across.as_dvec2().recip();
        let lanes: [[i64; LANES]; 2] =
            [0, 1].map(|axis| std::array::from_fn(|lane| across[axis].wrapping_mul(lane as i64)));
        let (width, stride) = ((area[1].x - area[0].x) as usize, self.size().x as usize);
        for y in area[0].y..area[1].y {
            // Most of the box around a rotated picture is empty, so each row keeps to where the picture is.
            let (mut from, mut to) = (0.0, width as f64);
            for axis in (0..2).filter(|axis| across[*axis] != 0) {
                let [a, b] =
                    [0, bounds[axis] as i64].map(|edge| edge.wrapping_sub(row_start[axis]) as f64 * per_pixel[axis]);
                (from, to) = (a.at_most(b).at_least(from), (a.at_least(b) + 1.001).at_most(to));
            }
            let row = &mut self.pixels[y as usize * stride + area[0].x as usize..];
            for first in (from as usize..to as usize).step_by(LANES) {
                let start = row_start.wrapping_add(across.wrapping_mul(Pixel::splat(first as i64)));
                let (mut indices, mut masks) = ([0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    let [x, y] = [0, 1].map(|axis| start[axis].wrapping_add(lanes[axis][lane]) as u64);
                    masks[lane] = if (x < bounds.x) & (y < bounds.y) & (first + lane < width) { u32::MAX } else { 0 };
                    indices[lane] =
                        ((y >> 32) as u32).wrapping_mul(texels.stride).wrapping_add((x >> 32) as u32) & masks[lane];
                }
                let colors = std::array::from_fn(|lane| Color(texels.at(indices[lane]).0 & masks[lane]));
                // Pixels past the row's end are put back as they were.
                match row[first..].first_chunk_mut() {
                    Some(pixels) => put::<LANES>(colors, pixels, tint),
                    None => row[first..]
                        .iter_mut()
                        .zip(colors)
                        .for_each(|(pixel, color)| put([color], std::array::from_mut(pixel), tint)),
                }
            }
            row_start = row_start.wrapping_add(down);
        }
    }
}

/// What a rotated picture is sampled from.
#[derive(Clone, Copy)]
struct Texels<'a> {
    /// An index past the end reads the last, so that one colour can fill a box.
    colors: &'a [Color],
    stride: u32,
}

impl Texels<'_> {
    #[inline(always)]
    fn at(&self, index: u32) -> Color {
        self.colors[(index as usize).min(self.colors.len() - 1)]
    }
}

/// With no tint, each colour must be either opaque or clear.
#[inline(always)]
fn put<const N: usize>(colors: [Color; N], pixels: &mut [Color; N], tint: Option<Color>) {
    let mut result = *pixels;
    match tint {
        Some(tint) => (0..N).for_each(|lane| result[lane] = colors[lane].times(tint).over(result[lane])),
        None => {
            (0..N).for_each(|lane| result[lane] = if colors[lane].alpha() == 0 { result[lane] } else { colors[lane] })
        }
    }
    *pixels = result;
}
