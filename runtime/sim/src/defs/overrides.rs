//! Picks, from the rules that match two parties, the ones that count.

use super::Specificity;
use super::pair_rule::{Match, Outcome, PairRule};
use crate::math::Bound;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub matched: Match,
    /// How closely the rule fits each party.
    pub fit: [Specificity; 2],
}

pub(super) fn resolve(rules: &[PairRule], candidates: &mut [Candidate]) -> Outcome {
    candidates.sort_by_key(|candidate| (candidate.matched.rule, candidate.matched.swapped));
    let winning = winners(rules, candidates.iter().copied());

    let responds = |matched: &Match| rules[matched.rule].response.is_some();
    let mut responding: Vec<Match> = winning.iter().copied().filter(responds).collect();
    if responding.is_empty() {
        // An override inherits the response of the best rule that it displaced.
        responding = winners(rules, candidates.iter().copied().filter(|candidate| responds(&candidate.matched)));
    }
    let (mut responses, mut restitutions) = ([None; 2], [None; 2]);
    for matched in &responding {
        responses[usize::from(matched.swapped)] = rules[matched.rule].response;
    }
    for matched in responding.iter().chain(&winning) {
        let restitution = &mut restitutions[usize::from(matched.swapped)];
        *restitution = rules[matched.rule].restitution.map(f64::to_bits).or(*restitution);
    }

    let mut handlers: Vec<Match> =
        winning.iter().copied().filter(|matched| rules[matched.rule].has_handler()).collect();
    // A rule that fits both ways round still runs once.
    handlers.dedup_by_key(|matched| matched.rule);
    Outcome { winners: winning, handlers, responses, restitutions }
}

/// Those of the highest priority that no other dominates, by being more specific on one side and no less on the other.
fn winners(rules: &[PairRule], candidates: impl Iterator<Item = Candidate> + Clone) -> Vec<Match> {
    let priority = |candidate: &Candidate| rules[candidate.matched.rule].priority;
    let highest = candidates.clone().map(|candidate| priority(&candidate)).fold(f64::NEG_INFINITY, f64::at_least);
    let contenders = candidates.filter(|candidate| priority(candidate) == highest);
    let mut fits: Vec<_> = contenders.clone().map(|candidate| candidate.fit).collect();
    fits.sort_unstable();
    fits.dedup();
    let beaten =
        |fit: [Specificity; 2]| fits.iter().any(|other| *other != fit && other[0] >= fit[0] && other[1] >= fit[1]);
    contenders.filter(|candidate| !beaten(candidate.fit)).map(|candidate| candidate.matched).collect()
}
