//! The canvas's drawing state: where a point lands, what is clipped, and how colours are put down.

use glam::{DMat2, DVec2};

use crate::Canvas;
use crate::canvas::Pixel;
use snout_sim::defs::Blend;
use snout_sim::geometry::floor;
use snout_sim::math;

/// A point lands at `linear * point - corner`.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub(crate) corner: DVec2,
    /// `None` with no rotation or scale.
    pub(crate) linear: Option<DMat2>,
    /// On a wrapped map, how many pixels apart all that is drawn repeats.
    pub(crate) lap: Option<DVec2>,
    /// Only the pixels from the first of these up to the second are drawn.
    pub(crate) clip: [Pixel; 2],
    pub(crate) alpha: f64,
    pub(crate) blend: Blend,
}

/// A change of [`Space`]. What is drawn is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub offset: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
    pub alpha: f64,
    pub blend: Option<Blend>,
    /// A corner and a size, in the space outside.
    pub clip: Option<[DVec2; 2]>,
}

impl Default for Transform {
    fn default() -> Self {
        Self { offset: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE, alpha: 1.0, blend: None, clip: None }
    }
}

impl Space {
    pub(crate) fn of_screen(size: Pixel) -> Self {
        let (corner, clip) = (DVec2::ZERO, [Pixel::ZERO, size]);
        Self { corner, linear: None, lap: None, clip, alpha: 1.0, blend: Blend::Normal }
    }

    #[inline(always)]
    pub(crate) fn to_screen(self, point: DVec2) -> DVec2 {
        self.linear.map_or(point, |linear| linear * point) - self.corner
    }

    /// How much longer a length is on the screen, on average over all directions.
    #[inline]
    pub(crate) fn magnification(&self) -> f64 {
        self.linear.map_or(1.0, |linear| linear.determinant().abs().sqrt())
    }

    /// The upright box round what a box covers on the screen.
    #[inline]
    pub(crate) fn screen_bounds(&self, area: [DVec2; 2]) -> [DVec2; 2] {
        if self.linear.is_none() {
            return [area[0].min(area[1]) - self.corner, area[0].max(area[1]) - self.corner];
        }
        bounds(corners(area).map(|corner| self.to_screen(corner)))
    }

    /// The shifts that bring a copy of a box on the screen into the clip.
    #[inline(always)]
    pub(crate) fn laps(&self, [low, high]: [DVec2; 2]) -> impl Iterator<Item = DVec2> + use<> {
        let lap = self.lap.unwrap_or(DVec2::ZERO);
        let [first, last] = self.lap.map_or([Pixel::ZERO; 2], |lap| {
            let [least, most] = self.clip.map(|corner| corner.as_dvec2());
            // A pixel more allows for rounding.
            let first = pixel_under((least - high - 1.0) / lap) + 1;
            [first, pixel_under((most - low + 1.0) / lap).min(first + 2)]
        });
        let after = move |it: &Pixel| match it.x < last.x {
            true => Some(it + Pixel::X),
            false => (it.y < last.y).then(|| Pixel::new(first.x, it.y + 1)),
        };
        std::iter::successors(first.cmple(last).all().then_some(first), after).map(move |it| it.as_dvec2() * lap)
    }
}

/// Scales, and then rotates clockwise.
#[inline]
pub(crate) fn matrix(rotation: f64, scale: DVec2) -> DMat2 {
    let x_axis = if rotation == 0.0 { DVec2::X } else { math::direction(rotation) };
    DMat2::from_cols(x_axis * scale.x, x_axis.perp() * scale.y)
}

/// Clockwise from the top left.
#[inline]
pub(crate) fn corners([low, high]: [DVec2; 2]) -> [DVec2; 4] {
    [low, low.with_x(high.x), high, low.with_y(high.y)]
}

#[inline]
pub(crate) fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// The pixel that a point of the screen is in. NaN is far outside.
#[inline(always)]
pub(crate) fn pixel_under(point: DVec2) -> Pixel {
    Pixel::new(floor(point.x), floor(point.y))
}

impl Canvas {
    /// Goes back to a space that this canvas had.
    pub fn restore(&mut self, space: Space) {
        self.space = space;
    }

    /// Draws in the canvas's own coordinates from here on.
    pub fn use_screen_space(&mut self) {
        self.space = Space::of_screen(self.size().as_i64vec2());
    }

    /// Applies to all that is drawn from here on, and returns the space outside. The new origin is on a whole pixel, so
    /// that a group moves as one.
    pub fn transform(&mut self, Transform { offset, rotation, scale, alpha, blend, clip }: &Transform) -> Space {
        let outside = self.space;
        if let Some([corner, size]) = *clip {
            let area = self.space.screen_bounds([corner, corner + size]);
            let on_lap = |shift: DVec2| self.clipped(area.map(|corner| pixel_under(corner + shift + 0.5)));
            self.space.clip = self.space.laps(area).find_map(on_lap).unwrap_or_default();
        }
        self.space.corner = -self.pixel_at(*offset).as_dvec2();
        let linear = self.space.linear.unwrap_or(DMat2::IDENTITY) * matrix(*rotation, *scale);
        self.space.linear = Some(linear).filter(|linear| *linear != DMat2::IDENTITY);
        self.space.alpha *= alpha;
        self.space.blend = blend.unwrap_or(self.space.blend);
        outside
    }

    /// The corners of the upright box round all that shows, in the present coordinates.
    pub(crate) fn visible(&self) -> [DVec2; 2] {
        let area = self.space.clip.map(|pixel| pixel.as_dvec2() + self.space.corner);
        self.space.linear.map_or(area, |linear| bounds(corners(area).map(|corner| linear.inverse() * corner)))
    }

    /// The pixel whose top left corner is nearest to a point.
    #[inline(always)]
    pub(crate) fn pixel_at(&self, point: DVec2) -> Pixel {
        pixel_under(self.space.to_screen(point) + 0.5)
    }

    /// What is left of a rectangle inside the clip, if anything.
    #[inline(always)]
    pub(crate) fn clipped(&self, [low, high]: [Pixel; 2]) -> Option<[Pixel; 2]> {
        let (low, high) = (low.max(self.space.clip[0]), high.min(self.space.clip[1]));
        low.cmplt(high).all().then_some([low, high])
    }

    /// Draws something that lies within `area`, on each side of a wrapped map's seam that it shows at.
    #[inline(always)]
    pub(crate) fn wrapped(&mut self, area: impl FnOnce() -> [DVec2; 2], mut draw: impl FnMut(&mut Self)) {
        match self.space.lap {
            None => draw(self),
            Some(lap) => self.on_each_lap(lap, area(), &mut draw),
        }
    }

    #[inline(never)]
    fn on_each_lap(&mut self, lap: DVec2, area: [DVec2; 2], draw: &mut dyn FnMut(&mut Self)) {
        let (space, [low, high]) = (self.space, self.space.screen_bounds(area));
        // What is larger than the map, such as a veil over all of it, must not cover itself.
        let is_larger = (high - low).cmpgt(lap);
        for shift in space.laps([low, high]).filter(|shift| !(is_larger & shift.cmpne(DVec2::ZERO)).any()) {
            self.space.corner = space.corner - shift;
            draw(self);
        }
        self.space = space;
    }
}
