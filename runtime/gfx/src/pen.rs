//! Draws things that are made of whole pixels, such as glyphs, on a grid that starts at a point.

use glam::DVec2;

use crate::canvas::Pixel;
use crate::space::pixel_under;
use crate::{Canvas, Color};

/// Where the grid's pixel (0, 0) is.
#[derive(Clone, Copy)]
pub(crate) enum Pen {
    /// The grid is the canvas's own.
    Upright(Pixel),
    /// It is transformed, or repeats on a wrapped map.
    Free(DVec2),
}

impl Canvas {
    #[inline]
    pub(crate) fn pen(&self, position: DVec2) -> Pen {
        match (self.space.linear, self.space.lap) {
            (None, None) => Pen::Upright(self.pixel_at(position)),
            _ => Pen::Free(position),
        }
    }

    /// Whether any of a rectangle of the grid may show.
    #[inline(always)]
    pub(crate) fn can_ink(&self, pen: Pen, area: [Pixel; 2]) -> bool {
        match pen {
            Pen::Upright(start) => {
                (area[1].cmpgt(self.space.clip[0] - start) & area[0].cmplt(self.space.clip[1] - start)).all()
            }
            Pen::Free(start) => self.may_show(area.map(|corner| corner.as_dvec2() + start)),
        }
    }

    fn may_show(&self, area: [DVec2; 2]) -> bool {
        let [low, high] = self.space.screen_bounds(area);
        let shows = |shift: DVec2| self.clipped([low + shift, high + shift + 1.0].map(pixel_under)).is_some();
        self.space.laps([low, high]).any(shows)
    }

    /// Fills a rectangle of the grid, from its first corner up to its second.
    #[inline]
    pub(crate) fn ink(&mut self, pen: Pen, [low, high]: [Pixel; 2], color: Color) {
        match pen {
            Pen::Upright(start) if high - low == Pixel::ONE => self.plot(start + low, color),
            Pen::Upright(start) => self.fill([start + low, start + high], color),
            Pen::Free(start) if self.can_ink(pen, [low, high]) => {
                self.rectangle(start + low.as_dvec2(), (high - low).as_dvec2(), color, None)
            }
            Pen::Free(_) => {}
        }
    }
}
