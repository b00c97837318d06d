//! Moves every entity, swept against whatever can stop it.
//!
//! Most free movers cross no grid line in a tick and so can't meet a tile. A vector pass ([`straight`])
//! moves them all, and lists the few that did cross one. Those, and any that an entity can block, are
//! swept one by one ([`slide`]). Grid movers have their own rules ([`walk`]).

mod blocked;
mod follow;
mod forces;
mod slide;
mod steer;
mod straight;
mod terrain;
mod walk;

use fixedbitset::FixedBitSet;
use glam::DVec2;

use crate::defs::{Defs, Face, KindDef, Movement};
use crate::entities::{Entities, Row, Table};
use crate::geometry::{Impact, SKIN};
use crate::map::Map;
use crate::math::Bound;
use crate::spatial::{Bounds, Grid, Item};
use crate::stats::Stopwatch;
use crate::sweep::{Blocker, Obstacle, Surroundings};
use crate::workers::PartLists;
use crate::{DT, KindId, World, limits, math};
use straight::StraightPass;

/// Something that stopped an entity, kept for the pair handlers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub row: Row,
    pub obstacle: Obstacle,
    pub impact: Impact,
    pub point: DVec2,
}

/// One entity's movement through a tick, as it is worked out.
#[derive(Default)]
struct Trajectory {
    position: DVec2,
    velocity: DVec2,
    /// When and where it changed direction.
    turns: Vec<(f64, DVec2)>,
    stops: Vec<Stop>,
}

/// Scratch space, and this tick's stops.
#[derive(Default)]
pub(crate) struct Mover {
    pub stops: Vec<Stop>,
    /// Velocities with impulses and separation added, for a kind that has any.
    rates: Vec<DVec2>,
    /// Rows, and where they began.
    to_sweep: Vec<(usize, DVec2)>,
    to_sweep_by_part: PartLists<(usize, DVec2)>,
    /// Rows that the vector pass must not move, and where they are.
    despawned: Vec<(usize, DVec2)>,
    /// The rows being steered, apart from their table so that it can change.
    members: FixedBitSet,
    trajectory: Trajectory,
    items: Vec<Item>,
    blocker_grid: Grid,
    blockers: Vec<Blocker>,
}

impl World {
    pub(crate) fn move_all(&mut self, defs: &Defs) {
        let paused = self.paused();
        self.scratch.mover.stops.clear();
        self.map.define_obstacles(&defs.pairs.obstacles);
        self.entities.tables.iter_mut().for_each(|table| table.scratch.paths.clear());
        let mut stopwatch = Stopwatch::start(&self.stats);
        for kind in &defs.pairs.move_order {
            if defs.kinds[*kind].runs(paused) && self.entities.tables[*kind].population() > 0 {
                self.move_kind(defs, *kind);
                stopwatch.lap_kind(&mut self.stats, *kind);
            }
        }
    }

    fn move_kind(&mut self, defs: &Defs, kind: KindId) {
        let (def, pairs) = (&defs.kinds[kind], &defs.pairs.kinds[kind]);
        let on_grid = def.movement == Movement::Grid;
        let forced = !on_grid && self.apply_forces(defs, kind);
        let blockable = pairs.blockers.iter().any(|blocker| self.entities.tables[*blocker].population() > 0);
        let table = &mut self.entities.tables[kind];
        table.grounded.clear();
        if !(table.moving || forced || blockable || on_grid) {
            return;
        }
        if forced || blockable || on_grid {
            table.scratch.paths.starts.extend_from_slice(&table.positions);
        } else {
            table.scratch.paths.straight_rows = table.first_new_row;
        }
        table.revision += 1;
        let mut to_sweep = std::mem::take(&mut self.scratch.mover.to_sweep);
        if blockable || on_grid {
            to_sweep.extend(table.positions[..table.first_new_row].iter().copied().enumerate());
            table.moving = true;
        } else {
            // Despawned entities can still be read, so they stay where they were.
            let dying = self.entities.dying.iter().filter(|row| row.kind == kind).map(|row| row.index());
            self.scratch.mover.despawned.extend(dying.map(|row| (row, table.positions[row])));
            let rates = if forced { &self.scratch.mover.rates } else { &table.velocities };
            let half = def.half.filter(|_| def.movement == Movement::Free && self.map.cell_count() > 0);
            let straight = StraightPass::new(&self.map, half);
            let fastest = straight.run(
                &self.workers,
                &mut table.positions[..table.first_new_row],
                rates,
                &mut self.scratch.mover.to_sweep_by_part,
            );
            to_sweep.extend(self.scratch.mover.to_sweep_by_part.drain());
            self.stats.fast_paths.unswept_moves += (table.first_new_row - to_sweep.len()) as u64;
            table.scratch.paths.farthest = fastest * DT;
            table.moving = fastest > 0.0 || forced || table.first_new_row < table.len();
            self.scratch.mover.despawned.drain(..).for_each(|(row, position)| table.positions[row] = position);
        }
        if blockable {
            self.scratch.mover.index_blockers(defs, &self.entities, kind);
        }
        for (row, start) in to_sweep.drain(..) {
            if self.entities.tables[kind].alive[row] {
                self.sweep_one(defs, Row::new(kind, row), start, forced, blockable);
            }
        }
        self.scratch.mover.to_sweep = to_sweep;
        let table = &mut self.entities.tables[kind];
        table.scratch.locator.invalidate();
        table.face_forward(def);
    }

    fn sweep_one(&mut self, defs: &Defs, row: Row, start: DVec2, forced: bool, blockable: bool) {
        let (def, index) = (&defs.kinds[row.kind], row.index());
        let table = &self.entities.tables[row.kind];
        let velocity = table.velocities[index];
        let mut course = table.on_grid.then(|| table.body(index).course);
        let travel = self.map.limit_laps(if forced { self.scratch.mover.rates[index] } else { velocity } * DT);
        self.scratch.mover.blockers.clear();
        if blockable {
            let reach = course.map_or(travel.abs(), |course| {
                self.map.tile_size() * 2.0 + (table.body(index).impulse.abs() + course.speed) * DT
            });
            self.scratch.mover.gather_blockers(defs, &self.entities, &self.map, row, reach);
        }
        let around = Surroundings::new(defs, &self.map, row.kind, table.states[index], &self.scratch.mover.blockers);
        let trajectory = &mut self.scratch.mover.trajectory;
        (trajectory.position, trajectory.velocity) = (start, velocity);
        match &mut course {
            Some(course) => {
                let (state, impulse) = (&def.states[table.states[index]], table.body(index).impulse);
                course.run(row, &around, (&self.scents, state), impulse, &mut self.rng, trajectory);
            }
            None => slide::slide(row, &around, travel, trajectory),
        }

        let table = &mut self.entities.tables[row.kind];
        let end =
            self.map.wrap(trajectory.position.clamp(DVec2::splat(-limits::MAGNITUDE), DVec2::splat(limits::MAGNITUDE)));
        table.scratch.paths.record(index, start, end - trajectory.position, velocity, &mut trajectory.turns);
        (table.positions[index], table.velocities[index]) = (end, trajectory.velocity);
        let [low, high] = table.path(index).bounds(DVec2::ZERO);
        table.scratch.paths.farthest = table.scratch.paths.farthest.at_least((end - low).max(high - end).max_element());
        if let Some(course) = course {
            let body = table.body_mut(index);
            body.course = course;
            body.fade_impulse();
        }
        let pairs = &defs.pairs.kinds[row.kind];
        for stop in trajectory.stops.drain(..) {
            if stop.impact.normal.y < 0.0 {
                table.grounded.grow_and_insert(index);
            }
            if let Some(bodies) = &mut table.bodies {
                let impulse = &mut bodies[index].impulse;
                *impulse -= stop.impact.normal * impulse.dot(stop.impact.normal).at_most(0.0);
            }
            let has_handler = match stop.obstacle {
                Obstacle::Tile(cell) => pairs.handled_tiles.contains(self.map.get(cell).index()),
                Obstacle::Entity(other) => pairs.partners.contains(other.kind.index()),
            };
            self.scratch.mover.stops.extend(has_handler.then_some(stop));
        }
    }
}

impl Mover {
    fn index_blockers(&mut self, defs: &Defs, entities: &Entities, kind: KindId) {
        for &blocker in &defs.pairs.kinds[kind].blockers {
            let (table, half) = (&entities.tables[blocker], defs.kinds[blocker].half.unwrap_or_default());
            self.items.extend(table.living().map(|row| {
                // Its own kind will move while the grid is in use.
                let ahead = if blocker == kind { table.velocities[row].abs() * DT + half } else { DVec2::ZERO };
                Item { bounds: Bounds::new(table.path(row).bounds(half + ahead)), row: Row::new(blocker, row) }
            }));
        }
        self.blocker_grid.build(&mut self.items);
    }

    /// Lists what could stop an entity that goes up to `reach` by itself, and further if it is carried.
    fn gather_blockers(&mut self, defs: &Defs, entities: &Entities, map: &Map, row: Row, reach: DVec2) {
        let class = |row: Row| defs.pairs.class(row.kind, entities.tables[row.kind].states[row.index()]);
        let half = |row: Row| defs.kinds[row.kind].half.unwrap_or_default();
        let center = entities.tables[row.kind].position(row.index());
        let mut gather = |reach: DVec2| {
            self.blockers.clear();
            let area = [center - half(row) - reach - SKIN, center + half(row) + reach + SKIN];
            map.shifts(area, self.blocker_grid.extent, |shift| {
                self.blocker_grid.search(area.map(|corner| corner + shift), |other| {
                    let response = defs.pairs.outcome(class(row), class(other)).responses[0].unwrap_or_default();
                    if other != row && response.can_stop() {
                        let path = entities.tables[other.kind].path(other.index());
                        let (start, travel) = (path.start - shift, path.end - path.start);
                        self.blockers.push(Blocker { row: other, start, travel, half: half(other), response });
                    }
                    // A pile of bodies in one spot can't stop each other, and must not take quadratic time.
                    self.blockers.len() < Blocker::MOST || reach.max_element() > half(row).min_element()
                });
            });
            self.blockers.iter().fold(DVec2::ZERO, |most, blocker| most.max(blocker.travel.abs()))
        };
        let carried = gather(reach);
        if carried != DVec2::ZERO {
            gather(reach + carried);
        }
        // On a wrapped map, one entity can be listed once for each of its copies.
        self.blockers.sort_unstable_by(|a, b| {
            let by_copy = || b.start.y.total_cmp(&a.start.y).then(b.start.x.total_cmp(&a.start.x));
            entities.serial(a.row).cmp(&entities.serial(b.row)).then_with(by_copy)
        });
    }
}

impl Table {
    fn face_forward(&mut self, def: &KindDef) {
        if def.states.iter().all(|state| state.view.face.is_none()) {
            return;
        }
        for row in 0..self.len() {
            let velocity = self.velocity_before_stop(row);
            let velocity = if self.on_grid { self.velocities[row] } else { velocity };
            match def.states[self.states[row]].view.face {
                Some(Face::Flip) if velocity.x != 0.0 => self.look_mut(row, def).flip_x = velocity.x < 0.0,
                Some(Face::Rotate) if velocity != DVec2::ZERO => {
                    self.look_mut(row, def).rotation = math::angle(velocity)
                }
                _ => {}
            }
        }
    }
}
