//! What movement knows of each entity before anything has moved.

use fixedbitset::FixedBitSet;
use glam::DVec2;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::drive::Drive;
use super::terrain::Terrain;
use crate::defs::pair_rule::Response;
use crate::defs::pair_table::Class;
use crate::defs::{Defs, KindDef, Outline};
use crate::entities::{Entities, Row, Table};
use crate::map::{Cell, Map};
use crate::shape::{Shape, Turning};
use crate::{EntityId, KindId, limits, math};

#[derive(Default)]
pub(super) struct Plan {
    pub kinds: Vec<KindPlan>,
    pub glides: IndexMap<EntityId, Glide, FxBuildHasher>,
    /// As in [`Terrain`].
    pub steepest: Option<f64>,
}

#[derive(Default)]
pub(super) struct KindPlan {
    /// The tick's length in seconds. It is 0 for a kind that stands still.
    pub dt: f64,
    /// Velocities with impulses and separation added. Empty for a kind that has none.
    pub rates: Vec<DVec2>,
    pub was_grounded: FixedBitSet,
    /// How much each row's half-size has grown since the last tick, if the kind's shapes vary.
    pub growth: Vec<DVec2>,
    /// The rows that the solver or a parent moves, which the kind's own pass must leave.
    pub taken: FixedBitSet,
}

/// A move that a tween or a parent decides. Nothing blocks it, but it pushes and carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glide {
    pub start: DVec2,
    pub travel: DVec2,
}

#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub defs: &'a Defs,
    pub map: &'a Map,
    pub entities: &'a Entities,
    pub plan: &'a Plan,
}

impl KindPlan {
    /// Compares each shape with the one that it last moved with, to find how it has turned and grown.
    pub fn note_shapes(&mut self, table: &mut Table, def: &KindDef) {
        table.remember_new_shapes(def);
        for row in 0..table.last_shapes.len() {
            let shape = table.shape(row, def).filter(|_| table.alive[row]).unwrap_or(table.last_shapes[row]);
            let (spin, growth) = match (std::mem::replace(&mut table.last_shapes[row], shape), shape) {
                (last, _) if last == shape => (0.0, DVec2::ZERO),
                (Shape::Round { radius: last_radius, arm: last }, Shape::Round { radius, arm }) => {
                    let is_capsule = last != DVec2::ZERO && arm != DVec2::ZERO;
                    let spin = if is_capsule { math::atan2(last.perp_dot(arm), last.dot(arm)) } else { 0.0 };
                    (spin, DVec2::splat(radius - last_radius))
                }
                (last, _) => (0.0, shape.half() - last.half()),
            };
            table.scratch.paths.spins.push(spin);
            self.growth.push(growth);
        }
    }
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn table(&self, row: Row) -> &'a Table {
        &self.entities.tables[row.kind]
    }

    /// Its shape at the start of the tick, and how that turns.
    #[inline]
    pub fn body(&self, row: Row) -> Turning {
        self.table(row).turning(row.index(), &self.defs.kinds[row.kind])
    }

    #[inline]
    pub fn terrain(&self, row: Row) -> Terrain<'a> {
        Terrain::new(self.defs, self.map, self.plan.steepest, row.kind, self.table(row).states[row.index()])
    }

    #[inline]
    pub fn class(&self, row: Row) -> Class {
        self.defs.pairs.class(row.kind, self.table(row).states[row.index()])
    }

    pub fn tile_restitution(&self, row: Row, cell: Cell) -> f64 {
        self.defs.pairs.tile_restitution(self.class(row), self.map.get(cell))
    }

    /// For each body of a kind, in this tick.
    #[inline]
    pub fn most_collisions(&self, kind: KindId) -> usize {
        let [least, most] = limits::COLLISIONS_PER_BODY;
        (limits::COLLISIONS_PER_KIND / self.entities.tables[kind].population().max(1)).clamp(least, most)
    }

    /// False for what is paused, or was spawned in this tick.
    #[inline]
    pub fn runs(&self, row: Row) -> bool {
        self.plan.kinds[row.kind].dt > 0.0 && row.index() < self.table(row).first_new_row
    }

    #[inline(always)]
    pub fn glide(&self, row: Row) -> Option<Glide> {
        if self.plan.glides.is_empty() { None } else { self.plan.glides.get(&self.entities.id(row)).copied() }
    }

    /// Whether it moves by its own velocity, so that it can be blocked and pushed.
    #[inline]
    pub fn is_free(&self, row: Row) -> bool {
        self.runs(row) && !self.table(row).on_grid && self.glide(row).is_none()
    }

    /// For a row that runs.
    #[inline(always)]
    pub fn own_drive(&self, row: Row) -> Drive {
        let (table, KindPlan { dt, rates, .. }) = (self.table(row), &self.plan.kinds[row.kind]);
        let velocity = table.velocities[row.index()];
        let travel = *rates.get(row.index()).unwrap_or(&velocity) * *dt;
        let fall = table.bodies.as_ref().map_or(0.0, |bodies| bodies[row.index()].gravity * dt);
        Drive { velocity, travel, dt: *dt, fall, lean: 0.0 }
    }

    /// Where it starts and how far it sets out to go. A grid mover stands still until it has walked.
    #[inline(always)]
    pub fn course(&self, row: Row) -> Glide {
        let table = self.table(row);
        if let Some(glide) = self.glide(row) {
            return glide;
        }
        if table.on_grid {
            let path = table.path(row.index());
            return Glide { start: self.map.wrap(path.start), travel: path.end - path.start };
        }
        let travel = if self.runs(row) { self.map.limit_laps(self.own_drive(row).travel) } else { DVec2::ZERO };
        Glide { start: table.position(row.index()), travel }
    }

    #[inline]
    pub fn was_grounded(&self, row: Row) -> bool {
        self.plan.kinds[row.kind].was_grounded.contains(row.index())
    }

    #[inline]
    pub fn growth(&self, row: Row) -> DVec2 {
        self.plan.kinds[row.kind].growth.get(row.index()).copied().unwrap_or_default()
    }

    /// Whether it would come out of a wall. Scenery, such as a door, stays where it is put.
    #[inline]
    pub fn is_restless(&self, row: Row) -> bool {
        let state = &self.defs.kinds[row.kind].states[self.table(row).states[row.index()]];
        self.own_drive(row).travel != DVec2::ZERO || state.steer.is_some() || self.growth(row) != DVec2::ZERO
    }

    /// Whether a kind's entities are boxes of one size, on a map of squares.
    #[inline]
    pub fn is_plain(&self, kind: KindId) -> bool {
        self.defs.kinds[kind].outline == Outline::Box && self.plan.steepest.is_none()
    }

    /// Whether a kind's entities are boxes that nothing but their own velocities can move.
    pub fn is_immovable(&self, kind: KindId) -> bool {
        let def = &self.defs.kinds[kind];
        def.outline == Outline::Box
            && def.mass.is_none()
            && !self.entities.tables[kind].on_grid
            && self.defs.pairs.kinds[kind].blockers.is_empty()
            && def.states.iter().all(|state| state.steer.is_none())
    }

    /// What a touch does to each of two entities, and the restitution if that is a bounce.
    #[inline]
    pub fn responses(&self, rows: [Row; 2]) -> ([Response; 2], [f64; 2]) {
        let outcome = self.defs.pairs.outcome(self.class(rows[0]), self.class(rows[1]));
        let response = |side: usize| outcome.responses[side].filter(|it| it.can_stop() && self.is_free(rows[side]));
        ([0, 1].map(|side| response(side).unwrap_or_default()), [0, 1].map(|side| outcome.restitution(side)))
    }
}
