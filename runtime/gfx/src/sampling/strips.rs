//! Samples a picture down strips of the canvas that are as wide as a vector, each over the span where the picture is.
//!
//! A step down a strip is a few additions and no branch, which is what makes small turned sprites fast.

use fearless_simd::{Simd, mask32x8, prelude::*, u8x32, u32x8};
use glam::{I64Vec2, UVec2};

use super::Texels;
use crate::Canvas;
use crate::canvas::Pixel;
use crate::ink::{Colors, LANES, load};
use snout_sim::math::Bound;

/// One texel, in 32.32 fixed point.
pub(super) const ONE: i64 = 1 << 32;

/// The point of a picture that each pixel shows, in fixed point.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    /// That of the first pixel.
    pub start: I64Vec2,
    pub across: I64Vec2,
    pub down: I64Vec2,
}

impl Mapping {
    /// The same, starting from another pixel.
    #[inline(always)]
    pub fn shifted(self, by: Pixel) -> Self {
        let steps = |step: I64Vec2, count: i64| step.wrapping_mul(I64Vec2::splat(count));
        Self { start: self.start.wrapping_add(steps(self.across, by.x)).wrapping_add(steps(self.down, by.y)), ..self }
    }

    /// Cuts a span of rows down to about those in which the first strip is inside the picture on one axis.
    #[inline(always)]
    fn narrow(&self, axis: usize, size: UVec2, [from, to]: [f64; 2]) -> [f64; 2] {
        let (start, spread) = (self.start[axis] as f64, self.across[axis] as f64 * (LANES - 1) as f64);
        // With no step, any small one gives the same span.
        let per_step = if self.down[axis] == 0 { 1e9 } else { (self.down[axis] as f64).recip() };
        let (low, high) = (-spread.at_least(0.0), f64::from(size[axis]) * ONE as f64 - spread.at_most(0.0));
        let (a, b) = ((low - start) * per_step, (high - start) * per_step);
        [(a.at_most(b) + 0.999).at_least(from), (a.at_least(b) + 1.001).at_most(to)]
    }
}

/// A fixed-point number in each lane. The halves are kept apart, since narrow lanes are faster.
#[derive(Clone, Copy)]
struct Fixed<S: Simd> {
    wholes: u32x8<S>,
    fractions: u32x8<S>,
}

impl<S: Simd> Fixed<S> {
    #[inline(always)]
    fn multiples(simd: S, step: i64) -> Self {
        let part = |shift: u32| u32x8::from_fn(simd, |lane| (step.wrapping_mul(lane as i64) >> shift) as u32);
        Self { wholes: part(32), fractions: part(0) }
    }

    #[inline(always)]
    fn plus(self, number: i64) -> Self {
        let fractions = self.fractions + number as u32;
        // A carry makes the sum smaller than its parts, and is -1 as a mask.
        let carries: u32x8<S> = fractions.simd_lt(self.fractions).to_vector().bitcast();
        Self { wholes: self.wholes + (number >> 32) as u32 - carries, fractions }
    }
}

impl Canvas {
    /// `mapping` starts at the top left of `area`. `put` must leave a pixel as it is under a clear colour.
    #[inline(always)]
    pub(super) fn sample_strips<S: Simd>(
        &mut self,
        simd: S,
        ([low, high], mapping): ([Pixel; 2], Mapping),
        (texels, size): (&impl Texels, UVec2),
        put: impl Fn(Colors<S>, Colors<S>) -> Colors<S>,
    ) {
        let Mapping { across, down, .. } = mapping;
        let (lanes, zero) = (u32x8::from_fn(simd, |lane| lane as u32), u32x8::splat(simd, 0));
        let (x_offsets, y_offsets) = (Fixed::multiples(simd, across.x), Fixed::multiples(simd, across.y));
        // Unless it is turned or shrunk to less than half, a row of a strip is a shuffle of 16 texels in a row.
        let rows = texels.rows().filter(|_| across.y == 0 && down.x == 0 && across.x.unsigned_abs() <= 2 * ONE as u64);
        for left in (low.x..high.x).step_by(LANES) {
            let strip = mapping.shifted(Pixel::X * (left - low.x));
            let span = strip.narrow(1, size, strip.narrow(0, size, [0.0, (high.y - low.y) as f64]));
            let [from, to] = span.map(|row| i64::from(row as i32));
            if from >= to {
                continue;
            }
            let (top, first) = (Pixel::new(left, low.y + from), strip.shifted(Pixel::Y * from).start);
            let ends = lanes.simd_lt((high.x - left) as u32).select(u32x8::splat(simd, size.x), zero);
            let mut xs = x_offsets.plus(first.x);
            if let Some((colors, stride)) = rows {
                let least = (xs.wholes[0] as i32).min(xs.wholes[LANES - 1] as i32).max(0);
                let (bytes, mut y) = (shuffle(xs.wholes - least as u32, xs.wholes.simd_lt(ends)), first.y);
                self.paint_strip(
                    simd,
                    top,
                    to - from,
                    #[inline(always)]
                    |under| {
                        let row = (y >> 32) as u32;
                        y = y.wrapping_add(down.y);
                        if row >= size.y {
                            return under;
                        }
                        let start = ((row * stride) as isize).wrapping_add(least as isize);
                        let next = load(simd, colors, start.wrapping_add(LANES as isize));
                        put(load(simd, colors, start).concat_swizzle_dyn_precise(next, bytes), under)
                    },
                );
            } else {
                let mut ys = y_offsets.plus(first.y);
                self.paint_strip(
                    simd,
                    top,
                    to - from,
                    #[inline(always)]
                    |under| {
                        let is_inside = xs.wholes.simd_lt(ends) & ys.wholes.simd_lt(size.y);
                        let colors =
                            texels.gather(is_inside.select(xs.wholes, zero), is_inside.select(ys.wholes, zero));
                        (xs, ys) = (xs.plus(down.x), ys.plus(down.y));
                        put(is_inside.select(colors, zero), under)
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn paint_strip<S: Simd>(&mut self, simd: S, top: Pixel, rows: i64, mut paint: impl FnMut(Colors<S>) -> Colors<S>) {
        let stride = self.size().x as usize;
        let pixels: &mut [u32] = bytemuck::cast_slice_mut(self.row(top));
        for row in 0..rows as usize {
            let pixels = &mut pixels[row * stride..][..LANES];
            paint(Colors::from_slice(simd, pixels)).store_slice(pixels);
        }
    }
}

/// The indices of the bytes of these colours, or else indices that are out of range, which give a clear one.
#[inline(always)]
fn shuffle<S: Simd>(colors: u32x8<S>, is_wanted: mask32x8<S>) -> u8x32<S> {
    let bytes = colors * 0x0404_0404 + u32::from_ne_bytes([0, 1, 2, 3]);
    is_wanted.select(bytes, u32x8::splat(colors.simd, u32::MAX)).bitcast()
}
