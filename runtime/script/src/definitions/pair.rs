//! Reads `collide(first, second, rule)`.

use snout_sim::defs::{KindDef, Selector, TileDef};
use snout_sim::pairs::{PairRule, Response};
use snout_sim::{Error, Result, limits};

use super::{Builder, DraftPair};
use crate::options::{Data, Node, Setting};

const RESPONSES: [(&str, Response); 5] = [
    ("block", Response::Block),
    ("one_way", Response::OneWay),
    ("bounce", Response::Bounce),
    ("separate", Response::Separate),
    ("pass", Response::Pass),
];

pub(super) fn rules(builder: &Builder, pairs: &[DraftPair], kinds: &[KindDef], tiles: &[TileDef]) -> Vec<PairRule> {
    let mut rules: Vec<PairRule> = Vec::new();
    for (rule, replaces) in pairs.iter().filter_map(|pair| builder.attempt(rule(builder, pair, kinds, tiles))) {
        if replaces {
            let [a, b] = &rule.selectors;
            rules.retain(|other| ![[a, b], [b, a]].contains(&other.selectors.each_ref()));
        }
        rules.push(rule);
    }
    rules
}

/// The rule, and whether it displaces earlier ones for the same pair.
fn rule(builder: &Builder, pair: &DraftPair, kinds: &[KindDef], tiles: &[TileDef]) -> Result<(PairRule, bool)> {
    let (node, place) = (&pair.rule, pair.rule.origin());
    let [first, second] = pair.selectors.each_ref().map(|text| Selector::parse(text, kinds, tiles));
    let selectors = [first, second].map(|selector| selector.map_err(|error| error.at(place.clone())));
    let [first, second] = selectors;
    let selectors = [first?, second?];
    if selectors
        .iter()
        .all(|selector| kinds.iter().all(|kind| kind.states.iter().all(|state| selector.fit(kind, state).is_none())))
        && pair.selectors.iter().all(|text| &**text != "*")
    {
        return Err(Error::new("two tiles never touch, so one side of a pair must be an entity").at(place));
    }
    let mut rule = PairRule::new(selectors, place);
    match node.data {
        Data::Function(_) => rule.enter = Some(builder.function(node)?),
        Data::Table(_) => {
            node.record(&["response", "restitution", "enter", "stay", "exit", "crush", "priority", "replace"])?;
            rule.priority = node.read("priority", Node::number)?.unwrap_or_default();
            rule.response = node.read("response", |response| response.choice("response", &RESPONSES))?;
            rule.enter = builder.callback(node, "enter")?;
            rule.stay = builder.callback(node, "stay")?;
            rule.exit = builder.callback(node, "exit")?;
            rule.crush = builder.callback(node, "crush")?;
            rule.restitution = node.read("restitution", |it| it.between(0.0, limits::RESTITUTION))?;
            check_response(node, rule.response)?;
        }
        _ => return Err(node.expected("a function or a table")),
    }
    Ok((rule, node.flag("replace")?))
}

/// A rule with no response of its own may inherit the one that these keys need.
fn check_response(node: &Node, response: Option<Response>) -> Result<()> {
    match (response, node.get("restitution"), node.get("crush")) {
        (Some(response), Some(key), _) if response != Response::Bounce => {
            Err(key.error("this is only for response = \"bounce\""))
        }
        (Some(Response::Pass | Response::Separate), _, Some(key)) => {
            Err(key.error("this needs a response that pushes: \"block\", \"one_way\" or \"bounce\""))
        }
        _ => Ok(()),
    }
}
