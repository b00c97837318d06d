//! Pixels, lines, rectangles and polygons. None covers a pixel twice.
//!
//! A `stroke` is the width of a shape's outline, or `None` to fill it.

use glam::{DMat2, DVec2};
use smallvec::SmallVec;

use crate::canvas::Pixel;
use crate::raster::{self, Ellipse};
use crate::space::{bounds, corners, pixel_under};
use crate::{Canvas, Color};
use snout_sim::math::Bound;

/// A line that is narrower than this on the screen is drawn one pixel wide.
pub(crate) const HAIRLINE: f64 = 1.5;

impl Canvas {
    #[inline]
    pub fn pixel(&mut self, point: DVec2, color: Color) {
        self.ink(self.pen(point), [Pixel::ZERO, Pixel::ONE], color);
    }

    /// A box that is filled, or has an outline one pixel wide.
    #[inline(always)]
    pub fn rect(&mut self, corner: DVec2, size: DVec2, color: Color, filled: bool) {
        self.rectangle(corner, size, color, (!filled).then_some(1.0));
    }

    /// The outline is inside the box.
    #[inline(always)]
    pub fn rectangle(&mut self, corner: DVec2, size: DVec2, color: Color, stroke: Option<f64>) {
        let (corner, size) = (corner.min(corner + size), size.abs());
        self.wrapped(
            || [corner, corner + size],
            #[inline(always)]
            |canvas| match canvas.space.linear {
                None => canvas.upright_rectangle(corner, size, color, stroke),
                Some(_) => canvas.transformed_rectangle([corner, corner + size], color, stroke),
            },
        );
    }

    #[inline(always)]
    fn upright_rectangle(&mut self, corner: DVec2, size: DVec2, color: Color, stroke: Option<f64>) {
        let low = self.pixel_at(corner);
        let high = low + pixel_under(size + 0.5);
        let width = stroke.map(|width| pixel_under(DVec2::splat(width + 0.5)).max(Pixel::ONE));
        let hole = width.map(|width| [low + width, high - width]).filter(|[first, last]| first.cmplt(*last).all());
        let Some([first, last]) = hole else { return self.fill([low, high], color) };
        self.fill([low, high.with_y(first.y)], color);
        self.fill([low.with_y(last.y), high], color);
        self.fill([low.with_y(first.y), last.with_x(first.x)], color);
        self.fill([first.with_x(last.x), high.with_y(last.y)], color);
    }

    #[inline(never)]
    fn transformed_rectangle(&mut self, [low, high]: [DVec2; 2], color: Color, stroke: Option<f64>) {
        let space = self.space;
        let ring = |area| corners(area).map(|corner| space.to_screen(corner));
        let width = stroke.map(|width| width.at_least(space.magnification().recip()));
        let hole = width.map(|width| [low + width, high - width]).filter(|[first, last]| first.cmplt(*last).all());
        // Swapping its sides winds the hole the other way.
        let hole = hole.map(|[first, last]| ring([first.with_x(last.x), last.with_x(first.x)]));
        let rings = [&ring([low, high])[..], hole.as_ref().map_or(&[][..], |hole| hole)];
        raster::polygon(space.clip, &rings, |y, span| self.span(y, span, color));
    }

    /// Both ends are drawn.
    #[inline]
    pub fn line(&mut self, from: DVec2, to: DVec2, color: Color, width: f64) {
        self.wrapped(
            || [from.min(to) - width / 2.0, from.max(to) + width / 2.0],
            #[inline(always)]
            |canvas| {
                let (from, to) = (canvas.pixel_at(from), canvas.pixel_at(to));
                let (clip, width) = (canvas.space.clip, width * canvas.space.magnification());
                if width < HAIRLINE {
                    raster::hairline(clip, from, to, |pixel| canvas.plot(pixel, color));
                } else {
                    raster::polygon(clip, &[&bar(from, to, width)], |y, span| canvas.span(y, span, color));
                }
            },
        );
    }

    /// It may be concave, and may cross itself. The outline is centred on its edges.
    pub fn polygon(&mut self, points: &[DVec2], color: Color, stroke: Option<f64>) {
        let ([low, high], margin) = (bounds(points.iter().copied()), stroke.unwrap_or(0.0) / 2.0);
        self.wrapped(
            || [low - margin, high + margin],
            |canvas| {
                let ring: SmallVec<[_; 16]> = points.iter().map(|point| canvas.space.to_screen(*point)).collect();
                match stroke {
                    Some(width) => canvas.outline_ring(&ring, color, width * canvas.space.magnification()),
                    None => raster::polygon(canvas.space.clip, &[&ring], |y, span| canvas.span(y, span, color)),
                }
            },
        );
    }

    fn outline_ring(&mut self, ring: &[DVec2], color: Color, width: f64) {
        let ([low, high], margin) = (bounds(ring.iter().copied()), width / 2.0 + 3.0);
        let Some(area) = self.clipped([low - margin, high + margin].map(pixel_under)) else { return };
        let mut mask = std::mem::take(&mut self.mask);
        mask.reset(area);
        let pixels = || ring.iter().map(|point| pixel_under(*point + 0.5));
        for (from, to) in pixels().zip(pixels().cycle().skip(1)) {
            if width < HAIRLINE {
                raster::hairline(area, from, to, |pixel| {
                    if (area[0].y..area[1].y).contains(&pixel.y) {
                        mask.set(pixel.y, [pixel.x, pixel.x + 1]);
                    }
                });
            } else {
                raster::polygon(area, &[&bar(from, to, width)], |y, span| mask.set(y, span));
                // Just inside the bars' sides, so that no lone pixel sticks out.
                let joint = Ellipse::new(from, DMat2::IDENTITY * (width / 2.0 - 0.01));
                joint.rows(area).for_each(|y| joint.span(y).into_iter().for_each(|span| mask.set(y, span)));
            }
        }
        mask.each_run(|y, span| self.span(y, span, color));
        self.mask = mask;
    }
}

/// The corners of a wide line that covers the pixels at both its ends.
fn bar(from: Pixel, to: Pixel, width: f64) -> [DVec2; 4] {
    let along = (to - from).as_dvec2().normalize_or(DVec2::X) / 2.0;
    let (from, to, side) = (from.as_dvec2() + 0.5 - along, to.as_dvec2() + 0.5 + along, along.perp() * width);
    [from - side, to - side, to + side, from + side]
}
