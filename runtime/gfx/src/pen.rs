//! Draws things that are made of whole pixels, such as glyphs, on a grid that starts at a point.

use glam::DVec2;

use crate::canvas::Pixel;
use crate::{Canvas, Color};

/// Where the grid's pixel (0, 0) is.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    corner: Pixel,
}

impl Canvas {
    #[inline]
    pub(crate) fn pen(&self, position: DVec2) -> Pen {
        Pen { corner: self.pixel_at(position) }
    }

    /// Whether any of a rectangle of the grid may show.
    #[inline]
    pub(crate) fn can_ink(&self, pen: Pen, area: [Pixel; 2]) -> bool {
        self.clipped(area.map(|corner| corner + pen.corner)).is_some()
    }

    /// Fills a rectangle of the grid, from its first corner up to its second.
    #[inline]
    pub(crate) fn ink(&mut self, pen: Pen, [low, high]: [Pixel; 2], color: Color) {
        if high - low == Pixel::ONE {
            self.plot(pen.corner + low, color);
        } else if self.can_ink(pen, [low, high]) {
            self.fill([pen.corner + low, pen.corner + high], color);
        }
    }
}
