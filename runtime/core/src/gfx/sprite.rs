//! Draws one frame of a sheet: row by row if it is upright and unscaled, else pixel by pixel.

use fearless_simd::{dispatch, prelude::*, u32x4, u32x8, u32x16};
use glam::{DMat2, DVec2};

use super::canvas::Pixel;
use super::{Canvas, Color, Sheet};
use crate::defs::Look;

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
    fn is_plain(&self) -> bool {
        self.rotation == 0.0 && self.scale == 1.0
    }

    /// How far from its position a picture of this size can reach.
    #[inline]
    pub(super) fn reach(&self, size: DVec2) -> DVec2 {
        let upright = self.origin.abs().max((size - self.origin).abs()) * self.scale.abs();
        if self.rotation == 0.0 { upright } else { DVec2::splat(upright.element_sum()) }
    }
}

impl Canvas {
    pub fn sprite(&mut self, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
        dispatch!(self.simd, simd => self.sprite_with(simd, sheet, frame, position, pose));
    }

    #[inline(always)]
    pub(super) fn sprite_with<S: Simd>(&mut self, simd: S, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
        let source = &sheet.image.pixels[sheet.start_of(frame)..];
        let (stride, size) = (sheet.image.size().x as usize, sheet.frame_size().as_i64vec2());
        if !pose.is_plain() {
            return self.transformed(size.as_dvec2(), position, pose, |x, y| source[y * stride + x]);
        }
        let flips = glam::BVec2::new(pose.flip_x, pose.flip_y);
        let low = self.pixel_at(position - DVec2::select(flips, size.as_dvec2() - pose.origin, pose.origin));
        let Some(area) = self.clipped([low, low + size]) else { return };
        // The part of the frame that shows starts this far in, from whichever side is drawn first.
        let skip = Pixel::select(flips, low + size - area[1], area[0] - low).as_usizevec2();
        let shown = (area[1] - area[0]).as_usizevec2();
        let is_copy = sheet.image.is_cutout && pose.tint == Color::WHITE && !pose.flip_x;
        for (y, target) in self.rows(area).enumerate() {
            let y = if pose.flip_y { shown.y - 1 - y } else { y };
            let source = &source[(skip.y + y) * stride + skip.x..][..shown.x];
            if is_copy {
                copy_opaque(simd, bytemuck::cast_slice(source), bytemuck::cast_slice_mut(target));
            } else {
                blend(source, target, pose);
            }
        }
    }

    /// A filled box, posed as a sprite would be.
    pub(super) fn posed_box(&mut self, size: DVec2, color: Color, position: DVec2, pose: &Pose) {
        if pose.is_plain() {
            self.rect(position - pose.origin, size, color.times(pose.tint), true);
        } else {
            self.transformed(size, position, pose, |_, _| color);
        }
    }

    /// Maps the centre of each pixel that it may cover back into the picture.
    #[inline(always)]
    fn transformed(&mut self, size: DVec2, position: DVec2, pose: &Pose, texel: impl Fn(usize, usize) -> Color) {
        let stretch =
            DVec2::new(if pose.flip_x { -1.0 } else { 1.0 }, if pose.flip_y { -1.0 } else { 1.0 }) * pose.scale;
        let forward = DMat2::from_scale_angle(stretch, pose.rotation);
        // The anchor is where an upright sprite's would be, so that turning doesn't shift it.
        let anchor = self.pixel_at(position - pose.origin).as_dvec2() + pose.origin;
        let corners =
            [DVec2::ZERO, size.with_x(0.0), size.with_y(0.0), size].map(|it| anchor + forward * (it - pose.origin));
        let (low, high) =
            corners.iter().fold((corners[0], corners[0]), |(low, high), it| (low.min(*it), high.max(*it)));
        let area = self.clipped([low.as_i64vec2(), (high + 1.0).as_i64vec2()]);
        let Some(area) = area.filter(|_| pose.scale.abs() > 1e-6) else { return };
        let backward = forward.inverse();
        // The nudge settles samples that fall on the border between two texels.
        let mut row_start = backward * (area[0].as_dvec2() + 0.5 - anchor) + pose.origin + 1e-6;
        let tinted = pose.tint != Color::WHITE;
        for row in self.rows(area) {
            let mut sample = row_start;
            for pixel in row {
                if (sample.cmpge(DVec2::ZERO) & sample.cmplt(size)).all() {
                    let color = texel(sample.x as u32 as usize, sample.y as u32 as usize);
                    *pixel = if tinted { color.times(pose.tint) } else { color }.over(*pixel);
                }
                sample += backward.x_axis;
            }
            row_start += backward.y_axis;
        }
    }
}

/// Copies the pixels that aren't clear. Copying one twice is harmless, so a row that isn't a whole
/// number of vectors ends with one that overlaps the last.
#[inline(always)]
fn copy_opaque<S: Simd>(simd: S, source: &[u32], target: &mut [u32]) {
    macro_rules! with {
        ($vector:ident, $lanes:literal) => {{
            let last = source.len() - $lanes;
            let mut start = 0;
            loop {
                let (source, target) = (&source[start..][..$lanes], &mut target[start..][..$lanes]);
                let pixels = $vector::from_slice(simd, source);
                (pixels & Color::BLACK.0)
                    .simd_eq(0)
                    .select($vector::from_slice(simd, target), pixels)
                    .store_slice(target);
                if start == last {
                    break;
                }
                start = last.min(start + $lanes);
            }
        }};
    }
    match source.len() {
        16.. => with!(u32x16, 16),
        8.. => with!(u32x8, 8),
        4.. => with!(u32x4, 4),
        _ => source
            .iter()
            .zip(target)
            .for_each(|(pixel, under)| *under = if pixel & Color::BLACK.0 == 0 { *under } else { *pixel }),
    }
}

/// Works in blocks of a fixed size, which the compiler turns into vectors.
#[inline(always)]
fn blend(source: &[Color], target: &mut [Color], pose: &Pose) {
    const BLOCK: usize = 8;
    let width = source.len();
    let (blocks, rest) = target.as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        let start = if pose.flip_x { width - (index + 1) * BLOCK } else { index * BLOCK };
        let mut colors: [Color; BLOCK] = std::array::from_fn(|lane| source[start..][..BLOCK][lane]);
        if pose.flip_x {
            colors.reverse();
        }
        for lane in 0..BLOCK {
            block[lane] = colors[lane].times(pose.tint).over(block[lane]);
        }
    }
    for (x, pixel) in (width - rest.len()..).zip(rest) {
        *pixel = source[if pose.flip_x { width - 1 - x } else { x }].times(pose.tint).over(*pixel);
    }
}
