//! Draws one frame of a sheet: row by row if it is upright and unscaled, else pixel by pixel.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use glam::{BVec2, DMat2, DVec2};

use super::blit::Blit;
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
    pub(super) fn is_plain(&self) -> bool {
        self.rotation == 0.0 && self.scale == 1.0
    }

    #[inline(always)]
    pub(super) fn flips(&self) -> BVec2 {
        BVec2::new(self.flip_x, self.flip_y)
    }

    /// From the top left of an upright sprite, as it is drawn, to its position.
    #[inline(always)]
    pub(super) fn anchor(&self, sheet: &Sheet) -> DVec2 {
        DVec2::select(self.flips(), sheet.frame_size().as_dvec2() - self.origin, self.origin)
    }

    /// The tint to blend a sheet with, unless its pixels can simply be copied.
    #[inline]
    fn blending(&self, sheet: &Sheet) -> Option<Color> {
        Some(self.tint).filter(|tint| *tint != Color::WHITE || !sheet.image.is_cutout)
    }

    /// How far from its position a picture of this size can reach.
    #[inline(always)]
    pub(super) fn reach(&self, size: DVec2) -> DVec2 {
        let upright = self.origin.abs().max((size - self.origin).abs()) * self.scale.abs();
        if self.rotation == 0.0 { upright } else { DVec2::splat(upright.element_sum()) }
    }
}

impl Canvas {
    pub fn sprite(&mut self, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
        let (source, stride) = (&sheet.image.pixels[sheet.start_of(frame)..], sheet.image.size().x as usize);
        if pose.is_plain() {
            dispatch!(self.simd, simd => self.upright(simd, sheet, frame, position, pose));
        } else {
            let size = sheet.frame_size().as_dvec2();
            dispatch!(self.simd, _ => self.transformed(size, position, pose, pose.blending(sheet), |x, y| source[y * stride + x]));
        }
    }

    /// Draws a sprite that is neither turned nor scaled.
    #[inline(always)]
    pub(super) fn upright<S: Simd>(&mut self, simd: S, sheet: &Sheet, frame: u32, position: DVec2, pose: &Pose) {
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
    pub(super) fn posed_box(&mut self, size: DVec2, color: Color, position: DVec2, pose: &Pose) {
        if pose.is_plain() {
            self.rect(position - pose.origin, size, color.times(pose.tint), true);
        } else {
            self.transformed(size, position, pose, Some(pose.tint), |_, _| color);
        }
    }

    /// Maps the centre of each pixel that it may cover back into the picture.
    #[inline(always)]
    fn transformed(
        &mut self,
        size: DVec2,
        position: DVec2,
        pose: &Pose,
        tint: Option<Color>,
        texel: impl Fn(usize, usize) -> Color,
    ) {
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
        // Samples are in fixed point, with a nudge to settle those on the border between two texels.
        const ONE: f64 = (1u64 << 32) as f64;
        let first = ((backward * (area[0].as_dvec2() + 0.5 - anchor) + pose.origin + 1e-6) * ONE).as_i64vec2();
        let [across, down] = [backward.x_axis, backward.y_axis].map(|step| (step * ONE).as_i64vec2());
        let (bounds, mut row_start) = ((size * ONE).as_u64vec2(), first);
        for row in self.rows(area) {
            // Most of the box around a turned picture is empty, so each row keeps to where the picture is.
            let (mut from, mut to) = (0.0, row.len() as f64);
            for axis in (0..2).filter(|axis| across[*axis] != 0) {
                let [a, b] = [0, bounds[axis] as i64]
                    .map(|edge| edge.wrapping_sub(row_start[axis]) as f64 / across[axis] as f64);
                (from, to) = (a.min(b).max(from), (a.max(b) + 1.0).min(to));
            }
            let mut sample = row_start.wrapping_add(across.wrapping_mul(Pixel::splat(from as i64)));
            for pixel in row.get_mut(from as usize..to as usize).unwrap_or_default() {
                let inside = ((sample.x as u64) < bounds.x) & ((sample.y as u64) < bounds.y);
                let [x, y] = [sample.x, sample.y].map(|at| select_unpredictable(inside, at as usize >> 32, 0));
                let color = select_unpredictable(inside, texel(x, y), Color::default());
                *pixel = match tint {
                    Some(tint) => color.times(tint).over(*pixel),
                    None => select_unpredictable(color.alpha() == 0, *pixel, color),
                };
                sample = sample.wrapping_add(across);
            }
            row_start = row_start.wrapping_add(down);
        }
    }
}
