//! Boxes that move in straight lines.

use glam::DVec2;

use crate::math::{self, Bound};

/// Overlaps thinner than this don't count, so that flush boxes slide past each other.
pub const SKIN: f64 = 1.0 / 256.0;

/// At this size an `f64`'s last place is 1, so the low bits of a sum with it are the nearest integer.
const SHIFT: f64 = (3u64 << 51) as f64;

/// The nearest whole number, for magnitudes up to 2^51. It is one addition where a cast is six instructions.
#[inline(always)]
pub(crate) fn round(value: f64) -> i64 {
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}

/// Clamps to ±2^50. `f64::floor` is a library call on baseline x86-64, and this is on every hot path.
#[inline(always)]
pub fn floor(value: f64) -> i64 {
    const MOST: f64 = (1u64 << 50) as f64;
    let value = if value > -MOST { value } else { -MOST };
    let value = if value < MOST { value } else { MOST };
    round(value) - i64::from(value + SHIFT - SHIFT > value)
}

/// Finds the cell of a map that a point is in. It has no branch, cast or division, so a loop over it vectorises.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    cols: u32,
    size: DVec2,
    cells_per_pixel: DVec2,
}

impl Layout {
    pub const OUTSIDE: u32 = u32::MAX;

    pub fn new(cols: usize, rows: usize, tile_size: DVec2) -> Self {
        // Rounded up, so that a point on a grid line is in the cell after it.
        let recip =
            |size: f64| if math::fma(size.recip(), size, -1.0) < 0.0 { size.recip().next_up() } else { size.recip() };
        Self { cols: cols as u32, size: DVec2::new(cols as f64, rows as f64), cells_per_pixel: tile_size.map(recip) }
    }

    /// The index of a point's cell, its column, and whether it is inside the map, without which those are garbage.
    #[inline(always)]
    pub fn locate(&self, point: DVec2) -> (u32, u32, bool) {
        // Adding this leaves the nearest whole number in the low bits.
        const SHIFT: f64 = (1u64 << 52) as f64;
        let whole = |value: f64| {
            let nearest = value + SHIFT;
            (nearest.to_bits() as u32).wrapping_sub(u32::from(nearest - SHIFT > value))
        };
        let DVec2 { x, y } = point * self.cells_per_pixel;
        let inside = (x >= 0.0) & (y >= 0.0) & (x < self.size.x) & (y < self.size.y);
        (whole(y).wrapping_mul(self.cols).wrapping_add(whole(x)), whole(x), inside)
    }

    /// As [`Self::index`], but the cells along the map's edges count as outside too.
    #[inline(always)]
    pub fn inner_index(&self, point: DVec2) -> u32 {
        let DVec2 { x, y } = point * self.cells_per_pixel;
        let is_inner = (x >= 1.0) & (y >= 1.0) & (x < self.size.x - 1.0) & (y < self.size.y - 1.0);
        if is_inner { self.locate(point).0 } else { Self::OUTSIDE }
    }

    #[inline(always)]
    pub fn index(&self, point: DVec2) -> u32 {
        let (index, _, inside) = self.locate(point);
        if inside { index } else { Self::OUTSIDE }
    }
}

/// The vector of length `length` along an axis.
#[inline]
pub fn along(axis: usize, length: f64) -> DVec2 {
    if axis == 0 { DVec2::new(length, 0.0) } else { DVec2::new(0.0, length) }
}

/// Whether a surface with this normal faces up, within 60 degrees.
#[inline]
pub(crate) fn is_floor(normal: DVec2) -> bool {
    normal.y < -0.5
}

/// The interval in which a moving point is inside a box, by the slab test. Either time may be infinite,
/// and `enter` negative.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub enter: f64,
    pub leave: f64,
    /// The axis whose face it comes in by.
    pub axis: usize,
}

/// The passage of `offset + rate * time` through the box of half-size `reach` around the origin,
/// unless it is over by time 0.
#[inline]
pub fn passage(offset: DVec2, rate: DVec2, reach: DVec2) -> Option<Passage> {
    let slab = |offset: f64, rate: f64, reach: f64| {
        if rate == 0.0 {
            let enter = if offset.abs() < reach { f64::NEG_INFINITY } else { f64::INFINITY };
            return (enter, -enter);
        }
        let face = reach.copysign(rate);
        ((-face - offset) / rate, (face - offset) / rate)
    };
    let (x, y) = (slab(offset.x, rate.x, reach.x), slab(offset.y, rate.y, reach.y));
    let (enter, axis) = if x.0 > y.0 { (x.0, 0) } else { (y.0, 1) };
    let leave = if x.1 < y.1 { x.1 } else { y.1 };
    (enter < leave && leave > 0.0).then_some(Passage { enter, leave, axis })
}

#[inline]
pub fn overlaps(offset: DVec2, reach: DVec2) -> bool {
    offset.abs().cmplt(reach - SKIN).all()
}

/// The first touch of two boxes within a time interval.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// As a share of the interval.
    pub time: f64,
    /// Points at the first box.
    pub normal: DVec2,
}

/// `offset` is the first box's centre less the second's, `travel` is how much that changes over the
/// interval, and `reach` is the sum of their half-sizes.
#[inline]
pub fn impact(offset: DVec2, travel: DVec2, reach: DVec2) -> Option<Impact> {
    let Passage { enter, axis, .. } = passage(offset, travel, reach - SKIN).filter(|passage| passage.enter < 1.0)?;
    if enter < 0.0 {
        let depth = reach - offset.abs();
        let axis = usize::from(depth.y < depth.x);
        return Some(Impact { time: 0.0, normal: along(axis, offset[axis].signum()) });
    }
    let flush = enter - SKIN / travel[axis].abs();
    Some(Impact { time: flush.at_least(0.0), normal: along(axis, -travel[axis].signum()) })
}

/// The centre of the intersection of two touching boxes.
pub fn meeting_point(a: DVec2, a_half: DVec2, b: DVec2, b_half: DVec2) -> DVec2 {
    (a - a_half).max(b - b_half).midpoint((a + a_half).min(b + b_half))
}
