//! Questions that scripts ask about entities: counts, lists and neighbours.
//!
//! Each takes time by the entities that match its selector, however many don't.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use crate::defs::pair_rule::Response;
use crate::defs::pair_table::KindPairs;
use crate::defs::{KindDef, Selection};
use crate::entities::{Row, Table};
use crate::geometry::SKIN;
use crate::shape::Shape;
use crate::{EntityId, KindId, StateId, World, limits};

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
        let mut first = (u64::MAX, None);
        for (kind, states) in &selection.0 {
            let table = &self.entities.tables[*kind];
            if let Some(row) = states.ones().filter_map(|state| table.members[state].first()).min() {
                first = first.min((table.serials[row], Some(table.ids[row])));
            }
        }
        first.1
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
        for (kind, states) in &selection.0 {
            self.search_kind(*kind, states, area, &mut visit);
        }
    }

    #[inline(always)]
    fn search_kind(&mut self, kind: KindId, states: &FixedBitSet, area: [DVec2; 2], mut visit: impl FnMut(Found)) {
        // The margin keeps rounding from hiding, in the grid, a row that a scan would find.
        let area = [area[0] - SKIN, area[1] + SKIN];
        let (table, def) = (&mut self.entities.tables[kind], &self.defs.kinds[kind]);
        let had_index = table.search_in(
            (kind, def, states),
            &self.map,
            area,
            #[inline(always)]
            |table, row, shift| visit(Found { table, def, row, shift }),
        );
        self.stats.fast_paths.grid_searches += u64::from(had_index);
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
    fn collect(&mut self, selection: &Selection, area: [DVec2; 2], keep: impl Fn(Found) -> bool) -> &[EntityId] {
        let (mut rows, mut runs) = (std::mem::take(&mut self.scratch.found_rows), 0);
        self.scratch.found.clear();
        for (kind, states) in &selection.0 {
            rows.clear();
            self.search_kind(
                *kind,
                states,
                area,
                #[inline(always)]
                |found| {
                    // Adding every row and taking some back avoids a branch misprediction.
                    rows.push(found.row as u32);
                    rows.truncate(rows.len() - usize::from(!keep(found)));
                },
            );
            sort_rows(&mut rows);
            if self.map.wraps() {
                rows.dedup();
            }
            let ids = &self.entities.tables[*kind].ids;
            self.scratch.found.extend(rows.iter().map(|row| ids[*row as usize]));
            runs += usize::from(!rows.is_empty());
        }
        self.scratch.found_rows = rows;
        if runs > 1 {
            self.scratch.found.sort_by_key(|id| self.entities.find(*id).map(|row| self.entities.serial(row)));
        }
        &self.scratch.found
    }

    /// The matches whose centres are within `radius`, in spawn order.
    pub fn near(&mut self, selection: &Selection, center: DVec2, radius: f64) -> &[EntityId] {
        let center = self.map.wrap(center);
        let reach = if self.map.wraps() { self.map.extent() / 2.0 } else { DVec2::splat(4.0 * limits::MAGNITUDE) };
        let reach = reach.min(DVec2::splat(radius));
        let is_near = |found: Found| found.offset_of(center).length_squared() <= radius * radius;
        self.collect(selection, [center - reach, center + reach], is_near)
    }

    /// The matches that overlap a box, in spawn order. One with no size counts as a point.
    pub fn within(&mut self, selection: &Selection, corner: DVec2, size: DVec2) -> &[EntityId] {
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

/// Most lists of neighbours are short. For those it counts the rows before each, which has no branch to mispredict.
#[inline]
fn sort_rows(rows: &mut [u32]) {
    const FEW: usize = 16;
    const _: () = assert!(2 * limits::ENTITIES * FEW <= i32::MAX as usize);
    if rows.len() > FEW {
        return rows.sort_unstable();
    }
    // Each has its place in its low bits, so that no two tie.
    let (mut keys, mut ranks) = ([0; FEW], [0; FEW]);
    (0..).zip(&*rows).zip(&mut keys).for_each(|((place, row), key)| *key = *row as i32 * FEW as i32 + place);
    for other in &keys[..rows.len()] {
        ranks.iter_mut().zip(keys).for_each(|(rank, key)| *rank += u32::from(*other < key));
    }
    (0..rows.len()).for_each(|place| rows[ranks[place] as usize] = keys[place] as u32 / FEW as u32);
}
