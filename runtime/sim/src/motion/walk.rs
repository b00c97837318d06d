//! A grid mover's tick: go from centre to centre, and choose a side at each.

use fastrand::Rng;
use glam::DVec2;

use super::forces::Fading;
use super::scene::{Glide, Scene};
use super::{Mover, Stop, Trajectory, scene_of};
use crate::defs::{Defs, StateDef};
use crate::entities::{Course, Intent, Row, Side};
use crate::geometry::{Impact, along};
use crate::map::Cell;
use crate::math::Bound;
use crate::scent::{Gradient, Scents};
use crate::sweep::{Blocker, Hit, Obstacle, Surroundings};
use crate::{Host, KindId, Result, World, limits};

impl World {
    pub(super) fn walk_kind(&mut self, host: &impl Host, defs: &Defs, kind: KindId) -> Result<()> {
        let table = &mut self.entities.tables[kind];
        table.scratch.paths.starts.extend_from_slice(&table.positions);
        table.moving = true;
        table.note_moved();
        for index in 0..table.first_new_row {
            if self.entities.tables[kind].alive[index] && !self.scratch.mover.plan.kinds[kind].taken.contains(index) {
                host.check_time()?;
                self.walk_one(defs, Row::new(kind, index));
            }
        }
        Ok(())
    }

    fn walk_one(&mut self, defs: &Defs, row: Row) {
        self.gather_blockers(defs, row);
        let (def, table, index) = (&defs.kinds[row.kind], &mut self.entities.tables[row.kind], row.index());
        let Mover { blockers, trajectory, .. } = &mut self.scratch.mover;
        let (start, state, pace) = (table.positions[index], table.states[index], table.pace);
        let around = Surroundings {
            half: table.half(index, def),
            ..Surroundings::new(defs, &self.map, row.kind, state, blockers)
        };
        (trajectory.position, trajectory.velocity) = (start, table.velocities[index]);
        let body = table.body_mut(index);
        let senses = (&self.scents, &def.states[state]);
        let impulse = body.take_impulse(Fading::new(pace));
        body.course.run(row, &around, senses, (impulse, pace.dt), &mut self.rng, trajectory);
        self.finish_trajectory(defs, row, start);
    }

    /// Lists the entities that could stop a grid mover, to which each is the box round its shape.
    fn gather_blockers(&mut self, defs: &Defs, row: Row) {
        let scene = scene_of!(self, defs);
        let (broad, blockers) = (&mut self.scratch.mover.group.broad, &mut self.scratch.mover.blockers);
        blockers.clear();
        if !broad.has(row.kind) {
            return;
        }
        // It looks into the next cell before it sets out.
        let ([low, high], ahead) = (broad.area(row), 2.0 * scene.map.tile_size());
        for kind in &defs.pairs.kinds[row.kind].blockers {
            broad.search(&scene, *kind, [low - ahead, high + ahead], |other, _, shift| {
                let response =
                    defs.pairs.outcome(scene.class(row), scene.class(other)).responses[0].unwrap_or_default();
                if other != row && response.can_stop() {
                    let (Glide { start, travel }, shape) = (scene.course(other), scene.body(other).shape);
                    let middle = shape.arm() / 2.0;
                    let (start, half) = (start + middle - shift, shape.half() - middle.abs());
                    blockers.push(Blocker { row: other, start, travel, half, response });
                }
                true
            });
        }
        // On a wrapped map, one entity can be listed once for each of its copies.
        blockers.sort_unstable_by(|a, b| {
            let by_copy = || b.start.y.total_cmp(&a.start.y).then(b.start.x.total_cmp(&a.start.x));
            scene.entities.serial(a.row).cmp(&scene.entities.serial(b.row)).then_with(by_copy)
        });
    }
}

impl Course {
    /// While an impulse is faster than the mover's own speed, the mover goes its way and makes no choices.
    fn run(
        &mut self,
        row: Row,
        around: &Surroundings,
        senses: (&Scents, &StateDef),
        (impulse, dt): (DVec2, f64),
        rng: &mut Rng,
        trajectory: &mut Trajectory,
    ) {
        let speed = impulse.abs().max_element();
        if speed <= self.speed {
            return self.walk(row, around, senses, dt, rng, trajectory);
        }
        let side = Side::of(impulse, self.heading.map_or(0, Side::axis));
        let mut knocked_back = Self { heading: self.heading, queued_turn: side, speed, ..Self::default() };
        knocked_back.walk(row, around, senses, dt, rng, trajectory);
        *self = Self {
            heading: knocked_back.heading,
            queued_turn: self.queued_turn.or(self.heading),
            speed: self.speed,
            ..Self::default()
        };
    }

    fn walk(
        &mut self,
        row: Row,
        around: &Surroundings,
        (scents, state): (&Scents, &StateDef),
        dt: f64,
        rng: &mut Rng,
        trajectory: &mut Trajectory,
    ) {
        let chooser = Chooser { around, scents, state, intent: self.intent, forward_only: self.forward_only };
        (self.intent, self.forward_only) = Default::default();
        trajectory.velocity = DVec2::ZERO;
        // One that a script has stopped at a centre starts afresh, as when it was spawned.
        if std::mem::take(&mut self.halted)
            && trajectory.position == around.map.center(around.map.cell(trajectory.position))
        {
            self.heading = None;
        }
        if self.speed <= 0.0 || self.heading.or(self.queued_turn).is_none() && matches!(chooser.intent, Intent::Ahead) {
            return;
        }
        if !chooser.forward_only && self.queued_turn.is_some() && self.queued_turn == self.heading.map(Side::opposite) {
            let at_center = trajectory.position == around.map.center(around.map.cell(trajectory.position));
            self.heading = if at_center { self.heading } else { self.queued_turn.take() };
        }
        let map = around.map;
        let laps = if map.wraps() { limits::LAPS_PER_TICK * map.extent().min_element() } else { f64::INFINITY };
        let distance =
            (self.speed * dt).at_most(laps).at_most(limits::GRID_CELLS_PER_TICK as f64 * map.tile_size().min_element());
        let mut left = distance;
        for _ in 0..limits::GRID_CELLS_PER_TICK + 2 {
            let now = 1.0 - left / distance;
            let Some((side, target)) = self.next_leg(row, &chooser, rng, trajectory, now) else { break };
            trajectory.velocity = side.unit() * self.speed;
            let length = (target - trajectory.position).abs().max_element();
            let rate = (target - trajectory.position) * (distance / length);
            let meets = |hit: &Hit| hit.axis == side.axis() && hit.sign * rate[hit.axis] > 0.0;
            let hit = around.first_blocker(trajectory.position, rate, now, meets);
            if let Some(hit) = hit.filter(|hit| hit.time * distance < length) {
                trajectory.stop(row, around, &hit, now + hit.time);
                trajectory.velocity = DVec2::ZERO;
                return;
            }
            // Rounding must not leave it just short of a centre that it has the speed to reach.
            if left < length - 1e-9 {
                trajectory.position += rate * (left / distance);
                return;
            }
            (trajectory.position, left) = (target, left - length);
            if left <= 1e-9 {
                return;
            }
            trajectory.turns.push((1.0 - left / distance, target));
        }
        trajectory.velocity = DVec2::ZERO;
    }

    /// The side to go by and the centre to go to, unless the mover must stay.
    fn next_leg(
        &mut self,
        row: Row,
        chooser: &Chooser,
        rng: &mut Rng,
        trajectory: &mut Trajectory,
        now: f64,
    ) -> Option<(Side, DVec2)> {
        let (around, map) = (chooser.around, chooser.around.map);
        let cell = map.cell(trajectory.position);
        let center = map.center(cell);
        // A mover that was placed off the centre lines snaps to them.
        let ahead = self.heading.map_or(0.0, |side| (center - trajectory.position).dot(side.unit()));
        trajectory.position = center - self.heading.map_or(DVec2::ZERO, |side| side.unit() * ahead);
        if let Some(side) = self.heading.filter(|_| trajectory.position != center) {
            let next = cell + side.step();
            return Some((
                side,
                if ahead > 0.0 || around.is_walled(next, side.step()) { center } else { map.center(next) },
            ));
        }

        let side = chooser.choose(self, cell, rng)?;
        self.heading = Some(side);
        self.queued_turn.take_if(|queued_turn| *queued_turn == side && chooser.obstacle(cell, side).is_none());
        let Some(obstacle) = chooser.obstacle(cell, side) else { return Some((side, map.center(cell + side.step()))) };
        let impact = Impact { time: now, normal: DVec2::ZERO - side.unit() };
        let point = center + along(side.axis(), map.tile_size().dot(side.unit()) / 2.0);
        trajectory.stops.push(Stop { row, obstacle, impact, point });
        None
    }
}

struct Chooser<'a> {
    around: &'a Surroundings<'a>,
    scents: &'a Scents,
    state: &'a StateDef,
    intent: Intent,
    forward_only: bool,
}

impl Chooser<'_> {
    fn obstacle(&self, cell: Cell, side: Side) -> Option<Obstacle> {
        let (next, map) = (cell + side.step(), self.around.map);
        if self.around.is_walled(next, side.step()) {
            return Some(Obstacle::Tile(next));
        }
        self.around.blocker_at(map.center(next), map.center(cell)).map(|blocker| Obstacle::Entity(blocker.row))
    }

    /// The side to leave a centre by, which may be a blocked one to push against.
    fn choose(&self, course: &Course, cell: Cell, rng: &mut Rng) -> Option<Side> {
        let map = self.around.map;
        let back = course.heading.map(Side::opposite);
        let mut open = Side::ALL.map(|side| self.obstacle(cell, side).is_none());
        let onward = |open: [bool; 4]| Side::ALL.into_iter().filter(move |side| open[side.index()]);
        let has_choice = onward(open).any(|side| Some(side) != back);
        if let Some(back) = back.filter(|_| self.forward_only && has_choice) {
            open[back.index()] = false;
        }
        if let Some(queued_turn) = course.queued_turn.filter(|queued_turn| open[queued_turn.index()]) {
            return Some(queued_turn);
        }
        // Among equals, going on beats turning, and turning beats going back.
        let mut best = |score: &dyn Fn(Side) -> f64, straight: bool| {
            let rank =
                |side: Side| (score(side), u8::from(straight && Some(side) == course.heading), Some(side) != back);
            let top = onward(open).map(rank).reduce(|a, b| if b > a { b } else { a })?;
            let equals = || onward(open).filter(|side| rank(*side) == top);
            equals().nth(if equals().count() > 1 { rng.u64(..equals().count() as u64) as usize } else { 0 })
        };
        match self.intent {
            Intent::Ahead => course.heading.or(course.queued_turn),
            Intent::Wander => best(&|_| 0.0, false),
            Intent::Toward(target) => {
                let distance = |cell: Cell| map.offset(map.center(cell), target).length_squared();
                let arrived = map.index(cell).is_some() && map.index_at(target) == map.index(cell);
                best(&|side| -distance(cell + side.step()), true).filter(|_| !arrived || self.forward_only)
            }
            Intent::Scent(scent, slope) => {
                let gradient = Gradient::new(self.scents.field(scent), map, slope, self.state.masks(scent));
                let levels = gradient.levels_around(cell, |side| open[side]);
                if !self.forward_only && gradient.source_in(cell, levels).is_some() {
                    return None;
                }
                // A side that the scent can't enter has no scent, but is still open to the mover.
                let scentless = levels.iter().all(|level| *level == 0.0 || *level == f32::NEG_INFINITY);
                best(&|side| if scentless { 0.0 } else { levels[side.index()].into() }, true)
            }
        }
    }
}
