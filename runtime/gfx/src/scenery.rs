//! The art that comes with a map from an editor: planes of cells, free-standing pictures and backdrops.
//!
//! Scenery is only looked at, and play never changes it. It remembers the tile that each cell was
//! authored with, so a cell that holds another now shows that tile's art in place of its own.

use fearless_simd::{Simd, dispatch};
use glam::{BVec2, DVec2};

use crate::{Canvas, Color, Pose, Sheet};
use snout_sim::defs::{Animation, Look, Picture};
use snout_sim::map::{Cell, Map};
use snout_sim::{EntityId, TileId, World};

/// An index into [`Scenery::stamps`].
pub type StampId = u32;
pub const NO_STAMP: StampId = StampId::MAX;

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    pub background: Option<Color>,
    /// Where the middle of the view is when parallax shifts nothing.
    pub parallax_origin: DVec2,
    /// Whether columns, and rows, are drawn from the last to the first.
    pub backwards: BVec2,
    pub stamps: Vec<Stamp>,
    /// From the back to the front.
    pub planes: Vec<Plane>,
    /// The tile of each cell in the map's file.
    pub authored: Vec<TileId>,
    /// Whether each cell has art for its authored tile.
    pub pictured: Vec<bool>,
    /// For each tile, the plane and the stamp that show it where a script has put it.
    pub stand_ins: Vec<Option<(usize, StampId)>>,
}

/// A picture that is already cut out, flipped and stretched, so that drawing it is a plain copy.
#[derive(Clone, Debug)]
pub struct Stamp {
    pub sheet: Sheet,
    pub animation: Option<Animation>,
    /// From the bottom left corner of its cell to its own top left.
    pub offset: DVec2,
    /// Whether it is a tile's art, and so disappears with the tile.
    pub is_tile: bool,
}

#[derive(Clone, Debug)]
pub struct Plane {
    pub layer: f32,
    pub offset: DVec2,
    /// How fast it scrolls as the camera moves: 1 is with the world.
    pub parallax: DVec2,
    pub tint: Color,
    pub content: Content,
    /// Entities that have no picture of their own, and show the one that they were placed with.
    pub worn: Vec<(EntityId, StampId)>,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A stamp for each cell. They all lie within `reach` of their cells' bottom left corners.
    Cells {
        stamps: Vec<StampId>,
        reach: [DVec2; 2],
    },
    Props(Vec<Prop>),
    Backdrop {
        sheet: Sheet,
        repeats: BVec2,
    },
}

/// A picture that is placed freely.
#[derive(Clone, Debug)]
pub struct Prop {
    pub stamp: StampId,
    pub position: DVec2,
    /// The pixel of the stamp that is at the position, and that it rotates about.
    pub origin: DVec2,
    pub rotation: f64,
    pub alpha: f64,
    /// The index of the cell whose tile it is the art for, if any.
    pub cell: Option<usize>,
}

impl Stamp {
    pub fn size(&self) -> DVec2 {
        self.sheet.frame_size().as_dvec2()
    }

    /// Grows the reach of a plane's cells to include it.
    pub fn widen(&self, [low, high]: &mut [DVec2; 2]) {
        (*low, *high) = (low.min(self.offset), high.max(self.offset + self.size()));
    }

    #[inline]
    fn frame(&self, clock: u32) -> u32 {
        self.animation.as_ref().map_or(0, |animation| animation.frame(clock))
    }
}

impl Scenery {
    /// Whether it has the art for a cell that holds `tile`.
    #[inline]
    pub(crate) fn has_art(&self, index: usize, tile: TileId) -> bool {
        if self.authored[index] == tile { self.pictured[index] } else { self.stand_in(tile).is_some() }
    }

    #[inline]
    fn stand_in(&self, tile: TileId) -> Option<(usize, StampId)> {
        *self.stand_ins.get(tile.index())?
    }
}

impl Canvas {
    /// Draws the planes of one layer.
    pub(crate) fn scenery(&mut self, world: &World, scenery: &Scenery, layer: f32) {
        let travel = self.corner + self.size().as_dvec2() / 2.0 - scenery.parallax_origin;
        for (number, plane) in scenery.planes.iter().enumerate().filter(|(_, plane)| plane.layer == layer) {
            let shift = plane.offset + travel * (1.0 - plane.parallax);
            let pose = Pose::new(&Look { tint: plane.tint, ..Look::default() }, DVec2::ZERO);
            let painter = Painter { scenery, number, shift, pose, clock: world.tick };
            match &plane.content {
                Content::Cells { stamps, reach } => {
                    dispatch!(self.simd, simd => painter.cells(simd, self, &world.map, stamps, *reach))
                }
                Content::Props(props) => props.iter().for_each(|prop| painter.prop(self, &world.map, prop)),
                Content::Backdrop { sheet, repeats } => painter.backdrop(self, sheet, *repeats),
            }
            plane.worn.iter().for_each(|(entity, stamp)| painter.entity(self, world, *entity, *stamp));
        }
    }
}

/// Draws one plane.
struct Painter<'a> {
    scenery: &'a Scenery,
    number: usize,
    shift: DVec2,
    pose: Pose,
    clock: u32,
}

impl Painter<'_> {
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, canvas: &mut Canvas, map: &Map, stamps: &[StampId], reach: [DVec2; 2]) {
        let Scenery { backwards, authored, .. } = self.scenery;
        let start = self.shift + map.tile_size().with_x(0.0);
        let [low, high] = canvas.visible().map(|corner| corner - start);
        let first = (map.cell(low - reach[1]) + 1).max(Cell::ZERO);
        let last = map.cell(high - reach[0]).min(map.size() - 1);
        for y in 0..=last.y - first.y {
            let row = if backwards.y { last.y - y } else { first.y + y };
            for x in 0..=last.x - first.x {
                let cell = Cell::new(if backwards.x { last.x - x } else { first.x + x }, row);
                let index = row as usize * map.cols() + cell.x as usize;
                let (tile, corner) = (map.tiles()[index], start + cell.as_dvec2() * map.tile_size());
                let mut art = [stamps[index], NO_STAMP].map(|id| self.scenery.stamps.get(id as usize));
                if tile != authored[index] {
                    let stand_in = self.scenery.stand_in(tile).filter(|(plane, _)| *plane == self.number);
                    art = [art[0].filter(|it| !it.is_tile), stand_in.map(|(_, id)| &self.scenery.stamps[id as usize])];
                }
                for stamp in art.into_iter().flatten() {
                    canvas.upright(simd, &stamp.sheet, stamp.frame(self.clock), corner + stamp.offset, &self.pose);
                }
            }
        }
    }

    fn prop(&self, canvas: &mut Canvas, map: &Map, prop: &Prop) {
        if prop.cell.is_some_and(|index| map.tiles()[index] != self.scenery.authored[index]) {
            return;
        }
        let look = Look { rotation: prop.rotation, alpha: prop.alpha, tint: self.pose.tint, ..Look::default() };
        self.stamp(canvas, prop.stamp, prop.position + self.shift, &Pose::new(&look, prop.origin));
    }

    fn entity(&self, canvas: &mut Canvas, world: &World, entity: EntityId, stamp: StampId) {
        let Some(row) = world.entities.find_alive(entity) else { return };
        let (view, look) = (&world.state(row).view, world.table(row).look(row.index(), world.kind(row)));
        if look.visible && !world.kind(row).dormant && matches!(view.picture, Picture::Nothing) && view.draw.is_none() {
            let origin = view.origin.unwrap_or(self.scenery.stamps[stamp as usize].size() / 2.0);
            let look = Look { tint: look.tint.times(self.pose.tint), ..*look };
            self.stamp(canvas, stamp, world.position(row), &Pose::new(&look, origin));
        }
    }

    fn stamp(&self, canvas: &mut Canvas, stamp: StampId, position: DVec2, pose: &Pose) {
        let (stamp, [low, high]) = (&self.scenery.stamps[stamp as usize], canvas.visible());
        let reach = pose.reach(stamp.size()) + 1.0;
        if ((position + reach).cmpgt(low) & (position - reach).cmplt(high)).all() {
            canvas.sprite(&stamp.sheet, stamp.frame(self.clock), position, pose);
        }
    }

    fn backdrop(&self, canvas: &mut Canvas, sheet: &Sheet, repeats: BVec2) {
        let (size, corner) = (sheet.frame_size().as_dvec2(), (self.shift + 0.5).floor());
        let [first, last] =
            canvas.visible().map(|it| DVec2::select(repeats, (it - corner) / size, DVec2::ZERO).floor().as_i64vec2());
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                canvas.sprite(sheet, 0, corner + Cell::new(x, y).as_dvec2() * size, &self.pose);
            }
        }
    }
}
