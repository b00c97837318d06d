//! Draws a run of entities that have no `draw` of their own.

use fearless_simd::{Simd, dispatch};
use glam::DVec2;

use crate::Canvas;
use crate::draw_list::Entry;
use crate::figure::{Figure, has_usual_picture};
use crate::gallery::Sheets;
use crate::scene::{Motion, Scene};
use crate::sprite::{Cached, FramePixels};
use snout_sim::defs::KindDef;
use snout_sim::entities::{Row, Table};
use snout_sim::map::Map;
use snout_sim::{KindId, StateId};

/// Upright pictures that are worth a thread, and how many of those a rotated one costs.
const GRAIN: usize = 5000;
const ROTATED_WEIGHT: usize = 12;

/// The part of the world that drawing reads, which threads can share.
#[derive(Clone, Copy)]
struct SharedScene<'a> {
    sheets: &'a Sheets,
    kinds: &'a [KindDef],
    tables: &'a [Table],
    map: &'a Map,
    motion: Motion,
    /// See [`Canvas::single_copy_area`].
    single_copy: [DVec2; 2],
}

/// A figure at one frame, which neighbours in a run mostly share.
struct Prepared<'a> {
    /// `None` if it is one entity's own.
    key: Option<(KindId, StateId)>,
    figure: Figure<'a>,
    frame: u32,
    copied: Option<FramePixels<'a>>,
    cached: Option<Cached>,
    /// The positions at which it doesn't show across a wrapped map's seam.
    single_copy: [DVec2; 2],
}

impl<'a> SharedScene<'a> {
    #[inline(always)]
    fn key(&self, row: Row) -> Option<(KindId, StateId)> {
        let table = &self.tables[row.kind];
        let is_usual = table.looks.is_none() && has_usual_picture(&self.kinds[row.kind], table, row.index());
        is_usual.then(|| (row.kind, table.states[row.index()]))
    }

    #[inline(always)]
    fn prepare(&self, row: Row, key: Option<(KindId, StateId)>) -> Prepared<'a> {
        let (def, table, row) = (&self.kinds[row.kind], &self.tables[row.kind], row.index());
        let figure = Figure::of_row(self.sheets, def, table, row, self.map);
        let frame = def.states[table.states[row]].view.frame(table.look(row, def), table.clock);
        let ([low, high], reach) = (self.single_copy, figure.reach());
        Prepared {
            key,
            frame,
            copied: figure.copied(frame),
            cached: None,
            single_copy: [low + reach, high - reach],
            figure,
        }
    }
}

/// A long run is split into bands of the canvas, one for each thread. All but the first use one of the `spares`.
pub(crate) fn draw(
    Scene { world, sheets, motion, .. }: Scene,
    run: &[Entry],
    canvas: &mut Canvas,
    spares: &mut Vec<Canvas>,
) {
    let (kinds, tables, single_copy) = (&world.defs.kinds, &world.entities.tables, canvas.single_copy_area());
    let scene = SharedScene { sheets, kinds, tables, map: &world.map, motion, single_copy };
    let first = run.first().and_then(Entry::row);
    let is_rotated = first.is_some_and(|row| !Figure::of(sheets, world, row).pose.is_upright());
    let parts = world.workers.parts(run.len() * if is_rotated { ROTATED_WEIGHT } else { 1 }, GRAIN);
    canvas.in_bands(&world.workers, parts, spares, |band| {
        dispatch!(band.simd, simd => band.entities(simd, scene, run));
    });
}

impl Canvas {
    /// The part of the world that doesn't also show a lap away, across a wrapped map's seam.
    pub(crate) fn single_copy_area(&self) -> [DVec2; 2] {
        let [low, high] = self.visible();
        self.space.lap.map_or([DVec2::MIN, DVec2::MAX], |lap| [high - lap, low + lap])
    }

    #[inline(always)]
    fn entities<S: Simd>(&mut self, simd: S, scene: SharedScene, entries: &[Entry]) {
        let [top, bottom] = self.visible().map(|corner| corner.y as f32);
        let lap = self.space.lap.take();
        let mut last: Option<Prepared> = None;
        for entries in entries.chunks(64) {
            // A bitmask of those in this band avoids a branch misprediction for each.
            let shows = |entry: &Entry| u64::from((entry.span[1] >= top) & (entry.span[0] <= bottom));
            let mut shown = entries.iter().rev().fold(0, |shown, entry| shown << 1 | shows(entry));
            while shown != 0 {
                if let Some(row) = entries[shown.trailing_zeros() as usize].row() {
                    let key = scene.key(row);
                    last.take_if(|last| key.is_none() || last.key != key);
                    let Prepared { figure, frame, copied, cached, single_copy: [low, high], .. } = last
                        .get_or_insert_with(
                            #[inline(always)]
                            || scene.prepare(row, key),
                        );
                    let position = scene.motion.position(&scene.tables[row.kind], row.index(), scene.map);
                    let repeats = (position.cmplt(*low) | position.cmpgt(*high)).any();
                    match copied {
                        Some(pixels) if !repeats => self.copy_frame(simd, pixels, position, &figure.pose),
                        _ => {
                            self.space.lap = lap.filter(|_| repeats);
                            if !cached.is_some_and(
                                #[inline(always)]
                                |cached| self.draw_cached(simd, cached, position),
                            ) {
                                *cached = self.any_figure(figure, *frame, position);
                            }
                        }
                    }
                }
                shown &= shown - 1;
            }
        }
        self.space.lap = lap;
    }
}
