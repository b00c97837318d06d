//! A software rasteriser for egui's triangles, so that the panels are the same with a GPU and without.
//!
//! A pixel belongs to the triangle that its centre is in. Two triangles compute a shared edge with the same
//! arithmetic, so nothing is blended twice or missed. Colours are premultiplied and not linear, as egui expects.

use std::ops::Range;

use egui::epaint::{ClippedShape, ImageData, Primitive, Vertex, WHITE_UV};
use egui::{Color32, ColorImage, Context, Pos2, Rect, TextureId, TexturesDelta};
use snout_sim::UVec2;

use crate::picture::Pixel;

#[derive(Default)]
pub struct Painter {
    /// The font's atlas, which is the only texture that the panels use.
    atlas: ColorImage,
}

impl Painter {
    pub fn update_textures(&mut self, delta: TexturesDelta) {
        for (_, delta) in delta.set.into_iter().filter(|(id, _)| *id == TextureId::default()) {
            let ImageData::Color(image) = delta.image;
            let Some([left, top]) = delta.pos else {
                self.atlas = std::sync::Arc::unwrap_or_clone(image);
                continue;
            };
            let rows = self.atlas.pixels.chunks_mut(self.atlas.size[0]).skip(top);
            for (row, patch) in rows.zip(image.pixels.chunks(image.width().max(1))) {
                row[left..left + patch.len()].copy_from_slice(patch);
            }
        }
    }

    pub fn paint(&self, context: &Context, shapes: Vec<ClippedShape>, size: UVec2, pixels: &mut [Pixel]) {
        let scale = context.pixels_per_point();
        for part in context.tessellate(shapes, scale) {
            let Primitive::Mesh(mut mesh) = part.primitive else { continue };
            mesh.vertices.iter_mut().for_each(|vertex| vertex.pos = (vertex.pos.to_vec2() * scale).to_pos2());
            let Rect { min, max } = part.clip_rect * scale;
            let (columns, rows) =
                (centres(min.x, max.x, &(0..size.x as usize)), centres(min.y, max.y, &(0..size.y as usize)));
            let mut target = Target { pixels, width: size.x as usize, columns, rows };
            for corners in mesh.indices.as_chunks::<3>().0 {
                self.triangle(corners.map(|index| &mesh.vertices[index as usize]), &mut target);
            }
        }
    }

    fn triangle(&self, corners: [&Vertex; 3], target: &mut Target) {
        let [a, b, c] = corners;
        let points = [a.pos, b.pos, c.pos];
        if corners.iter().any(|corner| corner.uv != WHITE_UV) {
            // Text, which has one colour, and whose texels are the size of pixels.
            let size = self.atlas.size;
            let u = Interpolant::new(points, corners.map(|corner| corner.uv.x * size[0] as f32));
            let v = Interpolant::new(points, corners.map(|corner| corner.uv.y * size[1] as f32));
            target.each_span(points, |x, y, span| {
                for (x, pixel) in (x..).zip(span) {
                    let texel = self.atlas.pixels.get(v.at(x, y) as usize * size[0] + u.at(x, y) as usize);
                    if let Some(coverage @ 1..) = texel.map(Color32::a) {
                        blend(a.color.to_array().map(|channel| times(channel, coverage)), pixel);
                    }
                }
            });
        } else if a.color != b.color || a.color != c.color {
            let channels = [0, 1, 2, 3].map(|index| Interpolant::new(points, corners.map(|it| it.color[index].into())));
            target.each_span(points, |x, y, span| {
                for (x, pixel) in (x..).zip(span) {
                    blend(channels.each_ref().map(|channel| (channel.at(x, y) + 0.5) as u8), pixel);
                }
            });
        } else if a.color.is_opaque() {
            target.each_span(points, |_, _, span| span.fill(a.color.to_array()));
        } else {
            target.each_span(points, |_, _, span| span.iter_mut().for_each(|pixel| blend(a.color.to_array(), pixel)));
        }
    }
}

/// The window's pixels, and the part of them that may be painted.
struct Target<'a> {
    pixels: &'a mut [Pixel],
    width: usize,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Target<'_> {
    /// Visits each row of a triangle, with the column and row that it starts at.
    fn each_span(&mut self, mut points: [Pos2; 3], mut visit: impl FnMut(usize, usize, &mut [Pixel])) {
        points.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = points;
        let edge = |from: Pos2, to: Pos2| {
            let slope = (to.x - from.x) / (to.y - from.y);
            move |y: usize| from.x + (y as f32 + 0.5 - from.y) * slope
        };
        let long = edge(top, bottom);
        for (from, to) in [(top, middle), (middle, bottom)] {
            let short = edge(from, to);
            for y in centres(from.y, to.y, &self.rows) {
                let span = centres(long(y).min(short(y)), long(y).max(short(y)), &self.columns);
                visit(span.start, y, &mut self.pixels[y * self.width..][span]);
            }
        }
    }
}

/// The pixels within `bounds` whose centres are from `low` up to `high`.
fn centres(low: f32, high: f32, bounds: &Range<usize>) -> Range<usize> {
    let first_from = |edge: f32| ((edge - 0.5).ceil() as usize).clamp(bounds.start, bounds.end);
    first_from(low)..first_from(high).max(first_from(low))
}

/// A vertex attribute, interpolated linearly over a triangle.
struct Interpolant {
    origin: Pos2,
    value: f32,
    across: f32,
    down: f32,
}

impl Interpolant {
    fn new([a, b, c]: [Pos2; 3], [value, at_b, at_c]: [f32; 3]) -> Self {
        let (ab, ac, to_b, to_c) = (b - a, c - a, at_b - value, at_c - value);
        let area = ab.x * ac.y - ab.y * ac.x;
        Self { origin: a, value, across: (to_b * ac.y - to_c * ab.y) / area, down: (to_c * ab.x - to_b * ac.x) / area }
    }

    /// Clamped to 16 bits, so that a degenerate triangle can't overflow a texel's index.
    fn at(&self, x: usize, y: usize) -> f32 {
        let (x, y) = (x as f32 + 0.5 - self.origin.x, y as f32 + 0.5 - self.origin.y);
        (self.value + self.across * x + self.down * y).min(u16::MAX.into())
    }
}

fn times(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

fn blend(color: Pixel, under: &mut Pixel) {
    for channel in 0..3 {
        under[channel] = color[channel].saturating_add(times(under[channel], 255 - color[3]));
    }
}

#[cfg(test)]
mod tests {
    use egui::{Mesh, pos2};

    use super::*;

    #[test]
    fn triangles_that_share_edges_cover_each_pixel_once_and_keep_to_the_clip() {
        let mut mesh = Mesh::default();
        for (x, y) in [(4.5, 3.5), (-9.0, -7.3), (30.1, -2.0), (25.5, 24.5), (4.5, 40.0), (-20.0, 3.5)] {
            mesh.colored_vertex(pos2(x, y), Color32::from_rgba_premultiplied(100, 0, 0, 100));
        }
        (1..=5).for_each(|corner| mesh.add_triangle(0, corner, corner % 5 + 1));
        let shape =
            ClippedShape { clip_rect: Rect::from_min_max(pos2(2.0, -5.0), pos2(99.0, 9.0)), shape: mesh.into() };
        let (context, mut pixels) = (super::super::new_context(), [[0, 255, 0, 255]; 100]);
        _ = context.run(Default::default(), |_| {});
        Painter::default().paint(&context, vec![shape], UVec2::splat(10), &mut pixels);
        for (index, pixel) in pixels.into_iter().enumerate() {
            let is_clipped = index % 10 < 2 || index / 10 == 9;
            assert_eq!(pixel, if is_clipped { [0, 255, 0, 255] } else { [100, 155, 0, 255] }, "pixel {index}");
        }
    }
}
