//! Field of view, by shadowcasting with exact slopes.
//!
//! An open cell is in sight if a ray between the two centres is clear, so sight is symmetric. As for a ray, a line may
//! graze a corner, but can't pass between two walls that meet at one. A wall is in sight if any of it is.

use std::cmp::Ordering;

use glam::IVec2;

use crate::map::{Cell, SIDES};
use crate::{TileId, World};

/// Cells across for each cell of depth, as a fraction whose denominator is positive.
#[derive(Clone, Copy)]
struct Slope(i64, i64);

impl Slope {
    fn compare(self, other: Self) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }
}

/// The lines of sight that get as far as one row of an octant.
#[derive(Clone, Copy)]
struct Beam {
    depth: i64,
    low: Slope,
    high: Slope,
    /// Whether the line along `low` itself has been stopped, between two walls.
    is_pinched: bool,
}

impl Beam {
    fn starts_by(&self, slope: Slope) -> bool {
        self.low.compare(slope).then(if self.is_pinched { Ordering::Greater } else { Ordering::Less }).is_lt()
    }

    /// The part of it up to `high` that goes on to the next row, if there is any.
    fn onward(self, high: Slope) -> Option<Self> {
        self.starts_by(high).then_some(Self { depth: self.depth + 1, high, ..self })
    }
}

impl World {
    /// The cells in sight of one, within `radius` cells, row by row. Off the map, there are none.
    pub fn visible(&self, eye: Cell, radius: f64, through: &[TileId]) -> Vec<IVec2> {
        let map = &self.map;
        let Some(index) = map.index(eye) else { return Vec::new() };
        let (eye, mut seen, mut beams) = (map.cell_of(index), vec![index as u32], Vec::new());
        let room = |side: Cell| {
            let cells = if map.wraps() {
                map.size() / 2 * side.abs()
            } else {
                ((map.size() - 1 - eye) * side).max(-eye * side)
            };
            cells.element_sum().min(radius as i64)
        };
        for (ahead, aside) in SIDES.into_iter().flat_map(|side| [(side, side.perp()), (side, -side.perp())]) {
            let cell = |depth: i64, across: i64| eye + ahead * depth + aside * across;
            let is_wall = |depth, across| self.defs.is_wall(map.get(cell(depth, across)), through);
            let (deepest, widest) = (room(ahead), room(aside));
            beams.push(Beam { depth: 1, low: Slope(0, 1), high: Slope(1, 1), is_pinched: false });
            while let Some(beam) = beams.pop() {
                if beam.depth <= deepest {
                    scan(beam, widest, is_wall, &mut beams, |across| {
                        let is_near = (beam.depth * beam.depth + across * across) as f64 <= radius * radius;
                        seen.extend(map.index(cell(beam.depth, across)).filter(|_| is_near).map(|index| index as u32));
                    });
                }
            }
        }
        seen.sort_unstable();
        seen.dedup();
        seen.into_iter().map(|index| map.cell_of(index as usize).as_ivec2()).collect()
    }
}

/// Reveals what a beam meets in its row, and lists the parts of it that get past.
fn scan(
    mut beam: Beam,
    widest: i64,
    is_wall: impl Fn(i64, i64) -> bool,
    beams: &mut Vec<Beam>,
    mut reveal: impl FnMut(i64),
) {
    let Beam { depth, low, high, .. } = beam;
    // The first cell whose far corner is not below the beam.
    let first = (low.0 * (2 * depth - 1) + low.1 - 1) / (2 * low.1);
    if first > widest {
        return;
    }
    for across in first..=depth.min(widest) {
        let (shadow_low, shadow_high) = (Slope(2 * across - 1, 2 * depth + 1), Slope(2 * across + 1, 2 * depth - 1));
        if shadow_low.compare(high).is_ge() || beam.low.compare(high).is_gt() {
            break;
        }
        if !is_wall(depth, across) {
            let center = Slope(across, depth);
            if beam.starts_by(center) && center.compare(high).is_le() {
                reveal(across);
            }
            continue;
        }
        if beam.low.compare(shadow_high).is_lt() {
            reveal(across);
            beams.extend(beam.onward(shadow_low));
            (beam.low, beam.is_pinched) = (shadow_high, false);
        }
        beam.is_pinched |= is_wall(depth - 1, across + 1);
    }
    beams.extend(beam.onward(high));
}
