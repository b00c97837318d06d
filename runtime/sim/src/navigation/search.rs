//! A* on a map's cells, which can be resumed.
//!
//! The heuristic is consistent, so a settled node's cost from the origin is exact whichever node the search was aimed
//! at. One search can therefore answer for many nodes, and goes on only as far as each needs.

use glam::IVec2;

use super::frontier::Frontier;
use super::pages::Pages;
use crate::Result;
use crate::map::Map;

/// √2 to 27 bits, so that sums of steps don't round, and equal paths tie exactly.
const DIAGONAL: f64 = 94_906_266.0 / (1 << 26) as f64;

/// The nodes, one for each cell, and the steps between them.
pub(super) struct Graph<C> {
    size: IVec2,
    wraps: bool,
    diagonal: bool,
    /// No node costs less.
    least_cost: f64,
    /// What a straight step into a node costs. It is infinite for a closed one.
    cost: C,
}

impl<C: Fn(IVec2) -> f64> Graph<C> {
    pub fn new(map: &Map, diagonal: bool, least_cost: f64, cost: C) -> Self {
        Self { size: map.size().as_ivec2(), wraps: map.wraps(), diagonal, least_cost, cost }
    }

    /// Visits each step from a node, with the node that it leads to, its length, and that node's cost.
    #[inline(always)]
    fn each_step(&self, from: IVec2, mut visit: impl FnMut(IVec2, IVec2, f64, f64)) {
        let mut take = {
            #[inline(always)]
            |x, y, length| {
                let mut node = from + IVec2::new(x, y);
                if node.x as u32 >= self.size.x as u32 || node.y as u32 >= self.size.y as u32 {
                    if !self.wraps {
                        return false;
                    }
                    node = node.rem_euclid(self.size);
                }
                let cost = (self.cost)(node);
                visit(IVec2::new(x, y), node, length, cost);
                cost < f64::INFINITY
            }
        };
        let (right, left, down, up) = (take(1, 0, 1.0), take(-1, 0, 1.0), take(0, 1, 1.0), take(0, -1, 1.0));
        if self.diagonal {
            for (x, y, is_open) in
                [(1, 1, right & down), (-1, 1, left & down), (1, -1, right & up), (-1, -1, left & up)]
            {
                if is_open {
                    take(x, y, DIAGONAL);
                }
            }
        }
    }

    /// The least that a path between two nodes can cost.
    #[inline(always)]
    fn estimate(&self, from: IVec2, to: IVec2) -> f64 {
        let apart = (to - from).abs();
        let apart = if self.wraps { apart.min(self.size - apart) } else { apart };
        let saved = if self.diagonal { f64::from(apart.min_element()) * (2.0 - DIAGONAL) } else { 0.0 };
        (f64::from(apart.element_sum()) - saved) * self.least_cost
    }
}

#[derive(Default)]
pub(crate) struct Search {
    origin: IVec2,
    target: IVec2,
    /// The least cost found so far to each node, negated once it is settled.
    costs: Pages,
    frontier: Frontier,
}

impl Search {
    /// Both nodes must be inside the map.
    pub(super) fn start(&mut self, map: &Map, origin: IVec2, target: IVec2) {
        (self.origin, self.target) = (origin, target);
        self.costs.reset(map.cols(), map.rows());
        self.costs.set(origin, 0.0);
        self.frontier.clear();
        self.frontier.push(0.0, origin);
    }

    /// Keeps the search out of a node, though a diagonal may still pass its corner.
    pub(super) fn exclude(&mut self, node: IVec2) {
        // No cost is less than this one, which doesn't count as settled either.
        self.costs.set(node, 0.0);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.costs.bytes() + self.frontier.bytes()
    }

    #[inline(always)]
    fn settled_cost(&self, node: IVec2) -> Option<f64> {
        let cost = self.costs.get(node);
        cost.is_sign_negative().then_some(-cost)
    }

    /// Settles one more node, unless every estimate through one is above `limit`.
    #[inline(always)]
    fn expand(&mut self, graph: &Graph<impl Fn(IVec2) -> f64>, limit: f64) -> bool {
        let Some(from) = self.frontier.pop(limit) else { return false };
        let so_far = self.costs.get(from);
        if so_far.is_sign_positive() {
            self.costs.set(from, -so_far);
            graph.each_step(
                from,
                #[inline(always)]
                |_, node, length, cost| {
                    let total = so_far + length * cost;
                    if total < self.costs.get(node) {
                        self.costs.set(node, total);
                        self.frontier.push(total + graph.estimate(node, self.target), node);
                    }
                },
            );
        }
        true
    }

    /// Goes on until it has a shortest path to `node`, and says whether there is one.
    pub(super) fn reach(&mut self, graph: &Graph<impl Fn(IVec2) -> f64>, node: IVec2) -> bool {
        while self.settled_cost(node).is_none() {
            if !self.expand(graph, f64::INFINITY) {
                return false;
            }
        }
        true
    }

    /// Goes on until it has all the shortest paths to `node`, so that the one which [`Self::steps_back`] picks doesn't
    /// depend on what else it has been asked. `poll` is called for each node, and may cut it short.
    pub(super) fn reach_every_way(
        &mut self,
        graph: &Graph<impl Fn(IVec2) -> f64>,
        node: IVec2,
        mut poll: impl FnMut() -> Result<()>,
    ) -> Result<bool> {
        let estimate = graph.estimate(node, self.target);
        while self.expand(graph, self.costs.get(node).abs() + estimate) {
            poll()?;
        }
        Ok(self.settled_cost(node).is_some())
    }

    /// The steps from a node that it has reached to the origin, each with the node that it leads to.
    pub(super) fn steps_back(
        &self,
        graph: &Graph<impl Fn(IVec2) -> f64>,
        mut from: IVec2,
    ) -> impl Iterator<Item = (IVec2, IVec2)> {
        std::iter::from_fn(move || {
            let (cost, mut least, mut best) = ((graph.cost)(from), f64::INFINITY, None);
            if from != self.origin {
                graph.each_step(from, |step, node, length, _| {
                    let total = self.settled_cost(node).map_or(f64::INFINITY, |so_far| so_far + length * cost);
                    if total < least {
                        (least, best) = (total, Some((step, node)));
                    }
                });
            }
            from = best?.1;
            best
        })
    }
}
