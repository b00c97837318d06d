//! Steering: sets a free mover's velocity, or tells a grid mover how to choose.

use glam::DVec2;

use super::follow::ScentFollower;
use crate::defs::{Aim, Defs, Slope, Steer};
use crate::entities::{Intent, Row, Table};
use crate::math::Bound;
use crate::navigation::Journey;
use crate::stats::Stopwatch;
use crate::{FieldId, Host, KindId, Result, ScentId, StateId, Value, World, bail, limits, math};

/// How long a free wanderer keeps a heading, on average.
const WANDER_TICKS: u32 = 60;

impl World {
    /// An error in one state's steering doesn't keep the others from theirs. The first is returned.
    pub(crate) fn steer(&mut self, host: &impl Host, defs: &Defs) -> Result<()> {
        self.refresh_scents();
        self.scratch.routes.begin_steering();
        let (mut stopwatch, mut result) = (Stopwatch::start(&self.stats), Ok(()));
        for (kind, def) in self.running_kinds(defs) {
            for (state, state_def) in def.states.iter().enumerate().map(|(id, it)| (StateId::new(id), it)) {
                if let Some(steer) = &state_def.steer
                    && self.entities.tables[kind].members[state].count() > 0
                {
                    let steered = self.steer_state(host, defs, (kind, state), steer);
                    result = result.and(steered.map_err(|error| error.within("steer").at(def.place.clone())));
                    stopwatch.lap_state(&mut self.stats, kind, state);
                }
            }
        }
        result
    }

    fn steer_state(
        &mut self,
        host: &impl Host,
        defs: &Defs,
        (kind, state): (KindId, StateId),
        steer: &Steer,
    ) -> Result<()> {
        let table = &mut self.entities.tables[kind];
        let mut members = std::mem::take(&mut self.scratch.mover.members);
        members.clone_from(&table.members[state]);
        members.remove_range(table.first_new_row.min(members.len())..);
        let result = match steer.aim {
            Aim::Scent(scent, slope) if !table.on_grid => {
                let follower =
                    ScentFollower::new(defs, &self.map, &self.scents, (kind, state), (scent, slope), table.pace.dt);
                self.stats.fast_paths.vector_steers += follower.steer_all(&self.workers, table, &members, steer.speed);
                Ok(())
            }
            _ => members.ones().map(|row| Row::new(kind, row)).try_for_each(|row| {
                self.steer_one(host, row, steer).map_err(|mut error| {
                    error.entity = Some(self.describe(self.entities.id(row)));
                    error
                })
            }),
        };
        self.scratch.mover.members = members;
        result
    }

    /// Where the entity or point in a field is. Nil, false and a despawned entity are nowhere.
    pub(crate) fn goal_in(&self, host: &impl Host, row: Row, field: FieldId) -> Result<Option<DVec2>> {
        match self.table(row).field(row.index(), field) {
            Value::Nil | Value::Bool(false) => Ok(None),
            Value::Entity(id) => Ok(self.entities.find_alive(*id).map(|goal| self.position(goal))),
            Value::Held(held) if let Some(point) = host.point(held) => Ok(Some(point)),
            _ => bail!(
                "the field \"{}\" must hold an entity, a point such as {{ x = 8, y = 8 }}, or nil",
                self.kind(row).fields[field].name
            ),
        }
    }

    fn steer_one(&mut self, host: &impl Host, row: Row, steer: &Steer) -> Result<()> {
        let (index, position) = (row.index(), self.position(row));
        let (mut speed, dt) = (as_speed(self.table(row).amount(index, steer.speed)), self.table(row).pace.dt);
        let target = match &steer.aim {
            Aim::SeekNearest(selection) => {
                host.check_time()?;
                self.nearest(selection, position, f64::INFINITY, Some(row)).map(|(row, _)| self.position(row))
            }
            Aim::SeekField(field) => self.goal_in(host, row, *field)?,
            Aim::To(destination) => match self.journey(host, row, destination, speed * dt)? {
                Journey::Via(point) => Some(point),
                Journey::LastStep(center) => {
                    speed = speed.at_most(center.distance(position) / dt);
                    Some(center)
                }
                Journey::NoGoal | Journey::NoWay | Journey::Arrived => None,
            },
            _ => None,
        };
        let table = &mut self.entities.tables[row.kind];
        if table.on_grid {
            let course = &mut table.body_mut(index).course;
            (course.speed, course.forward_only) = (speed, !steer.reverse);
            match (&steer.aim, target) {
                (Aim::Ahead, _) => {}
                (Aim::Scent(scent, slope), _) => course.intent = Intent::Scent(*scent, *slope),
                (Aim::Wander, _) => course.intent = Intent::Wander,
                (Aim::Input(player), _) => course.turn(self.input.axes(*player)),
                (_, Some(target)) => course.intent = Intent::Toward(target),
                (_, None) => course.speed = 0.0,
            }
            return Ok(());
        }
        let heading = table.velocities[index];
        let velocity = match (&steer.aim, target) {
            (Aim::Ahead, _) => heading.normalize_or_zero() * speed,
            (Aim::Input(player), _) if table.falls(index) => self.input.axes(*player) * speed,
            (Aim::Input(player), _) => self.input.vector(*player) * speed,
            (Aim::Wander, _) => {
                let blocked = if table.falls(index) { heading.x == 0.0 } else { heading.length() < speed * 0.999 };
                let turns = blocked || self.rng.u32(..WANDER_TICKS) == 0;
                let random = |rng: &mut crate::Rng| math::direction(rng.f64() * std::f64::consts::TAU);
                let direction = if turns { random(&mut self.rng) } else { heading };
                if table.falls(index) { direction.signum() * speed } else { direction.normalize_or_zero() * speed }
            }
            (_, Some(target)) => (self.map.offset(position, target) / dt).clamp_length_max(speed),
            (_, None) => DVec2::ZERO,
        };
        table.drive(index, velocity);
        Ok(())
    }

    /// Steers one entity by a scent, for this tick.
    #[inline(always)]
    pub fn follow(&mut self, row: Row, scent: ScentId, slope: Slope, speed: f64) {
        self.refresh_scent(scent);
        self.prefetch_scent(row, scent);
        let (table, index) = (&mut self.entities.tables[row.kind], row.index());
        let speed = speed.at_least(0.0);
        if table.on_grid {
            let course = &mut table.body_mut(index).course;
            (course.speed, course.intent) = (speed, Intent::Scent(scent, slope));
            return;
        }
        let follower = ScentFollower::new(
            &self.defs,
            &self.map,
            &self.scents,
            (row.kind, table.states[index]),
            (scent, slope),
            table.pace.dt,
        );
        table.drive(index, follower.velocity(table.positions[index], table.velocities[index], speed));
    }

    /// Asks a grid mover to turn. One that has no speed yet takes that of its field `speed`.
    pub fn turn(&mut self, row: Row, direction: DVec2, speed: Option<f64>) -> Result<()> {
        let (def, table) = (&self.defs.kinds[row.kind], &mut self.entities.tables[row.kind]);
        if !table.on_grid {
            bail!("turn is for grid movers, and \"{}\" doesn't have move = \"grid\"", def.name);
        }
        let field = def.fields.iter().position(|field| &*field.name == "speed");
        let usual = field.and_then(|field| table.field(row.index(), FieldId::new(field)).as_number());
        let course = &mut table.body_mut(row.index()).course;
        let speed = speed.or(usual.filter(|usual| course.speed == 0.0 && *usual > 0.0)).unwrap_or(course.speed);
        course.speed = speed.clamp(0.0, limits::MAGNITUDE);
        course.turn(direction);
        Ok(())
    }

    pub fn impulse(&mut self, row: Row, velocity: DVec2) {
        let limit = DVec2::splat(limits::MAGNITUDE);
        let impulse = &mut self.table_mut(row).body_mut(row.index()).impulse;
        *impulse = (*impulse + velocity).clamp(-limit, limit);
    }
}

#[inline(always)]
pub(super) fn as_speed(amount: f64) -> f64 {
    amount.clamp(0.0, limits::MAGNITUDE)
}

impl Table {
    #[inline(always)]
    pub(crate) fn falls(&self, row: usize) -> bool {
        self.bodies.as_ref().is_some_and(|bodies| bodies[row].gravity != 0.0)
    }

    /// Something that falls is steered only sideways.
    #[inline(always)]
    pub(super) fn steer(&self, row: usize, velocity: &mut DVec2, wanted: DVec2) {
        if self.falls(row) { velocity.x = wanted.x } else { *velocity = wanted }
    }

    /// Takes away the velocity that steering gave.
    pub(crate) fn halt(&mut self, row: usize) {
        if self.on_grid {
            self.body_mut(row).course.speed = 0.0;
        }
        self.drive(row, DVec2::ZERO);
    }

    #[inline(always)]
    fn drive(&mut self, row: usize, wanted: DVec2) {
        let mut velocity = self.velocities[row];
        self.steer(row, &mut velocity, wanted);
        self.velocities[row] = velocity;
        self.moving = true;
    }
}
