//! Boxes that move in straight lines.

use glam::DVec2;

/// Overlaps thinner than this don't count, so that flush boxes slide past each other.
pub const SKIN: f64 = 1.0 / 256.0;

/// `f64::floor` is a library call on baseline x86-64, and this is on every hot path.
#[inline]
pub fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated.saturating_sub(i64::from(value < truncated as f64))
}

/// The vector of length `length` along an axis.
#[inline]
pub fn along(axis: usize, length: f64) -> DVec2 {
    if axis == 0 { DVec2::new(length, 0.0) } else { DVec2::new(0.0, length) }
}

/// When a moving point is inside a box. Either time may be infinite, and `enter` negative.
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

/// The first touch of two boxes within a stretch of time.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// As a share of the stretch.
    pub time: f64,
    /// Points at the first box.
    pub normal: DVec2,
}

/// `offset` is the first box's centre less the second's, `travel` is how much that changes over the
/// stretch, and `reach` is the sum of their half-sizes.
#[inline]
pub fn impact(offset: DVec2, travel: DVec2, reach: DVec2) -> Option<Impact> {
    let Passage { enter, axis, .. } = passage(offset, travel, reach - SKIN).filter(|passage| passage.enter < 1.0)?;
    if enter < 0.0 {
        let depth = reach - offset.abs();
        let axis = usize::from(depth.y < depth.x);
        return Some(Impact { time: 0.0, normal: along(axis, offset[axis].signum()) });
    }
    let flush = enter - SKIN / travel[axis].abs();
    Some(Impact { time: flush.max(0.0), normal: along(axis, -travel[axis].signum()) })
}

/// The middle of what two touching boxes share.
pub fn meeting_point(a: DVec2, a_half: DVec2, b: DVec2, b_half: DVec2) -> DVec2 {
    (a - a_half).max(b - b_half).midpoint((a + a_half).min(b + b_half))
}
