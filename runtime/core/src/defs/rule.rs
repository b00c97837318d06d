//! Rules: what a controller waits for, and what it does then.

use super::Builtin;
use crate::{ActionId, Callback, FieldId, Name, Place, ScentId, StateId, TICKS_PER_SECOND};

#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    pub when: Option<Callback>,
    pub run: Option<Callback>,
    pub then: Option<Transition>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Timer(TimerDef),
    Smell(ScentId, Range),
    Field(Amount, Range),
    Message(Name),
    Pressed(ActionId),
    Released(ActionId),
    /// The end of one animation, or of any.
    AnimationEnd(Option<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimerDef {
    /// Which of the entity's timers it uses.
    pub slot: usize,
    pub repeats: bool,
    pub seconds: Amount,
    /// The other end, if the duration is drawn from a range.
    pub up_to: Option<Amount>,
}

/// Holds when a level is strictly between its ends.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub above: Amount,
    pub below: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Go {
        state: StateId,
        restart: bool,
    },
    Push(StateId),
    Pop,
    /// The end of a `lifetime`.
    Despawn,
}

/// A number in a definition, which may differ for each entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Fixed(f64),
    Field(FieldId),
    Builtin(Builtin),
}

/// A duration in whole ticks: at least one, and short enough to add to a clock.
pub fn ticks(seconds: f64) -> u32 {
    ((seconds * TICKS_PER_SECOND + 0.5) as u32).clamp(1, u32::MAX / 2)
}

impl Rule {
    pub fn timer(&self) -> Option<&TimerDef> {
        match &self.trigger {
            Trigger::Timer(timer) => Some(timer),
            _ => None,
        }
    }

    pub(super) fn without_effect(&self) -> Self {
        Self { trigger: self.trigger.clone(), when: None, run: None, then: None, place: None }
    }
}
