//! The entities of one kind, as columns.
//!
//! Rows are in spawn order. A despawned entity leaves a gap, which has no velocity, no timer and no
//! state, so that bulk passes need not look for it. Gaps are closed once there are many.

use fixedbitset::FixedBitSet;
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::locator::Locator;
use super::members::Members;
use super::paths::Paths;
use super::scripts::Scripts;
use super::steps::Before;
use super::{Activation, Course, Covered, Overdue, Timer};
use crate::defs::{Amount, Builtin, KindDef, Look, Movement, Showing, Style};
use crate::math::Bound;
use crate::shape::Shape;
use crate::time::Pace;
use crate::{EntityId, FieldId, StateId, Value};

/// Forces and grid movement, which only some kinds use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub gravity: f64,
    pub drag: f64,
    pub impulse: DVec2,
    pub(crate) course: Course,
}

#[derive(Clone, Default)]
pub struct Table {
    pub ids: Vec<EntityId>,
    /// Each entity's place in the spawn order of the whole world.
    pub serials: Vec<u64>,
    pub alive: Vec<bool>,
    pub(crate) positions: Vec<DVec2>,
    pub(crate) velocities: Vec<DVec2>,
    pub states: Vec<StateId>,
    /// `depth` for each row.
    pub(crate) activations: Vec<Activation>,
    pub(crate) depth: usize,
    pub(super) last_activation: Activation,
    pub(crate) fields: Vec<Value>,
    pub(crate) field_count: usize,
    pub(crate) timers: Vec<Timer>,
    pub(crate) timer_count: usize,
    /// No timer of the row is due before this.
    pub(crate) next_due: Vec<u32>,
    /// `None` until some entity of the kind needs one.
    pub(crate) bodies: Option<Vec<Body>>,
    /// `None` while every entity has its state's look.
    pub looks: Option<Vec<Look>>,
    /// Those that differ from their state's.
    pub(crate) styles: FxHashMap<EntityId, Style>,
    /// Only for show.
    pub(crate) before: Before,
    /// For each state, the living rows that are in it.
    pub(crate) members: Vec<Members>,
    pub(crate) grounded: FixedBitSet,
    /// If shapes vary, the one that each row last moved with. The newest rows have none.
    pub(crate) last_shapes: Vec<Shape>,
    /// The states under pushed ones, lowest first.
    pub(crate) covered: FxHashMap<EntityId, Vec<Covered>>,
    pub(crate) overdue: Vec<(EntityId, Overdue)>,
    pub(crate) scripts: Scripts,

    /// Ticks that the kind has run, which leaves out pauses.
    pub clock: u32,
    pub pace: Pace,
    /// Rows from here on were spawned in this tick.
    pub(crate) first_new_row: usize,
    pub(crate) updates: bool,
    pub(crate) on_grid: bool,
    /// False only if every velocity is zero.
    pub(crate) moving: bool,
    /// Goes up whenever a row is added, moved or renumbered, which invalidates the table's indexes.
    pub(crate) revision: u64,
    /// Goes up whenever a field that a definition reads as an amount is set, and for some others.
    pub(crate) field_writes: u64,
    living: usize,
    gaps: usize,

    pub(crate) scratch: TableScratch,
}

/// This tick's paths, and the indexes of the positions. Neither is needed between ticks, so a clone starts empty.
#[derive(Default)]
pub(crate) struct TableScratch {
    pub paths: Paths,
    pub locator: Locator,
    /// Rows that are known to overlap no wall.
    pub in_the_open: FixedBitSet,
}

impl Clone for TableScratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Table {
    /// Rows, gaps included.
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn population(&self) -> usize {
        self.living
    }

    pub fn living(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|row| self.alive[*row])
    }

    pub(super) fn rows_in_use(&self) -> usize {
        self.len() - self.gaps
    }

    pub(super) fn slots_per_row(&self) -> usize {
        self.field_count + self.timer_count
    }

    #[inline]
    pub fn position(&self, row: usize) -> DVec2 {
        self.positions[row]
    }

    pub fn on_ground(&self, row: usize) -> bool {
        self.grounded.contains(row)
    }

    #[inline]
    pub fn field(&self, row: usize, field: FieldId) -> &Value {
        &self.fields[row * self.field_count + field.index()]
    }

    /// What a field holds, if that is a number.
    #[inline(always)]
    pub fn number(&self, row: usize, field: FieldId) -> Option<f64> {
        self.fields.get(row * self.field_count + field.index())?.as_number()
    }

    /// Like [`Self::field_mut`].
    #[inline(always)]
    pub fn number_mut(&mut self, row: usize, field: FieldId) -> Option<&mut f64> {
        let value = self.fields.get_mut(row * self.field_count + field.index())?;
        if let Value::Number(number) = value { Some(number) } else { None }
    }

    /// Skips the checks of [`crate::World::set_field`].
    #[inline]
    pub fn field_mut(&mut self, row: usize, field: FieldId) -> &mut Value {
        self.field_writes += 1;
        &mut self.fields[row * self.field_count + field.index()]
    }

    #[inline(always)]
    pub(crate) fn amount(&self, row: usize, amount: Amount) -> f64 {
        match amount {
            Amount::Fixed(number) => number,
            Amount::Field(field) => self.number(row, field).unwrap_or(0.0),
            Amount::Builtin(builtin) => self.builtin(row, builtin),
        }
    }

    /// A part of a row's position or velocity.
    #[inline(always)]
    pub fn coordinate(&self, row: usize, builtin: Builtin) -> Option<f64> {
        // A `match` on all four would be an indirect jump.
        let column = if matches!(builtin, Builtin::X | Builtin::Y) { &self.positions } else { &self.velocities };
        let pair: &[f64; 2] = column.get(row)?.as_ref();
        (builtin as usize <= Builtin::Vy as usize).then(|| pair[builtin as usize % 2])
    }

    #[inline]
    pub fn builtin(&self, row: usize, builtin: Builtin) -> f64 {
        match builtin {
            Builtin::Gravity => self.body(row).gravity,
            Builtin::Drag => self.body(row).drag,
            _ => self.coordinate(row, builtin).expect("the row is in the table"),
        }
    }

    /// `number` must be within [`crate::limits::MAGNITUDE`].
    #[inline(always)]
    pub fn set_builtin(&mut self, row: usize, builtin: Builtin, number: f64) {
        match builtin {
            Builtin::X | Builtin::Y => {
                let old = std::mem::replace(&mut self.positions[row][usize::from(builtin == Builtin::Y)], number);
                if let Some(bodies) = self.bodies.as_mut().filter(|_| old != number) {
                    bodies[row].impulse = DVec2::ZERO;
                }
                self.note_teleport(row);
            }
            Builtin::Vx | Builtin::Vy => {
                let axis = usize::from(builtin == Builtin::Vy);
                self.velocities[row][axis] = number;
                self.moving = true;
                if self.on_grid {
                    let velocity = self.velocities[row];
                    self.body_mut(row).course.take_velocity(velocity, axis);
                }
            }
            Builtin::Gravity => self.body_mut(row).gravity = number,
            Builtin::Drag => self.body_mut(row).drag = number.at_least(0.0),
        }
    }

    /// Unlike a script's teleport, this leaves knockback alone.
    pub(crate) fn place(&mut self, row: usize, position: DVec2) {
        self.positions[row] = position;
        self.note_teleport(row);
    }

    #[inline(always)]
    fn note_teleport(&mut self, row: usize) {
        self.scratch.locator.note_teleport(row);
        if row < self.scratch.in_the_open.len() {
            self.scratch.in_the_open.remove(row);
        }
        self.revision += 1;
    }

    pub fn body(&self, row: usize) -> Body {
        self.bodies.as_ref().map_or_else(Body::default, |bodies| bodies[row])
    }

    pub fn body_mut(&mut self, row: usize) -> &mut Body {
        let rows = self.len();
        &mut self.bodies.get_or_insert_with(|| vec![Body::default(); rows])[row]
    }

    pub fn look<'a>(&'a self, row: usize, def: &'a KindDef) -> &'a Look {
        self.looks.as_ref().map_or_else(|| &def.states[self.states[row]].view.look, |looks| &looks[row])
    }

    pub fn look_mut(&mut self, row: usize, def: &KindDef) -> &mut Look {
        let of_states = || self.states.iter().map(|state| def.states[*state].view.look).collect();
        &mut self.looks.get_or_insert_with(of_states)[row]
    }

    pub(super) fn push(&mut self, id: EntityId, serial: u64, def: &KindDef) {
        let row = self.len();
        let [x, y, vx, vy, gravity, drag] = def.builtins;
        let velocity = DVec2::new(vx, vy);
        self.ids.push(id);
        self.serials.push(serial);
        self.alive.push(true);
        self.positions.push(DVec2::new(x, y));
        self.velocities.push(velocity);
        self.states.push(def.initial);
        self.activations.extend(std::iter::repeat_n(Activation::default(), self.depth));
        self.activate(row, 0..def.states[def.initial].path.len());
        self.fields.extend(def.fields.iter().map(|field| field.default.clone()));
        self.timers.extend(std::iter::repeat_n(Timer::STOPPED, self.timer_count));
        self.next_due.push(Timer::NEVER);
        self.members[def.initial].grow_and_insert(row);
        self.living += 1;
        self.revision += 1;
        self.moving |= velocity != DVec2::ZERO;

        self.bodies.iter_mut().for_each(|bodies| bodies.push(Body::default()));
        if gravity != 0.0 || drag != 0.0 || def.movement == Movement::Grid {
            let body = self.body_mut(row);
            (body.gravity, body.drag) = (gravity, drag);
            body.course.take_velocity(velocity, 0);
        }
        let look = &def.states[def.initial].view.look;
        self.looks.iter_mut().for_each(|looks| looks.push(*look));
        if matches!(look.showing, Showing::Animation(_)) {
            self.look_mut(row, def).since = self.clock;
        }
    }

    pub(super) fn kill(&mut self, row: usize) {
        self.alive[row] = false;
        self.members[self.states[row]].remove(row);
        self.next_due[row] = Timer::NEVER;
        self.living -= 1;
    }

    /// Turns a despawned entity's row into a gap.
    pub(super) fn make_gap(&mut self, row: usize) {
        self.velocities[row] = DVec2::ZERO;
        self.fields[row * self.field_count..][..self.field_count].fill(Value::Nil);
        self.bodies.iter_mut().for_each(|bodies| bodies[row] = Body::default());
        if !self.covered.is_empty() {
            self.covered.remove(&self.ids[row]);
        }
        if !self.scripts.is_empty() {
            self.end_scripts(row);
        }
        if self.has_own_styles() {
            self.styles.remove(&self.ids[row]);
        }
        self.gaps += 1;
    }

    pub(super) fn wants_compacting(&self) -> bool {
        self.gaps > self.len() / 8
    }

    /// `kept` is scratch space.
    pub(super) fn compact(&mut self, kept: &mut Vec<u32>) {
        let alive = &self.alive;
        kept.resize(self.len(), 0);
        let mut count = 0;
        for (row, alive) in (0..).zip(alive) {
            // Writing every row, wanted or not, avoids a branch misprediction.
            kept[count] = row;
            count += usize::from(*alive);
        }
        let kept = &kept[..count];
        let remembered = kept.partition_point(|row| (*row as usize) < self.before.positions.len());
        keep(&mut self.before.positions, &kept[..remembered]);
        keep(&mut self.ids, kept);
        keep(&mut self.serials, kept);
        keep(&mut self.positions, kept);
        keep(&mut self.velocities, kept);
        keep(&mut self.states, kept);
        keep_runs(&mut self.activations, self.depth, kept);
        keep(&mut self.next_due, kept);
        keep_runs(&mut self.fields, self.field_count, kept);
        keep_runs(&mut self.timers, self.timer_count, kept);
        self.bodies.iter_mut().for_each(|bodies| keep(bodies, kept));
        self.looks.iter_mut().for_each(|looks| keep(looks, kept));
        let shaped = kept.partition_point(|row| (*row as usize) < self.last_shapes.len());
        keep(&mut self.last_shapes, &kept[..shaped]);
        keep_leading(&mut self.scratch.in_the_open, kept);
        if !self.grounded.is_clear() {
            self.grounded.grow(alive.len());
            kept.iter().enumerate().for_each(|(new, old)| self.grounded.copy_bit(*old as usize, new));
            self.grounded.remove_range(count..);
        }
        self.alive.truncate(count);
        self.alive.fill(true);
        self.gaps = 0;
        self.revision += 1;
        self.scratch.locator.invalidate();
        self.index_members(self.members.len());
    }

    pub(crate) fn index_members(&mut self, state_count: usize) {
        /// Rows that are all in one state, as those of many kinds are, are inserted this many at a time.
        const WORD: usize = 64;
        self.members.resize_with(state_count, Members::default);
        self.members.iter_mut().for_each(Members::clear);
        for (block, (states, alive)) in self.states.chunks(WORD).zip(self.alive.chunks(WORD)).enumerate() {
            let first = states[0];
            if states.iter().zip(alive).fold(true, |same, (state, alive)| same & (*state == first) & alive) {
                self.members[first].insert_range(block * WORD..block * WORD + states.len());
                continue;
            }
            for (row, state) in (block * WORD..).zip(states).filter(|(row, _)| self.alive[*row]) {
                self.members[*state].grow_and_insert(row);
            }
        }
    }
}

/// Drops all but the `kept` rows from a column.
fn keep<T: Copy>(column: &mut Vec<T>, kept: &[u32]) {
    let items = &mut column[..];
    (0..items.len()).zip(kept).for_each(|(new, old)| items[new] = items[*old as usize]);
    column.truncate(kept.len());
}

/// The same for a set that mostly holds its first rows, and is only a cache: it forgets all from the first that it lacks.
fn keep_leading(rows: &mut FixedBitSet, kept: &[u32]) {
    let leading = rows.zeroes().next().unwrap_or(rows.len());
    rows.remove_range(kept.partition_point(|row| (*row as usize) < leading)..);
}

/// The same, for a column with `width` items a row.
fn keep_runs<T>(column: &mut Vec<T>, width: usize, kept: &[u32]) {
    for (new, old) in kept.iter().enumerate().take_while(|_| width > 0) {
        (0..width).for_each(|item| column.swap(new * width + item, *old as usize * width + item));
    }
    column.truncate(kept.len() * width);
}
