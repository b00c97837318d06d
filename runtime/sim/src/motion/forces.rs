//! What moves a free mover besides its own velocity: gravity, drag, impulses and crowding.

use fastrand::Rng;
use glam::DVec2;

use crate::defs::Defs;
use crate::defs::pair_rule::Response;
use crate::entities::{Body, Entities, Row};
use crate::geometry::overlaps;
use crate::map::Map;
use crate::math::Bound;
use crate::{DT, KindId, World, limits, math};

/// What is left of an impulse after a tick. It carries an entity a tenth of its speed in pixels.
const IMPULSE_KEPT: f64 = 1.0 - DT * 10.0;
/// An impulse slower than this, in pixels per second, is over.
const IMPULSE_SPENT: f64 = 0.1;
/// How many neighbours push on one body, which keeps a pile-up from taking quadratic time.
const MOST_NEIGHBOURS: usize = 12;
/// Rows that are worth a thread.
const CROWDING_GRAIN: usize = 1024;

impl Body {
    pub(super) fn fade_impulse(&mut self) {
        self.impulse *= if self.impulse.abs().max_element() < IMPULSE_SPENT { 0.0 } else { IMPULSE_KEPT };
    }
}

impl World {
    /// Updates a kind's velocities. Returns true if impulses or separation may apply too, in which case
    /// the totals are in the mover's `rates`.
    pub(super) fn apply_forces(&mut self, defs: &Defs, kind: KindId) -> bool {
        let separators = &defs.pairs.kinds[kind].separators;
        let table = &mut self.entities.tables[kind];
        if table.bodies.is_none() && separators.is_empty() {
            return false;
        }
        let rates = &mut self.scratch.mover.rates;
        rates.clear();
        rates.extend_from_slice(&table.velocities[..table.first_new_row]);
        let limit = DVec2::splat(limits::MAGNITUDE);
        // The rows of a kind mostly share one drag, so its exponential is worked out only when it changes.
        let (mut drag, mut kept) = (0.0, 1.0);
        for (row, (rate, body)) in rates.iter_mut().zip(table.bodies.iter_mut().flatten()).enumerate() {
            if table.alive[row] {
                rate.y += body.gravity * DT;
                if body.drag != drag {
                    (drag, kept) = (body.drag, math::exp(-body.drag * DT));
                }
                *rate *= kept;
                table.velocities[row] = rate.clamp(-limit, limit);
                *rate += body.impulse;
                body.fade_impulse();
            }
        }
        if !separators.is_empty() {
            separators
                .iter()
                .for_each(|other| self.entities.tables[*other].expect_ordered_search(*other, &defs.kinds[*other]));
            let (entities, map) = (&self.entities, &self.map);
            let share = self.workers.share(rates.len(), CROWDING_GRAIN);
            self.workers.run(rates.chunks_mut(share).enumerate(), |(part, rates)| {
                for (row, rate) in (part * share..).zip(rates).filter(|(row, _)| entities.tables[kind].alive[*row]) {
                    *rate += crowding(defs, entities, map, Row::new(kind, row)) / DT;
                }
            });
        }
        true
    }
}

/// How far an entity is pushed in this tick by those that it overlaps.
fn crowding(defs: &Defs, entities: &Entities, map: &Map, row: Row) -> DVec2 {
    let class = |row: Row| defs.pairs.class(row.kind, entities.tables[row.kind].states[row.index()]);
    let half = |kind: KindId| defs.kinds[kind].half.unwrap_or_default();
    let (center, own_class) = (entities.tables[row.kind].position(row.index()), class(row));
    let (mut push, mut neighbours) = (DVec2::ZERO, 0);
    for &kind in &defs.pairs.kinds[row.kind].separators {
        let (table, reach) = (&entities.tables[kind], half(row.kind) + half(kind));
        table.search(map, [center - half(row.kind), center + half(row.kind)], |index, shift| {
            let (other, offset) = (Row::new(kind, index), center + shift - table.position(index));
            let [own, theirs] = defs.pairs.outcome(own_class, class(other)).responses;
            if own == Some(Response::Separate) && other != row && overlaps(offset, reach) {
                let away =
                    offset.try_normalize().unwrap_or_else(|| apart(entities.serial(row), entities.serial(other)));
                push += away * (reach - offset.abs()).min_element() * if theirs == own { 0.5 } else { 1.0 };
                neighbours += 1;
            }
            neighbours < MOST_NEIGHBOURS
        });
    }
    // Pushes from many sides overshoot when they are simply added, and the crowd would jitter.
    push / (neighbours as f64 / 2.0).at_least(1.0)
}

/// Opposite directions for two entities in the very same place.
fn apart(own: u64, other: u64) -> DVec2 {
    let angle = Rng::with_seed(own.min(other) << 32 ^ own.max(other)).f64() * std::f64::consts::TAU;
    math::direction(angle) * if own < other { 1.0 } else { -1.0 }
}
