//! Moves every entity, swept against whatever can stop it.
//!
//! Grid movers go first, by their own rules ([`walk`]). Free bodies that are near an entity which they block or are
//! blocked by then move together ([`solver`]). Most of the rest meet no tile either: a vector pass ([`straight`]) moves
//! them all, and lists the few that may have. Those are swept one by one, by [`slide`] if they are plain boxes and
//! otherwise by the solver. Last, attached entities follow their parents ([`attach`]).

mod attach;
mod blocked;
mod broad;
mod crowding;
mod drive;
mod escape;
mod follow;
mod forces;
mod scene;
mod slide;
mod solver;
mod steer;
mod straight;
mod terrain;
mod walk;

use fixedbitset::FixedBitSet;
use glam::DVec2;

use crate::defs::{Amount, Defs, Face, KindDef, Movement, Outline, ShapeDef};
use crate::entities::{Row, Table};
use crate::geometry::{Impact, is_floor};
use crate::math::Bound;
use crate::shape::Shape;
use crate::stats::Stopwatch;
use crate::sweep::{Blocker, Obstacle, Surroundings};
use crate::workers::PartLists;
use crate::{EntityId, KindId, Value, World, limits, math};
use attach::Attached;
pub(crate) use attach::Attachments;
use crowding::Crowds;
use scene::{Glide, KindPlan, Plan, Scene};
use solver::{Solver, Traveller};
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

/// A step of a tween of `x` or `y`, by an entity that blocks others.
pub(crate) struct TweenStep {
    pub id: EntityId,
    pub axis: usize,
    pub from: f64,
    pub to: f64,
}

/// Scratch space, and what this tick's movement ran into.
#[derive(Default)]
pub(crate) struct Mover {
    pub stops: Vec<Stop>,
    /// Each is of a body that had nowhere to go, against its pusher.
    pub crushes: Vec<Stop>,
    pub tween_steps: Vec<TweenStep>,
    plan: Plan,
    attached: Vec<Attached>,
    /// One solver is for the bodies that can meet each other, and one for a body at a time.
    group: Solver,
    lone: Solver,
    /// Rows, and where they began.
    to_sweep: Vec<(usize, DVec2)>,
    to_sweep_by_part: PartLists<(usize, DVec2)>,
    /// Rows that the vector pass must not move, and where they are.
    kept: Vec<(usize, DVec2)>,
    /// The rows being steered, apart from their table so that it can change.
    members: FixedBitSet,
    blocking_states: FixedBitSet,
    crowds: Crowds,
    trajectory: Trajectory,
    blockers: Vec<Blocker>,
}

/// Borrows only the parts of a world that a [`Scene`] reads, so that the rest of its mover can change.
macro_rules! scene_of {
    ($world:expr, $defs:expr) => {
        Scene { defs: $defs, map: &$world.map, entities: &$world.entities, plan: &$world.scratch.mover.plan }
    };
}
use scene_of;

impl World {
    pub(crate) fn move_all(&mut self, defs: &Defs) {
        self.plan_movement(defs);
        let mut stopwatch = Stopwatch::start(&self.stats);
        let is_moving = |world: &Self, kind: KindId| world.scratch.mover.plan.kinds[kind].dt > 0.0;
        let in_order = |on_grid: bool| {
            defs.pairs
                .move_order
                .iter()
                .copied()
                .filter(move |kind| (defs.kinds[*kind].movement == Movement::Grid) == on_grid)
        };
        for kind in in_order(false) {
            if is_moving(self, kind) {
                self.apply_forces(defs, kind);
                stopwatch.lap_kind(&mut self.stats, kind);
            }
        }
        let tweened = self.plan_glides(defs);
        self.scratch.mover.group.broad.reset(&scene_of!(self, defs));
        for kind in in_order(true) {
            if is_moving(self, kind) {
                self.walk_kind(defs, kind);
                stopwatch.lap_kind(&mut self.stats, kind);
            }
        }

        self.solve_group(defs, tweened);
        let rows = self.scratch.mover.group.travellers.iter().map(|traveller| traveller.row.kind);
        stopwatch.lap_shared(&mut self.stats, rows);
        for kind in in_order(false) {
            if is_moving(self, kind) {
                self.move_kind(defs, kind);
                stopwatch.lap_kind(&mut self.stats, kind);
            }
        }
        self.finish_solver(defs, |mover| &mut mover.group);
        self.carry_attached();
        for (kind, def) in defs.kinds.iter().enumerate() {
            self.entities.tables[kind].face_forward(def);
        }
    }

    fn plan_movement(&mut self, defs: &Defs) {
        self.place_attached();
        self.map.define_obstacles(&defs.pairs.obstacles);
        let (has_new_tiles, paused) = (self.map.take_has_new_tiles(), self.paused());
        let mover = &mut self.scratch.mover;
        mover.stops.clear();
        mover.crushes.clear();
        mover.plan.steepest = terrain::steepest_slope(defs, &self.map);
        mover.plan.kinds.resize_with(defs.kinds.len(), KindPlan::default);
        for (kind, def) in defs.kinds.iter().enumerate() {
            let (plan, table) = (&mut self.scratch.mover.plan.kinds[kind], &mut self.entities.tables[kind]);
            let dt = if table.population() > 0 && def.runs(paused) { table.pace.dt } else { 0.0 };
            table.scratch.paths.reset(dt);
            let [least, most] = limits::COLLISIONS_PER_BODY;
            (plan.dt, plan.most_collisions) =
                (dt, (limits::COLLISIONS_PER_KIND / table.population().max(1)).clamp(least, most));
            plan.rates.clear();
            plan.growth.clear();
            plan.taken.clear();
            if has_new_tiles || defs.pairs.kinds[kind].tiles_vary {
                table.scratch.in_the_open.clear();
            }
            if dt > 0.0 {
                std::mem::swap(&mut plan.was_grounded, &mut table.grounded);
                table.grounded.clear();
                plan.note_shapes(table, def);
                self.keep_footing(defs, KindId::new(kind));
            }
        }
    }

    /// A body that is standing grows and shrinks from its feet, as far as a ceiling lets it.
    fn keep_footing(&mut self, defs: &Defs, kind: KindId) {
        for row in (0..self.scratch.mover.plan.kinds[kind].growth.len()).map(|row| Row::new(kind, row)) {
            let scene = scene_of!(self, defs);
            let (rise, table) = (DVec2::NEG_Y * scene.growth(row).y, scene.table(row));
            let stands =
                || scene.plan.kinds[kind].was_grounded.contains(row.index()) && table.body(row.index()).gravity > 0.0;
            if rise != DVec2::ZERO && stands() && !table.on_grid {
                let from = table.position(row.index());
                let ceiling = || scene.terrain(row).first_hit(scene.body(row).shape.shrunk(rise), from, rise, 1.0);
                let to = (rise.y < 0.0).then(ceiling).flatten().map_or(from + rise, |hit| hit.position);
                self.entities.tables[kind].place(row.index(), self.map.wrap(to));
            }
        }
    }

    /// Notes what tweens and parents move, and returns how many of the glides, from the first, are tweens.
    fn plan_glides(&mut self, defs: &Defs) -> usize {
        let mut glides = std::mem::take(&mut self.scratch.mover.plan.glides);
        glides.clear();
        let scene = scene_of!(self, defs);
        for TweenStep { id, axis, from, to } in self.scratch.mover.tween_steps.drain(..) {
            let Some(row) = scene.entities.find_alive(id).filter(|row| scene.is_free(*row)) else { continue };
            let Glide { start, travel } = scene.course(row);
            if start[axis] == to && travel == DVec2::ZERO && !self.attachments.is_attached(id) {
                let glide = glides.entry(id).or_insert(Glide { start, travel });
                (glide.start[axis], glide.travel[axis]) = (from, to - from);
            }
        }
        let tweened = glides.len();
        for &Attached { child, root, .. } in &self.scratch.mover.attached {
            if !defs.pairs.kinds[child.kind].neighbours.is_empty() {
                let led = glides.get(&scene.entities.id(root)).copied().unwrap_or_else(|| scene.course(root));
                let [place, roots_place] = [child, root].map(|row| scene.table(row).position(row.index()));
                glides.insert(scene.entities.id(child), Glide { start: place + (led.start - roots_place), ..led });
            }
        }
        let mover = &mut self.scratch.mover;
        mover.plan.glides = glides;
        mover.attached.iter().for_each(|it| mover.plan.kinds[it.child.kind].taken.grow_and_insert(it.child.index()));
        tweened
    }

    fn solve_group(&mut self, defs: &Defs, tweened: usize) {
        let (scene, group) = (scene_of!(self, defs), &mut self.scratch.mover.group);
        group.clear();
        group.gather(&scene);
        for row in scene.plan.glides.keys().take(tweened).filter_map(|id| scene.entities.find(*id)) {
            group.enrol(&scene, row);
        }
        group.run(&scene);
        for Traveller { row, .. } in &self.scratch.mover.group.travellers {
            self.scratch.mover.plan.kinds[row.kind].taken.grow_and_insert(row.index());
        }
    }

    /// Moves the free entities of a kind that can meet only tiles.
    fn move_kind(&mut self, defs: &Defs, kind: KindId) {
        let (def, plan) = (&defs.kinds[kind], &self.scratch.mover.plan.kinds[kind]);
        let is_forced = !plan.rates.is_empty();
        let is_resized = plan.growth.iter().any(|growth| *growth != DVec2::ZERO);
        if def.outline == Outline::Varying {
            self.entities.tables[kind].revision += 1;
        }
        if !(self.entities.tables[kind].moving || is_forced || is_resized) {
            return;
        }
        let meets_tiles = def.half.is_some() && def.movement == Movement::Free && self.map.cell_count() > 0;
        let is_plain = scene_of!(self, defs).is_plain(kind);
        let mut to_sweep = std::mem::take(&mut self.scratch.mover.to_sweep);
        if meets_tiles && is_plain {
            self.list_embedded(defs, kind, &mut to_sweep);
        }
        let embedded = to_sweep.len();

        let (mover, table) = (&mut self.scratch.mover, &mut self.entities.tables[kind]);
        let plan = &mover.plan.kinds[kind];
        if is_forced {
            table.scratch.paths.starts.extend_from_slice(&table.positions);
        } else {
            table.scratch.paths.straight_rows = table.first_new_row;
        }
        // Despawned entities can still be read, so they stay where they were.
        let dying = self.entities.dying.iter().filter(|row| row.kind == kind).map(|row| row.index());
        mover.kept.extend(dying.chain(plan.taken.ones()).map(|row| (row, table.positions[row])));
        let half = meets_tiles.then(|| table.largest_reach(def));
        let fastest = StraightPass::new(&self.map, half, is_plain, plan.dt).run(
            &self.workers,
            &mut table.positions[..table.first_new_row],
            if is_forced { &plan.rates } else { &table.velocities },
            &mut mover.to_sweep_by_part,
        );
        to_sweep.extend(mover.to_sweep_by_part.drain());
        if embedded > 0 {
            to_sweep.sort_by_key(|(row, _)| *row);
            to_sweep.dedup_by_key(|(row, _)| *row);
        }
        to_sweep.retain(|(row, _)| table.alive[*row] && !plan.taken.contains(*row));
        self.stats.fast_paths.unswept_moves +=
            table.first_new_row.saturating_sub(to_sweep.len() + mover.kept.len()) as u64;
        mover.kept.drain(..).for_each(|(row, position)| table.positions[row] = position);
        table.scratch.paths.farthest = fastest * plan.dt;
        table.moving = fastest > 0.0 || is_forced || table.first_new_row < table.len();
        table.note_moved();

        for (index, start) in to_sweep.drain(..) {
            let (row, table) = (Row::new(kind, index), &mut self.entities.tables[kind]);
            table.positions[index] = start;
            if !meets_tiles || is_plain && table.scratch.in_the_open.contains(index) {
                self.slide_one(defs, row);
            } else if scene_of!(self, defs).is_restless(row) {
                let (scene, lone) = (scene_of!(self, defs), &mut self.scratch.mover.lone);
                lone.clear();
                lone.enrol(&scene, row);
                lone.run(&scene);
                self.finish_solver(defs, |mover| &mut mover.lone);
            }
        }
        self.scratch.mover.to_sweep = to_sweep;
    }

    /// Lists the plain boxes that must come out of a wall. One that is in the open stays so until it is teleported or
    /// the walls change, so most need no test.
    fn list_embedded(&mut self, defs: &Defs, kind: KindId, embedded: &mut Vec<(usize, DVec2)>) {
        let mut in_the_open = std::mem::take(&mut self.entities.tables[kind].scratch.in_the_open);
        let (scene, table) = (scene_of!(self, defs), &self.entities.tables[kind]);
        let half = defs.kinds[kind].half.unwrap_or_default();
        let quick = StraightPass::new(&self.map, Some(half), true, 0.0);
        in_the_open.grow(table.first_new_row);
        let untested = in_the_open.zeroes().take_while(|index| *index < table.first_new_row);
        embedded.extend(untested.map(|index| (index, table.positions[index])));
        embedded.retain(|&(index, position)| {
            let row = Row::new(kind, index);
            let is_open = !table.alive[index]
                || quick.is_clear(position, position)
                || !scene.terrain(row).holds(Shape::Box(half), position);
            in_the_open.set(index, is_open && !scene.plan.kinds[kind].taken.contains(index));
            !is_open && scene.is_restless(row)
        });
        self.entities.tables[kind].scratch.in_the_open = in_the_open;
    }

    fn slide_one(&mut self, defs: &Defs, row: Row) {
        let (scene, trajectory) = (scene_of!(self, defs), &mut self.scratch.mover.trajectory);
        let around = Surroundings::new(defs, scene.map, row.kind, scene.table(row).states[row.index()], &[]);
        let restitution =
            |obstacle| if let Obstacle::Tile(cell) = obstacle { scene.tile_restitution(row, cell) } else { 1.0 };
        let start = scene.table(row).position(row.index());
        trajectory.position = start;
        let most_collisions = scene.plan.kinds[row.kind].most_collisions;
        slide::slide(row, &around, scene.own_drive(row), most_collisions, restitution, trajectory);
        self.finish_trajectory(defs, row, start);
    }

    /// Writes the mover's trajectory to its row.
    #[inline]
    fn finish_trajectory(&mut self, defs: &Defs, row: Row, start: DVec2) {
        let mut trajectory = std::mem::take(&mut self.scratch.mover.trajectory);
        self.arrive(row, start, &trajectory.turns, trajectory.position, trajectory.velocity);
        trajectory.turns.clear();
        trajectory.stops.drain(..).for_each(|stop| self.note_stop(defs, stop));
        self.scratch.mover.trajectory = trajectory;
    }

    /// Writes a solver's travellers to their rows.
    fn finish_solver(&mut self, defs: &Defs, solver: fn(&mut Mover) -> &mut Solver) {
        let Solver { travellers, stops, crushes, .. } = solver(&mut self.scratch.mover);
        let (travellers, mut stops, mut crushes) =
            (std::mem::take(travellers), std::mem::take(stops), std::mem::take(crushes));
        for traveller @ &Traveller { row, start, is_free, is_held, .. } in &travellers {
            let (table, index) = (&mut self.entities.tables[row.kind], row.index());
            if traveller.is_grounded {
                table.grounded.grow_and_insert(index);
            }
            if traveller.lost_turn != 0.0 {
                table.turn_back(index, traveller.lost_turn, &defs.kinds[row.kind]);
            }
            let end = if is_free || is_held { traveller.at(1.0) } else { table.positions[index] };
            let velocity = if is_free { traveller.drive.velocity } else { table.velocities[index] };
            let is_still = end == table.positions[index] && start == end && traveller.turns.is_empty();
            if is_still && velocity == DVec2::ZERO && table.velocities[index] == velocity || table.on_grid && !is_held {
                continue;
            }
            table.moving |= velocity != DVec2::ZERO;
            table.note_moved();
            self.arrive(row, start, &traveller.turns, end, velocity);
        }
        stops.drain(..).for_each(|stop| self.note_stop(defs, stop));
        self.scratch.mover.crushes.append(&mut crushes);
        let solver = solver(&mut self.scratch.mover);
        (solver.travellers, solver.stops, solver.crushes) = (travellers, stops, crushes);
    }

    #[inline]
    fn arrive(&mut self, row: Row, start: DVec2, turns: &[(f64, DVec2)], position: DVec2, velocity: DVec2) {
        let limit = DVec2::splat(limits::MAGNITUDE);
        let (table, index) = (&mut self.entities.tables[row.kind], row.index());
        table.positions[index] = self.map.wrap(position.clamp(-limit, limit));
        let before = std::mem::replace(&mut table.velocities[index], velocity);
        table.record_path(index, start, table.positions[index] - position, before, turns);
    }

    #[inline]
    fn note_stop(&mut self, defs: &Defs, stop: Stop) {
        let (table, pairs) = (&mut self.entities.tables[stop.row.kind], &defs.pairs.kinds[stop.row.kind]);
        if is_floor(stop.impact.normal) {
            table.grounded.grow_and_insert(stop.row.index());
        }
        if let Some(bodies) = &mut table.bodies {
            let impulse = &mut bodies[stop.row.index()].impulse;
            *impulse -= stop.impact.normal * impulse.dot(stop.impact.normal).at_most(0.0);
        }
        let has_handler = match stop.obstacle {
            Obstacle::Tile(cell) => pairs.handled_tiles.contains(self.map.get(cell).index()),
            Obstacle::Entity(other) => pairs.partners.contains(other.kind.index()),
        };
        self.scratch.mover.stops.extend(has_handler.then_some(stop));
    }
}

impl Table {
    fn note_moved(&mut self) {
        self.revision += 1;
        self.scratch.locator.invalidate();
    }

    /// Takes back the part of a capsule's turn that it had no room for.
    fn turn_back(&mut self, row: usize, lost: f64, def: &KindDef) {
        if let Some(ShapeDef::Round { angle: angle @ Amount::Field(field), .. }) = def.states[self.states[row]].shape {
            *self.field_mut(row, field) = Value::Number(self.amount(row, angle) - lost);
            self.scratch.paths.spins[row] -= lost;
            self.last_shapes[row] = self.shape(row, def).unwrap_or(self.last_shapes[row]);
            self.note_moved();
        }
    }

    fn face_forward(&mut self, def: &KindDef) {
        if !self.scratch.paths.any_moved() && def.outline != Outline::Varying
            || def.states.iter().all(|state| state.view.face.is_none())
        {
            return;
        }
        for row in 0..self.len() {
            let velocity = if self.on_grid { self.velocities[row] } else { self.velocity_before_stop(row) };
            let arm = if def.outline == Outline::Varying { self.shape(row, def).map(Shape::arm) } else { None };
            let heading = arm.filter(|arm| *arm != DVec2::ZERO).unwrap_or(velocity);
            match def.states[self.states[row]].view.face {
                Some(Face::Flip) if velocity.x != 0.0 => self.look_mut(row, def).flip_x = velocity.x < 0.0,
                Some(Face::Rotate) if heading != DVec2::ZERO => self.look_mut(row, def).rotation = math::angle(heading),
                _ => {}
            }
        }
    }
}
