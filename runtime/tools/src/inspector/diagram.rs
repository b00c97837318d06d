//! A kind's state machine as a ring of states, with the current one highlighted.
//!
//! On a ring no arrow has to pass through a state. The arrows are those of `snout check`'s diagrams that rules make;
//! one that code makes is drawn, dashed, once the entity has taken it.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use snout_sim::Name;
use snout_sim::defs::{Defs, KindDef};

use super::changes::Changes;
use super::theme;
use crate::check::graph::{self, StateNode};

const NODE_HEIGHT: f32 = 18.0;
const NAME_LETTERS: usize = 14;
/// With more, only the current state's are drawn.
const MOST_ARROWS: usize = 200;
const MOST_EXPLAINED: usize = 16;

pub struct Diagram {
    /// Clockwise from the top.
    ring: Vec<StateNode>,
    /// The labels of the rules between each two indices of the ring.
    arrows: BTreeMap<[usize; 2], Vec<String>>,
}

impl Diagram {
    pub fn new(defs: &Defs, kind: &KindDef) -> Self {
        let edges = graph::edges(defs, kind, [], &theme::name);
        let mut next: BTreeMap<StateNode, BTreeSet<StateNode>> = BTreeMap::new();
        edges.iter().for_each(|edge| _ = next.entry(edge.from).or_default().insert(edge.to));
        // Depth first, so that most arrows lead to a neighbour.
        let states = (0..kind.states.len()).rev().map(StateNode::State);
        let any = next.contains_key(&StateNode::Any).then_some(StateNode::Any);
        let mut pending: Vec<StateNode> = states.chain(any).chain([StateNode::State(kind.initial.index())]).collect();
        let (mut ring, mut slots) = (Vec::new(), BTreeMap::new());
        while let Some(node) = pending.pop() {
            if *slots.entry(node).or_insert(ring.len()) == ring.len() {
                ring.push(node);
                pending.extend(next.get(&node).into_iter().flatten());
            }
        }
        let mut arrows: BTreeMap<[usize; 2], Vec<String>> = BTreeMap::new();
        edges
            .into_iter()
            .for_each(|edge| arrows.entry([slots[&edge.from], slots[&edge.to]]).or_default().push(edge.label));
        Self { ring, arrows }
    }

    /// Returns a state that was double-clicked.
    pub fn show(&self, ui: &mut Ui, kind: &KindDef, current: &str, changes: &Changes) -> Option<Name> {
        let rects = self.arrange(ui, kind);
        let slot_of = |name: &str| {
            self.ring.iter().position(|node| matches!(node, StateNode::State(it) if *kind.states[*it].name == *name))
        };
        let (here, any) = (slot_of(current), self.ring.iter().position(|node| *node == StateNode::Any));
        // A rule that every state has is drawn from "any state", so that is the arrow that it took.
        let taken = changes.iter().filter_map(|(_, change)| {
            let [from, to] = [slot_of(&change.from)?, slot_of(&change.to)?];
            let shared = any.map(|any| [any, to]).filter(|it| change.rule.is_some() && self.arrows.contains_key(it));
            Some(shared.filter(|_| !self.arrows.contains_key(&[from, to])).unwrap_or([from, to]))
        });
        let taken: Vec<[usize; 2]> = taken.collect();
        let by_code: BTreeSet<&[usize; 2]> = taken.iter().filter(|ends| !self.arrows.contains_key(*ends)).collect();
        let by_rule = self.arrows.keys().filter(|[from, _]| self.arrows.len() <= MOST_ARROWS || Some(*from) == here);
        for ends @ [from, to] in by_rule.chain(by_code.iter().copied()).filter(|[from, to]| from != to) {
            let stroke = match (taken.first() == Some(ends), Some(*from) == here) {
                (true, _) => Stroke::new(2.0, theme::HIGHLIGHT),
                (false, true) => Stroke::new(1.5, theme::TEXT),
                (false, false) => Stroke::new(1.5, theme::LINE),
            };
            arrow(ui.painter(), rects[*from], rects[*to], stroke, by_code.contains(ends));
        }

        let mut chosen = None;
        for (slot, (node, rect)) in
            self.ring.iter().zip(rects).enumerate().filter(|(_, (_, rect))| ui.is_rect_visible(*rect))
        {
            let (fill, edge, ink) = match node {
                _ if Some(slot) == here => (theme::HIGHLIGHT, theme::HIGHLIGHT, theme::INSET),
                StateNode::State(_) => (theme::RAISED, theme::LINE, theme::TEXT),
                _ => (theme::BACKGROUND, theme::RAISED, theme::DIM),
            };
            ui.painter().rect(rect, 5.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, name(kind, *node), theme::FONT, ink);
            let response = ui.interact(rect, ui.id().with(("state", slot)), Sense::click());
            if let (true, StateNode::State(state)) =
                (response.on_hover_ui(|ui| self.explain(ui, kind, slot)).double_clicked(), node)
            {
                chosen = Some(kind.states[*state].name.clone());
            }
        }
        chosen
    }

    /// Evenly down the right side of an ellipse, and up its left.
    fn arrange(&self, ui: &mut Ui, kind: &KindDef) -> Vec<Rect> {
        let half = self.ring.len() as f32 / 2.0;
        let height = if half < 1.0 { 0.0 } else { (half * if half <= 8.0 { 34.0 } else { 24.0 }).max(64.0) };
        let lowest = height * half.floor() / half;
        let (_, room) = ui.allocate_space(vec2(ui.available_width().max(0.0), lowest + NODE_HEIGHT + 8.0));
        let letter = theme::letter_width(ui);
        let widths: Vec<f32> =
            self.ring.iter().map(|node| name(kind, *node).chars().count() as f32 * letter + 14.0).collect();
        let radius = ((room.width() - widths.iter().copied().fold(0.0, f32::max)) / 2.0 - 4.0).clamp(0.0, 150.0);
        let rect = |(slot, width): (usize, &f32)| {
            let turn = slot as f32 / half;
            let depth = turn.min(2.0 - turn);
            let across = (1.0 - (2.0 * depth - 1.0).powi(2)).max(0.0).sqrt().copysign(1.0 - turn);
            let middle = room.center_top() + vec2(across * radius, depth * height + NODE_HEIGHT / 2.0 + 6.0);
            Rect::from_center_size(middle.round(), vec2(*width, NODE_HEIGHT))
        };
        widths.iter().enumerate().map(rect).collect()
    }

    fn explain(&self, ui: &mut Ui, kind: &KindDef, slot: usize) {
        let ways_out = self.arrows.range([slot, 0]..[slot + 1, 0]);
        for (to, label) in
            ways_out.flat_map(|([_, to], labels)| labels.iter().map(move |it| (to, it))).take(MOST_EXPLAINED)
        {
            ui.label(format!("{} → {}", theme::shorten(label, 60), name(kind, self.ring[*to])));
        }
        ui.weak(match self.ring[slot] {
            StateNode::State(_) => "Double-click to go to this state",
            StateNode::Any => "The rules that every state has",
            StateNode::Covered => "The state under the one that was pushed",
            StateNode::End => "The end of its lifetime",
        });
    }
}

fn name(kind: &KindDef, node: StateNode) -> String {
    match node {
        StateNode::State(state) => theme::shorten(&kind.states[state].name, NAME_LETTERS),
        StateNode::Any => "any state".to_owned(),
        StateNode::Covered => "covered".to_owned(),
        StateNode::End => "despawned".to_owned(),
    }
}

/// It is offset to its right, so that it doesn't cover an arrow in the opposite direction.
fn arrow(painter: &Painter, from: Rect, to: Rect, stroke: Stroke, is_dashed: bool) {
    let along = (to.center() - from.center()).normalized();
    let aside = along.rot90() * -3.5;
    let edge = |rect: Rect, toward: Vec2| -> Pos2 {
        let room =
            rect.size() / 2.0 + Vec2::splat(1.0) - vec2(aside.x * toward.x.signum(), aside.y * toward.y.signum());
        rect.center() + aside + toward * (room.x / toward.x.abs()).min(room.y / toward.y.abs())
    };
    let (tail, tip) = (edge(from, along), edge(to, -along));
    let neck = tip - along * 7.0;
    if is_dashed {
        painter.extend(Shape::dashed_line(&[tail, neck], stroke, 4.0, 3.0));
    } else {
        painter.line_segment([tail, neck], stroke);
    }
    let head = vec![tip, neck + aside, neck - aside];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::new(0.0, Color32::TRANSPARENT)));
}
