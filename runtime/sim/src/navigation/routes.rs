//! The way round walls for steering: one search from each goal, which all who are going there share.

use std::rc::{Rc, Weak};

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::Search;
use super::footprint::Footprint;
use crate::defs::Defs;
use crate::defs::pair_table::Class;
use crate::entities::Row;
use crate::map::{Cell, Map};
use crate::obstacles::Edition;
use crate::{EntityId, Host, Result, World, limits};

/// How many steps of its path a free mover looks along for a short cut, if it is slow and if it is fast.
const LEAST_LOOKAHEAD: usize = 4;
const MOST_LOOKAHEAD: usize = 32;
/// The most points that [`World::route`] lists.
const MOST_SHOWN: usize = 256;

/// All that a search depends on, but for the map and the definitions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    class: Class,
    cells: Cell,
    on_grid: bool,
    goal: IVec2,
}

#[derive(Default)]
struct Shared {
    search: Search,
    bytes: usize,
    is_used: bool,
}

/// An entity's way as it was last steered.
#[derive(Clone, Copy)]
struct Leg {
    from: DVec2,
    to: DVec2,
}

#[derive(Default)]
pub(crate) struct Routes {
    searches: FxHashMap<Key, Box<Shared>>,
    bytes: usize,
    /// What the searches were made for.
    defs: Weak<Defs>,
    walls: Edition,
    legs: FxHashMap<EntityId, Leg>,
}

impl Routes {
    /// Drops the searches that nobody has used since it was last called.
    pub fn begin_steering(&mut self) {
        self.searches.retain(|_, shared| std::mem::take(&mut shared.is_used));
        self.bytes = self.searches.values().map(|shared| shared.bytes).sum();
        self.legs.clear();
    }

    fn refresh(&mut self, defs: &Rc<Defs>, map: &mut Map) {
        let is_redefined = !std::ptr::eq(self.defs.as_ptr(), Rc::as_ptr(defs));
        if is_redefined || !map.obstacles().is_edition(&self.walls) || self.bytes > limits::ROUTE_BYTES {
            map.define_obstacles(&defs.pairs.obstacles);
            self.searches.clear();
            (self.bytes, self.defs, self.walls) = (0, Rc::downgrade(defs), map.obstacles().edition());
        }
    }
}

impl World {
    fn route_key(&self, row: Row, body: &Footprint, to: DVec2) -> Key {
        let class = self.defs.pairs.class(row.kind, self.table(row).states[row.index()]);
        Key { class, cells: body.cells, on_grid: body.on_grid, goal: wrapped(&self.map, body.node_at(to)) }
    }

    /// The point to head straight for, on the way to one where the body fits, unless there is no way. The body may go
    /// as far as `stride` before it asks again.
    pub(super) fn waypoint(
        &mut self,
        host: &impl Host,
        row: Row,
        [from, to]: [DVec2; 2],
        stride: f64,
    ) -> Result<Option<DVec2>> {
        self.scratch.routes.refresh(&self.defs, &mut self.map);
        let body = Footprint::of(&self.defs, &self.map, &self.entities, row);
        let leg = Leg { from, to: from + self.map.offset(from, to) };
        let (id, key) = (self.entities.id(row), self.route_key(row, &body, to));
        let routes = &mut self.scratch.routes;
        routes.legs.insert(id, leg);
        if leg.is_straight(&body) {
            return Ok(Some(leg.to));
        }
        let Some(node) = body.node_to_leave_by(from).filter(|_| body.fits(key.goal.into())) else { return Ok(None) };
        let start = wrapped(&self.map, node);
        let shared = routes.searches.entry(key).or_insert_with(|| {
            let mut shared = Box::<Shared>::default();
            shared.search.start(&self.map, key.goal, start);
            shared
        });
        shared.is_used = true;
        let mut expanded = 0;
        let has_way = shared.search.reach_every_way(&body.graph(), start, || {
            expanded += 1;
            host.check_time()
        })?;
        if expanded > 0 {
            let bytes = shared.search.bytes();
            routes.bytes += bytes - std::mem::replace(&mut shared.bytes, bytes);
            self.stats.fast_paths.route_nodes += expanded;
        }
        let steps = ((stride / self.map.tile_size().min_element()).ceil() as usize).clamp(1, MOST_LOOKAHEAD);
        Ok(has_way.then(|| leg.next_point(&body, node, &shared.search, steps)))
    }

    /// The points that an entity which steers `to` a goal will go by, for show. They are as of its last steering.
    pub fn route(&self, row: Row) -> Vec<DVec2> {
        let routes = &self.scratch.routes;
        let is_current = std::ptr::eq(routes.defs.as_ptr(), Rc::as_ptr(&self.defs))
            && self.map.obstacles().is_edition(&routes.walls);
        let Some(mut leg) = routes.legs.get(&self.entities.id(row)).copied().filter(|_| is_current) else {
            return Vec::new();
        };
        let body = Footprint::of(&self.defs, &self.map, &self.entities, row);
        let search = routes.searches.get(&self.route_key(row, &body, leg.to)).map(|shared| &shared.search);
        let next = || {
            let point = match leg {
                Leg { from, to } if from == to => return None,
                _ if leg.is_straight(&body) => leg.to,
                _ => leg.next_point(&body, body.node_to_leave_by(leg.from)?, search?, 1),
            };
            let to = if point == leg.to { point } else { point + self.map.offset(point, leg.to) };
            (std::mem::replace(&mut leg, Leg { from: point, to }).from != point).then_some(point)
        };
        std::iter::from_fn(next).take(MOST_SHOWN).collect()
    }
}

impl Leg {
    fn is_straight(&self, body: &Footprint) -> bool {
        if body.on_grid { body.map.cell_count() == 0 } else { body.can_sweep(self.from, self.to) }
    }

    /// The farthest of the next few nodes that the body can go straight to from `node`, which the search has reached.
    ///
    /// For a free mover, the whole rectangle between them must be open. Each node that it then passes is nearer to the
    /// goal than the one before, so it can't go round in circles, though it keeps no path from tick to tick.
    fn next_point(&self, body: &Footprint, node: Cell, search: &Search, steps: usize) -> DVec2 {
        let (graph, start) = (body.graph(), wrapped(body.map, node));
        if start == wrapped(body.map, body.node_at(self.to)) && body.node_at(self.from) == node {
            return self.to;
        }
        let path = search.steps_back(&graph, start).map(|(step, _)| Cell::from(step));
        let mut farthest = node;
        if body.on_grid {
            let (mut path, is_on_node) = (path.peekable(), body.map.cell(self.from) == node);
            let first = path.peek().copied().filter(|_| is_on_node);
            farthest += path.take(steps).take_while(|step| Some(*step) == first).sum::<Cell>();
        } else {
            let [low, high] = body.covers(self.from);
            for step in path.take(steps.max(LEAST_LOOKAHEAD)) {
                let next = farthest + step;
                if !body.is_open([low.min(next), high.max(next + body.cells - 1)]) {
                    break;
                }
                farthest = next;
            }
        }
        body.center(farthest)
    }
}

fn wrapped(map: &Map, node: Cell) -> IVec2 {
    if map.wraps() { node.rem_euclid(map.size()) } else { node }.as_ivec2()
}
