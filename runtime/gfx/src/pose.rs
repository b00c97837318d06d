//! How a picture is placed and coloured.

use std::f64::consts::TAU;

use glam::{BVec2, DVec2};

use crate::{Color, Ink};
use snout_sim::defs::{Look, Style};
use snout_sim::geometry::floor;
use snout_sim::math::Bound;

/// Flips, scale and rotation are all about `origin`, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    /// The point of the picture that lands on the position.
    pub origin: DVec2,
    pub flips: BVec2,
    pub rotation: f64,
    pub scale: DVec2,
    pub ink: Ink<'a>,
    /// Goes round the picture's shape. Only the ink's alpha and blend mode apply to it.
    pub outline: Color,
}

impl<'a> Pose<'a> {
    pub const PLAIN: Self = Self {
        origin: DVec2::ZERO,
        flips: BVec2::FALSE,
        rotation: 0.0,
        scale: DVec2::ONE,
        ink: Ink::PLAIN,
        outline: Color::CLEAR,
    };

    #[inline(always)]
    pub fn new(look: &Look, style: &'a Style, origin: DVec2) -> Self {
        let tint = if look.alpha == 1.0 { look.tint } else { look.tint.faded(look.alpha) };
        let palette = style.palette.as_deref().unwrap_or_default();
        Self {
            origin,
            flips: BVec2::new(look.flip_x, look.flip_y),
            rotation: look.rotation,
            scale: DVec2::new(style.scale_x, style.scale_y) * look.scale,
            ink: Ink { palette, tint, fill: style.fill, blend: style.blend },
            outline: style.outline,
        }
    }

    #[must_use]
    pub(crate) fn tinted(self, tint: Color) -> Self {
        Self { ink: Ink { tint: self.ink.tint.times(tint), ..self.ink }, ..self }
    }

    /// Rounds the rotation and the scale, each by so little that no part of a picture of this size moves over a quarter
    /// of a pixel. Sprites at any angle then share a few hundred poses, which can be cached.
    #[inline]
    #[must_use]
    pub fn rounded(self, size: DVec2) -> Self {
        let extent = self.origin.abs().max((size - self.origin).abs()) + f64::from(self.outline.alpha() != 0);
        let (mut rotation, mut scale) = (self.rotation, self.scale);
        if scale != DVec2::ONE {
            scale = DVec2::new(to_steps(scale.x, 2.0 * extent.x), to_steps(scale.y, 2.0 * extent.y));
        }
        if rotation != 0.0 {
            let (turns, radius) = (rotation * TAU.recip(), (extent * self.scale.abs()).element_sum());
            rotation = to_steps(turns - floor(turns) as f64, 2.0 * TAU * radius) * TAU;
        }
        Self { rotation, scale, ..self }
    }

    pub(crate) fn outline_ink(&self) -> Ink<'a> {
        Ink { tint: Color(self.ink.tint.0 | !Color::BLACK.0), blend: self.ink.blend, ..Ink::PLAIN }
    }

    /// The scale, which is negative on an axis that is flipped.
    pub fn stretch(&self) -> DVec2 {
        DVec2::select(self.flips, -self.scale, self.scale)
    }

    /// Whether it is neither rotated nor scaled.
    #[inline(always)]
    pub(crate) fn is_upright(&self) -> bool {
        (self.rotation == 0.0) & (self.scale == DVec2::ONE)
    }

    /// From the top left of an upright picture, as it is drawn, to its position.
    #[inline(always)]
    pub(crate) fn anchor(&self, size: DVec2) -> DVec2 {
        DVec2::select(self.flips, size - self.origin, self.origin)
    }

    /// From the point that is rounded to a pixel, to the position. Rotating a picture doesn't shift it.
    #[inline(always)]
    pub(crate) fn snap(&self, size: DVec2) -> DVec2 {
        if self.is_upright() { self.anchor(size) } else { self.origin }
    }

    /// How far from its position a picture of this size can reach.
    #[inline(always)]
    pub(crate) fn reach(&self, size: DVec2) -> DVec2 {
        let outline = f64::from(self.outline.alpha() != 0);
        let upright = (self.origin.abs().max((size - self.origin).abs()) + outline) * self.scale.abs();
        if self.rotation == 0.0 { upright } else { DVec2::splat(upright.element_sum()) }
    }
}

/// Rounds to a multiple of a power of two that is under `1 / least_steps`, so that halves and eighths stay exact.
#[inline(always)]
fn to_steps(number: f64, least_steps: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    let steps = f64::from_bits((least_steps.at_least(8.0).to_bits() | MANTISSA) + 1);
    // The last place of a sum with this is one step.
    let shift = (3u64 << 51) as f64 / steps;
    (number + shift) - shift
}
