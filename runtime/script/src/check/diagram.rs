//! Draws a state machine in Mermaid, inside Markdown. A game's names go in only as escaped labels.

use indexmap::IndexSet;
use snout_core::defs::{Defs, KindDef, Rule, Transition};

use super::states::Machine;

/// An arrow's far end and its label.
type Arrow = (String, String);

const ANY: &str = "any";
const COVERED: &str = "covered";

pub(super) fn draw(defs: &Defs, machine: &Machine) -> String {
    let kind = &defs.kinds[machine.kind];
    let mut arrows: Vec<IndexSet<Arrow>> = kind
        .states
        .iter()
        .map(|state| state.rules.iter().filter_map(|rule| arrow(defs, kind, rule)).collect())
        .collect();
    let mut from_any = IndexSet::new();
    for jump in &machine.jumps {
        let arrow = (format!("s{}", jump.to), if jump.push { "code, push" } else { "code" }.to_owned());
        jump.from.map_or(&mut from_any, |from| &mut arrows[from]).insert(arrow);
    }
    // What every state does is drawn once.
    from_any.extend(
        arrows[0].iter().filter(|arrow| arrows.len() > 1 && arrows.iter().all(|it| it.contains(*arrow))).cloned(),
    );

    let mut edges = vec![format!("[*] --> s{}", kind.initial.index())];
    for (index, own) in arrows.iter().enumerate() {
        edges.extend(own.difference(&from_any).map(|(to, label)| format!("s{index} --> {to} : {label}")));
    }
    edges.extend(from_any.iter().map(|(to, label)| format!("{ANY} --> {to} : {label}")));

    let states =
        kind.states.iter().enumerate().map(|(index, state)| format!("state \"{}\" as s{index}", text(&state.name)));
    let pops = arrows.iter().flatten().any(|(to, _)| to == COVERED);
    let extras = [(!from_any.is_empty(), "any state", ANY), (pops, "the covered state", COVERED)];
    let extras = extras.into_iter().filter(|it| it.0).map(|(_, label, id)| format!("state \"({label})\" as {id}"));
    let lines: Vec<String> = states.chain(extras).chain(edges).collect();
    format!("## {}\n\n```mermaid\nstateDiagram-v2\n    {}\n```\n", escape(&kind.name, "&#"), lines.join("\n    "))
}

fn arrow(defs: &Defs, kind: &KindDef, rule: &Rule) -> Option<Arrow> {
    let (to, manner) = match rule.then? {
        Transition::Go { state, .. } => (format!("s{}", state.index()), ""),
        Transition::Push(state) => (format!("s{}", state.index()), ", push"),
        Transition::Pop => (COVERED.to_owned(), ", pop"),
        Transition::Despawn => ("[*]".to_owned(), ""),
    };
    Some((to, rule.describe(defs, kind, &text) + manner))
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
