//! How one viewport of the camera maps the world to the canvas, in whole pixels.
//!
//! The world is always drawn at its own size. A zoomed viewport then picks from that picture on a grid that is fixed
//! to the world, so that scenery doesn't shimmer as it scrolls.

use glam::{BVec2, DVec2};

use crate::canvas::Pixel;
use crate::figure::Figure;
use crate::space::pixel_under;
use crate::{Canvas, Gallery, Space, Transform};
use snout_sim::World;
use snout_sim::map::Map;

#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The viewport's pixels on the canvas.
    area: [Pixel; 2],
    pub zoom: f64,
    /// The world's point at the viewport's top left, times the zoom. It is whole, and isn't wrapped.
    scroll: DVec2,
    /// The whole laps of a wrapped map that the camera has travelled, in the world's pixels.
    travelled: DVec2,
    /// The axes on which it scrolls across a wrapped map's seam.
    pub(crate) crosses_seam: BVec2,
    /// How far rounding has moved the camera.
    pub(crate) rounding: DVec2,
}

impl Projection {
    pub fn new(world: &World, gallery: &Gallery, viewport: usize) -> Self {
        let (camera, extent) = (&world.camera, world.map.extent());
        let viewport = &camera.viewports()[viewport];
        let (center, zoom) = (viewport.center(camera.drawing.lag), viewport.zoom(camera.drawing.lag));
        // It rounds in step with its target's picture, which therefore holds still.
        let target = viewport.target().and_then(|id| world.entities.find(id));
        let origin = target.map_or(DVec2::ZERO, |row| Figure::of(&gallery.sheets(), world, row).pose.origin);
        let snapped = (center - origin + camera.shake_offset(world.tick) + 0.5).floor();
        let half = viewport.size.as_dvec2() / 2.0;
        let scroll = match zoom {
            1.0 => snapped + (origin - half - 0.5).ceil(),
            _ => ((snapped + (origin - 0.5).ceil()) * zoom - half - 0.5).ceil(),
        };
        let crosses_seam = viewport.crosses_seam(&world.map);
        Self {
            area: [viewport.corner, viewport.corner + viewport.size].map(|corner| corner.as_i64vec2()),
            zoom,
            scroll,
            travelled: DVec2::select(crosses_seam, (center / extent).floor() * extent, DVec2::ZERO),
            crosses_seam,
            rounding: (center - origin + 0.5).floor() - (center - origin),
        }
    }

    pub fn all(world: &World, gallery: &Gallery) -> impl DoubleEndedIterator<Item = Self> {
        (0..world.camera.viewports().len()).map(|viewport| Self::new(world, gallery, viewport))
    }

    /// That of the topmost viewport under a point of the canvas, or else the first.
    pub fn under(world: &World, gallery: &Gallery, point: DVec2) -> Self {
        Self::all(world, gallery).rfind(|it| it.shows(point)).unwrap_or_else(|| Self::new(world, gallery, 0))
    }

    /// The corners of the viewport on the canvas.
    pub fn area(&self) -> [DVec2; 2] {
        self.area.map(|corner| corner.as_dvec2())
    }

    /// Whether a point of the canvas is in the viewport.
    pub fn shows(&self, point: DVec2) -> bool {
        (point.cmpge(self.area()[0]) & point.cmplt(self.area()[1])).all()
    }

    pub fn to_world(&self, map: &Map, point: DVec2) -> DVec2 {
        map.wrap((point - self.area()[0] + self.scroll) / self.zoom)
    }

    /// On a wrapped map, it is the point's nearest copy.
    pub fn to_screen(&self, map: &Map, point: DVec2) -> DVec2 {
        let laps = DVec2::select(self.crosses_seam, ((self.center() - point) / map.extent()).round(), DVec2::ZERO);
        (point + laps * map.extent()) * self.zoom - self.scroll + self.area()[0]
    }

    /// The world's point in the middle of the viewport, which isn't wrapped.
    pub(crate) fn center(&self) -> DVec2 {
        (self.scroll + (self.area[1] - self.area[0]).as_dvec2() / 2.0) / self.zoom
    }

    /// Whether the world can be drawn straight on the canvas.
    pub(crate) fn fills(&self, canvas: &Canvas) -> bool {
        self.zoom == 1.0 && self.area == [Pixel::ZERO, canvas.size().as_i64vec2()]
    }

    /// The world's pixel that one of the viewport's shows.
    fn source(&self, pixel: Pixel) -> Pixel {
        pixel_under((pixel.as_dvec2() + self.scroll + 0.5) / self.zoom)
    }

    /// Makes a canvas ready for the world at its own size: as large as what shows, and in the world's coordinates.
    pub(crate) fn prepare(&self, canvas: &mut Canvas, map: &Map) {
        let (first, last) = (self.source(Pixel::ZERO), self.source(self.area[1] - self.area[0] - 1));
        canvas.resize((last - first + 1).as_uvec2());
        canvas.space.corner = first.as_dvec2() - self.travelled;
        self.wrap(canvas, map);
    }

    /// Puts the picture from a canvas that was [prepared](Self::prepare) in the viewport.
    pub(crate) fn present(&self, picture: &Canvas, canvas: &mut Canvas) {
        let ([low, high], first) = (self.area, self.source(Pixel::ZERO));
        let source = |pixel: i64| self.source(Pixel::splat(pixel)) - first;
        let columns: Vec<usize> = (0..high.x - low.x).map(|x| source(x).x as usize).collect();
        for y in 0..high.y - low.y {
            let (from, start) =
                (&picture.pixels[picture.index(source(y).with_x(0))..], canvas.index(low + Pixel::Y * y));
            if y > 0 && source(y).y == source(y - 1).y {
                let above = start - canvas.size().x as usize;
                canvas.pixels.copy_within(above..above + columns.len(), start);
            } else if self.zoom == 1.0 {
                canvas.pixels[start..][..columns.len()].copy_from_slice(&from[..columns.len()]);
            } else {
                canvas.pixels[start..].iter_mut().zip(&columns).for_each(|(pixel, column)| *pixel = from[*column]);
            }
        }
    }

    /// Draws over the viewport in the world's coordinates, on a canvas that is in the screen's.
    pub fn draw_over(&self, canvas: &mut Canvas, map: &Map, draw: impl FnOnce(&mut Canvas)) {
        let [low, high] = self.area();
        let (offset, scale) = (low - self.scroll + self.travelled * self.zoom, DVec2::splat(self.zoom));
        let outside =
            canvas.transform(&Transform { offset, scale, clip: Some([low, high - low]), ..Transform::default() });
        self.wrap(canvas, map);
        draw(canvas);
        canvas.space = outside;
    }

    /// Repeats what is drawn on a wrapped map, and clips it to the map on any axis that doesn't scroll.
    fn wrap(&self, canvas: &mut Canvas, map: &Map) {
        if map.wraps() {
            let ([low, high], extent) = (canvas.space.clip, map.extent());
            let edge = |corner: DVec2, open: Pixel| Pixel::select(self.crosses_seam, open, canvas.pixel_at(corner));
            let clip = canvas.clipped([edge(DVec2::ZERO, low), edge(extent, high)]).unwrap_or_default();
            canvas.space = Space { clip, lap: Some(extent * canvas.space.magnification()), ..canvas.space };
        }
    }

    /// Draws what belongs to the map's cells, once for each copy of the map that may show.
    pub(crate) fn each_map(&self, canvas: &mut Canvas, mut draw: impl FnMut(&mut Canvas)) {
        let (space, reach) = (canvas.space, Pixel::from(self.crosses_seam));
        for y in -reach.y..=reach.y {
            for x in -reach.x..=reach.x {
                let shift = Pixel::new(x, y).as_dvec2() * space.lap.unwrap_or_default();
                canvas.space = Space { corner: space.corner - shift, lap: None, ..space };
                draw(canvas);
            }
        }
        canvas.space = space;
    }

    pub(crate) fn travelled(&self) -> DVec2 {
        self.travelled
    }
}
