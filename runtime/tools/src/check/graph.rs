//! The arrows of a kind's state machine, for whoever draws it.

use indexmap::IndexSet;
use snout_sim::defs::{Defs, KindDef, Rule, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    State(usize),
    /// Stands for every state, or for one that isn't known.
    Any,
    /// Where a `pop` leads.
    Covered,
    /// Where a `lifetime` does.
    End,
}

pub struct Edge {
    pub from: Node,
    pub to: Node,
    pub label: String,
}

/// The arrows that a kind's rules make, and those of `more`. Each of the game's names goes through `text`.
pub fn edges(
    defs: &Defs,
    kind: &KindDef,
    more: impl IntoIterator<Item = Edge>,
    text: &dyn Fn(&str) -> String,
) -> Vec<Edge> {
    let arrow = |rule: &Rule| {
        let (to, manner) = match rule.then? {
            Transition::Go { state, .. } => (Node::State(state.index()), ""),
            Transition::Push(state) => (Node::State(state.index()), ", push"),
            Transition::Pop => (Node::Covered, ", pop"),
            Transition::Despawn => (Node::End, ""),
        };
        Some((to, rule.describe(defs, kind, text) + manner))
    };
    let mut arrows: Vec<IndexSet<(Node, String)>> =
        kind.states.iter().map(|state| state.rules.iter().filter_map(arrow).collect()).collect();
    let mut from_any = IndexSet::new();
    for Edge { from, to, label } in more {
        let arrows = if let Node::State(state) = from { &mut arrows[state] } else { &mut from_any };
        arrows.insert((to, label));
    }
    // What every state does is drawn once.
    from_any.extend(
        arrows[0].iter().filter(|arrow| arrows.len() > 1 && arrows.iter().all(|it| it.contains(*arrow))).cloned(),
    );
    let own = arrows
        .iter()
        .enumerate()
        .flat_map(|(state, own)| own.difference(&from_any).map(move |it| (Node::State(state), it)));
    let all = own.chain(from_any.iter().map(|arrow| (Node::Any, arrow)));
    all.map(|(from, (to, label))| Edge { from, to: *to, label: label.clone() }).collect()
}
