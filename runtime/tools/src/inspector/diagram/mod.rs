//! A kind's state machine, with the current state highlighted: as a ring if it is flat, and an outline if states nest.
//!
//! The arrows are those that rules make. One that code makes is drawn, dashed, once the entity has taken it.

mod outline;
mod ring;

use std::collections::{BTreeMap, BTreeSet};

use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui};
use snout_sim::Name;
use snout_sim::defs::{Defs, KindDef, StateDef};
use snout_sim::trace::Change;

use super::changes::Changes;
use super::{breakpoints, theme};
use crate::check::graph::{self, Edge, StateNode};
use outline::Outline;
use ring::Ring;

const NODE_HEIGHT: f32 = 18.0;
const NAME_LETTERS: usize = 14;
/// With more, only the current state's are drawn.
const MOST_ARROWS: usize = 200;
const MOST_EXPLAINED: usize = 16;

/// The slots, or indices among the nodes, that an arrow leads from and to.
type Ends = [usize; 2];

/// Where nodes and arrows go. No arrow passes through a node.
trait Layout {
    fn rect(&self, slot: usize) -> Rect;
    /// From its tail to its tip.
    fn route(&self, ends: Ends) -> Vec<Pos2>;
}

pub enum Click {
    Go(Name),
    /// Sets or clears a breakpoint.
    Break(Name),
}

pub struct Diagram {
    nodes: Vec<StateNode>,
    slots: BTreeMap<StateNode, usize>,
    /// The labels of the rules between two nodes.
    arrows: BTreeMap<Ends, Vec<String>>,
}

impl Diagram {
    pub fn new(defs: &Defs, kind: &KindDef) -> Self {
        let edges = graph::edges(defs, kind, [], &theme::name);
        let nodes = if kind.depth > 1 { outline::order(kind, &edges) } else { ring::order(kind, &edges) };
        let slots: BTreeMap<StateNode, usize> = nodes.iter().copied().zip(0..).collect();
        let all: BTreeSet<_> = edges.iter().map(|edge| (edge.from, edge.to, &edge.label)).collect();
        let is_inherited = |edge: &Edge| {
            let parent = state_of(kind, edge.from).and_then(|state| state.parents().last());
            parent.is_some_and(|parent| all.contains(&(StateNode::State(parent.index()), edge.to, &edge.label)))
        };
        let mut arrows: BTreeMap<Ends, Vec<String>> = BTreeMap::new();
        for edge in edges.iter().filter(|edge| !is_inherited(edge)) {
            arrows.entry([slots[&edge.from], slots[&edge.to]]).or_default().push(edge.label.clone());
        }
        Self { nodes, slots, arrows }
    }

    /// `is_marked` tells whether a state has a breakpoint.
    pub fn show(
        &self,
        ui: &mut Ui,
        kind: &KindDef,
        current: &StateDef,
        changes: &Changes,
        is_marked: &dyn Fn(&Name) -> bool,
    ) -> Option<Click> {
        let here = self.path_of(current);
        let taken: Vec<Ends> = changes.iter().filter_map(|(_, change)| self.arrow_of(kind, change)).collect();
        let by_code: BTreeSet<Ends> = taken.iter().copied().filter(|ends| !self.arrows.contains_key(ends)).collect();
        let by_rule = self.arrows.keys().filter(|[from, _]| self.arrows.len() <= MOST_ARROWS || here.contains(from));
        let mut shown: Vec<Ends> = by_rule.chain(&by_code).copied().filter(|[from, to]| from != to).collect();
        let layout: Box<dyn Layout> = match kind.depth {
            1 => Box::new(Ring::new(ui, kind, &self.nodes)),
            _ => Box::new(Outline::new(ui, kind, &self.nodes, &shown, &here)),
        };

        let emphasis = |ends: &Ends| (taken.first() == Some(ends), here.contains(&ends[0]));
        shown.sort_by_key(emphasis);
        for ends in shown {
            let stroke = match emphasis(&ends) {
                (true, _) => Stroke::new(2.0, theme::HIGHLIGHT),
                (false, true) => Stroke::new(1.5, theme::TEXT),
                (false, false) => Stroke::new(1.5, theme::LINE),
            };
            arrow(ui.painter(), layout.route(ends), stroke, by_code.contains(&ends));
        }

        let mut click = None;
        for (slot, node) in self.nodes.iter().enumerate().filter(|(slot, _)| ui.is_rect_visible(layout.rect(*slot))) {
            let (rect, state) = (layout.rect(slot), state_of(kind, *node));
            let (fill, edge, ink) = match state {
                _ if here.last() == Some(&slot) => (theme::HIGHLIGHT, theme::HIGHLIGHT, theme::INSET),
                _ if here.contains(&slot) => (theme::RAISED, theme::HIGHLIGHT, theme::HIGHLIGHT),
                Some(_) => (theme::RAISED, theme::LINE, theme::TEXT),
                None => (theme::BACKGROUND, theme::RAISED, theme::DIM),
            };
            ui.painter().rect(rect, 5.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, name(kind, *node), theme::FONT, ink);
            let response = ui.interact(rect, ui.id().with(("state", slot)), Sense::click());
            let response = response.on_hover_ui(|ui| self.explain(ui, kind, slot));
            let Some(StateDef { name, .. }) = state else { continue };
            if is_marked(name) {
                breakpoints::mark(ui.painter(), rect.left_top() + egui::vec2(4.0, 3.0));
            }
            if response.secondary_clicked() {
                click = Some(Click::Break(name.clone()));
            } else if response.double_clicked() {
                click = Some(Click::Go(name.clone()));
            }
        }
        click
    }

    /// The slots of a state's parents from the outside in, and then its own.
    fn path_of(&self, state: &StateDef) -> Vec<usize> {
        state.path.iter().map(|state| self.slots[&StateNode::State(state.index())]).collect()
    }

    /// A rule's arrow may start at a parent or at "any state", and end at a parent.
    fn arrow_of(&self, kind: &KindDef, change: &Change) -> Option<Ends> {
        let path = |name: &Name| kind.states.iter().find(|state| state.name == *name).map(|state| self.path_of(state));
        let (from, to) = (path(&change.from)?, path(&change.to)?);
        let tails = from.iter().rev().chain(self.slots.get(&StateNode::Any));
        let mut candidates = tails.flat_map(|tail| to.iter().rev().map(move |tip| [*tail, *tip]));
        let by_rule = candidates.find(|ends| change.rule.is_some() && self.arrows.contains_key(ends));
        by_rule.or(Some([*from.last()?, *to.last()?]))
    }

    fn explain(&self, ui: &mut Ui, kind: &KindDef, slot: usize) {
        let ways_out = self.arrows.range([slot, 0]..[slot + 1, 0]);
        for (to, label) in
            ways_out.flat_map(|([_, to], labels)| labels.iter().map(move |it| (to, it))).take(MOST_EXPLAINED)
        {
            ui.label(format!("{} → {}", theme::shorten(label, 60), name(kind, self.nodes[*to])));
        }
        ui.weak(match self.nodes[slot] {
            StateNode::State(_) => "Double-click to go to this state\nRight-click to pause when it is entered",
            StateNode::Any => "The rules that every state has",
            StateNode::Covered => "The state under the one that was pushed",
            StateNode::End => "The end of its lifetime",
        });
    }
}

fn state_of(kind: &KindDef, node: StateNode) -> Option<&StateDef> {
    if let StateNode::State(state) = node { Some(&kind.states[state]) } else { None }
}

fn name(kind: &KindDef, node: StateNode) -> String {
    match node {
        StateNode::State(state) => theme::shorten(&kind.states[state].name, NAME_LETTERS),
        StateNode::Any => "any state".to_owned(),
        StateNode::Covered => "covered".to_owned(),
        StateNode::End => "despawned".to_owned(),
    }
}

/// The least width of each node.
fn widths(ui: &Ui, kind: &KindDef, nodes: &[StateNode]) -> Vec<f32> {
    let letter = theme::letter_width(ui);
    nodes.iter().map(|node| name(kind, *node).chars().count() as f32 * letter + 14.0).collect()
}

fn arrow(painter: &Painter, mut route: Vec<Pos2>, stroke: Stroke, is_dashed: bool) {
    let [.., before, end] = &mut route[..] else { return };
    let (tip, along) = (*end, (*end - *before).normalized());
    *end = tip - along * 7.0;
    let aside = along.rot90() * -3.5;
    let head = vec![tip, *end + aside, *end - aside];
    if is_dashed {
        painter.extend(Shape::dashed_line(&route, stroke, 4.0, 3.0));
    } else {
        painter.line(route, stroke);
    }
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::new(0.0, Color32::TRANSPARENT)));
}
