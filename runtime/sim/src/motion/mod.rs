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
mod finish;
mod follow;
mod forces;
mod prepare;
mod scene;
mod slide;
mod solver;
mod steer;
mod straight;
mod terrain;
mod walk;

use fixedbitset::FixedBitSet;
use glam::DVec2;

use crate::defs::{Defs, Movement, Outline};
use crate::entities::Row;
use crate::geometry::Impact;
use crate::shape::Shape;
use crate::stats::Stopwatch;
use crate::sweep::{Blocker, Obstacle, Surroundings};
use crate::workers::PartLists;
use crate::{EntityId, Host, KindId, Result, World};
use attach::Attached;
pub(crate) use attach::Attachments;
use crowding::Crowds;
use scene::{Plan, Scene};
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
    /// The kinds that may move in this tick, in order: the free ones, and the grid movers.
    active: (Vec<KindId>, Vec<KindId>),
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
    /// After an error, those that have yet to move stay where they are.
    pub(crate) fn move_all(&mut self, host: &impl Host, defs: &Defs) -> Result<()> {
        self.plan_movement(defs);
        let Mover { active: (free, on_grid), tween_steps, attached, .. } = &self.scratch.mover;
        if free.len() + on_grid.len() + tween_steps.len() + attached.len() > 0 {
            self.move_as_planned(host, defs)?;
        }
        self.entities.tables.iter_mut().zip(&defs.kinds).for_each(|(table, def)| table.face_forward(def));
        Ok(())
    }

    #[inline(never)]
    fn move_as_planned(&mut self, host: &impl Host, defs: &Defs) -> Result<()> {
        let mut stopwatch = Stopwatch::start(&self.stats);
        let (mut free, mut on_grid) = std::mem::take(&mut self.scratch.mover.active);
        for &kind in &free {
            self.apply_forces(defs, kind);
            stopwatch.lap_kind(&mut self.stats, kind);
        }
        let tweened = self.plan_glides(defs);
        self.scratch.mover.group.broad.reset(&scene_of!(self, defs));
        for kind in on_grid.drain(..) {
            self.walk_kind(host, defs, kind)?;
            stopwatch.lap_kind(&mut self.stats, kind);
        }

        self.solve_group(host, defs, tweened)?;
        let rows = self.scratch.mover.group.travellers.iter().map(|traveller| traveller.row.kind);
        stopwatch.lap_shared(&mut self.stats, rows);
        for kind in free.drain(..) {
            self.move_kind(host, defs, kind)?;
            stopwatch.lap_kind(&mut self.stats, kind);
        }
        self.scratch.mover.active = (free, on_grid);
        self.finish_solver(defs, |mover| &mut mover.group);
        self.carry_attached();
        Ok(())
    }

    fn solve_group(&mut self, host: &impl Host, defs: &Defs, tweened: usize) -> Result<()> {
        let (scene, group) = (scene_of!(self, defs), &mut self.scratch.mover.group);
        group.clear();
        if tweened == 0 && group.broad.is_empty() {
            return Ok(());
        }
        self.stats.fast_paths.unsolved_moves += group.gather(&scene, host)?;
        for row in scene.plan.glides.keys().take(tweened).filter_map(|id| scene.entities.find(*id)) {
            group.enrol(&scene, row);
        }
        group.run(&scene, host)?;
        for Traveller { row, .. } in &self.scratch.mover.group.travellers {
            self.scratch.mover.plan.kinds[row.kind].taken.grow_and_insert(row.index());
        }
        Ok(())
    }

    /// Moves the free entities of a kind that can meet only tiles.
    fn move_kind(&mut self, host: &impl Host, defs: &Defs, kind: KindId) -> Result<()> {
        let (def, plan) = (&defs.kinds[kind], &self.scratch.mover.plan.kinds[kind]);
        let is_forced = !plan.rates.is_empty();
        let is_resized = plan.growth.iter().any(|growth| *growth != DVec2::ZERO);
        if def.outline == Outline::Varying {
            self.entities.tables[kind].revision += 1;
        }
        if !(self.entities.tables[kind].moving || is_forced || is_resized) {
            return Ok(());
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

        to_sweep.iter().for_each(|(row, start)| table.positions[*row] = *start);
        for (index, _) in to_sweep.drain(..) {
            let row = Row::new(kind, index);
            host.check_time()?;
            if !meets_tiles || is_plain && self.table(row).scratch.in_the_open.contains(index) {
                self.slide_one(defs, row);
            } else if scene_of!(self, defs).is_restless(row) {
                let (scene, lone) = (scene_of!(self, defs), &mut self.scratch.mover.lone);
                lone.clear();
                lone.enrol(&scene, row);
                lone.run(&scene, host)?;
                self.finish_solver(defs, |mover| &mut mover.lone);
            }
        }
        self.scratch.mover.to_sweep = to_sweep;
        Ok(())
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
        let most_collisions = scene.most_collisions(row.kind);
        slide::slide(row, &around, scene.own_drive(row), most_collisions, restitution, trajectory);
        self.finish_trajectory(defs, row, start);
    }
}
