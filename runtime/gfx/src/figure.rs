//! The picture of one entity or tile, and how it is posed.

use fearless_simd::Simd;
use glam::{DVec2, UVec2};

use crate::gallery::Sheets;
use crate::sprite::{Cached, FramePixels};
use crate::{Canvas, Color, Pose, Sheet};
use snout_sim::World;
use snout_sim::defs::{KindDef, Look, Outline, Picture, Style, ViewDef};
use snout_sim::entities::{Row, Table};
use snout_sim::map::Map;
use snout_sim::math::Bound;
use snout_sim::shape::Shape;

#[derive(Clone, Copy)]
enum Art<'a> {
    Nothing,
    Solid(Color, Silhouette),
    Sprite(&'a Sheet),
}

/// What a view's `color` fills.
#[derive(Clone, Copy)]
pub(crate) enum Silhouette {
    Body(Shape),
    /// A cell's size, and the heights at its left and right as shares of it.
    Slope(DVec2, [f64; 2]),
}

impl Silhouette {
    #[inline(always)]
    pub fn of_tile(size: DVec2, slope: Option<[f64; 2]>) -> Self {
        slope.map_or(Self::Body(Shape::Box(size / 2.0)), |heights| Self::Slope(size, heights))
    }

    #[inline(always)]
    fn size(self) -> DVec2 {
        match self {
            Self::Body(shape) => shape.half() * 2.0,
            Self::Slope(size, _) => size,
        }
    }
}

/// All that drawing an entity or a tile takes, but its frame and its position.
pub(crate) struct Figure<'a> {
    art: Art<'a>,
    size: DVec2,
    pub pose: Pose<'a>,
}

impl<'a> Figure<'a> {
    #[inline(always)]
    pub fn new(
        sheets: &'a Sheets,
        view: &'a ViewDef,
        look: &Look,
        style: &'a Style,
        silhouette: impl Fn() -> Silhouette,
    ) -> Self {
        let art = match &style.picture {
            Picture::Nothing => Art::Nothing,
            Picture::Box(color) => Art::Solid(*color, silhouette()),
            Picture::Sprite(_) => sheets.of_view(view, style).map_or(Art::Nothing, Art::Sprite),
        };
        let (size, pivot) = match art {
            Art::Sprite(sheet) => (sheet.frame_size().as_dvec2(), sheet.image.origin()),
            Art::Solid(_, silhouette) => (silhouette.size(), None),
            Art::Nothing => (silhouette().size(), None),
        };
        Self { art, size, pose: Pose::new(look, style, view.origin.or(pivot).unwrap_or(size / 2.0)) }
    }

    #[inline(always)]
    pub fn of_row(sheets: &'a Sheets, def: &'a KindDef, table: &'a Table, row: usize, map: &Map) -> Self {
        let view = &def.states[table.states[row]].view;
        let silhouette = || Silhouette::Body(table.shape(row, def).unwrap_or(Shape::Box(map.tile_size() / 2.0)));
        Self::new(sheets, view, table.look(row, def), table.style(row, def), silhouette)
    }

    pub fn of(sheets: &'a Sheets, world: &'a World, row: Row) -> Self {
        Self::of_row(sheets, world.kind(row), world.table(row), row.index(), &world.map)
    }

    /// How far from its position it can reach.
    #[inline(always)]
    pub fn reach(&self) -> DVec2 {
        self.pose.reach(self.size)
    }

    /// The pixels of a frame, if drawing it is a plain copy.
    #[inline(always)]
    pub fn copied(&self, frame: u32) -> Option<FramePixels<'a>> {
        let Art::Sprite(sheet) = self.art else { return None };
        Some(FramePixels::new(sheet, frame)).filter(|pixels| pixels.is_copied(&self.pose))
    }
}

/// Whether a row has the same figure as any other in its state, but for its look.
#[inline(always)]
pub(crate) fn has_usual_picture(def: &KindDef, table: &Table, row: usize) -> bool {
    def.outline != Outline::Varying && table.own_style(row).is_none()
}

impl Canvas {
    /// Draws a figure in a space that is the world's, with no laps.
    #[inline(always)]
    pub(crate) fn figure<S: Simd>(&mut self, simd: S, figure: &Figure, frame: u32, position: DVec2) {
        // The usual case is inlined into the loop over them all, and the others are kept out of it.
        match figure.copied(frame) {
            Some(pixels) => self.copy_frame(simd, &pixels, position, &figure.pose),
            None => _ = self.any_figure(figure, frame, position),
        }
    }

    /// Returns a quicker way to draw the same again, if there is one.
    #[inline(never)]
    pub(crate) fn any_figure(
        &mut self,
        Figure { art, size, pose }: &Figure,
        frame: u32,
        position: DVec2,
    ) -> Option<Cached> {
        match *art {
            Art::Nothing => {}
            Art::Sprite(sheet) => return self.sprite_to_repeat(sheet, frame, position, pose),
            Art::Solid(color, Silhouette::Body(Shape::Box(_))) => self.posed_box(*size, color, position, pose),
            Art::Solid(color, Silhouette::Body(Shape::Round { radius, arm })) => {
                let per_length = arm / arm.length_squared().at_least(1e-9);
                self.solid(*size, color, position, pose, |point| {
                    point.distance_squared(arm * point.dot(per_length).clamp(0.0, 1.0)) <= radius * radius
                });
            }
            Art::Solid(color, Silhouette::Slope(cell, [left, right])) => {
                self.solid(cell, color, position, pose, |point| {
                    0.5 - point.y / cell.y <= left + (right - left) * (0.5 + point.x / cell.x)
                })
            }
        }
        None
    }

    /// Fills the points that a shape `covers`, which are given from the middle of its box.
    fn solid(&mut self, size: DVec2, color: Color, position: DVec2, pose: &Pose, covers: impl Fn(DVec2) -> bool) {
        let size = (size + 0.5).as_uvec2().max(UVec2::ONE);
        let first = 0.5 - size.as_dvec2() / 2.0;
        let texels = |x, y| if covers(first + UVec2::new(x, y).as_dvec2()) { color } else { Color::CLEAR };
        self.picture(size, position, pose, &texels);
    }
}
