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

/// Upright pictures that are worth a thread, and how many of those a turned one costs.
const GRAIN: usize = 5000;
const TURNED_WEIGHT: usize = 12;

/// The part of the world that drawing reads, which threads can share.
#[derive(Clone, Copy)]
struct Cast<'a> {
    gallery: &'a Gallery,
    kinds: &'a [KindDef],
    tables: &'a [Table],
    map: &'a Map,
}

impl<'a> Cast<'a> {
    /// Rows with the same answer look alike, as neighbours in a run mostly do.
    #[inline(always)]
    fn likeness(&self, row: Row) -> Option<(KindId, StateId)> {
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
    let cast = Cast { gallery, kinds: &world.defs.kinds, tables: &world.entities.tables, map: &world.map };
    let is_turned = run.first().and_then(Entry::row).is_some_and(|row| !cast.figure(row).pose.is_plain());
    let parts = world.workers.parts(run.len() * if is_turned { TURNED_WEIGHT } else { 1 }, GRAIN);
    canvas.in_bands(&world.workers, parts, spares, |band| {
        dispatch!(band.simd, simd => band.entities(simd, cast, run));
    });
}

impl Canvas {
    #[inline(always)]
    fn entities<S: Simd>(&mut self, simd: S, cast: Cast, entries: &[Entry]) {
        let [top, bottom] = self.visible().map(|corner| corner.y as f32);
        let mut last: Option<(Option<(KindId, StateId)>, Figure)> = None;
        for entries in entries.chunks(64) {
            // Whether each is in this band would be a coin toss for a branch.
            let shows = |entry: &Entry| u64::from((entry.span[1] >= top) & (entry.span[0] <= bottom));
            let mut shown = entries.iter().rev().fold(0, |shown, entry| shown << 1 | shows(entry));
            while shown != 0 {
                if let Some(row) = entries[shown.trailing_zeros() as usize].row() {
                    let likeness = cast.likeness(row);
                    last.take_if(|(last, _)| likeness.is_none() || *last != likeness);
                    let (_, figure) = last.get_or_insert_with(|| (likeness, cast.figure(row)));
                    self.figure(simd, cast.map, figure, cast.tables[row.kind].position(row.index()));
                }
                shown &= shown - 1;
            }
        }
    }
}
