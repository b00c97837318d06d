//! Circles, ellipses and arcs, which are centred on a pixel. Their outlines are inside them.

use std::f64::consts::{PI, TAU};

use glam::{DMat2, DVec2};

use crate::canvas::Pixel;
use crate::raster::Ellipse;
use crate::shapes::HAIRLINE;
use crate::space::pixel_under;
use crate::{Canvas, Color};
use snout_sim::math;

impl Canvas {
    pub fn ellipse(&mut self, center: DVec2, radii: DVec2, color: Color, stroke: Option<f64>) {
        self.ellipse_spans(
            center,
            radii,
            stroke,
            #[inline(always)]
            |canvas, _, y, span| canvas.span(y, span, color),
        );
    }

    /// The part of a circle between two angles, in either order. Filled, it is a slice of pie.
    pub fn arc(&mut self, center: DVec2, radius: f64, [from, to]: [f64; 2], color: Color, stroke: Option<f64>) {
        let ([from, to], sweep) = (if from <= to { [from, to] } else { [to, from] }, (to - from).abs());
        if sweep >= TAU {
            return self.ellipse(center, DVec2::splat(radius), color, stroke);
        }
        let (first, last) = (math::direction(from), math::direction(to));
        let backward = self.space.linear.unwrap_or(DMat2::IDENTITY).inverse();
        // A pixel on the first edge is in and one on the last is out, so that slices fit together. The bias settles
        // those that rounding would leave in doubt.
        let is_past = |edge: DVec2, way: DVec2| edge.perp_dot(way) > -1e-9 * edge.dot(way);
        let covers = |offset: Pixel| {
            let way = backward * if offset == Pixel::ZERO { DVec2::X } else { offset.as_dvec2() };
            let (has_begun, has_ended) = (is_past(first, way), is_past(last, way));
            if sweep <= PI { has_begun && !has_ended } else { has_begun || !has_ended }
        };
        self.ellipse_spans(center, DVec2::splat(radius), stroke, |canvas, center, y, [from, to]| {
            let (mut start, end) = (from.max(canvas.space.clip[0].x), to.min(canvas.space.clip[1].x));
            while start < end {
                let stop = (start..end).find(|x| !covers(Pixel::new(*x, y) - center)).unwrap_or(end);
                canvas.span(y, [start, stop], color);
                start = stop + 1;
            }
        });
    }

    /// Visits each span, with the pixel at the centre and the row.
    #[inline]
    fn ellipse_spans(
        &mut self,
        center: DVec2,
        radii: DVec2,
        stroke: Option<f64>,
        mut visit: impl FnMut(&mut Self, Pixel, i64, [i64; 2]),
    ) {
        // Half a pixel more than the radius avoids a lone pixel at each pole.
        let radii = pixel_under(radii + 0.5).as_dvec2() + 0.5;
        if radii.min_element() < 0.0 {
            return;
        }
        let linear = self.space.linear.unwrap_or(DMat2::IDENTITY);
        let width = stroke.filter(|width| width * self.space.magnification() >= HAIRLINE);
        let hole_radii = width.map(|width| radii - width).filter(|radii| radii.min_element() > 0.0);
        let is_thin = stroke.is_some() && width.is_none();
        self.wrapped(
            || [center - radii, center + radii],
            |canvas| {
                let center = canvas.pixel_at(center);
                let ellipse = |radii| Ellipse::new(center, linear * DMat2::from_diagonal(radii));
                let (outer, hole) = (ellipse(radii), hole_radii.map(ellipse));
                for y in outer.rows(canvas.space.clip) {
                    let Some([from, to]) = outer.span(y) else { continue };
                    match if is_thin { outer.interior(y) } else { hole.and_then(|hole| hole.span(y)) } {
                        None => visit(canvas, center, y, [from, to]),
                        Some([left, right]) => {
                            visit(canvas, center, y, [from, left]);
                            visit(canvas, center, y, [right, to]);
                        }
                    }
                }
            },
        );
    }
}
