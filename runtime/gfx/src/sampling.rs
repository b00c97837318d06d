//! Draws a picture under any rotation and scale, by mapping the centre of each pixel back into it.

use fearless_simd::{Simd, dispatch, prelude::*, u32x8};
use glam::{DMat2, DVec2, UVec2};

use crate::canvas::Pixel;
use crate::ink::{Colors, paint_row};
use crate::space::{bounds, corners, matrix, pixel_under};
use crate::{Canvas, Color, Ink, Pose};
use snout_sim::math::Bound;

/// A picture's colours, which are only asked for inside it.
pub(crate) trait Texels {
    fn at(&self, x: u32, y: u32) -> Color;

    /// Whether every colour is opaque or clear.
    fn is_cutout(&self) -> bool {
        false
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

/// Where a picture goes: its point `origin` lands on the screen's point `anchor`.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    forward: DMat2,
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
        // The anchor is where an upright picture's would be, so that rotating doesn't shift it.
        let offset = if pose.is_upright() { pose.anchor(size) } else { origin };
        self.wrapped(
            || bounds(corners(area).map(|corner| position + posed * corner)),
            |canvas| {
                let anchor = match canvas.space.linear {
                    None => canvas.pixel_at(position - offset).as_dvec2() + offset,
                    Some(_) => canvas.space.to_screen(position),
                };
                draw(canvas, Placement { forward, anchor, origin, texel: DVec2::ONE });
            },
        );
    }

    #[inline(never)]
    pub(crate) fn sample(&mut self, placement: Placement, size: UVec2, ink: &Ink, texels: &impl Texels) {
        let ink = self.in_space(ink);
        dispatch!(self.simd, simd => if ink.is_plain() && texels.is_cutout() {
            self.sample_rows(simd, placement, size, texels, #[inline(always)] |colors, under| {
                (colors & Color::BLACK.0).simd_eq(0).select(under, colors)
            });
        } else {
            let backing = self.backing();
            self.sample_rows(simd, placement, size, texels, #[inline(always)] |colors, under| ink.put(colors, under, backing));
        });
    }

    #[inline(always)]
    fn sample_rows<S: Simd>(
        &mut self,
        simd: S,
        Placement { forward, anchor, origin, texel }: Placement,
        size: UVec2,
        texels: &impl Texels,
        put: impl Fn(Colors<S>, Colors<S>) -> Colors<S>,
    ) {
        let [low, high] = bounds(corners([-origin, size.as_dvec2() * texel - origin]).map(|it| anchor + forward * it));
        let area = self.clipped([pixel_under(low + 0.499), pixel_under(high + 0.501)]);
        let Some(area) = area.filter(|_| forward.determinant().abs() > 1e-12 && size.min_element() > 0) else { return };
        // Samples are in 32.32 fixed point, with a nudge to settle those on the border between two texels.
        const ONE: f64 = (1u64 << 32) as f64;
        let (backward, unit) = (forward.inverse(), ONE / texel);
        let mut start = ((backward * (area[0].as_dvec2() + 0.5 - anchor) + origin + 1e-6) * unit).as_i64vec2();
        let [across, down] = [backward.x_axis, backward.y_axis].map(|step| (step * unit).as_i64vec2());
        let (xs, ys) = (Axis::new(simd, across.x, size.x), Axis::new(simd, across.y, size.y));
        let width = (area[1].x - area[0].x) as f64;
        for y in area[0].y..area[1].y {
            // Most of the box round a rotated picture is empty, so each row keeps to the span where the picture is.
            let [from, to] = ys.narrow(start.y, xs.narrow(start.x, [0.0, width])).map(|column| column as i32);
            if from < to {
                let first = start.wrapping_add(across.wrapping_mul(Pixel::splat(from.into())));
                paint_row(
                    simd,
                    self.row(Pixel::new(area[0].x + i64::from(from), y)),
                    (to - from) as usize,
                    #[inline(always)]
                    |column, under| {
                        let (xs, ys) = (xs.texels(first.x, column), ys.texels(first.y, column));
                        let (inside_x, inside_y) = (xs.min(size.x - 1), ys.min(size.y - 1));
                        let is_inside = xs.simd_eq(inside_x) & ys.simd_eq(inside_y);
                        is_inside.select(put(texels.gather(inside_x, inside_y), under), under)
                    },
                );
            }
            start = start.wrapping_add(down);
        }
    }
}

/// How one coordinate of the picture changes along a row of the screen.
struct Axis<S: Simd> {
    step: i64,
    per_step: f64,
    /// The picture's size, in fixed point.
    end: f64,
    /// The whole and fractional parts of each lane's offset from the first.
    wholes: u32x8<S>,
    fractions: u32x8<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(simd: S, step: i64, size: u32) -> Self {
        let part = |shift: u32| u32x8::from_fn(simd, |lane| (step.wrapping_mul(lane as i64) >> shift) as u32);
        // With no step, any small one gives the same span.
        let per_step = if step == 0 { 1e9 } else { (step as f64).recip() };
        Self { step, per_step, end: (u64::from(size) << 32) as f64, wholes: part(32), fractions: part(0) }
    }

    /// Cuts a span of columns down to about those in which the coordinate is inside the picture.
    #[inline(always)]
    fn narrow(&self, start: i64, [from, to]: [f64; 2]) -> [f64; 2] {
        let (a, b) = (-(start as f64) * self.per_step, (self.end - start as f64) * self.per_step);
        let (first, last) = if self.step < 0 { (b, a) } else { (a, b) };
        [(first + 0.999).at_least(from), (last + 1.001).at_most(to)]
    }

    /// The coordinate at eight pixels from `column` on.
    #[inline(always)]
    fn texels(&self, start: i64, column: usize) -> u32x8<S> {
        let first = start.wrapping_add(self.step.wrapping_mul(column as i64));
        let fractions = self.fractions + first as u32;
        // A carry makes the sum smaller than its parts, and is -1 as a mask.
        let carries: u32x8<S> = fractions.simd_lt(self.fractions).to_vector().bitcast();
        self.wholes + (first >> 32) as u32 - carries
    }
}
