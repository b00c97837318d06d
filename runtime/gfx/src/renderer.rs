//! Draws a world: layer by layer its tiles and entities, then the game's own view over them.

use std::cell::RefCell;
use std::rc::Rc;

use fearless_simd::dispatch;

use crate::draw_list::{self, Entry, Subject};
use crate::scene::Scene;
use crate::scenery::Scenery;
use crate::{Canvas, Color, Gallery, crowd};
use snout_sim::stats::{Phase, Stopwatch};
use snout_sim::{Arg, Host};

/// Holds only scratch space, so a new one draws the same picture.
#[derive(Default)]
pub struct Renderer {
    entries: Vec<Entry>,
    /// A canvas for each thread that helps.
    spares: Vec<Canvas>,
}

impl Renderer {
    pub fn draw(&mut self, host: &impl Host, gallery: &Gallery, scenery: Option<&Scenery>, canvas: &RefCell<Canvas>) {
        let mut stopwatch = Stopwatch::start(&host.world().borrow().stats);
        {
            let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
            let background = world.scene().and_then(|state| state.view.background);
            canvas.clear(background.or_else(|| scenery?.background).unwrap_or(Color::BLACK));
            canvas.show_world(world, gallery);
            draw_list::build(&mut self.entries, Scene { world, gallery, scenery }, canvas);
        }
        self.paint(host, gallery, scenery, canvas);
        canvas.borrow_mut().use_screen_space();
        if host.world().borrow().game().is_some() {
            self.entries.clear();
            self.entries.push(Entry::GAME);
            self.paint(host, gallery, scenery, canvas);
        }
        stopwatch.lap(&mut host.world().borrow_mut().stats, Phase::Draw);
    }

    /// Draws the entries. Entities go in runs, which end at tiles, at particles and at an entity with a `draw`.
    /// The world and the canvas are borrowed for one run at a time, since a `draw` uses both.
    fn paint(&mut self, host: &impl Host, gallery: &Gallery, scenery: Option<&Scenery>, canvas: &RefCell<Canvas>) {
        let defs = &*Rc::clone(&host.world().borrow().defs);
        let any_scripted = defs.kinds[1..].iter().any(|kind| kind.states.iter().any(|state| state.view.draw.is_some()));
        let mut entries = &self.entries[..];
        while let Some(first) = entries.first() {
            let (scripted, id) = {
                let (world, canvas) = (&*host.world().borrow(), &mut *canvas.borrow_mut());
                let scene = Scene { world, gallery, scenery };
                let ends_run =
                    |entry: &Entry| entry.row().is_none_or(|row| any_scripted && world.state(row).view.draw.is_some());
                let length = entries.iter().position(ends_run).unwrap_or(entries.len()).max(1);
                let run;
                (run, entries) = entries.split_at(length);
                match run[length - 1].subject {
                    Subject::Tiles => {
                        dispatch!(canvas.simd, simd => canvas.tiles(simd, scene, first.layer));
                        continue;
                    }
                    Subject::Particles(burst) => {
                        for (corner, size, color) in world.particles.squares(burst as usize) {
                            canvas.rect(corner, size, color, true);
                        }
                        continue;
                    }
                    Subject::Entity(row) => {
                        crowd::draw(scene, run, canvas, &mut self.spares);
                        let state = &defs.kinds[row.kind].states[world.table(row).states[row.index()]];
                        (&state.view.draw, world.entities.id(row))
                    }
                }
            };
            if let Some(Err(error)) = scripted.as_ref().map(|draw| host.call(draw, &[Arg::Entity(id)])) {
                host.report(error);
            }
        }
    }
}
