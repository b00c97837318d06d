//! Where each entity went during this tick, as time runs from 0 to 1.

use fixedbitset::FixedBitSet;
use glam::DVec2;

use super::Table;
use crate::DT;
use crate::geometry::{Impact, impact};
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
    bent: FixedBitSet,
    /// In the order of the rows.
    bends: Vec<Bend>,
    turns: Vec<(f64, DVec2)>,
}

struct Bend {
    row: usize,
    start: DVec2,
    turns: std::ops::Range<usize>,
    velocity: DVec2,
}

impl Paths {
    pub fn clear(&mut self) {
        self.starts.clear();
        (self.farthest, self.straight_rows) = (0.0, 0);
        if !self.bends.is_empty() {
            self.bent.clear();
            self.bends.clear();
            self.turns.clear();
        }
    }

    /// Takes a swept row's path. `shift` moves all of it, so that it stays in one piece when its end is
    /// wrapped round the map.
    pub fn record(&mut self, row: usize, start: DVec2, shift: DVec2, velocity: DVec2, turns: &mut Vec<(f64, DVec2)>) {
        if let Some(start) = self.starts.get_mut(row).filter(|_| turns.is_empty()) {
            return *start += shift;
        }
        let first = self.turns.len();
        self.turns.extend(turns.drain(..).map(|(time, point)| (time, point + shift)));
        self.bends.push(Bend { row, start: start + shift, turns: first..self.turns.len(), velocity });
        self.bent.grow_and_insert(row);
    }

    #[inline(always)]
    fn bend(&self, row: usize) -> Option<&Bend> {
        self.bent.contains(row).then(|| self.find_bend(row))
    }

    #[inline(never)]
    fn find_bend(&self, row: usize) -> &Bend {
        &self.bends[self.bends.partition_point(|bend| bend.row < row)]
    }
}

impl Table {
    /// Valid from movement until a script next runs.
    #[inline(always)]
    pub(crate) fn path(&self, row: usize) -> Path<'_> {
        let end = self.positions[row];
        if let Some(bend) = self.scratch.paths.bend(row) {
            return self.bent_path(bend);
        }
        let stored = || self.scratch.paths.starts.get(row).copied().unwrap_or(end);
        Path {
            start: if row < self.scratch.paths.straight_rows { end - self.velocities[row] * DT } else { stored() },
            turns: &[],
            end,
        }
    }

    /// For the rows from `first` on, what [`Path::bounds`] gives.
    #[inline(always)]
    pub(crate) fn swept_bounds(&self, first: usize, half: DVec2, bounds: &mut [Bounds]) {
        let (rows, Paths { straight_rows, starts, bends, .. }) = (first..first + bounds.len(), &self.scratch.paths);
        let ends = &self.positions[rows.clone()];
        let straight = |start: DVec2, end: DVec2| Bounds::new(Path { start, turns: &[], end }.bounds(half));
        let mut done = 0;
        for (bounds, (end, velocity)) in
            bounds.iter_mut().zip(ends.iter().zip(&self.velocities[first.min(*straight_rows)..*straight_rows]))
        {
            (*bounds, done) = (straight(*end - *velocity * DT, *end), done + 1);
        }
        for (place, bounds) in bounds.iter_mut().enumerate().skip(done) {
            *bounds = straight(starts.get(first + place).copied().unwrap_or(ends[place]), ends[place]);
        }
        let bends = &bends[bends.partition_point(|bend| bend.row < first)..];
        for bend in bends.iter().take_while(|bend| bend.row < rows.end) {
            bounds[bend.row - first] = Bounds::new(self.bent_path(bend).bounds(half));
        }
    }

    #[inline(always)]
    fn bent_path(&self, bend: &Bend) -> Path<'_> {
        Path { start: bend.start, turns: &self.scratch.paths.turns[bend.turns.clone()], end: self.positions[bend.row] }
    }

    #[inline]
    pub(crate) fn velocity_before_stop(&self, row: usize) -> DVec2 {
        self.scratch.paths.bend(row).map_or(self.velocities[row], |bend| bend.velocity)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub start: DVec2,
    turns: &'a [(f64, DVec2)],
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

    /// When this path, moved by `shift`, first comes within `reach` of another.
    #[inline]
    pub fn first_impact(&self, other: &Path, shift: DVec2, reach: DVec2) -> Option<Impact> {
        let offset = |time| self.at(time) + shift - other.at(time);
        let (mut start, mut from) = (0.0, offset(0.0));
        while start < 1.0 {
            let end = self.leg_after(start)[1].0.at_most(other.leg_after(start)[1].0);
            let to = offset(end);
            if let Some(hit) = impact(from, to - from, reach) {
                return Some(Impact { time: start + (end - start) * hit.time, ..hit });
            }
            (start, from) = (end, to);
        }
        None
    }
}
