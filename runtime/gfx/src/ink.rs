//! Recolours pixels and blends them, eight at a time.
//!
//! Colours come with straight alpha. What they land on is opaque or, on a layer, premultiplied.

use fearless_simd::{Simd, prelude::*, u8x32, u16x16, u32x8};

use crate::Color;
use snout_sim::defs::Blend;

pub(crate) const LANES: usize = 8;
pub(crate) type Colors<S> = u32x8<S>;
const OPAQUE: u32 = Color::BLACK.0;

/// What happens to a picture's colours on their way to the canvas, in this order.
#[derive(Clone, Copy, Debug)]
pub struct Ink<'a> {
    pub palette: &'a [[Color; 2]],
    /// Multiplies each pixel, alpha included.
    pub tint: Color,
    /// Covers the picture, within its shape.
    pub fill: Color,
    pub blend: Blend,
}

impl Ink<'_> {
    pub const PLAIN: Self = Self { palette: &[], tint: Color::WHITE, fill: Color::CLEAR, blend: Blend::Normal };

    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        (self.tint == Color::WHITE) & self.is_only_tint()
    }

    #[inline(always)]
    pub(crate) fn is_only_tint(&self) -> bool {
        (self.fill.alpha() == 0) & (self.blend == Blend::Normal) & self.palette.is_empty()
    }

    /// `backing` is the canvas's: see [`lay`].
    #[inline(always)]
    pub(crate) fn put<S: Simd>(&self, mut colors: Colors<S>, under: Colors<S>, backing: Color) -> Colors<S> {
        let splat = |color: Color| Colors::splat(under.simd, color.0);
        if !self.palette.is_empty() {
            let (solid, mut swapped) = (colors | OPAQUE, colors | OPAQUE);
            for [from, to] in self.palette {
                swapped = solid.simd_eq(from.0).select(splat(*to), swapped);
            }
            colors = times(swapped, colors | !OPAQUE);
        }
        if self.tint != Color::WHITE {
            colors = times(colors, splat(self.tint));
        }
        if self.fill.alpha() != 0 {
            colors = (over(splat(self.fill), colors) & !OPAQUE) | (colors & OPAQUE);
        }
        match self.blend {
            Blend::Normal => over(colors, under),
            blend => lay(blend, scaled(colors | OPAQUE, alpha(colors)), under, backing),
        }
    }
}

/// Blends premultiplied colours. Erasing uncovers `backing`, which is black on the screen and clear on a layer.
#[inline(always)]
pub(crate) fn lay<S: Simd>(blend: Blend, colors: Colors<S>, under: Colors<S>, backing: Color) -> Colors<S> {
    let clear = alpha(!colors);
    match blend {
        Blend::Normal => plus(colors, scaled(under, clear)),
        Blend::Add => plus(colors & !OPAQUE, under),
        Blend::Multiply => times(under, plus(colors, (clear | clear << 8).bitcast())),
        Blend::Erase => scaled(under, clear) | backing.0,
    }
}

/// Replaces each of the first `count` pixels of a row with what `paint` makes of its column and its colour.
/// The row must go on to a whole number of lanes.
#[inline(always)]
pub(crate) fn paint_row<S: Simd>(
    simd: S,
    row: &mut [Color],
    count: usize,
    mut paint: impl FnMut(usize, Colors<S>) -> Colors<S>,
) {
    let lanes = fearless_simd::i32x8::from_fn(simd, |lane| lane as i32);
    let row: &mut [u32] = bytemuck::cast_slice_mut(&mut row[..count.next_multiple_of(LANES)]);
    for (index, pixels) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (column, under) = (index * LANES, Colors::from_slice(simd, pixels));
        lanes.simd_lt((count - column) as i32).select(paint(column, under), under).store_slice(pixels);
    }
}

/// The eight colours from `start` on, which may be before the first. Those outside the slice are clear.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, colors: &[Color], start: isize) -> Colors<S> {
    #[cold]
    fn padded(colors: &[Color], start: isize) -> [u32; LANES] {
        std::array::from_fn(|lane| colors.get(lane.wrapping_add_signed(start)).map_or(0, |color| color.0))
    }
    match colors.get(start as usize..).and_then(<[Color]>::first_chunk::<LANES>) {
        Some(whole) => Colors::from_slice(simd, bytemuck::cast_slice(whole)),
        None => Colors::from_slice(simd, &padded(colors, start)),
    }
}

/// A number up to 255 for each pixel, in both of its halves.
#[inline(always)]
pub(crate) fn doubled<S: Simd>(levels: Colors<S>) -> u16x16<S> {
    (levels | levels << 16).bitcast()
}

#[inline(always)]
fn alpha<S: Simd>(colors: Colors<S>) -> u16x16<S> {
    doubled(colors >> Color::ALPHA_SHIFT & 0xff)
}

/// The even and the odd channels, each with a byte of room above it.
#[inline(always)]
fn split<S: Simd>(colors: Colors<S>) -> [u16x16<S>; 2] {
    let pairs: u16x16<S> = colors.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// Divides products of [`split`] channels by 255, rounding to nearest, and joins them.
#[inline(always)]
fn join<S: Simd>(even: u16x16<S>, odd: u16x16<S>) -> Colors<S> {
    let (even, odd) = (even + 128, odd + 128);
    (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
}

#[inline(always)]
pub(crate) fn scaled<S: Simd>(colors: Colors<S>, level: u16x16<S>) -> Colors<S> {
    let [even, odd] = split(colors);
    join(even * level, odd * level)
}

/// As [`Color::times`].
#[inline(always)]
pub(crate) fn times<S: Simd>(a: Colors<S>, b: Colors<S>) -> Colors<S> {
    let (a, b) = (split(a), split(b));
    join(a[0] * b[0], a[1] * b[1])
}

/// As [`Color::over`].
#[inline(always)]
pub(crate) fn over<S: Simd>(colors: Colors<S>, under: Colors<S>) -> Colors<S> {
    let (top, bottom, cover) = (split(colors | OPAQUE), split(under), alpha(colors));
    join(top[0] * cover + bottom[0] * (cover ^ 0xff), top[1] * cover + bottom[1] * (cover ^ 0xff))
}

/// Each channel stops at 255.
#[inline(always)]
pub(crate) fn plus<S: Simd>(a: Colors<S>, b: Colors<S>) -> Colors<S> {
    a.bitcast::<u8x32<S>>().saturating_add(b.bitcast::<u8x32<S>>()).bitcast()
}
