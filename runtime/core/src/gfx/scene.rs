//! Draws a world: layer by layer its tiles and entities, then the game's own view over them.

use std::cell::RefCell;
use std::rc::Rc;

use fearless_simd::{Simd, dispatch};
use glam::DVec2;

use super::{Canvas, Color, Pose, tiles};
use crate::defs::{Defs, KindDef, Look, Picture, ViewDef};
use crate::entities::{Row, Table};
use crate::map::{Cell, Map};
use crate::stats::{Phase, Stopwatch};
use crate::{Arg, Host, KindId, World};

/// One step of the drawing. They sort into the order in which they are drawn.
#[derive(Clone, Copy)]
struct Entry {
    layer: f32,
    /// Minus infinity for tiles, the lowest number for an entity without `y_sort`, else its `y`.
    depth: f32,
    serial: u64,
    subject: Subject,
}

#[derive(Clone, Copy)]
enum Subject {
    Tiles,
    Entity(Row),
    Particles(u32),
}

#[derive(Default)]
pub struct Renderer {
    entries: Vec<Entry>,
}

impl Renderer {
    pub fn draw(&mut self, host: &impl Host, canvas: &RefCell<Canvas>) {
        let mut stopwatch = Stopwatch::start(&host.world().borrow().stats);
        let defs = &*Rc::clone(&host.world().borrow().defs);
        {
            let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
            let background = world.scene().and_then(|scene| scene.view.background);
            canvas.clear(background.or_else(|| world.map.scenery()?.background).unwrap_or(Color::BLACK));
            canvas.show_world(world);
            self.list(world, canvas);
        }
        self.paint(host, defs, canvas, &self.entries);
        canvas.borrow_mut().use_screen_space();
        if host.world().borrow().game().is_some() {
            let game = Entry { layer: 0.0, depth: 0.0, serial: 0, subject: Subject::Entity(Row::new(KindId::GAME, 0)) };
            self.paint(host, defs, canvas, &[game]);
        }
        stopwatch.lap(&mut host.world().borrow_mut().stats, Phase::Draw);
    }

    fn list(&mut self, world: &World, canvas: &Canvas) {
        self.entries.clear();
        let of_tiles = |layer| Entry { layer, depth: f32::NEG_INFINITY, serial: 0, subject: Subject::Tiles };
        self.entries.extend(tiles::layers(world).into_iter().map(of_tiles));
        let [low, high] = canvas.visible();
        for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
            if def
                .states
                .iter()
                .all(|state| matches!(state.view.picture, Picture::Nothing) && state.view.draw.is_none())
            {
                continue;
            }
            for row in table.living() {
                let (view, look, position) =
                    (&def.states[table.states[row]].view, table.look(row, def), table.position(row));
                // A script may draw anywhere, and on a wrapped map so may a picture.
                let may_show = view.draw.is_some() || world.map.wraps() || {
                    let size = picture_size(view, def, &world.map);
                    let reach = pose(view, look, size).reach(size) + 1.0;
                    ((position + reach).cmpgt(low) & (position - reach).cmplt(high)).all()
                };
                if look.visible && may_show {
                    let depth = if view.y_sort { position.y as f32 } else { f32::MIN };
                    let (serial, subject) = (table.serials[row], Subject::Entity(Row::new(KindId::new(kind), row)));
                    self.entries.push(Entry { layer: view.layer as f32, depth, serial, subject });
                }
            }
        }
        for (index, layer) in (0..).zip(world.particles.layers()) {
            self.entries.push(Entry {
                layer,
                depth: f32::INFINITY,
                serial: index.into(),
                subject: Subject::Particles(index),
            });
        }
        self.entries.sort_unstable_by_key(|entry| {
            (u128::from(ordered(entry.layer)) << 96)
                | (u128::from(ordered(entry.depth)) << 64)
                | u128::from(entry.serial)
        });
    }

    /// Pictures go in runs, between the entities that have a `draw` for the host to call.
    fn paint(&self, host: &impl Host, defs: &Defs, canvas: &RefCell<Canvas>, mut entries: &[Entry]) {
        while !entries.is_empty() {
            let (scripted, id) = {
                let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
                let done = dispatch!(canvas.simd, simd => canvas.pictures(simd, world, entries));
                let last = entries[done - 1].subject;
                entries = &entries[done..];
                let Subject::Entity(row) = last else { continue };
                let table = world.table(row);
                (&defs.kinds[row.kind].states[table.states[row.index()]].view.draw, table.ids[row.index()])
            };
            if let Some(Err(error)) = scripted.as_ref().map(|draw| host.call(draw, &[Arg::Entity(id)])) {
                host.report(error);
            }
        }
    }
}

/// An integer that sorts as the number does.
#[inline]
fn ordered(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

#[inline(always)]
fn picture_size(view: &ViewDef, def: &KindDef, map: &Map) -> DVec2 {
    match &view.picture {
        Picture::Sprite(sheet) => sheet.frame_size().as_dvec2(),
        _ => def.half.map_or(map.tile_size(), |half| half * 2.0),
    }
}

#[inline(always)]
pub(super) fn pose(view: &ViewDef, look: &Look, size: DVec2) -> Pose {
    Pose::new(look, view.origin.unwrap_or(size / 2.0))
}

impl Canvas {
    pub(super) fn show_world(&mut self, world: &World) {
        let origin = world.camera.target.and_then(|id| world.entities.find(id)).map_or(DVec2::ZERO, |row| {
            let view = &world.state(row).view;
            view.origin.unwrap_or(picture_size(view, world.kind(row), &world.map) / 2.0)
        });
        self.use_world_space(world.camera.corner(world.tick, origin), world.map.wraps().then(|| world.map.extent()));
    }

    /// The corners of the part of the world that shows.
    pub(super) fn visible(&self) -> [DVec2; 2] {
        self.clip.map(|pixel| pixel.as_dvec2() + self.corner)
    }

    /// The cells that show, and those within `margin` pixels of showing.
    pub(super) fn visible_cells(&self, map: &Map, margin: f64) -> impl Iterator<Item = Cell> + use<> {
        let [low, high] = self.visible();
        let (low, high) = (map.cell(low - margin).max(Cell::ZERO), (map.cell(high + margin) + 1).min(map.size()));
        (low.y..high.y).flat_map(move |row| (low.x..high.x).map(move |col| Cell::new(col, row)))
    }

    /// Draws entries up to and including the first that has a `draw`, and says how many that was.
    #[inline(always)]
    fn pictures<S: Simd>(&mut self, simd: S, world: &World, entries: &[Entry]) -> usize {
        for (index, entry) in entries.iter().enumerate() {
            let row = match entry.subject {
                Subject::Entity(row) => row,
                Subject::Tiles => {
                    self.tiles(simd, world, entry.layer);
                    continue;
                }
                Subject::Particles(burst) => {
                    world.particles.draw(burst as usize, self);
                    continue;
                }
            };
            let (def, table) = (world.kind(row), world.table(row));
            let view = &def.states[table.states[row.index()]].view;
            self.entity(simd, &world.map, def, view, table, row.index());
            if view.draw.is_some() {
                return index + 1;
            }
        }
        entries.len()
    }

    #[inline(always)]
    fn entity<S: Simd>(&mut self, simd: S, map: &Map, def: &KindDef, view: &ViewDef, table: &Table, row: usize) {
        let (look, size) = (table.look(row, def), picture_size(view, def, map));
        let (pose, frame, position) = (pose(view, look, size), view.frame(look, table.clock), table.position(row));
        let reach = if map.wraps() { pose.reach(size) } else { DVec2::ZERO };
        if map.wraps() && (position.cmplt(reach) | (position + reach).cmpgt(map.extent())).any() {
            self.picture_over_edge(map, view, frame, size, map.wrap(position), &pose);
        } else {
            self.picture(simd, view, frame, size, position, &pose);
        }
    }

    /// What hangs over one edge of a wrapped map comes in at the other.
    #[inline(never)]
    fn picture_over_edge(&mut self, map: &Map, view: &ViewDef, frame: u32, size: DVec2, position: DVec2, pose: &Pose) {
        let shift = DVec2::select(position.cmplt(map.extent() / 2.0), map.extent(), -map.extent());
        for copy in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
            self.any_picture(view, frame, size, position + shift * copy, pose);
        }
    }

    #[inline(always)]
    pub(super) fn picture<S: Simd>(
        &mut self,
        simd: S,
        view: &ViewDef,
        frame: u32,
        size: DVec2,
        position: DVec2,
        pose: &Pose,
    ) {
        match &view.picture {
            // The usual case is inlined into the loop over them all, and the others are kept out of it.
            Picture::Sprite(sheet) if pose.is_plain() => self.upright(simd, sheet, frame, position, pose),
            _ => self.any_picture(view, frame, size, position, pose),
        }
    }

    #[inline(never)]
    fn any_picture(&mut self, view: &ViewDef, frame: u32, size: DVec2, position: DVec2, pose: &Pose) {
        match &view.picture {
            Picture::Nothing => {}
            Picture::Box(color) => self.posed_box(size, *color, position, pose),
            Picture::Sprite(sheet) => self.sprite(sheet, frame, position, pose),
        }
    }
}
