//! Questions that scripts ask of the world: counts, lists, neighbours, gradients and raycasts.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use crate::defs::pair_rule::Response;
use crate::defs::{Selection, Slope};
use crate::entities::{Row, Table};
use crate::geometry::{SKIN, along, passage};
use crate::map::TileAt;
use crate::math::Bound;
use crate::scent::Gradient;
use crate::sweep::{Obstacle, Surroundings};
use crate::{EntityId, KindId, ScentId, World, limits};

/// Where a ray stopped.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub point: DVec2,
    pub normal: DVec2,
    pub distance: f64,
    pub entity: Option<EntityId>,
    pub tile: Option<TileAt>,
}

impl World {
    /// For each state that a selection matches, its table and the rows that are in it.
    fn members<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = (&'a Table, &'a FixedBitSet)> {
        selection.0.iter().flat_map(|(kind, states)| {
            let table = &self.entities.tables[*kind];
            states.ones().map(move |state| (table, &table.members[state]))
        })
    }

    pub fn count(&self, selection: &Selection) -> usize {
        let count = |(kind, states): &(KindId, FixedBitSet)| {
            let table = &self.entities.tables[*kind];
            let some = || states.ones().map(|state| table.members[state].count_ones(..)).sum();
            if states.count_ones(..) == table.members.len() { table.population() } else { some() }
        };
        selection.0.iter().map(count).sum()
    }

    pub fn first(&self, selection: &Selection) -> Option<EntityId> {
        let firsts = self.members(selection).filter_map(|(table, rows)| Some((table, rows.minimum()?)));
        firsts.min_by_key(|(table, row)| table.serials[*row]).map(|(table, row)| table.ids[row])
    }

    /// In spawn order.
    pub fn all(&self, selection: &Selection) -> Vec<EntityId> {
        let mut found = Vec::with_capacity(self.count(selection));
        for (kind, states) in &selection.0 {
            let table = &self.entities.tables[*kind];
            let rows = table.living().filter(|row| states.contains(table.states[*row].index()));
            found.extend(rows.map(|row| (table.serials[row], table.ids[row])));
        }
        // Each kind's are a sorted run, which this sort merges.
        found.sort();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// Visits the matches that may touch `area`, with the shift that [`Table::search`] gives.
    fn search(&mut self, selection: &Selection, area: [DVec2; 2], mut visit: impl FnMut(&Self, Row, DVec2)) {
        for (kind, states) in &selection.0 {
            self.entities.tables[*kind].expect_search(*kind, &self.defs.kinds[*kind]);
            let table = &self.entities.tables[*kind];
            self.stats.fast_paths.grid_searches += u64::from(table.scratch.locator.grid.indexed > 0);
            // The margin keeps rounding from hiding, in the grid, a row that a scan would find.
            table.search(&self.map, [area[0] - SKIN, area[1] + SKIN], |row, shift| {
                if states.contains(table.states[row].index()) {
                    visit(self, Row::new(*kind, row), shift);
                }
                true
            });
        }
    }

    /// Visits the matches whose centres are within `radius`, some perhaps twice, with the distance squared.
    fn within(&mut self, selection: &Selection, center: DVec2, radius: f64, mut visit: impl FnMut(&Self, Row, f64)) {
        let center = self.map.wrap(center);
        let reach = if self.map.wraps() { self.map.extent() / 2.0 } else { DVec2::splat(4.0 * limits::MAGNITUDE) };
        let reach = reach.min(DVec2::splat(radius));
        self.search(selection, [center - reach, center + reach], |world, row, shift| {
            let squared = (center + shift).distance_squared(world.position(row));
            if squared <= radius * radius {
                visit(world, row, squared);
            }
        });
    }

    /// In spawn order.
    pub fn near(&mut self, selection: &Selection, center: DVec2, radius: f64) -> Vec<EntityId> {
        let mut found = Vec::new();
        self.within(selection, center, radius, |world, row, _| {
            found.push((world.entities.serial(row), world.entities.id(row)))
        });
        found.sort_unstable_by_key(|(serial, _)| *serial);
        found.dedup();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// The nearest match but `except`, and its distance. A tie goes to the oldest.
    pub fn nearest(
        &mut self,
        selection: &Selection,
        center: DVec2,
        radius: f64,
        except: Option<Row>,
    ) -> Option<(Row, f64)> {
        let center = self.map.wrap(center);
        // The tree measures across the edge of a wrapped map in another way, which rounds differently.
        let with_margin = |squared: f64| squared * (1.0 + 1e-9) + 1e-6;
        let mut best: (f64, u64, Option<Row>) = (radius * radius, u64::MAX, None);
        for (kind, states) in &selection.0 {
            self.entities.tables[*kind].expect_nearest(&self.map);
            let table = &self.entities.tables[*kind];
            let mut limit = with_margin(best.0);
            let mut consider = |index: usize| {
                let (row, squared) =
                    (Row::new(*kind, index), self.map.offset(center, table.position(index)).length_squared());
                let matches = table.alive[index] && states.contains(table.states[index].index()) && Some(row) != except;
                if matches && (squared, table.serials[index]) < (best.0, best.1) {
                    best = (squared, table.serials[index], Some(row));
                }
                with_margin(best.0)
            };
            let tree = &table.scratch.locator.tree;
            tree.unindexed(table.len()).for_each(|row| limit = consider(row));
            if tree.indexed > 0 {
                self.stats.fast_paths.tree_searches += 1;
                tree.index.search(center, &mut limit, &mut consider);
                let reach = (self.map.extent() / 2.0).min(DVec2::splat(limit.sqrt()));
                self.map.shifts([center - reach, center + reach], [DVec2::ZERO, self.map.extent()], |shift| {
                    if shift != DVec2::ZERO {
                        tree.index.search(center + shift, &mut limit, &mut consider);
                    }
                });
            }
        }
        best.2.map(|row| (row, best.0.sqrt()))
    }

    /// The uphill direction at a point, or zero.
    pub fn gradient(&self, scent: ScentId, point: DVec2) -> DVec2 {
        Gradient::new(self.scents.field(scent), &self.map, Slope::Up, false).direction(point)
    }

    /// The first solid tile, or box of a match, on a line. What the line starts inside is ignored.
    pub fn raycast(&mut self, from: DVec2, to: DVec2, selection: Option<&Selection>) -> Option<RayHit> {
        let travel = self.map.limit_laps(to - from);
        let hit = |time: f64, axis: usize, face: f64, entity, tile| {
            let (mut point, normal) = (from + travel * time, along(axis, -travel[axis].signum()));
            point[axis] = face;
            RayHit { point, normal, distance: point.distance(from), entity, tile }
        };
        let solid = |tile: &crate::defs::TileDef| if tile.solid { Response::Block } else { Response::Pass };
        let tiles: smallvec::SmallVec<[Response; 64]> = self.defs.tiles.iter().map(solid).collect();
        let around = Surroundings { map: &self.map, tiles: &tiles, blockers: &[], half: DVec2::ZERO };
        let wall = around.first_tile(from, travel, 1.0);
        let mut best = (wall.map_or(1.0, |wall| wall.time), u64::MAX);
        let mut found = wall.and_then(|wall| match wall.obstacle {
            Obstacle::Tile(cell) => Some(hit(wall.time, wall.axis, wall.face, None, Some(self.map.tile_at(cell)))),
            Obstacle::Entity(_) => None,
        });
        let Some(selection) = selection else { return found };

        // Searching piece by piece follows a diagonal closely, and ends at the first piece with a hit.
        let is_indexed = |(kind, _): &(KindId, _)| self.entities.tables[*kind].scratch.locator.grid.indexed > 0;
        let piece = if self.map.wraps() { self.map.extent().min_element() / 2.0 } else { f64::INFINITY };
        let piece = if selection.0.iter().any(is_indexed) { piece.at_most(64.0) } else { piece };
        let pieces = (travel.length() / piece).ceil().clamp(1.0, 256.0);
        for index in 0..pieces as usize {
            let [start, end] = [index, index + 1].map(|index| index as f64 / pieces);
            if start > best.0 {
                break;
            }
            let [a, b] = [start, end].map(|time| from + travel * time);
            self.search(selection, [a.min(b), a.max(b)], |world, row, shift| {
                let passes =
                    world.kind(row).half.and_then(|half| passage(from + shift - world.position(row), travel, half));
                if let Some(passage) =
                    passes.filter(|it| it.enter >= 0.0 && (it.enter, world.entities.serial(row)) < best)
                {
                    best = (passage.enter, world.entities.serial(row));
                    let face = world.position(row) - shift - world.kind(row).half.unwrap_or_default() * travel.signum();
                    found =
                        Some(hit(passage.enter, passage.axis, face[passage.axis], Some(world.entities.id(row)), None));
                }
            });
        }
        found
    }
}
