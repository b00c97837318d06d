//! Draws a layout: its shadow, then its outline, then its glyphs.

use glam::DVec2;
use smallvec::SmallVec;

use super::layout::Role;
use super::{Align, Layout, TextStyle};
use crate::canvas::Pixel;
use crate::font::{Run, Stencil};
use crate::pen::Pen;
use crate::{Canvas, Color, Font};
use snout_sim::defs::Blend;
use snout_sim::{Result, bail, limits};

/// How far an outline and its shadow reach past a glyph, before scaling.
const MARGIN: i64 = 2;

/// A glyph that shows.
struct Stamp<'a> {
    stencil: &'a Stencil,
    /// Its pen, on the grid of the text's [`Pen`].
    origin: Pixel,
    color: Color,
}

impl Stamp<'_> {
    /// A run's rectangle, with its corners moved by so many of the font's pixels.
    #[inline]
    fn area(&self, run: &Run, [low, high]: [i64; 2], scale: i64) -> [Pixel; 2] {
        let start = run.start.as_i64vec2();
        [start + low, start + Pixel::new(run.length.into(), 1) + high].map(|corner| self.origin + corner * scale)
    }
}

impl Canvas {
    /// Draws a tool's own text, with its top at `position`. What is over the limit is left out.
    pub fn text(&mut self, font: &Font, text: &str, position: DVec2, style: &TextStyle) {
        _ = self.write(&Layout::new(font, text, style), &[], position);
    }

    /// `colors` are a [`Markup`](super::Markup)'s.
    pub fn write(&mut self, layout: &Layout, colors: &[(usize, Option<Color>)], position: DVec2) -> Result<()> {
        let (pen, style, mut stamps) = (self.pen(position), layout.style, SmallVec::new());
        self.find_stamps(pen, layout, colors, &mut stamps)?;
        let (scale, outline) = (i64::from(style.scale), i64::from(style.outline.is_some()));
        let shadow = [[1 - outline, 1 + outline], [-outline, outline]];
        for (color, spreads) in [(style.shadow, shadow), (style.outline, [[-1, 1], [0, 0]])] {
            if let Some(color) = color {
                self.surround(pen, &stamps, spreads, scale, with_alpha_of(color, style.color));
            }
        }
        for stamp in &stamps {
            if scale == 1 && self.copy_dots(pen, stamp) {
                continue;
            }
            for run in &stamp.stencil.runs {
                let color = if run.color == Color::WHITE { stamp.color } else { run.color.times(stamp.color) };
                self.ink(pen, stamp.area(run, [0, 0], scale), color);
            }
        }
        Ok(())
    }

    /// Draws a small, upright glyph of one opaque colour, unless the clip cuts through it. Returns whether it is done.
    #[inline]
    fn copy_dots(&mut self, pen: Pen, Stamp { stencil, origin, color }: &Stamp) -> bool {
        let (Pen::Upright(start), Some(dots)) = (pen, &stencil.dots) else { return false };
        let low = start + origin + stencil.corner.as_i64vec2();
        let area = [low, low + stencil.size.as_i64vec2()];
        match self.clipped(area) {
            None => true,
            Some(shown) if shown == area && self.has_plain_ink() && color.alpha() == 255 => {
                let (color, stride, pixels) = (*color, self.size().x as usize, self.row(low));
                dots.iter().for_each(|dot| pixels[usize::from(dot.y) * stride + usize::from(dot.x)] = color);
                true
            }
            Some(_) => false,
        }
    }

    fn find_stamps<'a>(
        &self,
        pen: Pen,
        layout: &Layout<'a>,
        mut colors: &[(usize, Option<Color>)],
        stamps: &mut SmallVec<[Stamp<'a>; 24]>,
    ) -> Result<()> {
        let (font, style, scale) = (layout.font, layout.style, i64::from(layout.style.scale));
        let (reach, mut color, mut cost) = ((i64::from(font.reach) + MARGIN) * scale, style.color, 0);
        for (row, line) in (0..).zip(&layout.lines) {
            let left = match style.align {
                Align::Left => 0,
                Align::Center => -(line.width * scale / 2),
                Align::Right => -line.width * scale,
            };
            let line_top = row * i64::from(layout.line_height());
            for glyph in layout.glyphs[line.glyphs.clone()].iter().take_while(|it| it.character < style.reveal) {
                while let Some(((_, tag), rest)) = colors.split_first().filter(|(it, _)| it.0 <= glyph.offset as usize)
                {
                    (color, colors) = (tag.map_or(style.color, |tag| with_alpha_of(tag, style.color)), rest);
                }
                let origin = Pixel::new(left + glyph.x * scale, (line_top + i64::from(font.drop(glyph.id))) * scale);
                if glyph.role == Role::SoftHyphen || !self.can_ink(pen, [origin - reach, origin + reach]) {
                    continue;
                }
                let stencil = font.stencil(glyph.id)?;
                let scaled = u64::from(stencil.size.element_product()) * u64::from(style.scale * style.scale);
                cost += stencil.cost().max(scaled.min(self.size().element_product().into()) as usize);
                if cost > limits::FONT_PIXELS {
                    bail!("too much text to draw at once: the limit is {} pixels", limits::FONT_PIXELS);
                }
                if !stencil.runs.is_empty() {
                    stamps.push(Stamp { stencil, origin, color });
                }
            }
        }
        Ok(())
    }

    /// Draws an outline or a shadow: each run, with its corners moved by `spread`. It mustn't show through what is drawn
    /// over it, which has its corners moved by `cover`.
    fn surround(&mut self, pen: Pen, stamps: &[Stamp], [spread, cover]: [[i64; 2]; 2], scale: i64, color: Color) {
        let runs = |least_alpha: u8| {
            let all = stamps.iter().flat_map(|stamp| stamp.stencil.runs.iter().map(move |run| (stamp, run)));
            all.filter(move |(_, run)| run.color.alpha() >= least_alpha)
        };
        let areas = runs(128).map(|(stamp, run)| stamp.area(run, spread, scale));
        let is_opaque = color.alpha() == 255 && stamps.iter().all(|stamp| stamp.color.alpha() == 255);
        if is_opaque && self.space.alpha == 1.0 && self.space.blend == Blend::Normal {
            areas.for_each(|area| self.ink(pen, area, color));
        } else {
            let holes = runs(255).map(|(stamp, run)| stamp.area(run, cover, scale));
            each_difference(areas, holes, scale, |area| self.ink(pen, area, color));
        }
    }
}

fn with_alpha_of(color: Color, other: Color) -> Color {
    color.times(Color::new([255, 255, 255, other.alpha()]))
}

/// Visits rectangles that cover, once, what is in any of `areas` and in none of `holes`. Every top and bottom is a
/// multiple of `row_height`.
fn each_difference(
    areas: impl Iterator<Item = [Pixel; 2]>,
    holes: impl Iterator<Item = [Pixel; 2]>,
    row_height: i64,
    mut visit: impl FnMut([Pixel; 2]),
) {
    let mut edges = Vec::new();
    for ([low, high], [area, hole]) in areas.map(|it| (it, [1, 0])).chain(holes.map(|it| (it, [0, 1]))) {
        for y in (low.y..high.y).step_by(row_height as usize) {
            edges.extend([(y, low.x, area, hole), (y, high.x, -area, -hole)]);
        }
    }
    edges.sort_unstable_by_key(|(y, x, ..)| (*y, *x));
    let (mut areas, mut holes, mut left) = (0, 0, 0);
    for (y, x, area, hole) in edges {
        if areas > 0 && holes == 0 && x > left {
            visit([Pixel::new(left, y), Pixel::new(x, y + row_height)]);
        }
        (areas, holes, left) = (areas + area, holes + hole, x);
    }
}
