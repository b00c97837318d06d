//! Distance fields: Dijkstra's algorithm from every emitter at once.
//!
//! With only two lengths of step, one queue for each stays sorted by itself, so no heap is needed.

use std::collections::VecDeque;

use super::reach::{Reach, Windows};
use super::terrain::{CLOSED, EDGE};
use super::{CellValue, Field};
use crate::map::{Cell, Map};
use crate::math::Bound;

#[derive(Default)]
pub(super) struct Buffers {
    frontier: Frontier,
    windows: Windows,
    /// All zeros between uses.
    repulsion: Vec<f32>,
}

/// Cells to spread from, strongest first: the emitters, then those reached by a straight step and
/// by a diagonal one. Values stay `f64` on the way, so that rounding doesn't build up.
#[derive(Default)]
struct Frontier([VecDeque<(u32, f64)>; 3]);

impl Frontier {
    #[inline]
    fn pop(&mut self) -> Option<(u32, f64)> {
        let front = |queue: usize| self.0[queue].front().map_or(0.0, |(_, value)| *value);
        let (emitter, straight, diagonal) = (front(0), front(1), front(2));
        let queue = if emitter >= straight.at_least(diagonal) { 0 } else { 1 + usize::from(diagonal > straight) };
        self.0[queue].pop_front()
    }
}

impl Field {
    pub(super) fn measure(&mut self, diagonal: bool, pins: &[CellValue], map: &Map, buffers: &mut Buffers) {
        if self.computed_for.as_deref() == Some(pins) {
            return;
        }
        pins.clone_into(self.computed_for.get_or_insert_default());
        let flood = Flood { map, terrain: &self.terrain.cells, diagonal };
        let Buffers { frontier, windows, repulsion } = buffers;
        for window in self.reach.windows(map, 0, windows) {
            window.runs(map.cols()).for_each(|run| self.values[run].fill(0.0));
        }
        self.reach.clear();
        flood.run(pins.iter().copied(), &mut self.values, &mut self.reach, frontier);
        if pins.iter().any(|pin| pin.value < 0.0) {
            repulsion.resize(self.values.len(), 0.0);
            let negated = pins.iter().map(|pin| CellValue { value: -pin.value, ..*pin });
            flood.run(negated, repulsion, &mut self.reach, frontier);
            for run in self.reach.windows(map, 0, windows).iter().flat_map(|window| window.runs(map.cols())) {
                let cells = self.values[run.clone()].iter_mut().zip(&mut repulsion[run]);
                cells.for_each(|(value, repulsion)| *value -= std::mem::take(repulsion));
            }
        }
    }
}

struct Flood<'a> {
    map: &'a Map,
    terrain: &'a [u8],
    diagonal: bool,
}

impl Flood<'_> {
    fn run(
        &self,
        pins: impl Iterator<Item = CellValue>,
        values: &mut [f32],
        reach: &mut Reach,
        frontier: &mut Frontier,
    ) {
        for pin in pins.filter(|pin| pin.value > 0.0) {
            values[pin.cell as usize] = pin.value;
            frontier.0[0].push_back((pin.cell, pin.value.into()));
        }
        frontier.0[0].make_contiguous().sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        while let Some((index, value)) = frontier.pop() {
            if (value as f32) < values[index as usize] {
                continue;
            }
            reach.mark(index);
            let index = index as usize;
            // Two copies of the step, so that the cells inside the map need no test for its edges.
            if self.terrain[index] & EDGE == 0 {
                let cols = self.map.cols() as isize;
                self.step(value, |x, y| Some(index.wrapping_add_signed(x + y * cols)), values, frontier);
            } else {
                let cell = self.map.cell_of(index);
                self.step(value, |x, y| self.map.index(cell + Cell::new(x as i64, y as i64)), values, frontier);
            }
        }
    }

    /// Spreads a cell's value to its neighbours, which `beside` finds.
    #[inline(always)]
    fn step(
        &self,
        value: f64,
        beside: impl Fn(isize, isize) -> Option<usize>,
        values: &mut [f32],
        frontier: &mut Frontier,
    ) {
        let [_, straight, diagonal] = &mut frontier.0;
        let mut reach = |queue: &mut VecDeque<_>, (x, y), value: f64| {
            let Some(neighbour) = beside(x, y).filter(|neighbour| self.terrain[*neighbour] & CLOSED == 0) else {
                return false;
            };
            if value as f32 > values[neighbour] {
                values[neighbour] = value as f32;
                queue.push_back((neighbour as u32, value));
            }
            true
        };
        let (left, right) = (reach(straight, (-1, 0), value - 1.0), reach(straight, (1, 0), value - 1.0));
        let (up, down) = (reach(straight, (0, -1), value - 1.0), reach(straight, (0, 1), value - 1.0));
        for (x, y, is_open) in [(-1, -1, left & up), (-1, 1, left & down), (1, -1, right & up), (1, 1, right & down)] {
            if self.diagonal && is_open {
                reach(diagonal, (x, y), value - std::f64::consts::SQRT_2);
            }
        }
    }
}
