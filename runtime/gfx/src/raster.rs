//! Turns lines, polygons and ellipses on the screen into pixels. Each costs only what is in the clip.
//!
//! A shape covers the pixels whose centres are in it. A span is a row's pixels from one column up to another.

use glam::{DMat2, DVec2};
use smallvec::SmallVec;

use crate::canvas::Pixel;
use crate::space::bounds;
use snout_sim::geometry::floor;

/// A line one pixel wide, with both its ends. Some of its pixels may be above or beside the clip.
#[inline]
pub(crate) fn hairline(clip: [Pixel; 2], from: Pixel, to: Pixel, mut visit: impl FnMut(Pixel)) {
    let axis = usize::from((to - from).y.abs() > (to - from).x.abs());
    let (from, to) = if from[axis] <= to[axis] { (from, to) } else { (to, from) };
    let slope = (to - from)[1 - axis] as f64 / (to - from)[axis].max(1) as f64;
    let (along, across) = if axis == 0 { (Pixel::X, Pixel::Y) } else { (Pixel::Y, Pixel::X) };
    let (first, last) = ((clip[0] - from)[axis].max(0), (to.min(clip[1]) - from)[axis]);
    for step in first..last + 1 {
        visit(from + along * step + across * floor(step as f64 * slope + 0.5));
    }
}

/// The spans of what closed rings of points wind round, by the non-zero rule. Polygons that share an edge share no
/// pixel, and leave no gap.
pub(crate) fn polygon(clip: [Pixel; 2], rings: &[&[DVec2]], mut visit: impl FnMut(i64, [i64; 2])) {
    struct Edge {
        rows: std::ops::Range<i64>,
        top: DVec2,
        slope: f64,
        winding: i32,
    }
    let row = |point: DVec2| floor(point.y + 0.5);
    let edge = |(from, to): (&DVec2, &DVec2)| {
        let (top, bottom, winding) = if from.y < to.y { (*from, *to, 1) } else { (*to, *from, -1) };
        Edge { rows: row(top)..row(bottom), top, slope: (bottom.x - top.x) / (bottom.y - top.y), winding }
    };
    let ends = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let edges: SmallVec<[Edge; 16]> = ends.map(edge).collect();
    let [top, bottom] = bounds(rings.iter().copied().flatten().copied()).map(row);
    let mut crossings = SmallVec::<[(i64, i32); 16]>::new();
    for y in top.max(clip[0].y)..bottom.min(clip[1].y) {
        crossings.clear();
        for edge in edges.iter().filter(|edge| edge.rows.contains(&y)) {
            crossings.push((floor(edge.top.x + (y as f64 + 0.5 - edge.top.y) * edge.slope + 0.5), edge.winding));
        }
        crossings.sort_unstable_by_key(|(x, _)| *x);
        let (mut winding, mut start) = (0, 0);
        for (x, turn) in &crossings {
            start = if winding == 0 { *x } else { start };
            winding += turn;
            if winding == 0 {
                visit(y, [start, *x]);
            }
        }
    }
}

/// The unit disc under a linear map, round the centre of a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Ellipse {
    center: Pixel,
    height_squared: f64,
    /// How far the middle of a row is to the right, for each row down.
    shear: f64,
    aspect: f64,
}

impl Ellipse {
    pub fn new(center: Pixel, axes: DMat2) -> Self {
        let height_squared = axes.row(1).length_squared();
        let shear = axes.row(0).dot(axes.row(1)) / height_squared;
        Self { center, height_squared, shear, aspect: axes.determinant().abs() / height_squared }
    }

    pub fn rows(&self, clip: [Pixel; 2]) -> std::ops::Range<i64> {
        let reach = floor(self.height_squared.sqrt());
        (self.center.y - reach).max(clip[0].y)..(self.center.y + reach + 1).min(clip[1].y)
    }

    /// `None` for a row that it misses.
    #[inline]
    pub fn span(&self, y: i64) -> Option<[i64; 2]> {
        let down = (y - self.center.y) as f64;
        let (middle, half) = (down * self.shear, (self.height_squared - down * down).sqrt() * self.aspect);
        let left = floor(half - middle);
        let right = if self.shear == 0.0 { left } else { floor(half + middle) };
        let span = [self.center.x - left, self.center.x + right + 1];
        (span[0] < span[1]).then_some(span)
    }

    /// The pixels of a row whose four neighbours are all in it too.
    #[inline]
    pub fn interior(&self, y: i64) -> Option<[i64; 2]> {
        let (above, [from, to], below) = (self.span(y - 1)?, self.span(y)?, self.span(y + 1)?);
        let span = [(from + 1).max(above[0]).max(below[0]), (to - 1).min(above[1]).min(below[1])];
        (span[0] < span[1]).then_some(span)
    }
}
