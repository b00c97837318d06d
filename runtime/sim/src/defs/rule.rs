//! Rules: what a controller waits for, and what it does then.

use std::sync::Arc;

use super::{Builtin, Defs, KindDef};
use crate::input::{Input, among};
use crate::{ActionId, Callback, FieldId, Name, Place, ScentId, StateId, TICKS_PER_SECOND};

#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    pub when: Option<Callback>,
    pub run: Option<Callback>,
    pub then: Option<Transition>,
    /// Whether it keeps later rules from hearing its event.
    pub stop: bool,
    /// That of the state which has it, or 0 for the kind.
    pub level: usize,
    pub place: Option<Place>,
    /// Its path from the table that its kind was defined with.
    pub keys: Arc<[Key]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(Name),
    /// From 1.
    Index(usize),
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Timer(TimerDef),
    /// Resumes the state's script, which sets the timer itself.
    Script(TimerDef),
    /// Every tick, for a guard alone.
    Always,
    Smell(ScentId, Range),
    Field(Amount, Range),
    /// At the goal of `steer.to` or, if false, with no way there.
    Arrived(bool),
    Message(Name),
    /// By one player, or by any.
    Pressed(ActionId, Option<usize>),
    Released(ActionId, Option<usize>),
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

/// Something sampled that several of an entity's rules can hear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Pressed(ActionId, Option<usize>),
    Released(ActionId, Option<usize>),
    AnimationEnd,
}

impl Event {
    /// Says whose press it was, so that a rule for any player and a rule for that one hear the same event.
    pub fn with_player(self, input: &Input) -> Self {
        match self {
            Self::Pressed(action, who) => Self::Pressed(action, among(who).find(|it| input.pressed(action, Some(*it)))),
            Self::Released(action, who) => {
                Self::Released(action, among(who).find(|it| input.released(action, Some(*it))))
            }
            Self::AnimationEnd => self,
        }
    }
}

impl Trigger {
    pub(crate) fn event(&self) -> Option<Event> {
        match self {
            Self::Pressed(action, player) => Some(Event::Pressed(*action, *player)),
            Self::Released(action, player) => Some(Event::Released(*action, *player)),
            Self::AnimationEnd(_) => Some(Event::AnimationEnd),
            _ => None,
        }
    }

    /// Whether it fires on every tick that something holds, and not once when something happens.
    pub(crate) fn is_level(&self) -> bool {
        matches!(self, Self::Always | Self::Smell(..) | Self::Field(..) | Self::Arrived(_))
    }

    /// Whether other rules can hear the same thing.
    pub fn is_heard(&self) -> bool {
        matches!(self, Self::Message(_)) || self.event().is_some()
    }
}

impl Rule {
    pub fn timer(&self) -> Option<&TimerDef> {
        match &self.trigger {
            Trigger::Timer(timer) | Trigger::Script(timer) => Some(timer),
            _ => None,
        }
    }

    /// What it waits for, in words. Each of the game's names goes through `text`.
    pub fn describe(&self, defs: &Defs, kind: &KindDef, text: &dyn Fn(&str) -> String) -> String {
        let amount = |amount: Amount| kind.describe_amount(amount, text);
        let range = |range: &Range| {
            let ends = [("above", range.above), ("below", range.below)].into_iter();
            let ends = ends.filter(|(_, end)| !matches!(end, Amount::Fixed(number) if number.is_infinite()));
            ends.map(|(word, end)| format!(" {word} {}", amount(end))).collect::<String>()
        };
        let press = |action: ActionId, player: Option<usize>| {
            text(&defs.actions[action].name) + &player.map(|it| format!(" by player {}", it + 1)).unwrap_or_default()
        };
        let trigger = match &self.trigger {
            Trigger::Always => "every tick".to_owned(),
            Trigger::Script(_) => "script".to_owned(),
            Trigger::Timer(timer) => {
                format!("{} {}", if timer.repeats { "every" } else { "after" }, kind.describe_duration(timer, text))
            }
            Trigger::Smell(scent, levels) => format!("smell {}{}", text(&defs.scents[*scent].name), range(levels)),
            Trigger::Field(field, levels) => format!("{}{}", amount(*field), range(levels)),
            Trigger::Arrived(true) => "arrived".to_owned(),
            Trigger::Arrived(false) => "no way".to_owned(),
            Trigger::Message(message) => format!("message {}", text(message)),
            Trigger::Pressed(action, player) => format!("pressed {}", press(*action, *player)),
            Trigger::Released(action, player) => format!("released {}", press(*action, *player)),
            Trigger::AnimationEnd(name) => format!("end of {}", text(name.as_deref().unwrap_or("animation"))),
        };
        trigger + if self.when.is_some() { ", guarded" } else { "" }
    }

    pub(super) fn without_effect(&self) -> Self {
        Self { when: None, run: None, then: None, place: None, keys: Arc::default(), ..self.clone() }
    }
}
