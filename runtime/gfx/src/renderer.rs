//! Draws a frame: for each viewport, the world layer by layer and then its lighting; over those, the game's own view.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{DVec2, UVec2};

use crate::draw_list::{self, Entry, Subject};
use crate::figure::Figure;
use crate::scene::{Motion, Scene};
use crate::scenery::Scenery;
use crate::{Canvas, Color, Gallery, Projection, crowd};
use snout_sim::camera::Drawing;
use snout_sim::entities::Row;
use snout_sim::math::Bound;
use snout_sim::stats::{Phase, Stopwatch};
use snout_sim::{Arg, Callback, EntityId, Host, KindId, World};

/// Holds only scratch space and the tick share, so a new one draws the same picture.
#[derive(Default)]
pub struct Renderer {
    entries: Vec<Entry>,
    /// A canvas for each thread that helps.
    spares: Vec<Canvas>,
    /// For a viewport that is zoomed or is only part of the canvas.
    offscreen: Option<Canvas>,
    /// The share of a tick by which frames are behind the world, once there has been any.
    lag: Option<f64>,
}

/// What all of a frame is drawn with. The world and the canvas are borrowed briefly, since a `draw` uses both.
struct Stage<'a, H> {
    host: &'a H,
    gallery: &'a Gallery,
    scenery: Option<&'a Scenery>,
    canvas: &'a RefCell<Canvas>,
    background: Color,
}

impl Renderer {
    /// Draws what moves at this share of the way from the tick before, which is 0, to the latest, which is 1.
    pub fn set_tick_share(&mut self, share: f64) {
        let lag = (1.0 - share).at_least(0.0).at_most(1.0);
        self.lag = (lag > 0.0 || self.lag.is_some()).then_some(lag);
    }

    /// Whether the world should remember where things were, for [`Self::set_tick_share`].
    pub fn interpolates(&self) -> bool {
        self.lag.is_some()
    }

    pub fn draw(&mut self, host: &impl Host, gallery: &Gallery, scenery: Option<&Scenery>, canvas: &RefCell<Canvas>) {
        let world = host.world();
        let mut stopwatch = Stopwatch::start(&world.borrow().stats);
        let background = world.borrow().scene().and_then(|state| state.view.background);
        let background = background.or_else(|| scenery?.background).unwrap_or(Color::BLACK);
        let stage = Stage { host, gallery, scenery, canvas, background };
        let (lag, viewports) = (self.lag.unwrap_or(0.0), world.borrow().camera.viewports().len());
        for viewport in 0..viewports {
            world.borrow_mut().camera.drawing = Drawing { viewport: Some(viewport), lag };
            self.draw_viewport(&stage, viewport);
        }
        world.borrow_mut().camera.drawing.viewport = None;
        stage.draw_screen();
        world.borrow_mut().camera.drawing = Drawing::default();
        stopwatch.lap(&mut world.borrow_mut().stats, Phase::Draw);
    }

    fn draw_viewport<H: Host>(&mut self, stage: &Stage<H>, viewport: usize) {
        let (world, canvas) = (stage.host.world(), stage.canvas);
        let projection = Projection::new(&world.borrow(), stage.gallery, viewport);
        let motion = Motion::new(&world.borrow(), viewport, &projection);
        if projection.fills(&canvas.borrow()) {
            return self.draw_world(stage, &projection, motion);
        }
        // Scripts know of one canvas, so the offscreen one takes its place.
        let offscreen = self.offscreen.take().unwrap_or_else(|| Canvas::new(UVec2::ZERO, &world.borrow().workers));
        let mut screen = canvas.replace(offscreen);
        self.draw_world(stage, &projection, motion);
        if viewport == 0 {
            screen.clear(Color::BLACK);
        }
        projection.present(&canvas.borrow(), &mut screen);
        self.offscreen = Some(canvas.replace(screen));
    }

    /// Entities go in runs, which end at tiles, at particles and at an entity with a `draw`.
    fn draw_world<H: Host>(&mut self, stage: &Stage<H>, projection: &Projection, motion: Motion) {
        let (sheets, scenery) = (&*stage.gallery.sheets(), stage.scenery);
        let defs = &*Rc::clone(&stage.host.world().borrow().defs);
        let any_scripted = defs.kinds[1..].iter().any(|kind| kind.states.iter().any(|state| state.view.draw.is_some()));
        let space = stage.with(|world, canvas| {
            projection.prepare(canvas, &world.map);
            canvas.clear(stage.background);
            draw_list::build(&mut self.entries, Scene { world, sheets, scenery, projection, motion }, canvas);
            canvas.space
        });
        let mut entries = &self.entries[..];
        while let Some(first) = entries.first() {
            let script = stage.with(|world, canvas| {
                let scene = Scene { world, sheets, scenery, projection, motion };
                let ends_run =
                    |entry: &Entry| entry.row().is_none_or(|row| any_scripted && world.state(row).view.draw.is_some());
                let length = entries.iter().position(ends_run).unwrap_or(entries.len()).max(1);
                let run;
                (run, entries) = entries.split_at(length);
                match run[length - 1].subject {
                    Subject::Tiles => canvas.tiles(scene, first.layer),
                    Subject::Particles(burst) => canvas.burst(scene, burst as usize),
                    Subject::Entity(row) => {
                        crowd::draw(scene, run, canvas, &mut self.spares);
                        let table = world.table(row);
                        let draw = defs.kinds[row.kind].states[table.states[row.index()]].view.draw.as_ref()?;
                        // What it draws at `self.x, self.y` must stay on its picture.
                        canvas.space.corner += world.position(row) - motion.position(table, row.index(), &world.map);
                        return Some((draw, world.entities.id(row)));
                    }
                }
                None
            });
            if let Some((draw, id)) = script {
                stage.run(draw, id);
                stage.canvas.borrow_mut().space = space;
            }
        }
        stage.with(|world, canvas| {
            let scene = Scene { world, sheets, scenery, projection, motion };
            canvas.light(scene);
            let glowing = world.particles.bursts().enumerate().filter(|(_, burst)| burst.glows);
            glowing.for_each(|(index, _)| canvas.burst(scene, index));
            canvas.use_screen_space();
        });
    }
}

impl<H: Host> Stage<'_, H> {
    fn with<T>(&self, work: impl FnOnce(&World, &mut Canvas) -> T) -> T {
        work(&self.host.world().borrow(), &mut self.canvas.borrow_mut())
    }

    fn run(&self, draw: &Callback, id: EntityId) {
        if let Err(error) = self.host.call(draw, &[Arg::Entity(id)]) {
            self.host.report(error);
        }
    }

    /// The game's own view, and the fade over it or under it.
    fn draw_screen(&self) {
        let script = self.with(|world, canvas| {
            canvas.use_screen_space();
            fade(world, canvas, false);
            let (id, row) = (world.game()?, Row::new(KindId::GAME, 0));
            let (view, table) = (&world.state(row).view, world.table(row));
            let frame = view.frame(table.look(0, world.kind(row)), table.clock);
            canvas.any_figure(&Figure::of(&self.gallery.sheets(), world, row), frame, world.position(row));
            Some((view.draw.clone()?, id))
        });
        script.inspect(|(draw, id)| self.run(draw, *id));
        self.with(|world, canvas| fade(world, canvas, true));
    }
}

fn fade(world: &World, canvas: &mut Canvas, is_over_hud: bool) {
    let color = world.camera.fade_color();
    if color.alpha() != 0 && world.camera.fade_covers_hud == is_over_hud {
        canvas.rect(DVec2::ZERO, canvas.size().as_dvec2(), color, true);
    }
}
