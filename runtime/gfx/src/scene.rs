//! Draws a world: layer by layer its tiles and entities, then the game's own view over them.

use std::cell::RefCell;
use std::rc::Rc;

use fearless_simd::dispatch;
use glam::DVec2;
use smallvec::SmallVec;

use crate::crowd::Crowd;
use crate::figure::{picture_size, pose};
use crate::scenery::Scenery;
use crate::{Canvas, Color, Gallery, tiles};
use snout_sim::defs::{Defs, Look, Picture, ViewDef};
use snout_sim::entities::Row;
use snout_sim::map::{Cell, Map};
use snout_sim::stats::{Phase, Stopwatch};
use snout_sim::{Arg, Host, KindId, World};

/// One step of the drawing. They sort into the order in which they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    layer: f32,
    /// Minus infinity for tiles, the lowest number for an entity without `y_sort`, else its `y`.
    depth: f32,
    serial: u64,
    subject: Subject,
    /// The top and bottom of what it may cover, in the world.
    pub span: [f32; 2],
}

impl Entry {
    #[inline(always)]
    pub fn row(&self) -> Option<Row> {
        if let Subject::Entity(row) = self.subject { Some(row) } else { None }
    }
}

const ANYWHERE: [f32; 2] = [f32::MIN, f32::MAX];

#[derive(Clone, Copy)]
enum Subject {
    Tiles,
    Entity(Row),
    Particles(u32),
}

#[derive(Default)]
pub struct Renderer {
    entries: Vec<Entry>,
    crowd: Crowd,
}

impl Renderer {
    pub fn draw(&mut self, host: &impl Host, gallery: &Gallery, scenery: Option<&Scenery>, canvas: &RefCell<Canvas>) {
        let mut stopwatch = Stopwatch::start(&host.world().borrow().stats);
        let defs = &*Rc::clone(&host.world().borrow().defs);
        {
            let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
            let background = world.scene().and_then(|scene| scene.view.background);
            canvas.clear(background.or_else(|| scenery?.background).unwrap_or(Color::BLACK));
            canvas.show_world(world, gallery);
            self.list(world, gallery, scenery, canvas);
        }
        paint(host, defs, gallery, scenery, canvas, &mut self.crowd, &self.entries);
        canvas.borrow_mut().use_screen_space();
        if host.world().borrow().game().is_some() {
            let game = Entry {
                layer: 0.0,
                depth: 0.0,
                serial: 0,
                subject: Subject::Entity(Row::new(KindId::GAME, 0)),
                span: ANYWHERE,
            };
            paint(host, defs, gallery, scenery, canvas, &mut self.crowd, &[game]);
        }
        stopwatch.lap(&mut host.world().borrow_mut().stats, Phase::Draw);
    }

    fn list(&mut self, world: &World, gallery: &Gallery, scenery: Option<&Scenery>, canvas: &Canvas) {
        self.entries.clear();
        let of_tiles =
            |layer| Entry { layer, depth: f32::NEG_INFINITY, serial: 0, subject: Subject::Tiles, span: ANYWHERE };
        self.entries.extend(tiles::layers(world, scenery).into_iter().map(of_tiles));
        let ([low, high], wraps, extent) = (canvas.visible(), world.map.wraps(), world.map.extent());
        for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
            if def
                .states
                .iter()
                .all(|state| matches!(state.view.picture, Picture::Nothing) && state.view.draw.is_none())
            {
                continue;
            }
            let reach_of = |view: &ViewDef, look: &Look| {
                let size = picture_size(gallery, view, def, &world.map);
                pose(view, look, size).reach(size) + 1.0
            };
            let usual: SmallVec<[DVec2; 16]> =
                def.states.iter().map(|state| reach_of(&state.view, &state.view.look)).collect();
            for row in table.living() {
                let (state, position) = (table.states[row], table.position(row));
                let (view, look) = (&def.states[state].view, table.look(row, def));
                let reach = if table.looks.is_some() { reach_of(view, look) } else { usual[state.index()] };
                let (least, most) = (position - reach, position + reach);
                // A script may draw anywhere, and a picture over a wrapped map's edge shows at the other.
                let wraps_y = wraps & ((least.y < 0.0) | (most.y > extent.y));
                let shows_y = (most.y > low.y) & (least.y < high.y) | wraps_y;
                let shows_x = (most.x > low.x) & (least.x < high.x) | wraps & ((least.x < 0.0) | (most.x > extent.x));
                if look.visible & (shows_x & shows_y | view.draw.is_some()) {
                    let depth = if view.y_sort { position.y as f32 } else { f32::MIN };
                    let (serial, subject) = (table.serials[row], Subject::Entity(Row::new(KindId::new(kind), row)));
                    let span = if wraps_y { ANYWHERE } else { [least.y as f32, most.y as f32] };
                    self.entries.push(Entry { layer: view.layer as f32, depth, serial, subject, span });
                }
            }
        }
        for (index, layer) in (0..).zip(world.particles.layers()) {
            self.entries.push(Entry {
                layer,
                depth: f32::INFINITY,
                serial: index.into(),
                subject: Subject::Particles(index),
                span: ANYWHERE,
            });
        }
        self.entries.sort_unstable_by_key(|entry| {
            (u128::from(ordered(entry.layer)) << 96)
                | (u128::from(ordered(entry.depth)) << 64)
                | u128::from(entry.serial)
        });
    }
}

/// Entities' pictures go in runs, between the things that take the canvas to themselves.
fn paint(
    host: &impl Host,
    defs: &Defs,
    gallery: &Gallery,
    scenery: Option<&Scenery>,
    canvas: &RefCell<Canvas>,
    crowd: &mut Crowd,
    mut entries: &[Entry],
) {
    let any_scripted = defs.kinds[1..].iter().any(|kind| kind.states.iter().any(|state| state.view.draw.is_some()));
    while let Some(first) = entries.first() {
        let (scripted, id) = {
            let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
            let ends_run = |entry: &Entry| match entry.subject {
                Subject::Entity(row) => any_scripted && world.state(row).view.draw.is_some(),
                _ => true,
            };
            let run;
            (run, entries) = entries.split_at(if ends_run(first) {
                1
            } else {
                entries.iter().position(ends_run).unwrap_or(entries.len())
            });
            match run[run.len() - 1].subject {
                Subject::Tiles => {
                    dispatch!(canvas.simd, simd => canvas.tiles(simd, world, gallery, scenery, first.layer));
                    continue;
                }
                Subject::Particles(burst) => {
                    for (corner, size, color) in world.particles.squares(burst as usize) {
                        canvas.rect(corner, size, color, true);
                    }
                    continue;
                }
                Subject::Entity(row) => {
                    crowd.draw(world, gallery, canvas, run);
                    (
                        &defs.kinds[row.kind].states[world.table(row).states[row.index()]].view.draw,
                        world.entities.id(row),
                    )
                }
            }
        };
        if let Some(Err(error)) = scripted.as_ref().map(|draw| host.call(draw, &[Arg::Entity(id)])) {
            host.report(error);
        }
    }
}

/// An integer that sorts as the number does.
#[inline]
fn ordered(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

impl Canvas {
    pub(crate) fn show_world(&mut self, world: &World, gallery: &Gallery) {
        let origin = world.camera.target.and_then(|id| world.entities.find(id)).map_or(DVec2::ZERO, |row| {
            let view = &world.state(row).view;
            view.origin.unwrap_or(picture_size(gallery, view, world.kind(row), &world.map) / 2.0)
        });
        self.use_world_space(world.camera.corner(world.tick, origin), world.map.wraps().then(|| world.map.extent()));
    }

    /// The corners of the part of the world that shows.
    pub(crate) fn visible(&self) -> [DVec2; 2] {
        self.clip.map(|pixel| pixel.as_dvec2() + self.corner)
    }

    /// The cells that show, and those within `margin` pixels of showing.
    pub(crate) fn visible_cells(&self, map: &Map, margin: f64) -> impl Iterator<Item = Cell> + use<> {
        let [low, high] = self.visible();
        let (low, high) = (map.cell(low - margin).max(Cell::ZERO), (map.cell(high + margin) + 1).min(map.size()));
        (low.y..high.y).flat_map(move |row| (low.x..high.x).map(move |col| Cell::new(col, row)))
    }
}
