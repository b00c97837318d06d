//! Tells which timer of an edited kind continues which, for a reload and for stored entities.

use serde::{Deserialize, Serialize};

use super::{Amount, KindDef, Rule, StateDef, TimerDef, Trigger};
use crate::StateId;

/// What a timer is for, in terms that outlast an edit.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimerRole {
    /// The state that has it, unless it is the kind's.
    state: Option<String>,
    repeats: bool,
    /// As it is written. A script's timer has none.
    pub duration: Option<String>,
}

impl KindDef {
    /// The timers that run in a state, its parents' and its kind's included.
    pub(crate) fn timers_in(&self, state: StateId) -> Vec<(TimerRole, TimerDef)> {
        let StateDef { path, rules, .. } = &self.states[state];
        let with_role = |rule: &Rule| {
            let timer = *rule.timer()?;
            let state = rule.level.checked_sub(1).map(|level| self.states[path[level]].name.to_string());
            let duration =
                matches!(rule.trigger, Trigger::Timer(_)).then(|| self.describe_duration(&timer, &str::to_owned));
            Some((TimerRole { state, repeats: timer.repeats, duration }, timer))
        };
        rules.iter().filter_map(with_role).collect()
    }

    /// Each of the game's names goes through `text`.
    pub(super) fn describe_amount(&self, amount: Amount, text: &dyn Fn(&str) -> String) -> String {
        match amount {
            Amount::Fixed(number) => number.to_string(),
            Amount::Field(field) => text(&self.fields[field].name),
            Amount::Builtin(builtin) => builtin.name().to_owned(),
        }
    }

    pub(super) fn describe_duration(&self, timer: &TimerDef, text: &dyn Fn(&str) -> String) -> String {
        let up_to = timer.up_to.map(|most| format!(" to {}", self.describe_amount(most, text)));
        self.describe_amount(timer.seconds, text) + &up_to.unwrap_or_default()
    }
}

/// For each new timer, the old one that it continues, and whether its duration is the same. Equal timers pair up first,
/// and the rest in order. A script sets its own timer, so a new one of those is left out.
pub(crate) fn pair_timers<T>(
    mut old: Vec<(TimerRole, T)>,
    new: Vec<(TimerRole, TimerDef)>,
) -> Vec<(TimerDef, Option<(T, bool)>)> {
    let mut plan: Vec<_> = new.into_iter().map(|(role, timer)| (role, timer, None)).collect();
    for exact in [true, false] {
        for (role, _, source) in plan.iter_mut().filter(|(.., source)| source.is_none()) {
            let is_alike = |other: &TimerRole| {
                (&other.state, other.repeats, other.duration.is_some())
                    == (&role.state, role.repeats, role.duration.is_some())
            };
            let index = old.iter().position(|(other, _)| if exact { other == role } else { is_alike(other) });
            *source = index.map(|index| (old.remove(index).1, exact));
        }
    }
    plan.retain(|(role, _, source)| source.is_some() || role.duration.is_some());
    plan.into_iter().map(|(_, timer, source)| (timer, source)).collect()
}
