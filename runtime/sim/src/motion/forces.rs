//! What moves a free mover besides its own velocity: gravity, drag, impulses and crowding.

use glam::DVec2;

use crate::defs::Defs;
use crate::entities::Body;
use crate::time::Pace;
use crate::{DT, KindId, World, limits, math};

/// What is left of an impulse after a tick. It carries an entity a tenth of its speed in pixels.
const IMPULSE_KEPT: f64 = 1.0 - DT * 10.0;
/// An impulse slower than this, in pixels per second, is over.
const IMPULSE_SPENT: f64 = 0.1;

/// How impulses fade in a tick of any length, so that they carry as far at any speed of the world.
#[derive(Clone, Copy)]
pub(super) struct Fading {
    mean: f64,
    kept: f64,
}

impl Fading {
    #[inline]
    pub fn new(Pace { ticks, .. }: Pace) -> Self {
        let kept = if ticks == 1.0 { IMPULSE_KEPT } else { math::pow(IMPULSE_KEPT, ticks) };
        Self { mean: (1.0 - kept) / ((1.0 - IMPULSE_KEPT) * ticks), kept }
    }
}

impl Body {
    /// The velocity that its impulse adds in this tick, after which the impulse fades.
    #[inline]
    pub(super) fn take_impulse(&mut self, Fading { mean, kept }: Fading) -> DVec2 {
        let impulse = self.impulse;
        self.impulse *= if impulse.abs().max_element() < IMPULSE_SPENT { 0.0 } else { kept };
        impulse * mean
    }
}

impl World {
    /// Updates a kind's velocities. If impulses or separation may apply too, the totals go in its plan's `rates`.
    pub(super) fn apply_forces(&mut self, defs: &Defs, kind: KindId) {
        let is_crowded = !defs.pairs.kinds[kind].separators.is_empty();
        let table = &mut self.entities.tables[kind];
        if table.bodies.is_none() && !is_crowded {
            return;
        }
        let rates = &mut self.scratch.mover.plan.kinds[kind].rates;
        rates.extend_from_slice(&table.velocities[..table.first_new_row]);
        let (limit, dt, fading) = (DVec2::splat(limits::MAGNITUDE), table.pace.dt, Fading::new(table.pace));
        // The rows of a kind mostly share one drag, so its exponential is worked out only when it changes.
        let (mut drag, mut kept) = (0.0, 1.0);
        for (row, (rate, body)) in rates.iter_mut().zip(table.bodies.iter_mut().flatten()).enumerate() {
            if table.alive[row] {
                rate.y += body.gravity * dt;
                if body.drag != drag {
                    (drag, kept) = (body.drag, math::exp(-body.drag * dt));
                }
                table.velocities[row] = (*rate * kept).clamp(-limit, limit);
                *rate = table.velocities[row] + body.take_impulse(fading);
            }
        }
        if is_crowded {
            self.separate(defs, kind);
        }
    }
}
