//! The art that comes with a map from an editor: planes of cells, free-standing pictures and backdrops.
//!
//! Scenery is only looked at, and play never changes it. It remembers the tile that each cell was
//! authored with, so a cell that holds another now shows that tile's art in place of its own.

use fearless_simd::{Simd, dispatch};
use glam::{BVec2, DVec2};

use crate::scene::Scene;
use crate::sprite::FramePixels;
use crate::{Canvas, Color, Pose, Sheet};
use snout_sim::defs::{Animation, Picture};
use snout_sim::map::{Cell, Map};
use snout_sim::{EntityId, TileId};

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
    pub(crate) fn scenery(&mut self, scene @ Scene { world, projection, .. }: Scene, scenery: &Scenery, layer: f32) {
        let (map, travel) = (&world.map, projection.center() - scenery.parallax_origin);
        for (number, plane) in scenery.planes.iter().enumerate().filter(|(_, plane)| plane.layer == layer) {
            let shift = plane.offset + travel * (1.0 - plane.parallax);
            // On a wrapped map a plane repeats, so whole laps of parallax make no difference.
            let laps = DVec2::select(projection.crosses_seam, (shift / map.extent()).round(), DVec2::ZERO);
            let pose = Pose::PLAIN.tinted(plane.tint);
            let painter = Painter { scenery, number, shift: shift - laps * map.extent(), pose, clock: world.tick };
            match &plane.content {
                Content::Cells { stamps, reach } => projection.each_map(
                    self,
                    |canvas| dispatch!(canvas.simd, simd => painter.cells(simd, canvas, map, stamps, *reach)),
                ),
                Content::Props(props) => {
                    projection.each_map(self, |canvas| props.iter().for_each(|prop| painter.prop(canvas, map, prop)))
                }
                Content::Backdrop { sheet, repeats } => {
                    // It has no seam, so it goes by how far the camera has really travelled.
                    let lap = self.space.lap.take();
                    let shift = shift - DVec2::select(*repeats, projection.travelled(), laps * map.extent());
                    Painter { shift, ..painter }.backdrop(self, sheet, *repeats);
                    self.space.lap = lap;
                }
            }
            plane.worn.iter().for_each(|(entity, stamp)| painter.entity(self, scene, *entity, *stamp));
        }
    }
}

/// Draws one plane.
#[derive(Clone, Copy)]
struct Painter<'a> {
    scenery: &'a Scenery,
    number: usize,
    shift: DVec2,
    pose: Pose<'a>,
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
                    let frame = FramePixels::new(&stamp.sheet, stamp.frame(self.clock));
                    if frame.is_copied(&self.pose) {
                        canvas.copy_frame(simd, &frame, corner + stamp.offset, &Pose::PLAIN);
                    } else {
                        canvas.frame(&frame, corner + stamp.offset, &self.pose);
                    }
                }
            }
        }
    }

    fn prop(&self, canvas: &mut Canvas, map: &Map, prop: &Prop) {
        if prop.cell.is_some_and(|index| map.tiles()[index] != self.scenery.authored[index]) {
            return;
        }
        let pose = Pose { origin: prop.origin, rotation: prop.rotation, ..self.pose };
        let (stamp, position) = (&self.scenery.stamps[prop.stamp as usize], prop.position + self.shift);
        let (reach, [low, high]) = (pose.reach(stamp.size()) + 1.0, canvas.visible());
        if ((position + reach).cmpgt(low) & (position - reach).cmplt(high)).all() {
            canvas.sprite(
                &stamp.sheet,
                stamp.frame(self.clock),
                position,
                &pose.tinted(Color::WHITE.faded(prop.alpha)),
            );
        }
    }

    fn entity(&self, canvas: &mut Canvas, Scene { world, motion, .. }: Scene, entity: EntityId, stamp: StampId) {
        let Some(row) = world.entities.find_alive(entity) else { return };
        let (def, table, view) = (world.kind(row), world.table(row), &world.state(row).view);
        let (look, style) = (table.look(row.index(), def), table.style(row.index(), def));
        if look.visible && !def.dormant && style.picture == Picture::Nothing && view.draw.is_none() {
            let stamp = &self.scenery.stamps[stamp as usize];
            let pose = Pose::new(look, style, view.origin.unwrap_or(stamp.size() / 2.0)).tinted(self.pose.ink.tint);
            canvas.sprite(
                &stamp.sheet,
                stamp.frame(self.clock),
                motion.position(table, row.index(), &world.map),
                &pose,
            );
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
