//! The cheapest path between two cells.

use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::search::Graph;
use crate::map::Cell;
use crate::math::Bound;
use crate::{TileId, World};

pub struct PathOptions<'a> {
    /// Whether it may step diagonally, where that cuts no corner.
    pub diagonal: bool,
    /// Solid tiles that it may enter.
    pub through: &'a [TileId],
    /// What entering a tile costs, in place of 1, solid or not. Each is in [`crate::limits::PATH_COSTS`], or infinite.
    pub costs: &'a [(TileId, f64)],
    /// Cells that it may not enter, but as its goal.
    pub avoid: &'a [Cell],
}

pub struct Path {
    /// From the first step to the goal.
    pub cells: Vec<IVec2>,
    pub cost: f64,
}

impl World {
    /// A path stays on the map. It never enters its first cell, which may therefore be solid.
    pub fn path(&mut self, from: Cell, to: Cell, options: &PathOptions) -> Option<Path> {
        let (map, search) = (&self.map, &mut self.scratch.path);
        let on_map = |cell: Cell| Some(map.cell_of(map.index(cell)?).as_ivec2());
        let (from, to) = (on_map(from)?, on_map(to)?);
        let tiles = (0..self.defs.tiles.len()).map(TileId::new);
        let plain = |tile| if self.defs.is_wall(tile, options.through) { f64::INFINITY } else { 1.0 };
        let mut costs: Vec<f64> = tiles.clone().map(plain).collect();
        options.costs.iter().for_each(|(tile, cost)| costs[*tile] = *cost);
        let least = tiles.filter(|tile| map.count(*tile) > 0).map(|tile| costs[tile]).fold(f64::INFINITY, f64::at_most);
        let (cells, cols, costs) = (map.tiles(), map.cols(), &costs[..]);
        let cost_of = move |cell: IVec2| costs[cells[cell.y as usize * cols + cell.x as usize].index()];
        let mut path = Path { cells: Vec::new(), cost: 0.0 };
        if from == to || cost_of(to) == f64::INFINITY {
            return (from == to).then_some(path);
        }

        let graph = Graph::new(map, options.diagonal, least, cost_of);
        search.start(map, from, to);
        let avoided = options.avoid.iter().filter_map(|cell| on_map(*cell));
        avoided.filter(|cell| *cell != from && *cell != to).for_each(|cell| search.exclude(cell));
        if !search.reach(&graph, to) {
            return None;
        }
        let mut entered = to;
        for (step, before) in search.steps_back(&graph, to) {
            path.cost += cost_of(entered) * if step.x * step.y == 0 { 1.0 } else { SQRT_2 };
            path.cells.push(std::mem::replace(&mut entered, before));
        }
        path.cells.reverse();
        Some(path)
    }
}
