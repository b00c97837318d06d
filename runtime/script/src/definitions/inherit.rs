//! `extends` and `extend`: one definition laid over another.
//!
//! Tables of names merge key by key, `on` and `tags` grow, and anything else is replaced. A child's
//! callback replaces its parent's, whereas an extension's runs after the one that was there.

use indexmap::IndexMap;
use snout_sim::{Error, Name, Result};

use super::{Builder, Draft};
use crate::limits;
use crate::options::{Data, Node, Setting};
use crate::vm::Given;

#[derive(Clone)]
pub(super) struct Merged {
    pub node: Node,
    pub ancestors: Vec<Name>,
}

/// Parents within parents.
const MOST_ANCESTORS: usize = 64;

/// Each kind's whole definition. One that can't be worked out is left out, with its problem noted.
pub(super) fn resolve(builder: &Builder, draft: &Draft) -> IndexMap<Name, Merged> {
    let mut extended = draft.kinds.clone();
    for (name, extension) in &draft.extensions {
        let unknown = || Error::unknown("kind", name, draft.kinds.keys()).at(extension.origin());
        let kind = extended.get_mut(name).ok_or_else(unknown);
        builder.attempt(kind.and_then(|kind| overlay(kind, extension, Some(builder)).map(|merged| *kind = merged)));
    }
    let mut merged = IndexMap::new();
    let mut total = 0;
    for (name, node) in &extended {
        builder.attempt(inherit(name, &extended, &mut merged, 0));
        total += merged.get(name).map_or(0, |merged: &Merged| weight(&merged.node));
        if total > limits::DEFINITION_VALUES {
            let message = "too many values in definitions, counting what kinds inherit";
            builder.attempt::<()>(Err(node.error(format!("{message}: the limit is {}", limits::DEFINITION_VALUES))));
            return IndexMap::new();
        }
    }
    merged
}

/// The values that reading a kind makes: its own, and each list of rules again for each state inside.
fn weight(kind: &Node) -> usize {
    fn count(node: &Node) -> usize {
        let Data::Table(table) = &node.data else { return 1 };
        1 + table.list.iter().chain(table.keys.values()).map(count).sum::<usize>()
    }
    fn inherited(node: &Node, outer_rules: usize) -> usize {
        let rules = outer_rules + node.get("on").map_or(0, count);
        node.entries("states").into_iter().flatten().map(|(_, state)| rules + inherited(state, rules)).sum()
    }
    count(kind) + inherited(kind, 0)
}

fn inherit(name: &Name, kinds: &IndexMap<Name, Node>, done: &mut IndexMap<Name, Merged>, depth: usize) -> Result<()> {
    if done.contains_key(name) {
        return Ok(());
    }
    let node = &kinds[name];
    let merged = match node.get("extends") {
        None => Merged { node: node.clone(), ancestors: Vec::new() },
        Some(extends) => {
            let known =
                |parent: &str| kinds.get_key_value(parent).ok_or_else(|| Error::unknown("kind", parent, kinds.keys()));
            let (parent, _) = extends.resolve(known)?;
            if &**parent == "game" {
                return Err(extends.error("the game can't be extended, as there is only one"));
            }
            if depth < MOST_ANCESTORS {
                inherit(parent, kinds, done, depth + 1)?;
            }
            let Some(inherited) = done.get(parent).filter(|it| it.ancestors.len() < MOST_ANCESTORS) else {
                return Err(
                    extends.error(format!("kinds extend each other in a circle, or more than {MOST_ANCESTORS} deep"))
                );
            };
            let ancestors = [parent].into_iter().chain(&inherited.ancestors).cloned().collect();
            Merged { node: overlay(&inherited.node, node, None)?, ancestors }
        }
    };
    done.insert(name.clone(), merged);
    Ok(())
}

/// With `chaining`, callbacks run one after the other.
fn overlay(base: &Node, over: &Node, chaining: Option<&Builder>) -> Result<Node> {
    // Of each of these groups of keys, a table can have only one.
    let rivals: &[&[&str]] = match over.key() {
        None if over.get("size").is_some() => &[&["size", "radius", "length", "angle"]],
        None if over.get("radius").is_some() => &[&["size", "radius"]],
        Some("steer") => &[&super::steer::AIMS],
        Some("view") => &[&["sprite", "color"], &["animation", "index"]],
        _ => &[],
    };
    // A lamp may well have a state, or an animation, named "on".
    let holds_names = matches!(over.key(), Some("states" | "animations"));
    let mut merged = over.clone();
    match (&base.data, &mut merged.data, chaining) {
        (Data::Function(first), Data::Function(second), Some(builder)) => {
            let both = [first, second].map(|function| Given::held(function.key()));
            *second = builder
                .call
                .luau
                .call_for_results(builder.chain.key(), &both, |results| builder.call.hold(results.argument(1)));
        }
        (Data::Table(base), Data::Table(over), _) if over.list.is_empty() => {
            let mut keys = base.keys.clone();
            for group in rivals.iter().filter(|group| group.iter().any(|key| over.keys.contains_key(*key))) {
                keys.retain(|key, _| !group.contains(&&**key));
            }
            for (key, node) in &over.keys {
                let node = match keys.get(key) {
                    Some(below) if matches!(&**key, "on" | "tags") && !holds_names => append(below, node),
                    Some(below) => overlay(below, node, chaining)?,
                    None => node.clone(),
                };
                keys.insert(key.clone(), node);
            }
            over.inherited.extend(base.inherited.iter().filter(|key| !over.keys.contains_key(*key)).cloned());
            (over.keys, over.list) = (keys, base.list.clone());
        }
        _ => {}
    }
    Ok(merged)
}

fn append(base: &Node, over: &Node) -> Node {
    let mut merged = over.clone();
    if let (Data::Table(base), Data::Table(over)) = (&base.data, &mut merged.data) {
        over.list.splice(..0, base.list.iter().cloned());
    }
    merged
}
