//! Draws a run of entities that have no `draw` of their own, leaving out any that others hide.

use fearless_simd::{Simd, dispatch};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::cover::{Cover, Stencil};
use super::figure::Figure;
use super::scene::Entry;
use super::{Canvas, Color, Sheet};
use crate::defs::{KindDef, Picture};
use crate::entities::{Row, Table};
use crate::map::Map;
use crate::{KindId, StateId, World};

/// Upright pictures that are worth a thread, and how many of those a turned one costs.
const GRAIN: usize = 5000;
const TURNED_WEIGHT: usize = 12;
/// A run is looked through for the hidden if it would cover the canvas about this many times.
const DEEP: f32 = 8.0;

/// Working space.
#[derive(Default)]
pub(super) struct Crowd {
    /// A canvas for each thread that helps.
    spares: Vec<Canvas>,
    cover: Cover,
    /// By the address of a frame's first pixel, its size and its flips. They last for one run.
    stencils: FxHashMap<(*const Color, UVec2, [bool; 2]), Stencil>,
    seen: Vec<Entry>,
}

/// The part of the world that drawing reads, which threads can share.
#[derive(Clone, Copy)]
struct Cast<'a> {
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
        Figure::new(&self.kinds[row.kind], &self.tables[row.kind], row.index(), self.map)
    }
}

impl Crowd {
    pub fn draw<'a>(&'a mut self, world: &World, canvas: &mut Canvas, mut run: &'a [Entry]) {
        let cast = Cast { kinds: &world.defs.kinds, tables: &world.entities.tables, map: &world.map };
        if depth(canvas, run) >= DEEP {
            dispatch!(canvas.simd, _ => self.find_seen(cast, canvas, run));
            run = &self.seen;
        }
        let is_turned = run.first().and_then(Entry::row).is_some_and(|row| !cast.figure(row).pose.is_plain());
        let parts = world.workers.parts(run.len() * if is_turned { TURNED_WEIGHT } else { 1 }, GRAIN);
        canvas.in_bands(&world.workers, parts, &mut self.spares, |band| {
            dispatch!(band.simd, simd => band.entities(simd, cast, run));
        });
    }

    /// Goes from the nearest back. Only upright sprites hide or are hidden.
    #[inline(always)]
    fn find_seen(&mut self, cast: Cast, canvas: &Canvas, run: &[Entry]) {
        self.cover.reset(canvas.clip);
        self.stencils.clear();
        self.seen.clear();
        let mut nearest_first = run.iter().rev().filter_map(|entry| Some((entry, entry.row()?))).peekable();
        while let Some(&(_, first)) = nearest_first.peek() {
            let (figure, likeness) = (cast.figure(first), cast.likeness(first));
            let (pose, table) = (&figure.pose, &cast.tables[first.kind]);
            let stencil = upright_sheet(&figure).map(|sheet| {
                let start = sheet.image.pixels[sheet.start_of(figure.frame)..].as_ptr();
                let stencil = self.stencils.entry((start, sheet.frame_size(), pose.flips().into()));
                (&*stencil.or_insert_with(|| Stencil::new(sheet, figure.frame, pose.flips())), pose.anchor(sheet))
            });
            let is_alike =
                |(_, row): &(&Entry, Row)| *row == first || likeness.is_some() && cast.likeness(*row) == likeness;
            while let Some((entry, row)) = nearest_first.next_if(is_alike) {
                let (position, mut shows) = (table.position(row.index()), stencil.is_none());
                if let Some((stencil, anchor)) = stencil {
                    let is_opaque = pose.tint.alpha() == 255;
                    if figure.is_whole_at(position) {
                        shows = self.cover.add_behind(stencil, canvas.pixel_at(position - anchor), is_opaque);
                    } else {
                        for position in figure.copies(cast.map, position) {
                            shows |= self.cover.add_behind(stencil, canvas.pixel_at(position - anchor), is_opaque);
                        }
                    }
                }
                if shows {
                    self.seen.push(*entry);
                }
            }
        }
        self.seen.reverse();
    }
}

#[inline(always)]
fn upright_sheet<'a>(figure: &Figure<'a>) -> Option<&'a Sheet> {
    let Picture::Sprite(sheet) = &figure.view.picture else { return None };
    (figure.pose.is_plain() && sheet.frame_size().max_element() <= Stencil::LARGEST).then_some(sheet)
}

/// About how many times a run covers the canvas, judging by the smallest of a few of its pictures.
fn depth(canvas: &Canvas, run: &[Entry]) -> f32 {
    let sample = run.iter().step_by(run.len().div_ceil(8));
    let side = sample.map(|entry| entry.span[1] - entry.span[0]).fold(Stencil::LARGEST as f32, f32::min);
    side * side * run.len() as f32 / canvas.size().element_product() as f32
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
