//! Collects each kind's transitions, from its rules and its code, and warns of unreachable states.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_sim::defs::{Defs, KindDef, Named, Transition};
use snout_sim::{Error, Place};

use super::Findings;
use super::receivers::Receivers;
use super::scan::Use;
use super::scripts::Script;

pub(super) struct StateMachine {
    pub kind: usize,
    pub code_transitions: BTreeSet<CodeTransition>,
    /// Whether code computes the name of a state for it, so that any state may be reached.
    has_computed_target: bool,
}

/// A `go` or `push` in code.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CodeTransition {
    /// `None` if that isn't known.
    pub from: Option<usize>,
    pub to: usize,
    pub push: bool,
}

/// One for each kind that has states.
pub(super) fn machines(scripts: &[Script], receivers: &Receivers) -> Vec<StateMachine> {
    let kinds = &receivers.defs.kinds;
    let mut machines: Vec<StateMachine> = (0..kinds.len())
        .map(|kind| StateMachine { kind, code_transitions: BTreeSet::new(), has_computed_target: false })
        .collect();
    // Transitions on receivers of unknown kind: their literal targets, and whether any target is computed.
    let (mut untyped, mut any_is_computed) = (FxHashSet::default(), false);
    for script in scripts.iter().filter(|script| !script.is_test) {
        any_is_computed |= script.scan.is_unparsed && script.is_used;
        for what in script.uses() {
            let Use::Transition { receiver, method, state } = what else { continue };
            let push = method == "push";
            match (receivers.possible_kinds(script, receiver), state) {
                (None, None) => any_is_computed = true,
                (None, Some(state)) => _ = untyped.insert((&**state, push)),
                (Some(possible_kinds), None) => {
                    possible_kinds.iter().for_each(|(kind, _)| machines[*kind].has_computed_target = true)
                }
                (Some(possible_kinds), Some(state)) => possible_kinds.iter().for_each(|&(kind, from)| {
                    let to = kinds[kind].states.iter().position(|it| *it.name == **state);
                    machines[kind].code_transitions.extend(to.map(|to| CodeTransition { from, to, push }));
                }),
            }
        }
    }
    for (machine, kind) in machines.iter_mut().zip(kinds) {
        for (to, state) in kind.states.iter().enumerate() {
            let pushes = [false, true].into_iter().filter(|push| untyped.contains(&(&*state.name, *push)));
            machine.code_transitions.extend(pushes.map(|push| CodeTransition { from: None, to, push }));
        }
        machine.has_computed_target |= any_is_computed;
    }
    machines.retain(|machine| kinds[machine.kind].states[0].name().is_some());
    machines
}

/// An inherited state is fine as long as the parent kind or any of its descendants can reach it.
pub(super) fn warn_of_unreachable(defs: &Defs, machines: &[StateMachine], scripts: &[Script], findings: &mut Findings) {
    let mut reached = FxHashSet::default();
    for machine in machines {
        let kind = &defs.kinds[machine.kind];
        for state in reachable(kind, machine) {
            reached.extend(kind.ancestors.iter().chain([&kind.name]).map(|name| (name, &kind.states[state].name)));
        }
    }
    let by_name: FxHashMap<_, _> = defs.kinds.iter().map(|kind| (&kind.name, kind)).collect();
    for kind in machines.iter().map(|machine| &defs.kinds[machine.kind]) {
        let parent = kind.ancestors.first().map(|parent| by_name[parent]);
        for state in kind.states.iter().filter(|state| !reached.contains(&(&kind.name, &state.name))) {
            if findings.wants_warnings()
                && parent.is_none_or(|parent| parent.states.iter().all(|it| it.name != state.name))
            {
                let message =
                    format!("{}: the state \"{}\" is unreachable: nothing leads to it", kind.name, state.name);
                findings.warn(Error::new(message).at(place_of(kind, &state.name, scripts)));
            }
        }
    }
}

/// Code can be called from anywhere, so each of its targets counts as reachable.
fn reachable(kind: &KindDef, machine: &StateMachine) -> BTreeSet<usize> {
    if machine.has_computed_target {
        return (0..kind.states.len()).collect();
    }
    let mut pending: Vec<usize> =
        machine.code_transitions.iter().map(|transition| transition.to).chain([kind.initial.index()]).collect();
    let mut reached = BTreeSet::new();
    while let Some(target) = pending.pop() {
        let state = kind.states[target].innermost.index();
        if reached.insert(state) {
            reached.extend(kind.states[state].parents().iter().map(|parent| parent.index()));
            pending.extend(kind.states[state].rules.iter().filter_map(|rule| match rule.then? {
                Transition::Go { state, .. } | Transition::Push(state) => Some(state.index()),
                Transition::Pop | Transition::Despawn => None,
            }));
        }
    }
    reached
}

fn place_of(kind: &KindDef, state: &str, scripts: &[Script]) -> Option<Place> {
    let start = kind.place.clone()?;
    let key = scripts.iter().find(|script| script.file == start.file).and_then(|script| {
        let mut later = script.scan.mentions.iter().filter(|mention| mention.line >= start.line);
        Some(script.place(later.find(|it| matches!(&it.what, Use::StateDefinition(name) if name == state))?))
    });
    key.or(Some(start))
}
