//! Draws a state machine in Mermaid, inside Markdown. A game's names go in only as escaped labels.

use snout_sim::StateId;
use snout_sim::defs::{Defs, KindDef};

use super::graph::{self, Edge, StateNode};
use super::states::StateMachine;

pub(super) fn draw(defs: &Defs, machine: &StateMachine) -> String {
    let kind = &defs.kinds[machine.kind];
    let code_transitions = machine.code_transitions.iter().map(|transition| Edge {
        from: transition.from.map_or(StateNode::Any, StateNode::State),
        to: StateNode::State(transition.to),
        label: if transition.push { "code, push" } else { "code" }.to_owned(),
    });
    let edges = graph::edges(defs, kind, code_transitions, &text);

    let states = declare(kind, None).into_iter();
    let extras = [(StateNode::Any, "any state"), (StateNode::Covered, "the covered state")].into_iter();
    let extras = extras.filter(|(node, _)| edges.iter().any(|edge| [edge.from, edge.to].contains(node)));
    let extras = extras.map(|(node, label)| format!("state \"({label})\" as {}", id(node)));
    let start = format!("[*] --> s{}", kind.states[kind.initial].path[0].index());
    let arrows = edges.iter().map(|edge| format!("{} --> {} : {}", id(edge.from), id(edge.to), edge.label));
    let lines: Vec<String> = states.chain(extras).chain([start]).chain(arrows).collect();
    format!("## {}\n\n```mermaid\nstateDiagram-v2\n    {}\n```\n", escape(&kind.name, "&#"), lines.join("\n    "))
}

/// Declares the states in `parent`, or the outermost, each with those in it.
fn declare(kind: &KindDef, parent: Option<StateId>) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, state) in kind.states.iter().enumerate().filter(|(_, it)| it.parents().last() == parent.as_ref()) {
        lines.push(format!("state \"{}\" as s{index}", text(&state.name)));
        if let Some(first) = kind.states[state.innermost].path.get(state.level()) {
            let inner =
                declare(kind, Some(StateId::new(index))).into_iter().chain([format!("[*] --> s{}", first.index())]);
            lines.push(format!("state s{index} {{"));
            lines.extend(inner.map(|line| format!("    {line}")).chain(["}".to_owned()]));
        }
    }
    lines
}

fn id(node: StateNode) -> String {
    match node {
        StateNode::State(index) => format!("s{index}"),
        StateNode::Any => "any".to_owned(),
        StateNode::Covered => "covered".to_owned(),
        StateNode::End => "[*]".to_owned(),
    }
}

fn text(name: &str) -> String {
    // Mermaid takes any line with this word, a space and "TB" or the like for a command.
    escape(name, "#").replace("direction", "#100;irection")
}

/// Escapes everything as numeric character references, except letters, digits and an underscore between them.
fn escape(name: &str, opening: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_plain = |index: usize| letters.get(index).is_some_and(|letter| letter.is_alphanumeric());
    let write = |(index, letter): (usize, &char)| {
        let joins = *letter == '_' && is_plain(index.wrapping_sub(1)) && is_plain(index + 1);
        if is_plain(index) || joins { letter.to_string() } else { format!("{opening}{};", u32::from(*letter)) }
    };
    letters.iter().enumerate().map(write).collect()
}
