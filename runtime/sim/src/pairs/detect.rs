//! Lists what touched during this tick's movement, among the pairs that have a handler.
//!
//! This is the broad phase and the narrow phase. Of two kinds, the more numerous goes in a grid and the other
//! searches it. A large kind, or crowd, has its own grid, so that only the kinds paired with it pay for its size;
//! the small kinds share one. When few search for a crowd, a [`CellFilter`] keeps most of it out of its grid. A grid
//! whose kinds haven't moved is kept from tick to tick.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::dispatch;
use fixedbitset::FixedBitSet;
use glam::DVec2;
use smallvec::SmallVec;

use super::ContactLists;
use super::touch::{Other, Touch};
use crate::batch::{BATCH, BatchBuffer, GRAIN, Selected};
use crate::convex::Convex;
use crate::defs::{Defs, Outline};
use crate::entities::{Entities, Path, Row};
use crate::geometry::{Impact, SKIN, impact, meeting_point, overlaps, passage};
use crate::map::{Cell, Map, cell_on};
use crate::math::Bound;
use crate::shape::{Shape, Turning};
use crate::spatial::{Bounds, CellFilter, Grid, Item};
use crate::stats::FastPaths;
use crate::sweep::Obstacle;
use crate::workers::PartLists;
use crate::{KindId, Result, Workers, World, bail, limits};

/// A search costs this many times as much for a row as a plain pass.
const SEARCH_WEIGHT: usize = 10;
/// Rows that are prefetched at once, which stay in the first-level cache until they are used.
const PREFETCHED: usize = 32;
/// Fewer go in a grid for less than it costs to filter them.
const LEAST_FILTERED: usize = 48;

#[derive(Default)]
pub(crate) struct Detector {
    /// What the grids and the targets were planned for: how many of each kind run.
    populations: Vec<usize>,
    /// The first is the shared one.
    grids: Vec<KindGrid>,
    /// For each kind, the kinds that it searches for.
    targets: Vec<FixedBitSet>,
    indexed: FixedBitSet,
    items: Vec<Item>,
    filter: CellFilter,
    passed_by_part: PartLists<Item>,
    touches: PartLists<Touch>,
}

#[derive(Default)]
struct KindGrid {
    kinds: FixedBitSet,
    grid: Grid,
    /// Each kind's revision in the last tick.
    revisions: Vec<(usize, u64)>,
    /// Whether the grid holds everything as of those revisions.
    is_complete: bool,
}

impl Detector {
    /// A kind is a crowd if it is more than this share of all that is indexed.
    const CROWD_SHARE: usize = 8;

    /// Decides who searches for whom, and where each target is indexed.
    fn plan(&mut self, defs: &Defs, entities: &Entities, paused: bool) {
        let kinds = defs.kinds.iter().zip(&entities.tables);
        let populations = kinds.map(|(def, table)| if def.runs(paused) { table.population() } else { 0 });
        if populations.clone().eq(self.populations.iter().copied()) {
            return;
        }
        self.populations.clear();
        self.populations.extend(populations);
        let population = |kind: usize| self.populations[kind];
        self.targets.resize_with(defs.kinds.len(), FixedBitSet::new);
        self.indexed.clear();
        for (kind, targets) in self.targets.iter_mut().enumerate() {
            targets.clear();
            let partners = defs.pairs.kinds[kind].partners.ones().take_while(|_| population(kind) > 0);
            targets.extend(partners.filter(|other| (population(*other), *other) >= (population(kind), kind)));
            self.indexed.union_with(targets);
        }
        let total: usize = self.indexed.ones().map(population).sum();
        let is_crowd = |kind: usize| population(kind) > total / Self::CROWD_SHARE;
        self.grids.resize_with(1 + self.indexed.ones().filter(|kind| is_crowd(*kind)).count(), KindGrid::default);
        self.grids.iter_mut().for_each(|kind_grid| kind_grid.kinds.clear());
        let mut crowds = 0;
        for kind in self.indexed.ones() {
            crowds += usize::from(is_crowd(kind));
            self.grids[if is_crowd(kind) { crowds } else { 0 }].kinds.grow_and_insert(kind);
        }
    }

    fn build_grids(&mut self, context: &Context, workers: &Workers, counts: &mut FastPaths) {
        for kind_grid in self.grids.iter_mut().filter(|kind_grid| !kind_grid.kinds.is_clear()) {
            let revisions = kind_grid.kinds.ones().map(|kind| (kind, context.entities.tables[kind].revision));
            let is_unchanged = revisions.clone().eq(kind_grid.revisions.iter().copied());
            kind_grid.revisions.clear();
            kind_grid.revisions.extend(revisions);
            if is_unchanged && kind_grid.is_complete {
                counts.reused_grids += 1;
                continue;
            }
            kind_grid.is_complete = true;
            for kind in kind_grid.kinds.ones().map(KindId::new) {
                let table = &context.entities.tables[kind];
                if !is_unchanged
                    && kind_grid.revisions.len() == 1
                    && table.population() >= LEAST_FILTERED
                    && dispatch!(workers.simd, _ => context.mark_seekers(kind, &self.targets, &mut self.filter))
                {
                    context.filter_crowd(kind, &self.filter, workers, &mut self.passed_by_part);
                    self.items.extend(self.passed_by_part.drain());
                    counts.filtered_out += (table.population() - self.items.len()) as u64;
                    kind_grid.is_complete = false;
                } else {
                    self.items.extend(table.living().map(|row| context.item(Row::new(kind, row))));
                }
            }
            kind_grid.grid.build(&mut self.items);
        }
    }
}

/// An entity as detection sees it.
struct Swept<'a> {
    row: Row,
    path: Path<'a>,
    /// Half a box that holds its shape throughout.
    half: DVec2,
}

/// A seeker, what it has found near it, and the shift that takes it there across a wrapped map's edge.
type Candidate = (Row, Row, DVec2);

struct Context<'a> {
    defs: &'a Defs,
    entities: &'a Entities,
    map: &'a Map,
    /// The touches found so far, on all threads.
    found: AtomicUsize,
}

impl<'a> Context<'a> {
    #[inline(always)]
    fn swept(&self, row: Row) -> Swept<'a> {
        let table = &self.entities.tables[row.kind];
        Swept { row, path: table.path(row.index()), half: table.reach(row.index(), &self.defs.kinds[row.kind]) }
    }

    #[inline]
    fn turning(&self, row: Row) -> Turning {
        self.entities.tables[row.kind].turning(row.index(), &self.defs.kinds[row.kind])
    }

    #[inline(always)]
    fn is_box(&self, row: Row) -> bool {
        self.defs.kinds[row.kind].outline == Outline::Box || matches!(self.turning(row).shape, Shape::Box(_))
    }

    /// Counts touches, and says whether the tick is still within its limit.
    #[inline]
    fn count(&self, more: usize) -> bool {
        let before =
            if more > 0 { self.found.fetch_add(more, Ordering::Relaxed) } else { self.found.load(Ordering::Relaxed) };
        before + more <= limits::CONTACTS_PER_TICK
    }

    #[inline(always)]
    fn item(&self, row: Row) -> Item {
        let Swept { row, path, half } = self.swept(row);
        Item { bounds: Bounds::new(path.bounds(half)), row }
    }

    #[inline(always)]
    fn prefetch(&self, rows: impl Iterator<Item = Row>) {
        rows.for_each(|row| self.entities.tables[row.kind].prefetch_path(row.index()));
    }

    fn touch(&self, body: &Swept, other: Other, impact: Impact, point: DVec2, lasting: bool) -> Touch {
        Touch::new(self.entities, body.row, other, impact, point, lasting)
    }

    /// Marks where a member of a crowd must have ended to have met a seeker, if that will pay.
    #[inline(always)]
    fn mark_seekers(&self, crowd: KindId, targets: &[FixedBitSet], filter: &mut CellFilter) -> bool {
        let tables = &self.entities.tables;
        let seekers = || (0..targets.len()).filter(|kind| targets[*kind].contains(crowd.index())).map(KindId::new);
        let count: usize = seekers().map(|kind| tables[kind].population()).sum();
        if self.map.wraps() || 3 * count > tables[crowd].population() {
            return false;
        }
        let reach = tables[crowd].largest_reach(&self.defs.kinds[crowd]) + tables[crowd].scratch.paths.farthest + SKIN;
        let largest = seekers().filter_map(|kind| self.defs.kinds[kind].half).fold(DVec2::ZERO, DVec2::max);
        filter.reset(count, (reach + largest).max_element() * 0.75);
        let (mut areas, mut living) = ([Bounds::default(); BATCH], Selected::new());
        for kind in seekers() {
            let table = &tables[kind];
            for (batch, alive) in table.alive.chunks(BATCH).enumerate() {
                living.choose_flagged(bytemuck::cast_slice(alive));
                table.swept_bounds(batch * BATCH, &self.defs.kinds[kind], reach, &mut areas[..alive.len()]);
                if !filter.mark(&areas[..alive.len()], &living) {
                    return false;
                }
            }
        }
        true
    }

    fn filter_crowd(
        &self,
        crowd: KindId,
        filter: &CellFilter,
        workers: &Workers,
        passed_by_part: &mut PartLists<Item>,
    ) {
        let table = &self.entities.tables[crowd];
        let (share, simd) = (workers.share(table.len(), GRAIN), workers.simd);
        workers.run(passed_by_part.with(table.positions.chunks(share)).enumerate(), |(part, (positions, items))| {
            let mut passed = Selected::new();
            for (first, positions) in (part * share..).step_by(BATCH).zip(positions.chunks(BATCH)) {
                dispatch!(simd, _ => filter.select(positions, &mut passed));
                let rows = passed.iter().map(|offset| Row::new(crowd, first + offset));
                items.extend(rows.map(|row| Item { bounds: Bounds::default(), row }));
            }
            // In separate loops, the cache misses overlap.
            items.retain(|item| table.alive[item.row.index()]);
            for few in items.chunks_mut(PREFETCHED) {
                self.prefetch(few.iter().map(|item| item.row));
                few.iter_mut().for_each(|item| *item = self.item(item.row));
            }
        });
    }

    /// Has every entity of a kind search a grid.
    fn search(
        &self,
        kind: KindId,
        targets: &FixedBitSet,
        grid: &Grid,
        workers: &Workers,
        found: &mut PartLists<Touch>,
    ) {
        let rows = self.entities.tables[kind].len();
        let (share, simd) = (workers.share(rows, GRAIN / SEARCH_WEIGHT), workers.simd);
        workers.run(found.with((0..rows).step_by(share)), |(start, touches)| {
            let mut areas = BatchBuffer::new();
            for first in (start..rows.min(start + share)).step_by(BATCH).take_while(|_| self.count(0)) {
                let areas = areas.of_length(rows - first);
                dispatch!(simd, _ => self.search_batch(kind, (first..first + areas.len(), areas), targets, grid, touches));
            }
        });
    }

    #[inline(always)]
    fn search_batch(
        &self,
        kind: KindId,
        (rows, areas): (std::ops::Range<usize>, &mut [Bounds]),
        targets: &FixedBitSet,
        grid: &Grid,
        touches: &mut Vec<Touch>,
    ) {
        let (table, def) = (&self.entities.tables[kind], &self.defs.kinds[kind]);
        table.swept_bounds(rows.start, def, DVec2::ZERO, areas);
        let mut near: SmallVec<[Candidate; PREFETCHED]> = SmallVec::new();
        let mut visit = |seeker: usize, row: Row, shift: DVec2| {
            // Within one kind, both parties find each other.
            if targets.contains(row.kind.index()) && !(row.kind == kind && row.index() <= seeker) {
                near.push((Row::new(kind, seeker), row, shift));
            }
            near.len() < PREFETCHED || self.meet_all(&mut near, touches)
        };
        grid.search_all(areas, |offset, row| visit(rows.start + offset, row, DVec2::ZERO));
        for seeker in rows.take_while(|_| self.map.wraps()) {
            let area = table.path(seeker).bounds(table.reach(seeker, def));
            self.map.shifts(area, grid.extent, |shift| {
                if shift != DVec2::ZERO {
                    grid.search(area.map(|corner| corner + shift), |row| visit(seeker, row, shift));
                }
            });
        }
        self.meet_all(&mut near, touches);
    }

    /// Says whether the tick is still within its limit.
    #[inline(never)]
    fn meet_all(&self, near: &mut SmallVec<[Candidate; PREFETCHED]>, touches: &mut Vec<Touch>) -> bool {
        if !self.count(0) {
            near.clear();
        }
        self.prefetch(near.iter().flat_map(|(seeker, other, _)| [*seeker, *other]));
        let (before, is_alive) = (touches.len(), |row: Row| self.entities.tables[row.kind].alive[row.index()]);
        let living = near.drain(..).filter(|(seeker, other, _)| is_alive(*seeker) && is_alive(*other));
        touches.extend(
            living.filter_map(|(seeker, other, shift)| self.meet(&self.swept(seeker), &self.swept(other), shift)),
        );
        self.count(touches.len() - before)
    }

    fn meet(&self, a: &Swept, b: &Swept, shift: DVec2) -> Option<Touch> {
        if !(self.is_box(a.row) && self.is_box(b.row)) {
            return self.meet_shapes(a, b, shift);
        }
        let reach = a.half + b.half;
        let impact = a.path.first_impact(&b.path, shift, |_, offset, travel| impact(offset, travel, reach))?;
        let point = meeting_point(a.path.at(impact.time) + shift, a.half, b.path.at(impact.time), b.half);
        let lasting = overlaps(self.map.offset(b.path.end, a.path.end), reach);
        Some(self.touch(a, Other::Entity(b.row), impact, self.map.wrap(point), lasting))
    }

    #[inline(never)]
    fn meet_shapes(&self, a: &Swept, b: &Swept, shift: DVec2) -> Option<Touch> {
        let [this, that] = [a.row, b.row].map(|row| self.turning(row));
        let impact =
            a.path.first_impact(&b.path, shift, |times, offset, travel| this.impact(that, times, offset, travel))?;
        let (time, place) = (impact.time, a.path.at(impact.time) + shift);
        let point =
            place + this.after(time).shape.touch_point(that.after(time).shape, place - b.path.at(time), impact.normal);
        let lasting = this.after(1.0).shape.overlaps(that.after(1.0).shape, self.map.offset(b.path.end, a.path.end));
        Some(self.touch(a, Other::Entity(b.row), impact, self.map.wrap(point), lasting))
    }

    /// When and where one leg of a path meets a cell's tile, and whether the path ends in that.
    #[inline]
    fn meet_cell(&self, body: &Swept, cell: Cell, from: DVec2, travel: DVec2) -> Option<(Impact, DVec2, bool)> {
        let (center, size, slope) =
            (self.map.center(cell), self.map.tile_size(), self.defs.tiles[self.map.get(cell)].slope);
        let end = || self.map.offset(center, body.path.end);
        if slope.is_none() && self.is_box(body.row) {
            let reach = body.half + size / 2.0;
            let hit = impact(from - center, travel, reach)?;
            return Some((
                hit,
                meeting_point(from + travel * hit.time, body.half, center, size / 2.0),
                overlaps(end(), reach),
            ));
        }
        let shape = self.turning(body.row).after(1.0).shape;
        let outline = Convex::of_tile(size, slope).grown_by(shape);
        let hit = outline.impact(from - center, travel)?;
        Some((hit, from + travel * hit.time + shape.foremost(-hit.normal), outline.gap(end()).distance < -SKIN))
    }

    /// Walks each leg column by column, so a fast diagonal costs its length and not its area.
    fn cross_open_tiles(&self, body: &Swept, touches: &mut Vec<Touch>) {
        let (map, kind) = (self.map, body.row.kind);
        let responses = self.defs.pairs.tile_responses(kind, self.entities.tables[kind].states[body.row.index()]);
        let handled = &self.defs.pairs.kinds[kind].handled_tiles;
        let (tile_half, inner) = (map.tile_size() / 2.0, body.half - SKIN);
        let reach = body.half + tile_half;
        for [(start, from), (end, to)] in body.path.legs() {
            let travel = to - from;
            // On a wrapped map a span is one lap at most, so a longer leg is taken a lap at a time.
            let laps = if map.wraps() { (travel.x.abs() / map.extent().x) as i64 + 1 } else { 0 };
            let (left, right) = (from.x.at_most(to.x) - inner.x, from.x.at_least(to.x) + inner.x);
            let cols = (0..=laps).flat_map(|lap| map.span(0, left + lap as f64 * map.extent().x, right));
            for col in cols {
                let column = DVec2::new(from.x - map.center(cell_on(0, col, 0)).x, 0.0);
                let Some(within) = passage(column, travel.with_y(0.0), reach) else { continue };
                let [y0, y1] = [within.enter, within.leave].map(|share| from.y + travel.y * share.clamp(0.0, 1.0));
                for cell in
                    map.span(1, y0.at_most(y1) - inner.y, y0.at_least(y1) + inner.y).map(|row| cell_on(0, col, row))
                {
                    let tile = map.get(cell);
                    if handled.contains(tile.index())
                        && !responses[tile].can_stop()
                        && let Some((hit, point, lasting)) = self.meet_cell(body, cell, from, travel)
                    {
                        if !self.count(1) {
                            return;
                        }
                        let impact = Impact { time: start + (end - start) * hit.time, ..hit };
                        touches.push(self.touch(
                            body,
                            Other::Cell(map.tile_at(cell)),
                            impact,
                            map.wrap(point),
                            lasting,
                        ));
                    }
                }
            }
        }
    }
}

impl World {
    pub(crate) fn detect_touches(&mut self, defs: &Defs) -> Result<()> {
        let paused = self.paused();
        self.scratch.detector.plan(defs, &self.entities, paused);
        let context = Context { defs, entities: &self.entities, map: &self.map, found: AtomicUsize::new(0) };
        self.scratch.detector.build_grids(&context, &self.workers, &mut self.stats.fast_paths);
        let ContactLists { touches, crushes, .. } = &mut self.scratch.contacts;
        touches.clear();
        crushes.clear();
        for stop in &self.scratch.mover.crushes {
            if let Obstacle::Entity(pusher) = stop.obstacle {
                let point = self.map.wrap(stop.point);
                crushes.push(Touch::in_order(
                    &self.entities,
                    stop.row,
                    Other::Entity(pusher),
                    stop.impact,
                    point,
                    true,
                ));
            }
        }

        for stop in self.scratch.mover.stops.iter().take_while(|_| context.count(1)) {
            let other = match stop.obstacle {
                Obstacle::Tile(cell) => Other::Wall(self.map.tile_at(cell)),
                Obstacle::Entity(row) => Other::Entity(row),
            };
            touches.push(Touch::new(&self.entities, stop.row, other, stop.impact, self.map.wrap(stop.point), true));
        }
        for kind in (0..defs.kinds.len()).map(KindId::new) {
            if self.scratch.detector.populations[kind] == 0 {
                continue;
            }
            let def = &defs.kinds[kind];
            let bodies = || self.entities.tables[kind].living().map(|row| context.swept(Row::new(kind, row)));
            let targets = &self.scratch.detector.targets[kind];
            let grids = if targets.is_clear() { &[][..] } else { &self.scratch.detector.grids };
            for kind_grid in grids.iter().filter(|kind_grid| !kind_grid.kinds.is_disjoint(targets)) {
                context.search(kind, targets, &kind_grid.grid, &self.workers, &mut self.scratch.detector.touches);
                touches.extend(self.scratch.detector.touches.drain().take_while(|_| context.count(0)));
            }
            if defs.pairs.kinds[kind].handles_open_tiles {
                bodies().for_each(|body| context.cross_open_tiles(&body, touches));
            }
            if !context.count(0) {
                (*touches, self.scratch.detector.touches) = Default::default();
                return too_many_contacts(&def.name).map_err(|error| error.at(def.place.clone()));
            }
        }
        Ok(())
    }
}

fn too_many_contacts(kind: &str) -> Result<()> {
    let limit = limits::CONTACTS_PER_TICK;
    bail!("too many contacts in one tick: the limit is {limit}; are many \"{kind}\" entities in one place?")
}
