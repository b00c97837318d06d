//! A kind's state machine as a directed graph, for the Mermaid diagrams and the inspector.

use indexmap::IndexSet;
use snout_sim::defs::{Defs, KindDef, Rule, StateDef, Transition};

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
    let of_state = |state: &StateDef| {
        state.rules.iter().filter(|rule| rule.level == 0 || rule.level == state.level()).filter_map(arrow).collect()
    };
    let mut arrows: Vec<IndexSet<(StateNode, String)>> = kind.states.iter().map(of_state).collect();
    let mut from_any = IndexSet::new();
    for Edge { from, to, label } in more {
        let arrows = if let StateNode::State(state) = from { &mut arrows[state] } else { &mut from_any };
        arrows.insert((to, label));
    }
    // An edge that a parent has stands for the states in it too.
    for (index, state) in kind.states.iter().enumerate().rev() {
        let inherited: Vec<_> = state.parents().iter().flat_map(|parent| arrows[*parent].clone()).collect();
        arrows[index].retain(|arrow| !inherited.contains(arrow));
    }
    let outermost: Vec<usize> = (0..arrows.len()).filter(|state| kind.states[*state].level() == 1).collect();
    // An edge that every state has is drawn once, from `Any`.
    from_any.extend(
        arrows[0]
            .iter()
            .filter(|arrow| outermost.len() > 1 && outermost.iter().all(|it| arrows[*it].contains(*arrow)))
            .cloned(),
    );
    let own = arrows
        .iter()
        .enumerate()
        .flat_map(|(state, own)| own.difference(&from_any).map(move |it| (StateNode::State(state), it)));
    let all = own.chain(from_any.iter().map(|arrow| (StateNode::Any, arrow)));
    all.map(|(from, (to, label))| Edge { from, to: *to, label: label.clone() }).collect()
}
