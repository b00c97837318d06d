//! Distance fields: Dijkstra's algorithm from every emitter at once.
//!
//! With only two lengths of step, one queue for each stays sorted by itself, so no heap is needed.

use std::collections::VecDeque;

use super::terrain::{CLOSED, EDGE};
use super::{Field, Spot};
use crate::map::{Cell, Map};

/// Cells to spread from, strongest first: the emitters, then those reached by a straight step and
/// by a diagonal one. Values stay `f64` on the way, so that rounding doesn't build up.
#[derive(Clone, Default)]
pub(super) struct Frontier([VecDeque<(u32, f64)>; 3]);

impl Frontier {
    fn pop(&mut self) -> Option<(u32, f64)> {
        let [emitter, straight, diagonal] =
            self.0.each_ref().map(|queue| queue.front().map_or(0.0, |(_, value)| *value));
        let queue = if emitter >= straight.max(diagonal) { 0 } else { 1 + usize::from(diagonal > straight) };
        self.0[queue].pop_front()
    }
}

impl Field {
    pub(super) fn measure(&mut self, diagonal: bool, map: &Map, frontier: &mut Frontier) {
        if self.computed_for.as_ref() == Some(&self.pins) {
            return;
        }
        self.computed_for.get_or_insert_default().clone_from(&self.pins);
        let flood = Flood { map, terrain: &self.terrain.cells, diagonal };
        self.values.fill(0.0);
        flood.run(self.pins.iter().copied(), &mut self.values, frontier);
        if self.pins.iter().any(|pin| pin.value < 0.0) {
            let mut repulsion = vec![0.0; self.values.len()];
            flood.run(self.pins.iter().map(|pin| Spot { value: -pin.value, ..*pin }), &mut repulsion, frontier);
            self.values.iter_mut().zip(repulsion).for_each(|(value, repulsion)| *value -= repulsion);
        }
    }
}

struct Flood<'a> {
    map: &'a Map,
    terrain: &'a [u8],
    diagonal: bool,
}

impl Flood<'_> {
    fn run(&self, pins: impl Iterator<Item = Spot>, values: &mut [f32], frontier: &mut Frontier) {
        for pin in pins.filter(|pin| pin.value > 0.0) {
            values[pin.cell as usize] = pin.value;
            frontier.0[0].push_back((pin.cell, pin.value.into()));
        }
        frontier.0[0].make_contiguous().sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        while let Some((index, value)) = frontier.pop() {
            let index = index as usize;
            if (value as f32) < values[index] {
                continue;
            }
            let mut reach = |queue: usize, neighbour: usize, value: f64| {
                if value as f32 > values[neighbour] {
                    values[neighbour] = value as f32;
                    frontier.0[queue].push_back((neighbour as u32, value));
                }
            };
            let cell = (self.terrain[index] & EDGE != 0).then(|| self.map.cell_of(index));
            let open = |x: isize, y: isize| {
                let inner = || Some(index.wrapping_add_signed(x + y * self.map.cols() as isize));
                let neighbour = cell.map_or_else(inner, |cell| self.map.index(cell + Cell::new(x as i64, y as i64)));
                neighbour.filter(|neighbour| self.terrain[*neighbour] & CLOSED == 0)
            };
            let sides = [open(-1, 0), open(1, 0), open(0, -1), open(0, 1)];
            sides.into_iter().flatten().for_each(|neighbour| reach(1, neighbour, value - 1.0));
            if self.diagonal {
                for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    if let Some(neighbour) =
                        sides[x].and(sides[2 + y]).and_then(|_| open(2 * x as isize - 1, 2 * y as isize - 1))
                    {
                        reach(2, neighbour, value - std::f64::consts::SQRT_2);
                    }
                }
            }
        }
    }
}
