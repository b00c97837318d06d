//! The shapes of bodies, and when two that move first touch.

use glam::DVec2;

use crate::convex::{Convex, Gap, is_closing};
use crate::geometry::{self, Impact, SKIN, along};
use crate::math::{self, Bound};

/// A shape around an entity's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Half its width and height.
    Box(DVec2),
    /// All that is within `radius` of the line from the position to `arm`: a capsule or, with no arm, a circle.
    Round { radius: f64, arm: DVec2 },
}

impl Shape {
    /// Half the size of a box that is centred on the position and holds the shape.
    #[inline]
    pub fn half(self) -> DVec2 {
        match self {
            Self::Box(half) => half,
            Self::Round { radius, arm } => arm.abs() + radius,
        }
    }

    #[inline]
    pub(crate) fn arm(self) -> DVec2 {
        if let Self::Round { arm, .. } = self { arm } else { DVec2::ZERO }
    }

    /// Turned clockwise about the position, if it is a capsule.
    #[inline]
    pub(crate) fn turned(self, angle: f64) -> Self {
        match self {
            Self::Round { radius, arm } if angle != 0.0 => {
                Self::Round { radius, arm: math::direction(angle).rotate(arm) }
            }
            _ => self,
        }
    }

    /// Smaller by `margin` on each side.
    pub(crate) fn shrunk(self, margin: DVec2) -> Self {
        const LEAST: f64 = 2.0 * SKIN;
        match self {
            Self::Box(half) => Self::Box((half - margin.abs()).max(DVec2::splat(LEAST))),
            Self::Round { radius, arm } => Self::Round { radius: (radius - margin.length()).at_least(LEAST), arm },
        }
    }

    /// Like [`Self::half`], for a shape that may be turning.
    #[inline]
    pub(crate) fn reach(self, turn: f64) -> DVec2 {
        match self {
            Self::Round { radius, arm } if turn != 0.0 => DVec2::splat(arm.length() + radius),
            _ => self.half(),
        }
    }

    /// The gap to `other`, from whose position this one's is at `offset`. The normal points at this one.
    #[inline]
    pub fn gap(self, other: Self, offset: DVec2) -> Gap {
        if let (Self::Box(half), Self::Box(other)) = (self, other) {
            let gaps = offset.abs() - (half + other);
            if gaps.min_element() <= 0.0 {
                let axis = usize::from(gaps.y >= gaps.x);
                let normal = along(axis, if offset[axis] > 0.0 { 1.0 } else { -1.0 });
                return Gap { distance: gaps[axis], normal };
            }
        }
        if let (Self::Round { radius, arm: DVec2::ZERO }, Self::Round { radius: other, arm: DVec2::ZERO }) =
            (self, other)
        {
            return Gap { distance: offset.length() - (radius + other), normal: offset.normalize_or(DVec2::NEG_Y) };
        }
        Convex::of(other).grown_by(self).gap(offset)
    }

    /// Whether the two overlap by more than [`SKIN`].
    #[inline]
    pub fn overlaps(self, other: Self, offset: DVec2) -> bool {
        geometry::overlaps(offset, self.half() + other.half()) && self.gap(other, offset).distance < -SKIN
    }

    /// When this shape, going by `travel` from `offset`, runs into `other`, which it doesn't overlap at first.
    /// The time is in units of `travel`. One that is over 1 may be left out.
    #[inline]
    pub(crate) fn cast(self, other: Self, offset: DVec2, travel: DVec2) -> Option<Impact> {
        let (Self::Box(half), Self::Box(other_half)) = (self, other) else {
            // Most that are near each other are too far apart to meet, or are parting.
            let Gap { distance, normal } = self.gap(other, offset);
            let may_meet = is_closing(travel, normal) && distance <= -travel.dot(normal);
            return may_meet.then(|| Convex::of(other).grown_by(self).cast(offset, travel))?;
        };
        let reach = half + other_half;
        let deep = geometry::passage(offset, travel, reach - SKIN).filter(|deep| deep.enter >= 0.0)?;
        let (axis, sign) = (deep.axis, travel[deep.axis].signum());
        let flush = (-sign * reach - offset) / travel;
        // It must have come alongside too.
        let across = if travel[1 - axis] == 0.0 {
            0.0
        } else {
            (-reach * travel.signum() - offset)[1 - axis] / travel[1 - axis]
        };
        Some(Impact { time: flush[axis].at_least(across).at_least(0.0), normal: along(axis, -sign) })
    }

    /// The point of its outline that is towards `other`, which touches it along `normal` with this one at `offset`.
    pub(crate) fn touch_point(self, other: Self, offset: DVec2, normal: DVec2) -> DVec2 {
        match (self, other) {
            (Self::Box(half), Self::Box(other)) => geometry::meeting_point(DVec2::ZERO, half, -offset, other),
            (Self::Round { radius, arm: DVec2::ZERO }, _) => -normal * radius,
            (_, Self::Round { radius, arm: DVec2::ZERO }) => normal * radius - offset,
            (Self::Round { radius, arm }, _) => {
                // Either an end of the arm touches, or its side does, on the other's foremost point.
                let share = match normal.dot(arm) {
                    tilt if tilt.abs() > SKIN => f64::from(tilt < 0.0),
                    _ => ((other.foremost(normal) - offset).dot(arm) / arm.length_squared()).clamp(0.0, 1.0),
                };
                arm * share - normal * radius
            }
            (Self::Box(_), _) => other.touch_point(self, -offset, -normal) - offset,
        }
    }

    /// The point of its outline that is furthest in a direction, or the middle of a side that is.
    pub(crate) fn foremost(self, direction: DVec2) -> DVec2 {
        match self {
            Self::Box(half) => DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::ZERO, half * direction.signum()),
            Self::Round { radius, arm } => direction * radius + arm * f64::from(arm.dot(direction) > 0.0),
        }
    }
}

/// A shape that turns at a steady rate, in radians for each unit of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turning {
    pub shape: Shape,
    pub spin: f64,
}

impl Turning {
    /// The least step of [`Self::first_touch`] in pixels, and the most steps.
    const LEAST_STEP: f64 = 4.0 * SKIN;
    const MOST_STEPS: usize = 4096;

    #[inline]
    pub fn after(self, time: f64) -> Self {
        Self { shape: self.shape.turned(self.spin * time), ..self }
    }

    /// How the turning moves its point that touches `other`, as in [`Shape::touch_point`].
    #[inline]
    pub fn surface_rate(self, other: Shape, offset: DVec2, normal: DVec2) -> DVec2 {
        if self.spin == 0.0 { DVec2::ZERO } else { self.shape.touch_point(other, offset, normal).perp() * self.spin }
    }

    /// As [`geometry::impact`], for two shapes between two times.
    pub fn impact(self, other: Self, [start, end]: [f64; 2], offset: DVec2, travel: DVec2) -> Option<Impact> {
        let [this, that] = [self, other].map(|it| Self { spin: it.spin * (end - start), ..it.after(start) });
        if this.spin == 0.0 && that.spin == 0.0 {
            return Convex::of(that.shape).grown_by(this.shape).impact(offset, travel);
        }
        this.first_touch(that, (offset, travel), 1.0, |gap, _| gap.distance < -SKIN)
    }

    /// The first gap within `duration` that is closed and that `counts`, given how fast it is closing. It uses
    /// conservative advancement: no step is long enough for the two to pass through each other.
    pub fn first_touch(
        self,
        other: Self,
        (offset, rate): (DVec2, DVec2),
        duration: f64,
        counts: impl Fn(Gap, f64) -> bool,
    ) -> Option<Impact> {
        let tip_speed = |it: Self| it.spin.abs() * it.shape.arm().length();
        let (fastest, mut time) = (rate.length() + tip_speed(self) + tip_speed(other), 0.0);
        for _ in 0..Self::MOST_STEPS {
            let (this, that, offset) = (self.after(time), other.after(time), offset + rate * time);
            let gap = this.shape.gap(that.shape, offset);
            if gap.distance <= 0.0 {
                let own = rate + this.surface_rate(that.shape, offset, gap.normal);
                let theirs = that.surface_rate(this.shape, -offset, -gap.normal);
                if counts(gap, (theirs - own).dot(gap.normal)) {
                    return Some(Impact { time, normal: gap.normal });
                }
            }
            if time >= duration {
                break;
            }
            time = (time + gap.distance.at_least(Self::LEAST_STEP) / fastest).at_most(duration);
        }
        None
    }
}
