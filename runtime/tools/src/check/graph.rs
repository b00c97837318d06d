//! A kind's state machine as a directed graph, for the Mermaid diagrams and the inspector.

use indexmap::IndexSet;
use snout_sim::defs::{Defs, KindDef, Rule, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StateNode {
    State(usize),
    /// Stands for every state, or for one that isn't known.
    Any,
    /// Where a `pop` leads.
    Covered,
    /// Despawned, at the end of a `lifetime`.
    End,
}

pub struct Edge {
    pub from: StateNode,
    pub to: StateNode,
    pub label: String,
}

/// The edges of a kind's rules, plus `more`. `text` formats each of the game's names for a label.
pub fn edges(
    defs: &Defs,
    kind: &KindDef,
    more: impl IntoIterator<Item = Edge>,
    text: &dyn Fn(&str) -> String,
) -> Vec<Edge> {
    let arrow = |rule: &Rule| {
        let (to, suffix) = match rule.then? {
            Transition::Go { state, .. } => (StateNode::State(state.index()), ""),
            Transition::Push(state) => (StateNode::State(state.index()), ", push"),
            Transition::Pop => (StateNode::Covered, ", pop"),
            Transition::Despawn => (StateNode::End, ""),
        };
        Some((to, rule.describe(defs, kind, text) + suffix))
    };
    let mut arrows: Vec<IndexSet<(StateNode, String)>> =
        kind.states.iter().map(|state| state.rules.iter().filter_map(arrow).collect()).collect();
    let mut from_any = IndexSet::new();
    for Edge { from, to, label } in more {
        let arrows = if let StateNode::State(state) = from { &mut arrows[state] } else { &mut from_any };
        arrows.insert((to, label));
    }
    // An edge that every state has is drawn once, from `Any`.
    from_any.extend(
        arrows[0].iter().filter(|arrow| arrows.len() > 1 && arrows.iter().all(|it| it.contains(*arrow))).cloned(),
    );
    let own = arrows
        .iter()
        .enumerate()
        .flat_map(|(state, own)| own.difference(&from_any).map(move |it| (StateNode::State(state), it)));
    let all = own.chain(from_any.iter().map(|arrow| (StateNode::Any, arrow)));
    all.map(|(from, (to, label))| Edge { from, to: *to, label: label.clone() }).collect()
}
