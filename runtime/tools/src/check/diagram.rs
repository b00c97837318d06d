//! Draws a state machine in Mermaid, inside Markdown. A game's names go in only as escaped labels.

use snout_sim::defs::Defs;

use super::graph::{self, Edge, Node};
use super::states::Machine;

pub(super) fn draw(defs: &Defs, machine: &Machine) -> String {
    let kind = &defs.kinds[machine.kind];
    let jumps = machine.jumps.iter().map(|jump| Edge {
        from: jump.from.map_or(Node::Any, Node::State),
        to: Node::State(jump.to),
        label: if jump.push { "code, push" } else { "code" }.to_owned(),
    });
    let edges = graph::edges(defs, kind, jumps, &text);

    let states =
        kind.states.iter().enumerate().map(|(index, state)| format!("state \"{}\" as s{index}", text(&state.name)));
    let extras = [(Node::Any, "any state"), (Node::Covered, "the covered state")].into_iter();
    let extras = extras.filter(|(node, _)| edges.iter().any(|edge| [edge.from, edge.to].contains(node)));
    let extras = extras.map(|(node, label)| format!("state \"({label})\" as {}", id(node)));
    let start = format!("[*] --> s{}", kind.initial.index());
    let arrows = edges.iter().map(|edge| format!("{} --> {} : {}", id(edge.from), id(edge.to), edge.label));
    let lines: Vec<String> = states.chain(extras).chain([start]).chain(arrows).collect();
    format!("## {}\n\n```mermaid\nstateDiagram-v2\n    {}\n```\n", escape(&kind.name, "&#"), lines.join("\n    "))
}

fn id(node: Node) -> String {
    match node {
        Node::State(index) => format!("s{index}"),
        Node::Any => "any".to_owned(),
        Node::Covered => "covered".to_owned(),
        Node::End => "[*]".to_owned(),
    }
}

fn text(name: &str) -> String {
    // Mermaid takes any line with this word, a space and "TB" or the like for a command.
    escape(name, "#").replace("direction", "#100;irection")
}

/// Writes all but letters, digits and an underscore between them as numbered characters.
fn escape(name: &str, opening: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_plain = |index: usize| letters.get(index).is_some_and(|letter| letter.is_alphanumeric());
    let write = |(index, letter): (usize, &char)| {
        let joins = *letter == '_' && is_plain(index.wrapping_sub(1)) && is_plain(index + 1);
        if is_plain(index) || joins { letter.to_string() } else { format!("{opening}{};", u32::from(*letter)) }
    };
    letters.iter().enumerate().map(write).collect()
}
