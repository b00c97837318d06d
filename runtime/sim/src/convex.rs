//! Convex polygons with rounded corners.
//!
//! Growing an obstacle by a body's shape (their Minkowski difference) turns the body into a point. So the gap to a
//! point and the cast of a ray serve for every two shapes.

use glam::DVec2;

use crate::geometry::{Impact, SKIN};
use crate::math::Bound;
use crate::shape::Shape;

/// Four of its own, and two for each direction that it is grown in.
const MOST_CORNERS: usize = 8;
/// A round shape that would go no deeper than this into an obstacle only grazes it.
const GRAZE: f64 = SKIN * SKIN;

/// All that is within `radius` of a polygon, a line or a point.
#[derive(Clone, Copy, Debug)]
pub struct Convex {
    /// Clockwise on screen.
    corners: [DVec2; MOST_CORNERS],
    count: usize,
    radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative for an overlap.
    pub distance: f64,
    /// The direction in which the gap grows fastest.
    pub normal: DVec2,
}

/// A side of a polygon.
struct Edge {
    start: DVec2,
    /// A unit vector.
    direction: DVec2,
    length: f64,
}

impl Edge {
    fn normal(&self) -> DVec2 {
        DVec2::new(self.direction.y, -self.direction.x) + 0.0
    }

    /// How far a point is outside its line.
    fn height(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal())
    }
}

impl Convex {
    fn new(corners: impl IntoIterator<Item = DVec2>, radius: f64) -> Self {
        let mut convex = Self { corners: [DVec2::ZERO; MOST_CORNERS], count: 0, radius };
        corners.into_iter().for_each(|corner| convex.push(corner));
        convex
    }

    fn push(&mut self, corner: DVec2) {
        if !self.corners().contains(&corner) {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    /// A shape, around its position.
    pub fn of(shape: Shape) -> Self {
        match shape {
            Shape::Box(half) => Self::new([-half, half.with_y(-half.y), half, half.with_x(-half.x)], 0.0),
            Shape::Round { radius, arm } => Self::new([DVec2::ZERO, arm], radius),
        }
    }

    /// A tile, around its centre. `slope` is its height at the left and at the right, in tiles.
    pub fn of_tile(size: DVec2, slope: Option<[f64; 2]>) -> Self {
        let [left, right] = slope.unwrap_or([1.0; 2]);
        let corners = [(-0.5, 0.5 - left), (0.5, 0.5 - right), (0.5, 0.5), (-0.5, 0.5)];
        Self::new(corners.map(|corner| DVec2::from(corner) * size), 0.0)
    }

    /// The positions at which `shape` overlaps this. It can be grown only once.
    #[must_use]
    pub fn grown_by(self, shape: Shape) -> Self {
        match shape {
            Shape::Box(half) => {
                self.swept(DVec2::NEG_X * half, DVec2::X * half).swept(DVec2::NEG_Y * half, DVec2::Y * half)
            }
            Shape::Round { radius, arm } => Self { radius: self.radius + radius, ..self.swept(DVec2::ZERO, -arm) },
        }
    }

    /// All that it covers as it is moved from one offset to another.
    fn swept(self, from: DVec2, to: DVec2) -> Self {
        let (corners, way) = (self.corners(), to - from);
        if way == DVec2::ZERO {
            return self;
        }
        if let [only] = corners {
            return Self::new([*only + from, *only + to], self.radius);
        }
        // The sides that face the way go to the far end. Of two that lie along it, one does.
        let offset = |side: DVec2| if (way.perp_dot(side), way.dot(side)) > (0.0, 0.0) { to } else { from };
        let mut swept = Self::new([], self.radius);
        let first = offset(corners[0] - corners[self.count - 1]);
        let mut before = first;
        for (index, corner) in corners.iter().enumerate() {
            let after = corners.get(index + 1).map_or(first, |next| offset(*next - *corner));
            // Rounding in a sliver of a polygon could make more turns than a convex one has.
            for offset in [before, after].into_iter().take(MOST_CORNERS - swept.count) {
                swept.push(*corner + offset);
            }
            before = after;
        }
        swept
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        (0..self.count).filter(|_| self.count > 1).map(|index| {
            let (start, end) = (self.corners[index], self.corners[(index + 1) % self.count]);
            let length = start.distance(end);
            Edge { start, direction: (end - start) / length, length }
        })
    }

    /// From its outline to a point.
    pub fn gap(&self, point: DVec2) -> Gap {
        let mut nearest = Gap { distance: f64::NEG_INFINITY, normal: DVec2::NEG_Y };
        let (mut is_beside, mut is_inside) = (false, self.count > 2);
        for edge in self.edges() {
            let height = edge.height(point);
            let is_alongside = (0.0..=edge.length).contains(&(point - edge.start).dot(edge.direction));
            is_inside &= height < 0.0;
            if height >= 0.0 && is_alongside || !is_beside && height > nearest.distance {
                is_beside = height >= 0.0 && is_alongside;
                nearest = Gap { distance: height, normal: edge.normal() };
            }
        }
        if !is_beside && !is_inside {
            let offsets = self.corners().iter().map(|corner| point - *corner);
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(point);
            nearest = Gap { distance: offset.length(), normal: offset.normalize_or(nearest.normal) };
        }
        Gap { distance: nearest.distance - self.radius, ..nearest }
    }

    /// The gap to the line of each side, with the radius added.
    pub(crate) fn side_gaps(&self, point: DVec2) -> impl Iterator<Item = Gap> {
        self.edges().map(move |edge| Gap { distance: edge.height(point) - self.radius, normal: edge.normal() })
    }

    /// Where the ray `from + travel * time` enters it. The time is negative if the ray starts inside, and may be over 1.
    pub fn entry(&self, from: DVec2, travel: DVec2) -> Option<Impact> {
        self.entry_below(0.0, from, travel)
    }

    /// The same, for the part that is more than `depth` inside.
    fn entry_below(&self, depth: f64, from: DVec2, travel: DVec2) -> Option<Impact> {
        let radius = self.radius - depth;
        let (mut enter, mut leave) = (None::<Impact>, f64::NEG_INFINITY);
        if self.radius == 0.0 {
            leave = f64::INFINITY;
            for edge in self.edges() {
                let (height, closing) = (edge.height(from) - radius, -travel.dot(edge.normal()));
                let time = height / closing;
                if closing > 0.0 && enter.is_none_or(|enter| time > enter.time) {
                    enter = Some(Impact { time, normal: edge.normal() });
                } else if closing < 0.0 {
                    leave = leave.at_most(time);
                } else if closing == 0.0 && height >= 0.0 {
                    return None;
                }
            }
            return enter.filter(|enter| enter.time < leave && leave > 0.0);
        }
        let mut cross = |time: f64, normal: DVec2| {
            leave = leave.at_least(time);
            if enter.is_none_or(|enter| time < enter.time) {
                enter = Some(Impact { time, normal });
            }
        };
        for edge in self.edges() {
            let time = (radius - edge.height(from)) / travel.dot(edge.normal());
            if (0.0..=edge.length).contains(&(from + travel * time - edge.start).dot(edge.direction)) {
                cross(time, edge.normal());
            }
        }
        let speed = travel.length();
        for corner in self.corners() {
            // Starting from the closest approach keeps the precision that the quadratic formula loses on a long ray.
            let closest = (*corner - from).dot(travel / speed);
            let miss = from - *corner + travel / speed * closest;
            if miss.length_squared() < radius * radius {
                let chord = (radius * radius - miss.length_squared()).sqrt();
                for way in [-chord, chord] {
                    cross((closest + way) / speed, (miss + travel / speed * way).normalize_or(DVec2::NEG_Y) + 0.0);
                }
            }
        }
        enter.filter(|_| leave > 0.0)
    }

    /// As [`crate::geometry::impact`], for a point that goes by `travel`.
    pub(crate) fn impact(&self, from: DVec2, travel: DVec2) -> Option<Impact> {
        let gap = self.gap(from);
        if gap.distance < -SKIN {
            return Some(Impact { time: 0.0, normal: gap.normal });
        }
        let deep = (travel != DVec2::ZERO).then(|| self.entry_below(SKIN, from, travel))?.filter(|it| it.time < 1.0)?;
        let flush = self.entry(from, travel).filter(|flush| flush.time >= 0.0);
        Some(flush.unwrap_or(Impact { time: 0.0, normal: deep.normal }))
    }

    /// When a point that goes by `travel` comes to the outline, unless it is leaving or would only graze it.
    pub(crate) fn cast(&self, from: DVec2, travel: DVec2) -> Option<Impact> {
        let deep = self.entry_below(if self.radius == 0.0 { SKIN } else { GRAZE }, from, travel)?;
        let flush = self.entry(from, travel)?;
        let impact = if self.radius == 0.0 && deep.time >= 0.0 {
            // A box may clip a corner by less than the skin, so the side that counts is the one it would go deep by.
            let time = (deep.time + SKIN / travel.dot(deep.normal)).at_least(flush.time);
            Impact { time: time.at_least(0.0), normal: deep.normal }
        } else if flush.time >= 0.0 {
            flush
        } else {
            Impact { time: 0.0, normal: self.gap(from).normal }
        };
        is_closing(travel, impact.normal).then_some(impact)
    }
}

/// Whether a motion goes against a normal by more than rounding could explain.
#[inline]
pub(crate) fn is_closing(travel: DVec2, normal: DVec2) -> bool {
    -travel.dot(normal) > 1e-9 * (1.0 + travel.abs().element_sum())
}
