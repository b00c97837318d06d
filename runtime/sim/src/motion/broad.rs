//! The broad phase of movement: for the kinds that block or are blocked, the area that each entity stays in.
//!
//! Each kind has its own grid, built when it is first searched. An entity that is pushed out of its area gets a larger
//! one and keeps its place in the grid, so searches are widened by the most that any area has grown.

use glam::DVec2;

use super::scene::{Glide, Scene};
use crate::KindId;
use crate::entities::Row;
use crate::geometry::SKIN;
use crate::math::Bound;
use crate::shape::Shape;
use crate::spatial::{Bounds, Grid, Item};

/// The corners of a box.
pub(super) type Area = [DVec2; 2];

/// A search always finds this many of a kind, if they are there.
const ALWAYS_FOUND: usize = 64;
/// Beyond that, it ends when those found would cover the place this many times over. They are then a heap, which
/// must not take quadratic time.
const MOST_LAYERS: f64 = 4.0;

#[derive(Default)]
pub(super) struct BroadPhase {
    kinds: Vec<KindAreas>,
    items: Vec<Item>,
}

#[derive(Default)]
struct KindAreas {
    /// Empty for a kind that has nothing to meet.
    areas: Vec<Area>,
    grid: Grid,
    /// Scenery keeps its grid from tick to tick. Its areas never grow, so that is the grid that would be built afresh.
    has_grid: bool,
    /// Whether they are boxes that stand still in this tick, whatever meets them.
    is_scenery: bool,
    /// How much each area has grown since the grid was built, and the most of those.
    grown: Vec<f64>,
    slack: f64,
}

#[inline]
pub(super) fn touch([low, high]: Area, other: Area) -> bool {
    (low.cmple(other[1]) & other[0].cmple(high)).all()
}

impl BroadPhase {
    pub fn reset(&mut self, scene: &Scene) {
        let tables = &scene.entities.tables;
        self.kinds.resize_with(tables.len(), KindAreas::default);
        for (kind, (own, table)) in self.kinds.iter_mut().zip(tables).enumerate() {
            let neighbours = &scene.defs.pairs.kinds[kind].neighbours;
            let can_meet = table.population() > 0 && neighbours.iter().any(|other| tables[*other].population() > 0);
            if !can_meet {
                own.areas.clear();
                (own.has_grid, own.is_scenery) = (false, false);
                continue;
            }
            let rows = table.len();
            own.has_grid &= own.is_scenery && [own.areas.len(), own.grid.len(), table.population()] == [rows; 3];
            own.areas.resize(rows, Area::default());
            own.is_scenery = scene.is_immovable(KindId::new(kind));
            for (row, area) in own.areas.iter_mut().enumerate() {
                let row = Row::new(KindId::new(kind), row);
                let course = scene.course(row);
                let first = first_area(scene, row, course);
                own.is_scenery &= course.travel == DVec2::ZERO;
                own.has_grid &= std::mem::replace(area, first) == first;
            }
            own.has_grid &= own.is_scenery;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.iter().all(|own| own.areas.is_empty())
    }

    #[inline]
    pub fn has(&self, kind: KindId) -> bool {
        self.kinds.get(kind.index()).is_some_and(|own| !own.areas.is_empty())
    }

    /// Whether a kind is of boxes that block nothing, and that only scenery blocks.
    pub fn is_among_scenery(&self, scene: &Scene, kind: KindId) -> bool {
        let pairs = &scene.defs.pairs.kinds[kind];
        scene.is_plain(kind)
            && !pairs.blocks
            && pairs.blockers.iter().all(|it| !self.has(*it) || self.kinds[*it].is_scenery)
    }

    #[inline]
    pub fn area(&self, row: Row) -> Area {
        self.kinds[row.kind].areas[row.index()]
    }

    /// Makes an entity's area hold `more` too.
    pub fn grow(&mut self, row: Row, more: Area) {
        let own = &mut self.kinds[row.kind];
        let [low, high] = own.areas[row.index()];
        own.areas[row.index()] = [low.min(more[0]), high.max(more[1])];
        if own.has_grid {
            own.grown.resize(own.areas.len(), 0.0);
            own.grown[row.index()] += (low - more[0]).max(more[1] - high).max_element().at_least(0.0);
            own.slack = own.slack.at_least(own.grown[row.index()]);
        }
    }

    /// Visits the entities of a kind whose areas touch `area`, until `visit` returns false. It also gets that area, and
    /// the shift that takes `area` to it across a wrapped map's edge.
    #[inline]
    pub fn search(&mut self, scene: &Scene, kind: KindId, area: Area, mut visit: impl FnMut(Row, Area, DVec2) -> bool) {
        if !self.has(kind) {
            return;
        }
        if !self.kinds[kind].has_grid {
            self.build(scene, kind);
        }
        let KindAreas { areas, grid, slack, .. } = &self.kinds[kind];
        let wide = [area[0] - *slack, area[1] + *slack];
        let (mut found, mut layers, mut going) = (0, 0.0, true);
        scene.map.shifts(wide, grid.extent, |shift| {
            let [area, wide] = [area, wide].map(|area| area.map(|corner| corner + shift));
            let consider = |index: usize| {
                let (row, other) = (Row::new(kind, index), areas[index]);
                if !touch(area, other) {
                    return true;
                }
                found += 1;
                if found > ALWAYS_FOUND {
                    let place = area[1] - area[0] + 2.0 * (other[1] - other[0]);
                    layers += footprint(scene.body(row).shape) / place.element_product();
                }
                layers < MOST_LAYERS && visit(row, other, shift)
            };
            going = going && grid.search_dense(wide, consider);
        });
    }

    fn build(&mut self, scene: &Scene, kind: KindId) {
        let own = &mut self.kinds[kind];
        let item = |row: usize| Item { bounds: Bounds::new(own.areas[row]), row: Row::new(kind, row) };
        self.items.extend(scene.entities.tables[kind].living().map(item));
        own.grid.build(&mut self.items);
        own.grown.clear();
        (own.has_grid, own.slack) = (true, 0.0);
    }
}

/// It reaches as far back as forward, to hold a bounce off a wall.
#[inline(always)]
fn first_area(scene: &Scene, row: Row, course: Glide) -> Area {
    let (table, body) = (scene.table(row), scene.body(row));
    let own = table.body(row.index());
    let dt = scene.plan.kinds[row.kind].dt;
    let more = if table.on_grid {
        (own.impulse.abs() + own.course.speed) * dt
    } else {
        DVec2::Y * (own.gravity * dt * dt).abs()
    };
    let reach = body.shape.reach(body.spin) + course.travel.abs() + more + 2.0 * SKIN;
    [course.start - reach, course.start + reach]
}

/// Roughly a shape's area.
fn footprint(shape: Shape) -> f64 {
    match shape {
        Shape::Box(half) => 4.0 * half.element_product(),
        Shape::Round { radius, arm } => radius * (3.0 * radius + 2.0 * arm.length()),
    }
}
