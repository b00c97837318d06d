//! A k-d tree of points, for finding the nearest when it may be far away, where a grid is no help.

use glam::DVec2;

const LEAF: usize = 12;

#[derive(Default)]
pub struct Tree {
    /// Each node holds a range of these, and its children the two halves.
    points: Vec<(DVec2, u32)>,
    /// The corners of each node. The children of node `n` are `2n + 1` and `2n + 2`.
    nodes: Vec<[DVec2; 2]>,
}

impl Tree {
    /// `fill` adds each point with its row.
    pub fn build(&mut self, fill: impl FnOnce(&mut Vec<(DVec2, u32)>)) {
        self.points.clear();
        fill(&mut self.points);
        self.nodes.resize(2 * self.points.len().div_ceil(LEAF).next_power_of_two(), Default::default());
        split(&mut self.nodes, 0, &mut self.points);
    }

    /// Visits every point that may be within the square root of `limit` of `center`, nearer ones first.
    /// `visit` returns the limit from then on, unless it rejects the row. Of a pile of rows in one place, those
    /// after the first that it accepts may be left out.
    pub fn search(&self, center: DVec2, limit: &mut f64, visit: &mut impl FnMut(usize) -> Option<f64>) {
        self.descend(0, &self.points, center, limit, visit);
    }

    fn descend(
        &self,
        node: usize,
        points: &[(DVec2, u32)],
        center: DVec2,
        limit: &mut f64,
        visit: &mut impl FnMut(usize) -> Option<f64>,
    ) {
        if points.len() <= LEAF {
            for (point, row) in points {
                if point.distance_squared(center) <= *limit {
                    *limit = visit(*row as usize).unwrap_or(*limit);
                }
            }
            return;
        }
        if self.nodes[node][0] == self.nodes[node][1] {
            *limit = points.iter().find_map(|(_, row)| visit(*row as usize)).unwrap_or(*limit);
            return;
        }
        let gap = |node: usize| center.max(self.nodes[node][0]).min(self.nodes[node][1]).distance_squared(center);
        let (low, high) = points.split_at(points.len() / 2);
        let mut children = [(2 * node + 1, low), (2 * node + 2, high)].map(|(node, points)| (gap(node), node, points));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (gap, node, points) in children {
            if gap <= *limit {
                self.descend(node, points, center, limit, visit);
            }
        }
    }
}

fn split(nodes: &mut [[DVec2; 2]], node: usize, points: &mut [(DVec2, u32)]) {
    let [low, high] =
        points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], (it, _)| [low.min(*it), high.max(*it)]);
    nodes[node] = [low, high];
    if low == high {
        points.sort_unstable_by_key(|(_, row)| *row);
    } else if points.len() > LEAF {
        let (axis, middle) = (usize::from(high.y - low.y > high.x - low.x), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = points.split_at_mut(middle);
        split(nodes, 2 * node + 1, low);
        split(nodes, 2 * node + 2, high);
    }
}
