//! Questions that scripts ask about entities: counts, lists and neighbours.
//!
//! Each takes time by the entities that match its selector, however many don't.

use glam::DVec2;

use crate::defs::pair_rule::Response;
use crate::defs::pair_table::KindPairs;
use crate::defs::{KindDef, Selection};
use crate::entities::{Row, Table};
use crate::geometry::SKIN;
use crate::shape::Shape;
use crate::{EntityId, StateId, World, limits};

/// What a query has found, in spawn order. It borrows the world's scratch space.
pub struct Matches<'a>(&'a [(u64, EntityId)]);

impl Matches<'_> {
    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.0.iter().map(|(_, id)| *id)
    }
}

/// An entity that a search has met.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    table: &'a Table,
    def: &'a KindDef,
    row: usize,
    /// Takes the area searched to the entity's side of a wrapped map.
    shift: DVec2,
}

impl Found<'_> {
    /// From its centre to a point in the area searched.
    #[inline]
    pub fn offset_of(&self, point: DVec2) -> DVec2 {
        point + self.shift - self.table.position(self.row)
    }

    pub fn center(&self) -> DVec2 {
        self.table.position(self.row) - self.shift
    }

    #[inline]
    pub fn shape(&self) -> Option<Shape> {
        self.table.shape(self.row, self.def)
    }

    #[inline]
    pub fn serial(&self) -> u64 {
        self.table.serials[self.row]
    }

    #[inline]
    pub fn id(&self) -> EntityId {
        self.table.ids[self.row]
    }
}

impl World {
    pub fn count(&self, selection: &Selection) -> usize {
        selection.0.iter().map(|(kind, states)| self.entities.tables[*kind].count_in(states)).sum()
    }

    pub fn first(&self, selection: &Selection) -> Option<EntityId> {
        let firsts = selection.0.iter().flat_map(|(kind, states)| {
            let table = &self.entities.tables[*kind];
            states.ones().filter_map(move |state| Some((table, table.members[state].rows().next()?)))
        });
        firsts.min_by_key(|(table, row)| table.serials[*row]).map(|(table, row)| table.ids[row])
    }

    /// In spawn order.
    pub fn all(&self, selection: &Selection) -> Vec<EntityId> {
        let mut found = Vec::with_capacity(self.count(selection));
        for (kind, states) in &selection.0 {
            let table = &self.entities.tables[*kind];
            let add = |row: usize| found.push((table.serials[row], table.ids[row]));
            // Past this share, a pass over all the rows costs less than merging the states does.
            if table.count_in(states) > table.len() / 4 {
                table.living().filter(|row| states.contains(table.states[*row].index())).for_each(add);
            } else {
                table.rows_in(states).for_each(add);
            }
        }
        // They are in sorted runs, which this sort merges.
        found.sort();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// Visits the matches that may touch `area`, some perhaps twice.
    #[inline]
    pub(crate) fn search(&mut self, selection: &Selection, area: [DVec2; 2], mut visit: impl FnMut(Found)) {
        // The margin keeps rounding from hiding, in the grid, a row that a scan would find.
        let area = [area[0] - SKIN, area[1] + SKIN];
        for (kind, states) in &selection.0 {
            let (table, def) = (&mut self.entities.tables[*kind], &self.defs.kinds[*kind]);
            let visit = |table: &Table, row, shift| visit(Found { table, def, row, shift });
            let had_index = table.search_in((*kind, def, states), &self.map, area, visit);
            self.stats.fast_paths.grid_searches += u64::from(had_index);
        }
    }

    /// Visits the other entities that may touch `area`, and that block or separate `row` with a `wanted` response.
    pub(crate) fn search_opponents(
        &mut self,
        row: Row,
        area: [DVec2; 2],
        wanted: impl Fn(Response) -> bool,
        mut visit: impl FnMut(Found, Response),
    ) {
        let (pairs, states) = (&self.defs.pairs, &mut self.scratch.opponent_states);
        let class = pairs.class(row.kind, self.entities.tables[row.kind].states[row.index()]);
        let area = [area[0] - SKIN, area[1] + SKIN];
        let KindPairs { blockers, separators, .. } = &pairs.kinds[row.kind];
        for &kind in blockers.iter().chain(separators.iter().filter(|kind| !blockers.contains(kind))) {
            let def = &self.defs.kinds[kind];
            let response = |state| pairs.outcome(class, pairs.class(kind, state)).responses[0].unwrap_or_default();
            states.clear();
            states.extend((0..def.states.len()).filter(|state| wanted(response(StateId::new(*state)))));
            self.entities.tables[kind].search_in((kind, def, states), &self.map, area, |table, index, shift| {
                if Row::new(kind, index) != row {
                    visit(Found { table, def, row: index, shift }, response(table.states[index]));
                }
            });
        }
    }

    /// The matches in `area` that `keep` accepts, in spawn order.
    #[inline]
    fn collect(&mut self, selection: &Selection, area: [DVec2; 2], keep: impl Fn(Found) -> bool) -> Matches<'_> {
        let mut kept = std::mem::take(&mut self.scratch.found);
        kept.clear();
        self.search(selection, area, |found| {
            if keep(found) {
                kept.push((found.serial(), found.id()));
            }
        });
        kept.sort_unstable_by_key(|(serial, _)| *serial);
        kept.dedup();
        self.scratch.found = kept;
        Matches(&self.scratch.found)
    }

    /// The matches whose centres are within `radius`, in spawn order.
    pub fn near(&mut self, selection: &Selection, center: DVec2, radius: f64) -> Matches<'_> {
        let center = self.map.wrap(center);
        let reach = if self.map.wraps() { self.map.extent() / 2.0 } else { DVec2::splat(4.0 * limits::MAGNITUDE) };
        let reach = reach.min(DVec2::splat(radius));
        let is_near = |found: Found| found.offset_of(center).length_squared() <= radius * radius;
        self.collect(selection, [center - reach, center + reach], is_near)
    }

    /// The matches that overlap a box, in spawn order. One with no size counts as a point.
    pub fn within(&mut self, selection: &Selection, corner: DVec2, size: DVec2) -> Matches<'_> {
        let low = self.map.wrap(corner + size.min(DVec2::ZERO));
        let high = low + if self.map.wraps() { size.abs().min(2.0 * self.map.extent()) } else { size.abs() };
        self.collect(selection, [low, high], |found| {
            let (low, high) = (found.offset_of(low), found.offset_of(high));
            match found.shape() {
                Some(Shape::Box(half)) => (low.cmplt(half) & high.cmpgt(-half)).all(),
                Some(round) => Shape::Box((high - low) / 2.0).gap(round, low.midpoint(high)).distance < 0.0,
                None => (low.cmple(DVec2::ZERO) & high.cmpgt(DVec2::ZERO)).all(),
            }
        })
    }

    /// The nearest match but `except`, and its distance. A tie goes to the oldest.
    pub fn nearest(
        &mut self,
        selection: &Selection,
        center: DVec2,
        radius: f64,
        except: Option<Row>,
    ) -> Option<(Row, f64)> {
        let (map, center) = (&self.map, self.map.wrap(center));
        let mut best: (f64, u64, Option<Row>) = (radius * radius, u64::MAX, None);
        for (kind, states) in &selection.0 {
            let (table, except) = (&mut self.entities.tables[*kind], except.filter(|row| row.kind == *kind));
            let had_index =
                table.search_nearest(states, map, (center, best.0), except.map(Row::index), |table, row| {
                    let squared = map.offset(center, map.wrap(table.position(row))).length_squared();
                    if (squared, table.serials[row]) < (best.0, best.1) {
                        best = (squared, table.serials[row], Some(Row::new(*kind, row)));
                    }
                    best.0
                });
            self.stats.fast_paths.tree_searches += u64::from(had_index);
        }
        best.2.map(|row| (row, best.0.sqrt()))
    }
}
