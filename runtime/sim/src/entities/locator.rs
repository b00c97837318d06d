//! Indexes of a table's positions, each built only when the queries between two moves would pay for it.
//!
//! A query for some of a kind's states has indexes of just those rows, so the others cost it nothing.
//!
//! Whether an index exists depends on what was asked before, even by a `draw`, so it must never change an answer.
//! A search finds the same rows either way, but in another order.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::{Row, Table};
use crate::defs::{KindDef, Outline};
use crate::map::Map;
use crate::math::Bound;
use crate::spatial::{Bounds, Grid, Item, Tree};
use crate::{KindId, StateId};

/// So few rows are always quicker to scan.
const FEW: usize = 16;
/// What building each index costs, in scans of its rows.
const GRID_COST: usize = 4;
const TREE_COST: usize = 16;

#[derive(Default)]
pub(crate) struct Locator {
    whole: Scope,
    subsets: Vec<Scope>,
    /// Half a box that holds that of any row that has been searched.
    half: DVec2,
    items: Vec<Item>,
}

/// The indexes of the rows in some states.
#[derive(Default)]
struct Scope {
    /// `None` for all.
    states: Option<FixedBitSet>,
    grid: Lazy<Grid>,
    tree: Lazy<Tree>,
    /// The size of the wrapped map that the tree's points were brought inside.
    tree_wrapped_to: Option<DVec2>,
    /// The side of the smallest area that has been searched since the grid was built.
    least_span: Option<f64>,
    /// How many searches have had a grid since the table last moved.
    grid_searches: usize,
    /// Whether it has been searched since the table last moved.
    is_used: bool,
}

/// A subset's place in the locator, or `None` for the whole.
type ScopeId = Option<usize>;

/// An index, and the rows that are out of date in it.
#[derive(Default)]
struct Lazy<T> {
    index: T,
    /// It was built from the rows before this. It is 0 while there is none.
    indexed: usize,
    /// Those of them that have since teleported or joined the scope, as a list and as a set.
    moved: Vec<u32>,
    has_moved: FixedBitSet,
    /// The visits to rows that a fresh index would have saved.
    wasted: usize,
}

impl<T> Lazy<T> {
    fn reset(&mut self, indexed: usize) {
        self.moved.drain(..).for_each(|row| self.has_moved.remove(row as usize));
        self.has_moved.grow(indexed);
        (self.indexed, self.wasted) = (indexed, 0);
    }

    #[inline]
    fn note_moved(&mut self, row: usize) {
        if row < self.indexed && !self.has_moved.put(row) {
            self.moved.push(row as u32);
        }
    }

    #[inline]
    fn is_current(&self, row: usize) -> bool {
        self.moved.is_empty() || !self.has_moved.contains(row)
    }

    #[inline]
    fn built(&self) -> Option<&Self> {
        (self.indexed > 0).then_some(self)
    }

    fn charge(&mut self, wasted: usize) {
        self.wasted += if wasted > FEW { wasted } else { 0 };
    }
}

impl Scope {
    #[inline]
    fn covers(&self, state: StateId) -> bool {
        self.states.as_ref().is_none_or(|states| states.contains(state.index()))
    }

    #[inline]
    fn note_moved(&mut self, row: usize) {
        self.grid.note_moved(row);
        self.tree.note_moved(row);
    }
}

impl Locator {
    pub fn invalidate(&mut self) {
        self.subsets.retain_mut(|scope| std::mem::take(&mut scope.is_used));
        for scope in self.subsets.iter_mut().chain([&mut self.whole]) {
            // Whatever asked enough to pay for a grid will most likely ask again.
            let is_expected = std::mem::take(&mut scope.grid_searches) > 2 * GRID_COST;
            scope.grid.reset(0);
            scope.grid.wasted = if is_expected { usize::MAX / 2 } else { 0 };
            scope.tree.reset(0);
        }
    }

    #[inline]
    pub fn note_teleport(&mut self, row: usize) {
        self.whole.note_moved(row);
        self.subsets.iter_mut().for_each(|scope| scope.note_moved(row));
    }

    #[inline]
    pub fn note_switch(&mut self, row: usize, from: StateId, to: StateId) {
        let joined = self.subsets.iter_mut().filter(|scope| scope.covers(to) && !scope.covers(from));
        joined.for_each(|scope| scope.note_moved(row));
    }

    #[inline]
    fn scope(&self, id: ScopeId) -> &Scope {
        id.map_or(&self.whole, |index| &self.subsets[index])
    }

    #[inline]
    fn scope_mut(&mut self, id: ScopeId) -> &mut Scope {
        id.map_or(&mut self.whole, |index| &mut self.subsets[index])
    }
}

impl Table {
    /// How many living rows are in `states`.
    #[inline]
    pub(crate) fn count_in(&self, states: &FixedBitSet) -> usize {
        states.ones().map(|state| self.members[state].count()).sum()
    }

    /// Those rows, state by state.
    pub(crate) fn rows_in(&self, states: &FixedBitSet) -> impl Iterator<Item = usize> {
        states.ones().flat_map(|state| self.members[state].rows())
    }

    /// The scope that holds just the rows in `states`, and how many those are, unless there are none.
    #[inline(always)]
    fn scope_for(&mut self, states: &FixedBitSet) -> Option<(ScopeId, usize)> {
        let count = Some(self.count_in(states)).filter(|count| *count > 0)?;
        if count == self.population() {
            return Some((None, count));
        }
        let subsets = &mut self.scratch.locator.subsets;
        let index = subsets.iter().position(|scope| scope.states.as_ref() == Some(states)).unwrap_or_else(|| {
            subsets.push(Scope { states: Some(states.clone()), ..Scope::default() });
            subsets.len() - 1
        });
        subsets[index].is_used = true;
        Some((Some(index), count))
    }

    #[inline]
    fn is_in(&self, scope: &Scope, row: usize) -> bool {
        self.alive[row] && (scope.states.is_none() || scope.covers(self.states[row]))
    }

    /// Visits the rows of a scope, or those that its `index` lacks. Returns how many rows that takes a look at.
    #[inline]
    fn scan<T>(&self, scope: &Scope, index: Option<&Lazy<T>>, visit: impl FnMut(usize)) -> usize {
        if let (Some(states), None) = (&scope.states, index) {
            self.rows_in(states).for_each(visit);
            return self.count_in(states);
        }
        let (moved, first) = index.map_or((&[][..], 0), |index| (&index.moved, index.indexed));
        let rows = moved.iter().map(|row| *row as usize).chain(first..self.len());
        rows.filter(|row| self.is_in(scope, *row)).for_each(visit);
        moved.len() + self.len() - first
    }

    fn each_in(&self, scope: ScopeId, visit: impl FnMut(usize)) {
        self.scan::<()>(self.scratch.locator.scope(scope), None, visit);
    }

    /// Grows the locator's box to hold the rows that a scope's grid lacks. It held the others when that was built.
    #[inline]
    fn measure(&mut self, def: &KindDef, scope: ScopeId) {
        let mut half = def.half.unwrap_or_default();
        if def.outline == Outline::Varying {
            let scope = self.scratch.locator.scope(scope);
            half = self.scratch.locator.half;
            self.scan(scope, scope.grid.built(), |row| half = half.max(self.half(row, def)));
        }
        self.scratch.locator.half = half;
    }

    fn build_grid(&mut self, kind: KindId, def: &KindDef, scope: ScopeId) {
        let mut items = std::mem::take(&mut self.scratch.locator.items);
        self.each_in(scope, |row| {
            let (center, half) = (self.positions[row], self.half(row, def));
            items.push(Item { bounds: Bounds::new([center - half, center + half]), row: Row::new(kind, row) });
        });
        let Scope { grid, least_span, .. } = self.scratch.locator.scope_mut(scope);
        grid.index.build_for(&mut items, least_span.take().unwrap_or_default());
        grid.reset(self.ids.len());
        self.scratch.locator.items = items;
    }

    /// Visits, in any order, the rows in `states` whose boxes may touch `area`, each with the shift that takes `area`
    /// to its side of a wrapped map. Says whether it had an index.
    #[inline]
    pub(crate) fn search_in(
        &mut self,
        (kind, def, states): (KindId, &KindDef, &FixedBitSet),
        map: &Map,
        area: [DVec2; 2],
        mut visit: impl FnMut(&Self, usize, DVec2),
    ) -> bool {
        let Some((scope, count)) = self.scope_for(states) else { return false };
        self.measure(def, scope);
        if self.scratch.locator.scope(scope).grid.wasted >= GRID_COST * count {
            self.build_grid(kind, def, scope);
        }
        let wasted = self.search_scope(
            self.scratch.locator.scope(scope),
            map,
            area,
            #[inline(always)]
            |row, shift| visit(self, row, shift),
        );
        let Scope { grid, least_span, grid_searches, .. } = self.scratch.locator.scope_mut(scope);
        grid.charge(wasted);
        *least_span = Some((area[1] - area[0]).max_element().at_most(least_span.unwrap_or(f64::MAX)));
        *grid_searches += usize::from(grid.indexed > 0 && count > FEW);
        grid.indexed > 0
    }

    /// Returns the visits that a fresh index would have saved.
    #[inline(always)]
    fn search_scope(&self, scope: &Scope, map: &Map, area: [DVec2; 2], mut visit: impl FnMut(usize, DVec2)) -> usize {
        let grid = scope.grid.built().filter(|grid| map.can_shift(area, grid.index.extent));
        let mut stale = 0;
        if let Some(grid) = grid {
            map.shifts(area, grid.index.extent, |shift| {
                grid.index.search_dense(
                    area.map(|corner| corner + shift),
                    #[inline(always)]
                    |row| {
                        if self.is_in(scope, row) && grid.is_current(row) {
                            visit(row, shift);
                        } else {
                            stale += 1;
                        }
                        true
                    },
                );
            });
            if grid.moved.is_empty() && grid.indexed == self.len() {
                return stale;
            }
        }
        let (middle, half, extent) = (area[0].midpoint(area[1]), self.scratch.locator.half, map.extent());
        let meets_one_copy = (area[1] - middle + half).cmplt(extent / 2.0).all();
        let scanned = self.scan(scope, grid, |row| {
            let position = self.positions[row];
            // Adding 0 turns -0 into the 0 that the grid gives.
            let nearest = if map.wraps() { ((position - middle) / extent).round() + 0.0 } else { DVec2::ZERO };
            if !map.wraps() || meets_one_copy {
                visit(row, nearest * extent);
            } else {
                map.shifts(area.map(|corner| corner + nearest * extent), [position - half, position + half], |shift| {
                    // Whole laps times the extent, so that it rounds as the grid's shift does.
                    visit(row, (nearest + (shift / extent).round()) * extent);
                });
            }
        });
        stale + scanned
    }

    /// Offers rows in `states` to `consider`, which returns the least squared distance so far, beginning at `least`.
    /// Among them is the oldest of the nearest to `center`, but for `except`. Says whether it had an index.
    pub(crate) fn search_nearest(
        &mut self,
        states: &FixedBitSet,
        map: &Map,
        (center, least): (DVec2, f64),
        except: Option<usize>,
        mut consider: impl FnMut(&Self, usize) -> f64,
    ) -> bool {
        let Some((id, count)) = self.scope_for(states) else { return false };
        self.ready_tree(id, count, map);
        // The tree measures across the edge of a wrapped map in another way, which rounds differently.
        let with_margin = |squared: f64| squared * (1.0 + 1e-9) + 1e-6;
        let (scope, mut limit) = (self.scratch.locator.scope(id), with_margin(least));
        let tree = scope.tree.built();
        let mut wasted = self.scan(scope, tree, |row| {
            limit = if Some(row) == except { limit } else { with_margin(consider(self, row)) };
        });
        if let Some(tree) = tree {
            let mut visit = |row: usize| {
                let is_valid = self.is_in(scope, row) && tree.is_current(row) && Some(row) != except;
                wasted += usize::from(!is_valid);
                is_valid.then(|| with_margin(consider(self, row)))
            };
            tree.index.search(center, &mut limit, &mut visit);
            let reach = (map.extent() / 2.0).min(DVec2::splat(limit.sqrt()));
            map.shifts([center - reach, center + reach], [DVec2::ZERO, map.extent()], |shift| {
                if shift != DVec2::ZERO {
                    tree.index.search(center + shift, &mut limit, &mut visit);
                }
            });
        }
        let tree = &mut self.scratch.locator.scope_mut(id).tree;
        tree.charge(wasted);
        tree.indexed > 0
    }

    fn ready_tree(&mut self, id: ScopeId, count: usize, map: &Map) {
        let (scope, wrapped_to) = (self.scratch.locator.scope_mut(id), map.wraps().then(|| map.extent()));
        if std::mem::replace(&mut scope.tree_wrapped_to, wrapped_to) != wrapped_to {
            scope.tree.reset(0);
        }
        if scope.tree.wasted >= TREE_COST * count {
            let mut tree = std::mem::take(&mut scope.tree);
            tree.index.build(|points| self.each_in(id, |row| points.push((map.wrap(self.positions[row]), row as u32))));
            tree.reset(self.len());
            self.scratch.locator.scope_mut(id).tree = tree;
        }
    }
}
