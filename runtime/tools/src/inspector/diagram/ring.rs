//! Lays a flat state machine out round an ellipse, with straight arrows.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Pos2, Rect, Ui, Vec2, vec2};
use indexmap::IndexSet;
use snout_sim::defs::KindDef;

use super::{Ends, Layout, NODE_HEIGHT, widths};
use crate::check::graph::{Edge, StateNode};

/// Clockwise from the top. It goes depth first, so that most arrows lead to a neighbour.
pub fn order(kind: &KindDef, edges: &[Edge]) -> Vec<StateNode> {
    let mut next: BTreeMap<StateNode, BTreeSet<StateNode>> = BTreeMap::new();
    edges.iter().for_each(|edge| _ = next.entry(edge.from).or_default().insert(edge.to));
    let states = (0..kind.states.len()).rev().map(StateNode::State);
    let any = next.contains_key(&StateNode::Any).then_some(StateNode::Any);
    let mut pending: Vec<StateNode> = states.chain(any).chain([StateNode::State(kind.initial.index())]).collect();
    let mut ring = IndexSet::new();
    while let Some(node) = pending.pop() {
        if ring.insert(node) {
            pending.extend(next.get(&node).into_iter().flatten());
        }
    }
    Vec::from_iter(ring)
}

pub struct Ring(Vec<Rect>);

impl Ring {
    /// Evenly down the right side, and up the left.
    pub fn new(ui: &mut Ui, kind: &KindDef, nodes: &[StateNode]) -> Self {
        let half = nodes.len() as f32 / 2.0;
        let height = if half < 1.0 { 0.0 } else { (half * if half <= 8.0 { 34.0 } else { 24.0 }).max(64.0) };
        let lowest = height * half.floor() / half;
        let (_, room) = ui.allocate_space(vec2(ui.available_width().max(0.0), lowest + NODE_HEIGHT + 8.0));
        let widths = widths(ui, kind, nodes);
        let radius = ((room.width() - widths.iter().copied().fold(0.0, f32::max)) / 2.0 - 4.0).clamp(0.0, 150.0);
        let rect = |(slot, width): (usize, &f32)| {
            let turn = slot as f32 / half;
            let depth = turn.min(2.0 - turn);
            let across = (1.0 - (2.0 * depth - 1.0).powi(2)).max(0.0).sqrt().copysign(1.0 - turn);
            let middle = room.center_top() + vec2(across * radius, depth * height + NODE_HEIGHT / 2.0 + 6.0);
            Rect::from_center_size(middle.round(), vec2(*width, NODE_HEIGHT))
        };
        Self(widths.iter().enumerate().map(rect).collect())
    }
}

impl Layout for Ring {
    fn rect(&self, slot: usize) -> Rect {
        self.0[slot]
    }

    /// It is offset to its right, so that it doesn't cover an arrow in the opposite direction.
    fn route(&self, ends: Ends) -> Vec<Pos2> {
        let [from, to] = ends.map(|slot| self.0[slot]);
        let along = (to.center() - from.center()).normalized();
        let aside = along.rot90() * -3.5;
        let edge = |rect: Rect, toward: Vec2| -> Pos2 {
            let room =
                rect.size() / 2.0 + Vec2::splat(1.0) - vec2(aside.x * toward.x.signum(), aside.y * toward.y.signum());
            rect.center() + aside + toward * (room.x / toward.x.abs()).min(room.y / toward.y.abs())
        };
        vec![edge(from, along), edge(to, -along)]
    }
}
