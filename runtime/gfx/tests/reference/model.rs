//! What each operation should do, asked of every pixel in turn: no spans, no vectors and no fixed point.

use std::f64::consts::TAU;

use glam::{DAffine2, DMat2, DVec2, UVec2};
use snout_gfx::{Color, Ink, Pose, Transform};
use snout_sim::defs::Blend;
use snout_sim::math::{self, Bound};

use crate::SIZE;
use crate::step::{FRAMES, Frame, Picture, Shape, Step};

/// A pixel whose centre is this near an edge may go either way.
const DOUBT: f64 = 1e-5;

#[derive(Clone, Copy)]
struct State {
    to_screen: DAffine2,
    clip: [DVec2; 2],
    alpha: f64,
    blend: Blend,
    is_layer: bool,
}

pub struct Model {
    /// `None` is in doubt.
    pub pixels: Vec<Option<Color>>,
    state: State,
}

fn rounded(point: DVec2) -> DVec2 {
    (point + 0.5).floor()
}

fn within(point: DVec2, [low, high]: [DVec2; 2]) -> bool {
    point.cmpge(low).all() && point.cmplt(high).all()
}

fn linear(rotation: f64, scale: DVec2) -> DMat2 {
    DMat2::from_cols(math::direction(rotation), math::direction(rotation).perp()) * DMat2::from_diagonal(scale)
}

fn centers() -> impl Iterator<Item = DVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y).as_dvec2() + 0.5))
}

impl Model {
    pub fn new(pixels: &[Color]) -> Self {
        let (to_screen, clip) = (DAffine2::IDENTITY, [DVec2::ZERO, SIZE.as_dvec2()]);
        let state = State { to_screen, clip, alpha: 1.0, blend: Blend::Normal, is_layer: false };
        Self { pixels: pixels.iter().copied().map(Some).collect(), state }
    }

    pub fn draw(&mut self, step: &Step) {
        let outside = self.state;
        match step {
            Step::Shape { shape, color, stroke } => {
                self.paint(&Ink::PLAIN, |point| outside.covers(shape, *stroke, point).then_some(*color));
            }
            Step::Picture { picture, position, origin, look, style } => {
                let pose = Pose::new(look, style, *origin);
                let is_rounded = matches!(picture, Picture::Sprite(_)) && outside.to_screen.matrix2 == DMat2::IDENTITY;
                self.picture(
                    picture,
                    *position,
                    &if is_rounded { pose.rounded(size_of(picture).as_dvec2()) } else { pose },
                );
            }
            Step::With(transform, step) => {
                self.state = outside.with(transform);
                self.draw(step);
            }
            Step::Layer { color, alpha, blend, steps } => {
                let state = State { alpha: 1.0, blend: Blend::Normal, is_layer: true, ..outside };
                let mut sheet = Self { pixels: vec![Some(premultiplied(*color)); self.pixels.len()], state };
                steps.iter().for_each(|step| sheet.draw(step));
                let level = Color::WHITE.faded(*alpha).faded(outside.alpha).alpha();
                for ((pixel, above), center) in self.pixels.iter_mut().zip(sheet.pixels).zip(centers()) {
                    if within(center, outside.clip) {
                        let above = above.map(|it| Color::new(it.channels().map(|channel| times(channel, level))));
                        *pixel = above.zip(*pixel).map(|(above, under)| outside.lay(*blend, above, under));
                    }
                }
            }
        }
        self.state = outside;
    }

    fn paint(&mut self, ink: &Ink, color_at: impl Fn(DVec2) -> Option<Color>) {
        let state = self.state;
        for (pixel, center) in self.pixels.iter_mut().zip(centers()).filter(|(_, it)| within(*it, state.clip)) {
            let color = color_at(center);
            if DVec2::AXES.iter().any(|axis| [DOUBT, -DOUBT].iter().any(|it| color_at(center + axis * it) != color)) {
                *pixel = None;
            } else if let Some(color) = color {
                *pixel = pixel.map(|under| state.put(ink, color, under));
            }
        }
    }

    fn picture(&mut self, picture: &Picture, position: DVec2, pose: &Pose) {
        let (size, to_screen) = (size_of(picture).as_dvec2(), self.state.to_screen);
        // The top left of the picture, as it would be if it were upright, goes on a whole pixel.
        let is_upright = pose.rotation == 0.0 && pose.scale == DVec2::ONE;
        let offset = if is_upright { DVec2::select(pose.flips, size - pose.origin, pose.origin) } else { pose.origin };
        let anchor = match to_screen.matrix2 == DMat2::IDENTITY {
            true => rounded(to_screen.transform_point2(position - offset)) + offset,
            false => to_screen.transform_point2(position),
        };
        let backward = (to_screen.matrix2 * linear(pose.rotation, pose.stretch())).inverse();
        let place = |point: DVec2| (backward * (point - anchor) + pose.origin).floor();
        let color = |place: DVec2| within(place, [DVec2::ZERO, size]).then(|| texel(picture, place.as_uvec2()));
        self.paint(&pose.ink, |point| color(place(point)));

        let has_ink = |place: DVec2| color(place).is_some_and(|color| color.alpha() > 0);
        let is_edge =
            |place| !has_ink(place) && DVec2::AXES.iter().any(|it| has_ink(place + it) || has_ink(place - it));
        let ink = Ink { tint: Color::new([255, 255, 255, pose.ink.tint.alpha()]), blend: pose.ink.blend, ..Ink::PLAIN };
        self.paint(&ink, |point| (pose.outline.alpha() > 0 && is_edge(place(point))).then_some(pose.outline));
    }
}

fn size_of(picture: &Picture) -> UVec2 {
    match picture {
        Picture::Sprite(frame) => frame.size,
        Picture::Panel { size, .. } => rounded(*size).as_uvec2(),
        Picture::Cells { size, .. } => *size,
    }
}

fn texel(picture: &Picture, place: UVec2) -> Color {
    let of_frame = |Frame { image, size, index }: &Frame, place: UVec2| {
        let place = place + UVec2::new(index % FRAMES.x, index / FRAMES.x) * size;
        image.pixels()[(place.y * image.size().x + place.x) as usize]
    };
    match picture {
        Picture::Sprite(frame) => of_frame(frame, place),
        Picture::Cells { bytes, size, palette } => {
            bytes.get((place.y * size.x + place.x) as usize).map_or(Color::CLEAR, |byte| palette[usize::from(*byte)])
        }
        Picture::Panel { frame, border, tiles, .. } => {
            let along = |axis: usize| {
                let (pixel, length, source) = (place[axis], size_of(picture)[axis], frame.size[axis]);
                let (before, after) = (border[axis], border[axis + 2]);
                let (middle, from_end) = (source - before - after, source.wrapping_sub(length - pixel));
                match length.checked_sub(before + after) {
                    None | Some(0) if pixel < length * before / (before + after) => pixel,
                    None | Some(0) => from_end,
                    _ if pixel < before => pixel,
                    _ if pixel >= length - after => from_end,
                    _ if *tiles => before + (pixel - before) % middle,
                    Some(room) => before + (2 * (pixel - before) + 1) * middle / (2 * room),
                }
            };
            of_frame(frame, UVec2::new(along(0), along(1)))
        }
    }
}

fn times(a: u8, b: u8) -> u8 {
    mix(a, 0, b)
}

fn mix(top: u8, bottom: u8, share: u8) -> u8 {
    ((u32::from(top) * u32::from(share) + u32::from(bottom) * u32::from(255 - share) + 127) / 255) as u8
}

fn zip(a: Color, b: Color, join: impl Fn(u8, u8) -> u8) -> Color {
    Color::new(std::array::from_fn(|channel| join(a.channels()[channel], b.channels()[channel])))
}

fn with_alpha(color: Color, alpha: u8) -> Color {
    let [red, green, blue, _] = color.channels();
    Color::new([red, green, blue, alpha])
}

fn over(top: Color, under: Color) -> Color {
    zip(with_alpha(top, 255), under, |a, b| mix(a, b, top.alpha()))
}

fn premultiplied(color: Color) -> Color {
    over(color, Color::CLEAR)
}

impl State {
    fn with(self, transform: &Transform) -> Self {
        let mut clip = self.clip;
        if let Some([corner, size]) = transform.clip {
            let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| self.pixel(corner + it * size));
            let ends = [DVec2::min, DVec2::max].map(|most| corners.into_iter().reduce(most).unwrap());
            clip = [clip[0].max(ends[0]), clip[1].min(ends[1])];
        }
        let matrix2 = self.to_screen.matrix2 * linear(transform.rotation, transform.scale);
        let (to_screen, alpha) = (DAffine2 { matrix2, translation: self.pixel(transform.offset) }, transform.alpha);
        Self { to_screen, clip, alpha: self.alpha * alpha, blend: transform.blend.unwrap_or(self.blend), ..self }
    }

    fn pixel(&self, point: DVec2) -> DVec2 {
        rounded(self.to_screen.transform_point2(point))
    }

    fn put(&self, ink: &Ink, color: Color, under: Color) -> Color {
        let swapped = ink.palette.iter().find(|[from, _]| *from == with_alpha(color, 255));
        let color = swapped.map_or(color, |[_, to]| with_alpha(*to, times(to.alpha(), color.alpha())));
        let color = zip(color, ink.tint.faded(self.alpha), times);
        let color = with_alpha(over(ink.fill, color), color.alpha());
        match (ink.blend, self.blend) {
            (Blend::Normal, Blend::Normal) => over(color, under),
            _ => self.lay(ink.blend, premultiplied(color), under),
        }
    }

    fn lay(&self, blend: Blend, color: Color, under: Color) -> Color {
        let clear = 255 - color.alpha();
        match if blend == Blend::Normal { self.blend } else { blend } {
            Blend::Normal => zip(color, under, |top, under| top.saturating_add(times(under, clear))),
            Blend::Add => zip(with_alpha(color, 0), under, u8::saturating_add),
            Blend::Multiply => zip(color, under, |top, under| times(top.saturating_add(clear), under)),
            Blend::Erase => {
                let left = zip(color, under, |_, under| times(under, clear));
                if self.is_layer { left } else { with_alpha(left, 255) }
            }
        }
    }

    fn magnification(&self) -> f64 {
        self.to_screen.matrix2.determinant().abs().sqrt()
    }

    fn covers(&self, shape: &Shape, stroke: Option<f64>, point: DVec2) -> bool {
        match *shape {
            Shape::Pixel(corner) => self.in_rectangle(corner, DVec2::ONE, None, point),
            Shape::Rectangle { corner, size } => {
                self.in_rectangle(corner.min(corner + size), size.abs(), stroke, point)
            }
            Shape::Line { from, to, width } => self.on_line([from, to], width, point),
            Shape::Polygon(ref points) => {
                let mut edges = (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]]);
                let Some(width) = stroke else {
                    let turn = |edge: [DVec2; 2]| {
                        let [from, to] = edge.map(|end| self.to_screen.transform_point2(end) - point);
                        math::angle(DVec2::new(from.dot(to), from.perp_dot(to)))
                    };
                    return edges.map(turn).sum::<f64>().abs() > 1.0;
                };
                let radius = width * self.magnification() / 2.0;
                let on_joint = |corner| radius >= 0.75 && point.distance(self.pixel(corner) + 0.5) <= radius - 0.01;
                edges.any(|edge| self.on_line(edge, width, point) || on_joint(edge[0]))
            }
            Shape::Ellipse { center, radii } => self.in_ellipse(center, radii, stroke, point),
            Shape::Arc { center, radius, angles: [from, to] } => {
                let way = self.to_screen.matrix2.inverse() * (point - self.pixel(center) - 0.5);
                self.in_ellipse(center, DVec2::splat(radius), stroke, point)
                    && (math::angle(way) - from.at_most(to)).rem_euclid(TAU) < (to - from).abs()
            }
        }
    }

    fn in_rectangle(&self, corner: DVec2, size: DVec2, stroke: Option<f64>, point: DVec2) -> bool {
        let (point, size, width) = match self.to_screen.matrix2 == DMat2::IDENTITY {
            true => (point - self.pixel(corner), rounded(size), stroke.map(|it| it.round().at_least(1.0))),
            false => {
                let width = stroke.map(|it| it.at_least(1.0 / self.magnification()));
                (self.to_screen.inverse().transform_point2(point) - corner, size, width)
            }
        };
        within(point, [DVec2::ZERO, size]) && width.is_none_or(|it| !within(point, [DVec2::splat(it), size - it]))
    }

    fn on_line(&self, ends: [DVec2; 2], width: f64, point: DVec2) -> bool {
        let ([from, to], width) = (ends.map(|end| self.pixel(end) + 0.5), width * self.magnification());
        let (way, offset) = (to - from, point - (from + to) / 2.0);
        if width < 1.5 {
            // Each step along the longer axis has the pixel that is nearest to the line.
            let axis = usize::from(way.y.abs() > way.x.abs());
            let slope = if way[axis] == 0.0 { 0.0 } else { way[1 - axis] / way[axis] };
            return offset[axis].abs() < way[axis].abs() / 2.0 + 0.5
                && (offset[1 - axis] - offset[axis] * slope).abs() < 0.5;
        }
        let along = way.normalize_or(DVec2::X);
        offset.dot(along).abs() < way.length() / 2.0 + 0.5 && offset.perp_dot(along).abs() < width / 2.0
    }

    fn in_ellipse(&self, center: DVec2, radii: DVec2, stroke: Option<f64>, point: DVec2) -> bool {
        let (radii, backward) = (rounded(radii) + 0.5, self.to_screen.matrix2.inverse());
        let is_in = |point: DVec2, radii: DVec2| {
            radii.min_element() > 0.0 && (backward * (point - self.pixel(center) - 0.5) / radii).length() <= 1.0
        };
        let is_hollow = |width: f64| match width * self.magnification() < 1.5 {
            true => DVec2::AXES.iter().all(|step| is_in(point + step, radii) && is_in(point - step, radii)),
            false => is_in(point, radii - width),
        };
        is_in(point, radii) && !stroke.is_some_and(is_hollow)
    }
}
