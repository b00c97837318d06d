//! Draws a run of entities that have no `draw` of their own.

use fearless_simd::{Simd, dispatch};

use crate::draw_list::Entry;
use crate::figure::Figure;
use crate::scene::Scene;
use crate::{Canvas, Gallery};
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
    gallery: &'a Gallery,
    kinds: &'a [KindDef],
    tables: &'a [Table],
    map: &'a Map,
}

impl<'a> SharedScene<'a> {
    /// Rows with the same key can share one `Figure`, as neighbours in a run mostly do.
    #[inline(always)]
    fn figure_key(&self, row: Row) -> Option<(KindId, StateId)> {
        let table = &self.tables[row.kind];
        table.looks.is_none().then(|| (row.kind, table.states[row.index()]))
    }

    #[inline(always)]
    fn figure(&self, row: Row) -> Figure<'a> {
        Figure::new(self.gallery, &self.kinds[row.kind], &self.tables[row.kind], row.index(), self.map)
    }
}

/// A long run is split into bands of the canvas, one for each thread. All but the first use one of the `spares`.
pub(crate) fn draw(Scene { world, gallery, .. }: Scene, run: &[Entry], canvas: &mut Canvas, spares: &mut Vec<Canvas>) {
    let scene = SharedScene { gallery, kinds: &world.defs.kinds, tables: &world.entities.tables, map: &world.map };
    let is_rotated = run.first().and_then(Entry::row).is_some_and(|row| !scene.figure(row).pose.is_plain());
    let parts = world.workers.parts(run.len() * if is_rotated { ROTATED_WEIGHT } else { 1 }, GRAIN);
    canvas.in_bands(&world.workers, parts, spares, |band| {
        dispatch!(band.simd, simd => band.entities(simd, scene, run));
    });
}

impl Canvas {
    #[inline(always)]
    fn entities<S: Simd>(&mut self, simd: S, scene: SharedScene, entries: &[Entry]) {
        let [top, bottom] = self.visible().map(|corner| corner.y as f32);
        let mut last: Option<(Option<(KindId, StateId)>, Figure)> = None;
        for entries in entries.chunks(64) {
            // A bitmask of those in this band avoids a branch misprediction for each.
            let shows = |entry: &Entry| u64::from((entry.span[1] >= top) & (entry.span[0] <= bottom));
            let mut shown = entries.iter().rev().fold(0, |shown, entry| shown << 1 | shows(entry));
            while shown != 0 {
                if let Some(row) = entries[shown.trailing_zeros() as usize].row() {
                    let figure_key = scene.figure_key(row);
                    last.take_if(|(last, _)| figure_key.is_none() || *last != figure_key);
                    let (_, figure) = last.get_or_insert_with(|| (figure_key, scene.figure(row)));
                    self.figure(simd, scene.map, figure, scene.tables[row.kind].position(row.index()));
                }
                shown &= shown - 1;
            }
        }
    }
}
