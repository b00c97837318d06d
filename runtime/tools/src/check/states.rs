//! Each kind's state machine: what its rules say, and the changes of state that its code spells out.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_sim::defs::{Defs, KindDef, Named, Transition};
use snout_sim::{Error, Place};

use super::Findings;
use super::receivers::Receivers;
use super::scan::Use;
use super::scripts::Script;

pub(super) struct Machine {
    pub kind: usize,
    pub jumps: BTreeSet<Jump>,
    /// Whether code works out states for it to go to, which may be any.
    is_open: bool,
}

/// A `go` or `push` in code.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Jump {
    /// `None` if that isn't known.
    pub from: Option<usize>,
    pub to: usize,
    pub push: bool,
}

/// One for each kind that has states.
pub(super) fn machines(scripts: &[Script], receivers: &Receivers) -> Vec<Machine> {
    let kinds = &receivers.defs.kinds;
    let mut machines: Vec<Machine> =
        (0..kinds.len()).map(|kind| Machine { kind, jumps: BTreeSet::new(), is_open: false }).collect();
    // The states that code sends to who knows what, and whether it works some out.
    let (mut loose, mut is_loose) = (FxHashSet::default(), false);
    for script in scripts.iter().filter(|script| !script.is_test) {
        is_loose |= script.scan.is_opaque && script.is_used;
        for what in script.uses() {
            let Use::Transition { receiver, method, state } = what else { continue };
            let push = method == "push";
            match (receivers.holders(script, receiver), state) {
                (None, None) => is_loose = true,
                (None, Some(state)) => _ = loose.insert((&**state, push)),
                (Some(holders), None) => holders.iter().for_each(|(kind, _)| machines[*kind].is_open = true),
                (Some(holders), Some(state)) => holders.iter().for_each(|&(kind, from)| {
                    let to = kinds[kind].states.iter().position(|it| *it.name == **state);
                    machines[kind].jumps.extend(to.map(|to| Jump { from, to, push }));
                }),
            }
        }
    }
    for (machine, kind) in machines.iter_mut().zip(kinds) {
        for (to, state) in kind.states.iter().enumerate() {
            let pushes = [false, true].into_iter().filter(|push| loose.contains(&(&*state.name, *push)));
            machine.jumps.extend(pushes.map(|push| Jump { from: None, to, push }));
        }
        machine.is_open |= is_loose;
    }
    machines.retain(|machine| kinds[machine.kind].states[0].name().is_some());
    machines
}

/// A state that comes from a parent is fine as long as some kind of that family can reach it.
pub(super) fn warn_of_unreachable(defs: &Defs, machines: &[Machine], scripts: &[Script], findings: &mut Findings) {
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

/// Code can be called from anywhere, so whatever it jumps to counts as reached.
fn reachable(kind: &KindDef, machine: &Machine) -> BTreeSet<usize> {
    if machine.is_open {
        return (0..kind.states.len()).collect();
    }
    let mut pending: Vec<usize> = machine.jumps.iter().map(|jump| jump.to).chain([kind.initial.index()]).collect();
    let mut reached = BTreeSet::new();
    while let Some(state) = pending.pop() {
        if reached.insert(state) {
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
