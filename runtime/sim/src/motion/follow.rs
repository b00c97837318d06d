//! Steers free movers by a scent, one at a time or in batches.

use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::dispatch;
use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::steer::as_speed;
use crate::batch::{BATCH, Batch, GRAIN, Selected};
use crate::defs::{Amount, Builtin, Defs, Slope};
use crate::entities::Table;
use crate::map::Map;
use crate::scent::{Gradient, Scents, Stencil};
use crate::sweep::Surroundings;
use crate::{KindId, ScentId, StateId, Workers};

/// How the entities of one kind and state follow or flee one scent.
#[derive(Clone, Copy)]
pub(super) struct ScentFollower<'a> {
    gradient: Gradient<'a>,
    map: &'a Map,
    defs: &'a Defs,
    class: (KindId, StateId),
    dt: f64,
}

/// A batch's members, packed, with a column for each number.
struct Lanes {
    flags: [u8; BATCH],
    own: [f32; BATCH],
    sides: [[f32; BATCH]; 4],
    /// Their headings, and then their new velocities.
    x: [f64; BATCH],
    y: [f64; BATCH],
    speeds: [f64; BATCH],
}

impl<'a> ScentFollower<'a> {
    #[inline(always)]
    pub fn new(
        defs: &'a Defs,
        map: &'a Map,
        scents: &'a Scents,
        class: (KindId, StateId),
        aim: (ScentId, Slope),
        dt: f64,
    ) -> Self {
        let masked = defs.kinds[class.0].states[class.1].masks(aim.0);
        Self { gradient: Gradient::new(scents.field(aim.0), map, aim.1, masked), map, defs, class, dt }
    }

    #[inline(always)]
    pub fn velocity(self, position: DVec2, heading: DVec2, speed: f64) -> DVec2 {
        let cell = self.map.layout().inner_index(position);
        let (way, flags) = self.gradient.fast_direction(self.gradient.stencil(cell), heading);
        if self.gradient.needs_slow_path(cell, flags) {
            self.slow_velocity(position, heading, speed)
        } else {
            way * speed
        }
    }

    #[inline(never)]
    fn slow_velocity(self, position: DVec2, heading: DVec2, speed: f64) -> DVec2 {
        let around = Surroundings::new(self.defs, self.map, self.class.0, self.class.1, &[]);
        self.gradient
            .slow_velocity(position, &around, speed, self.dt)
            .unwrap_or_else(|| heading.normalize_or_zero() * speed)
    }

    /// Does for each of `members` what [`Self::velocity`] would, and returns how many needed no slow path.
    pub fn steer_all(&self, workers: &Workers, table: &mut Table, members: &FixedBitSet, speed: Amount) -> u64 {
        if members.is_clear() {
            return 0;
        }
        let mut velocities = std::mem::take(&mut table.velocities);
        let (share, simd, fast) = (workers.share(velocities.len(), GRAIN), workers.simd, AtomicU64::new(0));
        workers.run(velocities.chunks_mut(share).enumerate(), |(part, velocities)| {
            let count = dispatch!(simd, _ => self.steer_rows(table, members, speed, part * share, velocities));
            fast.fetch_add(count as u64, Ordering::Relaxed);
        });
        (table.velocities, table.moving) = (velocities, true);
        fast.into_inner()
    }

    /// `velocities` are those of the rows from `first` on, and are missing from `table`.
    #[inline(always)]
    fn steer_rows(
        &self,
        table: &Table,
        members: &FixedBitSet,
        speed: Amount,
        first: usize,
        velocities: &mut [DVec2],
    ) -> usize {
        let mut fast = 0;
        let (mut batch, mut flagged, mut slow) = (Batch::new(), Selected::new(), Selected::new());
        let mut lanes =
            Lanes { flags: [0; _], own: [0.0; _], sides: [[0.0; _]; _], x: [0.0; _], y: [0.0; _], speeds: [0.0; _] };
        if let Amount::Fixed(speed) = speed {
            lanes.speeds.fill(as_speed(speed));
        }
        for (first, velocities) in (first..).step_by(BATCH).zip(velocities.chunks_mut(BATCH)) {
            let positions = &table.positions[first..][..velocities.len()];
            batch.fill(first, positions, members, self.map);
            let offsets = batch.members.as_slice();
            if !matches!(speed, Amount::Fixed(_)) {
                for (lane, offset) in lanes.speeds.iter_mut().zip(batch.members.iter()) {
                    *lane = as_speed(match speed {
                        Amount::Builtin(Builtin::Vx) => velocities[offset].x,
                        Amount::Builtin(Builtin::Vy) => velocities[offset].y,
                        _ => table.amount(first + offset, speed),
                    });
                }
            }
            self.steer_lanes(&batch, velocities, &mut lanes);
            flagged.choose_flagged(&lanes.flags[..offsets.len()]);
            slow.choose(flagged.iter(), |lane| {
                self.gradient.needs_slow_path(batch.cells[usize::from(offsets[lane])], lanes.flags[lane])
            });
            fast += offsets.len() - slow.as_slice().len();
            for lane in slow.iter() {
                let offset = usize::from(offsets[lane]);
                let DVec2 { x, y } = self.slow_velocity(positions[offset], velocities[offset], lanes.speeds[lane]);
                (lanes.x[lane], lanes.y[lane]) = (x, y);
            }
            for (offset, (x, y)) in batch.members.iter().zip(lanes.x.iter().zip(&lanes.y)) {
                table.steer(first + offset, &mut velocities[offset], DVec2::new(*x, *y));
            }
        }
        fast
    }

    #[inline(always)]
    fn steer_lanes(&self, batch: &Batch, velocities: &[DVec2], lanes: &mut Lanes) {
        let gradient = self.gradient;
        let Lanes { flags, own, sides: [right, left, down, up], x, y, speeds } = lanes;
        for (lane, offset) in (0..BATCH).zip(batch.members.iter()) {
            let stencil = gradient.stencil(batch.cells[offset]);
            (own[lane], [x[lane], y[lane]]) = (stencil.own, velocities[offset].to_array());
            [right[lane], left[lane], down[lane], up[lane]] = stencil.sides;
        }
        // Whole vectors, so that no lanes are left over for scalar code.
        for lane in 0..batch.members.as_slice().len().next_multiple_of(16).min(BATCH) {
            let stencil = Stencil { own: own[lane], sides: [right[lane], left[lane], down[lane], up[lane]] };
            let (way, flag) = gradient.fast_direction(stencil, DVec2::new(x[lane], y[lane]));
            (x[lane], y[lane], flags[lane]) = (way.x * speeds[lane], way.y * speeds[lane], flag);
        }
    }
}
