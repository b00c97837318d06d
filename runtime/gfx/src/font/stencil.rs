//! A glyph's pixels, as horizontal runs of one colour.

use glam::{IVec2, U8Vec2, UVec2};

use crate::Color;

/// A glyph up to this size is drawn faster pixel by pixel than run by run.
const MOST_DOTTED: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// From the pen.
    pub start: IVec2,
    pub length: i32,
    pub color: Color,
}

#[derive(Clone, Default)]
pub(crate) struct Stencil {
    pub corner: IVec2,
    pub size: UVec2,
    pub runs: Vec<Run>,
    /// Each of its pixels, from its corner, if it is small and all white, as most glyphs are.
    pub dots: Option<Vec<U8Vec2>>,
}

impl Stencil {
    pub(super) fn new(corner: IVec2, size: UVec2) -> Self {
        Self { corner, size, runs: Vec::new(), dots: (size.max_element() <= MOST_DOTTED).then(Vec::new) }
    }

    /// Pixels come row by row.
    pub(super) fn push(&mut self, pixel: UVec2, color: Color) {
        if color.alpha() == 0 {
            return;
        }
        match &mut self.dots {
            Some(dots) if color == Color::WHITE => dots.push(pixel.as_u8vec2()),
            _ => self.dots = None,
        }
        let start = self.corner + pixel.as_ivec2();
        match self.runs.last_mut() {
            Some(run) if run.color == color && run.start + IVec2::X * run.length == start => run.length += 1,
            _ => self.runs.push(Run { start, length: 1, color }),
        }
    }

    /// The work and memory that it takes, in pixels.
    #[inline]
    pub fn cost(&self) -> usize {
        const PIXELS_PER_RUN: usize = 8;
        self.size.element_product() as usize + PIXELS_PER_RUN * self.runs.len()
    }
}
