//! Pixels, lines, rectangles and circles. Each costs only what is on the canvas, and covers no pixel twice.

use glam::DVec2;

use crate::canvas::Pixel;
use crate::{Canvas, Color};
use snout_sim::geometry::floor;

impl Canvas {
    pub fn pixel(&mut self, point: DVec2, color: Color) {
        self.ink(self.pen(point), [Pixel::ZERO, Pixel::ONE], color);
    }

    pub fn rect(&mut self, corner: DVec2, size: DVec2, color: Color, filled: bool) {
        let low = self.pixel_at(corner.min(corner + size));
        let high = low + Pixel::new(floor(size.x.abs() + 0.5), floor(size.y.abs() + 0.5));
        if filled || (high - low).min_element() <= 2 {
            return self.fill([low, high], color);
        }
        self.fill([low, high.with_y(low.y + 1)], color);
        self.fill([low.with_y(high.y - 1), high], color);
        self.fill([low + Pixel::Y, Pixel::new(low.x + 1, high.y - 1)], color);
        self.fill([Pixel::new(high.x - 1, low.y + 1), high - Pixel::Y], color);
    }

    /// Both ends are drawn.
    pub fn line(&mut self, from: DVec2, to: DVec2, color: Color) {
        let (from, to) = (self.pixel_at(from), self.pixel_at(to));
        let axis = usize::from((to - from).y.abs() > (to - from).x.abs());
        let (from, to) = if from[axis] <= to[axis] { (from, to) } else { (to, from) };
        let slope = (to - from)[1 - axis] as f64 / (to - from)[axis].max(1) as f64;
        let (along, across) = if axis == 0 { (Pixel::X, Pixel::Y) } else { (Pixel::Y, Pixel::X) };
        let (first, last) = ((self.clip[0] - from)[axis].max(0), (to.min(self.clip[1]) - from)[axis]);
        for step in first..last + 1 {
            self.plot(from + along * step + across * floor(step as f64 * slope + 0.5), color);
        }
    }

    pub fn circle(&mut self, center: DVec2, radius: f64, color: Color, filled: bool) {
        let (center, rows) = (self.pixel_at(center), floor(radius + 0.5));
        // Half a pixel more than the radius avoids a lone pixel at each pole.
        let half_width = |row: i64| {
            let squared = (rows as f64 + 0.5) * (rows as f64 + 0.5) - row as f64 * row as f64;
            if row.abs() > rows { -1 } else { squared.sqrt() as i64 }
        };
        for y in (center.y - rows).max(self.clip[0].y)..=(center.y + rows).min(self.clip[1].y) {
            let outer = half_width(y - center.y);
            let inner = if filled { 0 } else { (half_width((y - center.y).abs() + 1) + 1).min(outer) };
            let mut span = |from: i64, to: i64| {
                self.fill([Pixel::new(center.x + from, y), Pixel::new(center.x + to + 1, y + 1)], color)
            };
            if inner == 0 {
                span(-outer, outer);
            } else {
                span(-outer, -inner);
                span(inner, outer);
            }
        }
    }
}
