//! Formats the resolved pair table, and warns of pair rules that overlap or never apply.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use snout_script::Pack;
use snout_sim::defs::{Defs, Movement, Named};
use snout_sim::pairs::{Class, Match, Outcome, PairRule, Response};
use snout_sim::{Error, KindId, StateId, TileId};

use super::Findings;

/// Kinds, states and tiles that the rules treat alike.
struct Party {
    class: Class,
    names: Vec<String>,
    is_tile: bool,
    meets_tiles: bool,
}

/// Entities that have a size, then tiles.
fn parties(defs: &Defs) -> Vec<Party> {
    let mut parties: IndexMap<(Class, bool, bool), Vec<String>> = IndexMap::new();
    for (index, kind) in defs.kinds.iter().enumerate().filter(|(_, kind)| kind.half.is_some()) {
        let class = |state: usize| defs.pairs.class(KindId::new(index), StateId::new(state));
        let is_uniform = (0..kind.states.len()).all(|state| class(state) == class(0));
        let mut states: IndexMap<Class, Vec<&str>> = IndexMap::new();
        kind.states
            .iter()
            .enumerate()
            .for_each(|(index, state)| states.entry(class(index)).or_default().push(&state.name));
        for (class, states) in states {
            let name = if is_uniform { kind.name.to_string() } else { format!("{}:{}", kind.name, states.join("|")) };
            parties.entry((class, false, kind.movement != Movement::Through)).or_default().push(name);
        }
    }
    for (index, name) in defs.tiles.iter().enumerate().filter_map(|(index, tile)| Some((index, tile.name()?))) {
        parties.entry((defs.pairs.tile_class(TileId::new(index)), true, false)).or_default().push(name.to_owned());
    }
    parties
        .into_iter()
        .map(|((class, is_tile, meets_tiles), names)| Party { class, names, is_tile, meets_tiles })
        .collect()
}

/// Every unordered pair of parties that can touch and has a rule.
fn pairs_with_rules<'a>(defs: &'a Defs, parties: &'a [Party]) -> impl Iterator<Item = ([&'a Party; 2], &'a Outcome)> {
    let pairs =
        (0..parties.len()).flat_map(move |first| parties[first..].iter().map(move |second| [&parties[first], second]));
    let pairs = pairs.filter(|[first, second]| !second.is_tile || first.meets_tiles);
    pairs
        .map(|[a, b]| ([a, b], defs.pairs.outcome(a.class, b.class)))
        .filter(|(_, outcome)| !outcome.winners.is_empty())
}

fn describe(rule: &PairRule) -> String {
    let [first, second] = rule.selectors.each_ref().map(ToString::to_string);
    format!("collide({first:?}, {second:?})")
}

fn describe_with_place(rule: &PairRule) -> String {
    describe(rule) + &rule.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default()
}

fn response_name(response: Response) -> &'static str {
    match response {
        Response::Pass => "pass",
        Response::Separate => "separate",
        Response::OneWay => "one_way",
        Response::Block => "block",
        Response::Bounce => "bounce",
    }
}

fn handlers(rule: &PairRule) -> impl Iterator<Item = &'static str> {
    let handlers = [("enter", &rule.enter), ("stay", &rule.stay), ("exit", &rule.exit), ("crush", &rule.crush)];
    handlers.into_iter().filter(|it| it.1.is_some()).map(|it| it.0)
}

/// A rule's response and the handlers that it has.
pub fn pair_effects(rule: &PairRule) -> String {
    rule.response.map(response_name).into_iter().chain(handlers(rule)).collect::<Vec<_>>().join(", ")
}

pub(super) fn table(defs: &Defs) -> Vec<String> {
    let mut lines = Vec::new();
    for (pair, outcome) in pairs_with_rules(defs, &parties(defs)) {
        let [first, second] = pair.map(|party| party.names.join(", ").escape_debug().to_string());
        lines.push(format!("{first}  +  {second}"));
        let mut winners: Vec<usize> = outcome.winners.iter().map(|it| it.rule).collect();
        winners.dedup();
        for rule in winners.into_iter().map(|rule| &defs.pairs.rules[rule]) {
            let handlers: Vec<&str> = handlers(rule).collect();
            let runs = if handlers.is_empty() { String::new() } else { format!(": {}", handlers.join(", ")) };
            lines.push(format!("    {}{runs}", describe_with_place(rule)));
        }
        // A tile never moves, so a response is the entity's whichever way round its rule is.
        let [forward, backward] = outcome.responses;
        let responses = if pair[1].is_tile { [forward.or(backward), None] } else { [forward, backward] };
        for (side, response) in ["first", "second"].into_iter().zip(responses) {
            lines.extend(response.map(|response| format!("    response of the {side}: {}", response_name(response))));
        }
    }
    lines
}

pub(super) fn warn_of_sizeless(defs: &Defs, findings: &mut Findings) {
    for rule in &defs.pairs.rules {
        for selector in rule.selectors.iter().filter(|it| defs.tiles.iter().all(|tile| it.fit_tile(tile).is_none())) {
            let mut kinds =
                defs.kinds.iter().filter(|kind| kind.states.iter().any(|it| selector.fit(kind, it).is_some()));
            if let Some(first) = kinds.clone().next().filter(|_| kinds.all(|kind| kind.half.is_none())) {
                let message = format!("{} never applies: \"{}\" has no size", describe(rule), first.name);
                findings.warn(Error::new(message).at(rule.place.clone()));
            }
        }
    }
}

pub(super) fn warn_of_overlaps(defs: &Defs, packs: &[Pack], findings: &mut Findings) {
    let rules = &defs.pairs.rules;
    let pack_of = |rule: &PairRule| {
        packs.iter().rposition(|pack| rule.place.as_ref().is_some_and(|it| pack.path_of(&it.file).is_some()))
    };
    let (mut seen_outcomes, mut seen_rules) = (FxHashSet::default(), FxHashSet::default());
    for (pair, outcome) in
        pairs_with_rules(defs, &parties(defs)).filter(|(_, it)| seen_outcomes.insert(std::ptr::from_ref(*it)))
    {
        let responding: Vec<Match> =
            outcome.winners.iter().copied().filter(|it| rules[it.rule].response.is_some()).collect();
        let of_side = |swapped: bool| responding.iter().copied().filter(|it| it.swapped == swapped).collect::<Vec<_>>();
        let (forward, backward) = (of_side(false), of_side(true));
        let conflicts = forward.array_windows().chain(backward.array_windows());
        let conflicts = conflicts.filter(|[a, b]| rules[a.rule].response != rules[b.rule].response);
        let overlaps = outcome
            .handlers
            .array_windows()
            .map(|it| (it, "both run"))
            .chain(conflicts.map(|it| (it, "the later response wins")));
        for ([earlier, later], effect) in overlaps.filter(|([a, b], _)| seen_rules.insert((a.rule, b.rule))) {
            let (earlier, later) = (&rules[earlier.rule], &rules[later.rule]);
            let [a, b] = later.selectors.each_ref();
            // That is how a mod adds to a rule of the game's.
            if [[a, b], [b, a]].contains(&earlier.selectors.each_ref()) && pack_of(earlier) != pack_of(later) {
                continue;
            }
            let message = format!(
                "{} overlaps {} when {} meets {}, and neither overrides the other, so {effect}; to pick one, give it a priority",
                describe(later),
                describe_with_place(earlier),
                pair[0].names[0],
                pair[1].names[0],
            );
            findings.warn(Error::new(message).at(later.place.clone()));
        }
    }
}
