//! Lays nested states out in a column, each inside its parent's frame, with the arrows in lanes on the right.
//!
//! All the arrows to one state share a lane.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Pos2, Rangef, Rect, StrokeKind, Ui, pos2, vec2};
use snout_sim::StateId;
use snout_sim::defs::KindDef;

use super::{Ends, Layout, NODE_HEIGHT, state_of, theme, widths};
use crate::check::graph::{Edge, StateNode};

/// Of a state within its parent, on the left and on the right.
const INDENT: f32 = 14.0;
const PADDING: f32 = 4.0;
const FIRST_LANE: f32 = 20.0;
const WIDEST_LANE: f32 = 18.0;
/// Arrows arrive this far above a node's middle, and leave as far below it.
const PORT: f32 = 3.5;

/// From the top. Each parent is followed by all that is inside it, and an initial state comes before its siblings.
pub fn order(kind: &KindDef, edges: &[Edge]) -> Vec<StateNode> {
    let mut states = Vec::from_iter(0..kind.states.len());
    let rank = |id: &StateId| {
        let state = &kind.states[*id];
        let initial = state.parents().last().map_or(kind.initial, |parent| kind.states[*parent].innermost);
        (state.innermost != initial, *id)
    };
    states.sort_by_cached_key(|state| Vec::from_iter(kind.states[*state].path.iter().map(rank)));
    let others = edges.iter().flat_map(|edge| [edge.from, edge.to]).filter(|node| state_of(kind, *node).is_none());
    states.into_iter().map(StateNode::State).chain(others.collect::<BTreeSet<_>>()).collect()
}

pub struct Outline {
    rects: Vec<Rect>,
    /// The x of the lane that leads to each slot.
    lanes: BTreeMap<usize, f32>,
}

impl Outline {
    /// Paints the parents' frames, highlighting those among the slots of `current`.
    pub fn new(ui: &mut Ui, kind: &KindDef, nodes: &[StateNode], arrows: &[Ends], current: &[usize]) -> Self {
        let depths = Vec::from_iter(nodes.iter().map(|node| state_of(kind, *node).map_or(0, |it| it.parents().len())));
        let widths = widths(ui, kind, nodes).into_iter().zip(&depths);
        let width = widths.map(|(width, depth)| width + *depth as f32 * (INDENT + PADDING)).fold(100.0, f32::max);
        let corner = (ui.cursor().min + vec2(1.0, PADDING)).round();

        let (mut rects, mut open, mut y) = (Vec::<Rect>::new(), Vec::new(), corner.y);
        for (slot, depth) in depths.iter().enumerate() {
            let (left, right) = (corner.x + *depth as f32 * INDENT, corner.x + width - *depth as f32 * PADDING);
            rects.push(Rect::from_x_y_ranges(left..=right, y..=y + NODE_HEIGHT));
            y += NODE_HEIGHT + PADDING;
            let next_depth = depths.get(slot + 1).copied().unwrap_or(0);
            open.extend((next_depth > *depth).then_some(slot));
            for parent in open.drain(next_depth..).rev() {
                let color = if current.contains(&parent) { theme::HIGHLIGHT } else { theme::LINE };
                ui.painter().rect_stroke(rects[parent].with_max_y(y), 5.0, (1.0, color), StrokeKind::Inside);
                y += PADDING;
            }
        }
        let (_, room) = ui.allocate_space(vec2(ui.available_width().max(0.0), y - corner.y + PADDING));
        let gutter = Rangef::new(corner.x + width + FIRST_LANE, room.right() - PADDING);
        Self { rects, lanes: lanes(arrows, gutter) }
    }
}

/// Packs the lanes greedily, with the shortest nearest to the states.
fn lanes(arrows: &[Ends], gutter: Rangef) -> BTreeMap<usize, f32> {
    let mut spans: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
    for &[from, to] in arrows {
        let [top, bottom] = spans.entry(to).or_insert([to, to]);
        (*top, *bottom) = (from.min(*top), from.max(*bottom));
    }
    let mut spans = Vec::from_iter(spans);
    spans.sort_by_key(|(_, [top, bottom])| bottom - top);
    let (mut columns, mut chosen) = (Vec::<Vec<[usize; 2]>>::new(), Vec::new());
    for (to, span @ [top, bottom]) in spans {
        let is_free = |taken: &Vec<[usize; 2]>| taken.iter().all(|[above, below]| *below < top || bottom < *above);
        let column = columns.iter().position(is_free).unwrap_or(columns.len());
        columns.resize_with(columns.len().max(column + 1), Vec::new);
        columns[column].push(span);
        chosen.push((to, column));
    }
    let step = (gutter.span() / columns.len().max(1) as f32).clamp(0.0, WIDEST_LANE);
    chosen.into_iter().map(|(to, column)| (to, (gutter.min + column as f32 * step).round() + 0.5)).collect()
}

impl Layout for Outline {
    fn rect(&self, slot: usize) -> Rect {
        self.rects[slot]
    }

    fn route(&self, [from, to]: Ends) -> Vec<Pos2> {
        let tail = self.rects[from].right_center() + vec2(0.0, PORT);
        let tip = self.rects[to].right_center() - vec2(0.0, PORT);
        vec![tail, pos2(self.lanes[&to], tail.y), pos2(self.lanes[&to], tip.y), tip]
    }
}
