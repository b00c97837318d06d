//! The response `separate`: each body is pushed away from a few of those that it overlaps.
//!
//! The push is added to its travel and swept like the rest, so it takes no body through what blocks it.

use fastrand::Rng;
use glam::DVec2;

use crate::defs::pair_rule::Response;
use crate::defs::{Defs, KindDef};
use crate::entities::{Entities, Row, Table};
use crate::geometry::{SKIN, floor, overlaps};
use crate::map::Map;
use crate::math::Bound;
use crate::shape::Shape;
use crate::spatial::{Bounds, Grid, Item};
use crate::{DT, KindId, StateId, World, math};

/// How many neighbours push on one body.
const MOST_NEIGHBOURS: usize = 12;
/// How many bodies of one state, in a place the size of one, push on others. It keeps each search of a heap short.
const MOST_IN_A_PLACE: u32 = 8;
/// Rows that are worth a thread.
const GRAIN: usize = 1024;

/// Scratch space: a grid for each kind that pushes.
#[derive(Default)]
pub(super) struct Crowds {
    kinds: Vec<Crowd>,
    items: Vec<Item>,
    /// A cache of how many bodies each place has so far. A hash collision only starts a count again.
    counts: Vec<(Place, u32)>,
}

#[derive(Default)]
struct Crowd {
    grid: Grid,
    /// The revisions of the table and of its states when the grid was built.
    built_for: Option<(u64, u64)>,
}

/// A cell's column and row, a state, and the logarithm of the cell's size.
type Place = (i32, i32, StateId, u16);

impl Crowds {
    fn index(&mut self, kind: KindId, table: &Table, def: &KindDef) {
        self.kinds.resize_with(self.kinds.len().max(kind.index() + 1), Crowd::default);
        let version = (table.revision, table.members.iter().map(|members| members.revision()).sum());
        let crowd = &mut self.kinds[kind];
        if crowd.built_for.replace(version) == Some(version) {
            return;
        }
        self.counts.clear();
        self.counts.resize(table.population().next_power_of_two(), Default::default());
        for row in table.living() {
            let (center, half) = (table.position(row), table.half(row, def));
            let size = 2.0 * half;
            let cell = (center / size).to_array().map(|coordinate| floor(coordinate) as i32);
            let place = (cell[0], cell[1], table.states[row], (size.max_element().to_bits() >> 52) as u16);
            let slot = slot_of(place) & (self.counts.len() - 1);
            let count = if self.counts[slot].0 == place { self.counts[slot].1 + 1 } else { 1 };
            self.counts[slot] = (place, count);
            if count <= MOST_IN_A_PLACE {
                self.items.push(Item { bounds: Bounds::new([center - half, center + half]), row: Row::new(kind, row) });
            }
        }
        crowd.grid.build(&mut self.items);
    }
}

/// The same on every system, as a `Hasher` with words of the pointer's size would not be.
#[inline]
fn slot_of((col, row, state, _): Place) -> usize {
    (row as u32)
        .wrapping_mul(0x9E37_79B1)
        .wrapping_add(col as u32)
        .wrapping_add(u32::from(state.0).wrapping_mul(0x85EB_CA6B)) as usize
}

impl World {
    /// Adds each row's push to its rate.
    pub(super) fn separate(&mut self, defs: &Defs, kind: KindId) {
        let (entities, map, mover) = (&self.entities, &self.map, &mut self.scratch.mover);
        for &other in &defs.pairs.kinds[kind].separators {
            mover.crowds.index(other, &entities.tables[other], &defs.kinds[other]);
        }
        let (table, rates) = (&entities.tables[kind], &mut mover.plan.kinds[kind].rates);
        let crowding = Crowding { defs, entities, map, crowds: &mover.crowds.kinds };
        // A long tick must not push further than the overlap.
        let (share, seconds) = (self.workers.share(rates.len(), GRAIN), table.pace.dt.at_least(DT));
        self.workers.run(rates.chunks_mut(share).enumerate(), |(part, rates)| {
            for (row, rate) in (part * share..).zip(rates).filter(|(row, _)| table.alive[*row]) {
                *rate += crowding.push(Row::new(kind, row)) / seconds;
            }
        });
    }
}

struct Crowding<'a> {
    defs: &'a Defs,
    entities: &'a Entities,
    map: &'a Map,
    crowds: &'a [Crowd],
}

impl Crowding<'_> {
    /// How far an entity is pushed in this tick by those that it overlaps.
    fn push(&self, row: Row) -> DVec2 {
        let Self { defs, entities, map, crowds } = *self;
        let (table, def) = (&entities.tables[row.kind], &defs.kinds[row.kind]);
        let Some(shape) = table.shape(row.index(), def) else { return DVec2::ZERO };
        let (center, mass) = (table.position(row.index()), table.mass(row.index(), def));
        let (class, area) =
            (defs.pairs.class(row.kind, table.states[row.index()]), [center - shape.half(), center + shape.half()]);
        let (mut push, mut neighbours) = (DVec2::ZERO, 0);
        for &kind in &defs.pairs.kinds[row.kind].separators {
            let (table, def, grid) = (&entities.tables[kind], &defs.kinds[kind], &crowds[kind].grid);
            map.shifts(area, grid.extent, |shift| {
                grid.search_dense(
                    area.map(|corner| corner + shift),
                    #[inline(always)]
                    |index| {
                        let (other, offset) = (Row::new(kind, index), center + shift - table.position(index));
                        let responses =
                            defs.pairs.outcome(class, defs.pairs.class(kind, table.states[index])).responses;
                        let away = || apart(entities.serial(row), entities.serial(other));
                        if let Some(share) = share(responses, [mass, table.mass(index, def)]).filter(|_| other != row)
                            && let Some(way_out) =
                                table.shape(index, def).and_then(|it| way_out(shape, it, offset, away))
                        {
                            push += way_out * share;
                            neighbours += 1;
                        }
                        neighbours < MOST_NEIGHBOURS
                    },
                );
            });
        }
        // Pushes from many sides overshoot when they are simply added, and the crowd would jitter.
        push / (neighbours as f64 / 2.0).at_least(1.0)
    }
}

/// How much of their overlap the first of two bodies takes on.
#[inline]
fn share(responses: [Option<Response>; 2], masses: [Option<f64>; 2]) -> Option<f64> {
    const SEPARATE: Option<Response> = Some(Response::Separate);
    match (responses, masses) {
        ([SEPARATE, SEPARATE | None] | [None, SEPARATE], [Some(own), Some(other)]) => Some(other / (own + other)),
        ([SEPARATE, SEPARATE], [None, None]) => Some(0.5),
        ([SEPARATE, SEPARATE], [None, Some(_)]) => None,
        ([SEPARATE, _], _) => Some(1.0),
        _ => None,
    }
}

/// Boxes part along the line between their centres, so that a crowd of them doesn't settle into rows.
#[inline]
fn way_out(shape: Shape, other: Shape, offset: DVec2, away: impl Fn() -> DVec2) -> Option<DVec2> {
    if let (Shape::Box(half), Shape::Box(other)) = (shape, other) {
        let reach = half + other;
        return overlaps(offset, reach)
            .then(|| offset.try_normalize().unwrap_or_else(away) * (reach - offset.abs()).min_element());
    }
    let gap = shape.gap(other, offset);
    (gap.distance < -SKIN).then(|| -gap.distance * if offset == DVec2::ZERO { away() } else { gap.normal })
}

/// Opposite directions for two entities in the very same place.
fn apart(own: u64, other: u64) -> DVec2 {
    let angle = Rng::with_seed(own.min(other) << 32 ^ own.max(other)).f64() * std::f64::consts::TAU;
    math::direction(angle) * if own < other { 1.0 } else { -1.0 }
}
