//! Draws a picture under any rotation and scale, by mapping the centre of each pixel back into it.

mod strips;

use fearless_simd::{Simd, dispatch, prelude::*, u32x8};
use glam::{DMat2, DVec2, UVec2};

use crate::canvas::Pixel;
use crate::ink::Colors;
use crate::space::{bounds, corners, matrix, pixel_under};
use crate::sprite::MOST_REACH;
use crate::{Canvas, Color, Ink, Pose};
use strips::Mapping;

/// A picture's colours, which are only asked for inside it.
pub(crate) trait Texels {
    fn at(&self, x: u32, y: u32) -> Color;

    /// Whether every colour is opaque or clear.
    fn is_cutout(&self) -> bool {
        false
    }

    /// Its colours and how far apart its rows are, if they are in memory.
    fn rows(&self) -> Option<(&[Color], u32)> {
        None
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, xs: u32x8<S>, ys: u32x8<S>) -> Colors<S> {
        Colors::from_fn(
            xs.simd,
            #[inline(always)]
            |lane| self.at(xs[lane], ys[lane]).0,
        )
    }
}

impl<F: Fn(u32, u32) -> Color> Texels for F {
    #[inline(always)]
    fn at(&self, x: u32, y: u32) -> Color {
        self(x, y)
    }
}

/// Where a picture goes: its point `origin` lands at `anchor` from the top left corner of `pixel`. The two are kept
/// apart so that it is sampled alike wherever it is.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    forward: DMat2,
    pixel: Pixel,
    anchor: DVec2,
    origin: DVec2,
    /// The size of a texel, in the picture's units.
    texel: DVec2,
}

impl Placement {
    /// For a picture that starts at `corner` of this one, and has texels of another size.
    pub fn part(self, corner: DVec2, texel: DVec2) -> Self {
        Self { origin: self.origin - corner, texel, ..self }
    }
}

impl Canvas {
    /// Draws a posed picture. Its outline is each clear texel that has ink beside, above or below it.
    #[inline]
    pub(crate) fn picture(&mut self, size: UVec2, position: DVec2, pose: &Pose, texels: &impl Texels) {
        // The outline's picture has a texel more on each side.
        let outline = |x: u32, y: u32| {
            let has_ink = |[right, down]: [u32; 2]| {
                let (x, y) = (x.wrapping_sub(right), y.wrapping_sub(down));
                x < size.x && y < size.y && texels.at(x, y).alpha() != 0
            };
            let is_edge = !has_ink([1, 1]) && [[0, 1], [2, 1], [1, 0], [1, 2]].into_iter().any(has_ink);
            if is_edge { pose.outline } else { Color::CLEAR }
        };
        self.placed(size.as_dvec2(), position, pose, |canvas, place| {
            canvas.sample(place, size, &pose.ink, texels);
            if pose.outline.alpha() != 0 {
                let (place, size) = (place.part(DVec2::NEG_ONE, DVec2::ONE), size.saturating_add(UVec2::splat(2)));
                canvas.sample(place, size, &pose.outline_ink(), &(&outline as &dyn Fn(u32, u32) -> Color));
            }
        });
    }

    /// Finds where a posed picture of this size goes, wherever it shows.
    #[inline]
    pub(crate) fn placed(&mut self, size: DVec2, position: DVec2, pose: &Pose, draw: impl Fn(&mut Self, Placement)) {
        let (posed, origin) = (matrix(pose.rotation, pose.stretch()), pose.origin);
        let forward = self.space.linear.map_or(posed, |linear| linear * posed);
        let outline = f64::from(pose.outline.alpha() != 0);
        let area = [-origin - outline, size - origin + outline];
        let snap = pose.snap(size);
        self.wrapped(
            || bounds(corners(area).map(|corner| position + posed * corner)),
            |canvas| {
                let (pixel, anchor) = match canvas.space.linear {
                    None => (canvas.pixel_at(position - snap), snap),
                    Some(_) => (Pixel::ZERO, canvas.space.to_screen(position)),
                };
                let (pixel, anchor) = (pixel + pixel_under(anchor), anchor - pixel_under(anchor).as_dvec2());
                draw(canvas, Placement { forward, pixel, anchor, origin, texel: DVec2::ONE });
            },
        );
    }

    #[inline(never)]
    pub(crate) fn sample(&mut self, placement: Placement, size: UVec2, ink: &Ink, texels: &impl Texels) {
        let Some(mapped) = self.mapped(placement, size) else { return };
        let (ink, backing) = (self.in_space(ink), self.backing());
        dispatch!(self.simd, simd => if ink.is_plain() && texels.is_cutout() {
            self.sample_strips(simd, mapped, (texels, size), #[inline(always)] |colors, under| {
                (colors & Color::BLACK.0).simd_eq(0).select(under, colors)
            });
        } else {
            self.sample_strips(simd, mapped, (texels, size), #[inline(always)] |colors, under| ink.put(colors, under, backing));
        });
    }

    /// The pixels that a picture may cover, and the point of it that each shows.
    #[inline]
    fn mapped(&self, placement: Placement, size: UVec2) -> Option<([Pixel; 2], Mapping)> {
        let Placement { forward, pixel, anchor, origin, texel } = placement;
        let [low, high] = bounds(corners([-origin, size.as_dvec2() * texel - origin]).map(|it| anchor + forward * it));
        let area = self.clipped([pixel + pixel_under(low + 0.499), pixel + pixel_under(high + 0.501)]);
        let area = area.filter(|_| forward.determinant().abs() > 1e-12 && size.min_element() > 0)?;
        let (backward, unit) = (forward.inverse(), strips::ONE as f64 / texel);
        let [across, down] = [backward.x_axis, backward.y_axis].map(|step| (step * unit).as_i64vec2());
        // Steps count from a pixel that no clip or band moves: the anchor's own, if a cached picture could show.
        let base = pixel.clamp(Pixel::splat(-2 * MOST_REACH), self.size().as_i64vec2() + 2 * MOST_REACH);
        // The nudge settles samples on the border between two texels.
        let start = ((backward * ((base - pixel).as_dvec2() + 0.5 - anchor) + origin + 1e-6) * unit).as_i64vec2();
        Some((area, Mapping { start, across, down }.shifted(area[0] - base)))
    }
}
