//! Steers free movers by a scent, one at a time or by the crowd.

use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::dispatch;
use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::steer::as_speed;
use crate::batch::{BATCH, Batch, GRAIN, Picks};
use crate::defs::{Amount, Builtin, Defs, Slope};
use crate::entities::Table;
use crate::map::Map;
use crate::scent::{Nose, Scents, Whiff};
use crate::sweep::Surroundings;
use crate::{KindId, ScentId, StateId, Workers};

/// How the entities of one kind and state go by one scent.
#[derive(Clone, Copy)]
pub(super) struct Climber<'a> {
    nose: Nose<'a>,
    map: &'a Map,
    defs: &'a Defs,
    class: (KindId, StateId),
}

/// A batch's members, packed, with a column for each number.
struct Lanes {
    doubts: [u8; BATCH],
    own: [f32; BATCH],
    sides: [[f32; BATCH]; 4],
    /// Their headings, and then their new velocities.
    x: [f64; BATCH],
    y: [f64; BATCH],
    speeds: [f64; BATCH],
}

impl<'a> Climber<'a> {
    #[inline(always)]
    pub fn new(
        defs: &'a Defs,
        map: &'a Map,
        scents: &'a Scents,
        class: (KindId, StateId),
        aim: (ScentId, Slope),
    ) -> Self {
        let masked = defs.kinds[class.0].states[class.1].masks(aim.0);
        Self { nose: Nose::new(scents.field(aim.0), map, aim.1, masked), map, defs, class }
    }

    #[inline(always)]
    pub fn velocity(self, position: DVec2, heading: DVec2, speed: f64) -> DVec2 {
        let cell = self.map.layout().inner_index(position);
        let (way, doubts) = self.nose.plain_way(self.nose.whiff(cell), heading);
        if self.nose.needs_care(cell, doubts) { self.careful_velocity(position, heading, speed) } else { way * speed }
    }

    #[inline(never)]
    fn careful_velocity(self, position: DVec2, heading: DVec2, speed: f64) -> DVec2 {
        let around = Surroundings::new(self.defs, self.map, self.class.0, self.class.1, &[]);
        self.nose.careful_velocity(position, &around, speed).unwrap_or_else(|| heading.normalize_or_zero() * speed)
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
        let (mut batch, mut doubtful, mut careful) = (Batch::new(), Picks::new(), Picks::new());
        let mut lanes =
            Lanes { doubts: [0; _], own: [0.0; _], sides: [[0.0; _]; _], x: [0.0; _], y: [0.0; _], speeds: [0.0; _] };
        if let Amount::Fixed(speed) = speed {
            lanes.speeds.fill(as_speed(speed));
        }
        for (first, velocities) in (first..).step_by(BATCH).zip(velocities.chunks_mut(BATCH)) {
            let positions = &table.positions[first..][..velocities.len()];
            batch.fill(first, positions, members, self.map);
            let places = batch.members.as_slice();
            if !matches!(speed, Amount::Fixed(_)) {
                for (lane, place) in lanes.speeds.iter_mut().zip(batch.members.iter()) {
                    *lane = as_speed(match speed {
                        Amount::Builtin(Builtin::Vx) => velocities[place].x,
                        Amount::Builtin(Builtin::Vy) => velocities[place].y,
                        _ => table.amount(first + place, speed),
                    });
                }
            }
            self.steer_plainly(&batch, velocities, &mut lanes);
            doubtful.choose_flagged(&lanes.doubts[..places.len()]);
            careful.choose(doubtful.iter(), |lane| {
                self.nose.needs_care(batch.cells[usize::from(places[lane])], lanes.doubts[lane])
            });
            fast += places.len() - careful.as_slice().len();
            for lane in careful.iter() {
                let place = usize::from(places[lane]);
                let DVec2 { x, y } = self.careful_velocity(positions[place], velocities[place], lanes.speeds[lane]);
                (lanes.x[lane], lanes.y[lane]) = (x, y);
            }
            for (place, (x, y)) in batch.members.iter().zip(lanes.x.iter().zip(&lanes.y)) {
                table.steer(first + place, &mut velocities[place], DVec2::new(*x, *y));
            }
        }
        fast
    }

    #[inline(always)]
    fn steer_plainly(&self, batch: &Batch, velocities: &[DVec2], lanes: &mut Lanes) {
        let nose = self.nose;
        let Lanes { doubts, own, sides: [right, left, down, up], x, y, speeds } = lanes;
        for (lane, place) in (0..BATCH).zip(batch.members.iter()) {
            let whiff = nose.whiff(batch.cells[place]);
            (own[lane], [x[lane], y[lane]]) = (whiff.own, velocities[place].to_array());
            [right[lane], left[lane], down[lane], up[lane]] = whiff.sides;
        }
        // Whole vectors, so that no lanes are left over for scalar code.
        for lane in 0..batch.members.as_slice().len().next_multiple_of(16).min(BATCH) {
            let whiff = Whiff { own: own[lane], sides: [right[lane], left[lane], down[lane], up[lane]] };
            let (way, doubt) = nose.plain_way(whiff, DVec2::new(x[lane], y[lane]));
            (x[lane], y[lane], doubts[lane]) = (way.x * speeds[lane], way.y * speeds[lane], doubt);
        }
    }
}
