//! Where each entity went during this tick, as time runs from 0 to 1.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::Table;
use crate::defs::{KindDef, Outline};
use crate::geometry::Impact;
use crate::math::Bound;
use crate::spatial::Bounds;

/// The paths of one table's rows. Each ends at the row's position, and most are straight.
#[derive(Default)]
pub(crate) struct Paths {
    /// The rows before this went straight at their velocities, unless they are bent. The rest stood still.
    pub straight_rows: usize,
    /// Where each row began, in place of that, for a table that didn't move straight at its velocities.
    pub starts: Vec<DVec2>,
    /// No path goes further than this from its end, on either axis.
    pub farthest: f64,
    /// How far each row's capsule turned, if the kind's shapes vary.
    pub spins: Vec<f64>,
    /// The tick's length in seconds.
    dt: f64,
    bent: FixedBitSet,
    /// For each row that is bent, its place in `bends`.
    places: Vec<u32>,
    bends: Vec<Bend>,
    turns: Vec<(f64, DVec2)>,
}

struct Bend {
    start: DVec2,
    turns: std::ops::Range<usize>,
    velocity: DVec2,
}

impl Paths {
    pub fn reset(&mut self, dt: f64) {
        self.starts.clear();
        self.spins.clear();
        (self.farthest, self.straight_rows, self.dt) = (0.0, 0, dt);
        if !self.bends.is_empty() {
            self.bent.clear();
            self.bends.clear();
            self.turns.clear();
        }
    }

    /// False only if every row stood still.
    pub fn any_moved(&self) -> bool {
        self.straight_rows + self.starts.len() + self.bends.len() > 0
    }

    #[inline(always)]
    fn bend(&self, row: usize) -> Option<&Bend> {
        self.bent.contains(row).then(|| &self.bends[self.places[row] as usize])
    }

    #[inline(always)]
    fn each_bent(&self, rows: std::ops::Range<usize>, mut visit: impl FnMut(usize)) {
        const WORD: usize = usize::BITS as usize;
        for (index, word) in
            self.bent.as_slice().iter().enumerate().take(rows.end.div_ceil(WORD)).skip(rows.start / WORD)
        {
            let mut word = *word;
            while word != 0 {
                let row = index * WORD + word.trailing_zeros() as usize;
                if rows.contains(&row) {
                    visit(row);
                }
                word &= word - 1;
            }
        }
    }
}

impl Table {
    /// Takes the path of a row that has arrived, which had `velocity` as it set out. `shift` moves all of it, so that
    /// it stays in one piece when its end is wrapped round the map.
    #[inline(always)]
    pub(crate) fn record_path(
        &mut self,
        row: usize,
        start: DVec2,
        shift: DVec2,
        velocity: DVec2,
        turns: &[(f64, DVec2)],
    ) {
        let paths = &mut self.scratch.paths;
        if turns.is_empty() && velocity == self.velocities[row] && row < paths.starts.len() && !paths.bent.contains(row)
        {
            paths.starts[row] = start + shift;
        } else {
            let first = paths.turns.len();
            paths.turns.extend(turns.iter().map(|(time, point)| (*time, *point + shift)));
            paths.places.resize(self.ids.len(), 0);
            paths.places[row] = paths.bends.len() as u32;
            paths.bends.push(Bend { start: start + shift, turns: first..paths.turns.len(), velocity });
            paths.bent.grow_and_insert(row);
        }
        let away = |point: DVec2| (point + shift - self.positions[row]).abs().max_element();
        let farthest = turns.iter().fold(away(start), |most, (_, point)| most.at_least(away(*point)));
        paths.farthest = paths.farthest.at_least(farthest);
    }

    /// Valid from movement until a script next runs.
    #[inline(always)]
    pub(crate) fn path(&self, row: usize) -> Path<'_> {
        let end = self.positions[row];
        if let Some(bend) = self.scratch.paths.bend(row) {
            return Path { start: bend.start, turns: &self.scratch.paths.turns[bend.turns.clone()], end };
        }
        let stored = || self.scratch.paths.starts.get(row).copied().unwrap_or(end);
        Path {
            start: if row < self.scratch.paths.straight_rows {
                end - self.velocities[row] * self.scratch.paths.dt
            } else {
                stored()
            },
            turns: &[],
            end,
        }
    }

    /// For the rows from `first` on, all that their shapes cover on the way, and a margin.
    #[inline(always)]
    pub(crate) fn swept_bounds(&self, first: usize, def: &KindDef, margin: DVec2, bounds: &mut [Bounds]) {
        let (rows, Paths { straight_rows, starts, dt, .. }) = (first..first + bounds.len(), &self.scratch.paths);
        if def.outline == Outline::Varying {
            let of_row = |row: usize| Bounds::new(self.path(row).bounds(self.reach(row, def) + margin));
            return rows.zip(bounds).for_each(|(row, bounds)| *bounds = of_row(row));
        }
        let half = def.half.unwrap_or_default() + margin;
        let ends = &self.positions[rows.clone()];
        let straight = |start: DVec2, end: DVec2| Bounds::new(Path { start, turns: &[], end }.bounds(half));
        let mut done = 0;
        for (bounds, (end, velocity)) in
            bounds.iter_mut().zip(ends.iter().zip(&self.velocities[first.min(*straight_rows)..*straight_rows]))
        {
            (*bounds, done) = (straight(*end - *velocity * *dt, *end), done + 1);
        }
        for (place, bounds) in bounds.iter_mut().enumerate().skip(done) {
            *bounds = straight(starts.get(first + place).copied().unwrap_or(ends[place]), ends[place]);
        }
        self.scratch.paths.each_bent(rows, |row| bounds[row - first] = Bounds::new(self.path(row).bounds(half)));
    }

    #[inline]
    pub(crate) fn velocity_before_stop(&self, row: usize) -> DVec2 {
        self.scratch.paths.bend(row).map_or(self.velocities[row], |bend| bend.velocity)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub start: DVec2,
    pub turns: &'a [(f64, DVec2)],
    pub end: DVec2,
}

impl Path<'_> {
    /// The start, each turn and the end, with their times.
    #[inline]
    fn point(&self, index: usize) -> (f64, DVec2) {
        if index == 0 { (0.0, self.start) } else { self.turns.get(index - 1).copied().unwrap_or((1.0, self.end)) }
    }

    pub fn legs(&self) -> impl Iterator<Item = [(f64, DVec2); 2]> {
        (0..=self.turns.len()).map(|leg| [self.point(leg), self.point(leg + 1)])
    }

    /// The leg that goes on from `time`.
    #[inline]
    fn leg_after(&self, time: f64) -> [(f64, DVec2); 2] {
        let leg = self.turns.partition_point(|(turn, _)| *turn <= time);
        [self.point(leg), self.point(leg + 1)]
    }

    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        let [(start, from), (end, to)] = self.leg_after(time);
        if time >= end { to } else { from + (to - from) * ((time - start) / (end - start)) }
    }

    /// The corners of all that a box of half-size `half` covers on the way.
    #[inline(always)]
    pub fn bounds(&self, half: DVec2) -> [DVec2; 2] {
        let ends = (self.start.min(self.end), self.start.max(self.end));
        let (low, high) = self.turns.iter().fold(ends, |(low, high), (_, point)| (low.min(*point), high.max(*point)));
        [low - half, high + half]
    }

    /// When this path, moved by `shift`, first meets another. `impact` is tried on each stretch in which both go
    /// straight: it gets the times of that, their offset at its start, and how much the offset changes.
    #[inline]
    pub fn first_impact(
        &self,
        other: &Path,
        shift: DVec2,
        impact: impl Fn([f64; 2], DVec2, DVec2) -> Option<Impact>,
    ) -> Option<Impact> {
        let offset = |time| self.at(time) + shift - other.at(time);
        let (mut start, mut from) = (0.0, offset(0.0));
        while start < 1.0 {
            let end = self.leg_after(start)[1].0.at_most(other.leg_after(start)[1].0);
            let to = offset(end);
            if let Some(hit) = impact([start, end], from, to - from) {
                return Some(Impact { time: start + (end - start) * hit.time, ..hit });
            }
            (start, from) = (end, to);
        }
        None
    }
}
