//! A kind of entity: its model, and the states of its controller.

use glam::DVec2;

use super::{Amount, Rule, Selection, ViewDef, find};
use crate::{Callback, FieldId, Name, Place, Result, ScentId, StateId, Value};

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub name: Name,
    pub place: Option<Place>,
    pub dormant: bool,
    /// Its parent, its parent's parent, and so on.
    pub ancestors: Vec<Name>,
    /// Half the collision box.
    pub half: Option<DVec2>,
    pub movement: Movement,
    /// The defaults of the built-in fields, in the order of [`Builtin::ALL`].
    pub builtins: [f64; 6],
    pub fields: Vec<FieldDef>,
    /// Never empty.
    pub states: Vec<StateDef>,
    pub initial: StateId,
    /// How many of an entity's timers run from its spawn. Its state's timers come after those.
    pub lifelong_timers: usize,
    pub timers: usize,
    pub init: Option<Callback>,
    pub update: Option<Callback>,
    pub on_despawn: Option<Callback>,
    pub persistent: bool,
    pub pausable: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Movement {
    #[default]
    Free,
    Grid,
    Through,
}

/// The numeric fields that every entity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    X,
    Y,
    Vx,
    Vy,
    Gravity,
    Drag,
}

impl Builtin {
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Vx, Self::Vy, Self::Gravity, Self::Drag];

    pub const fn name(self) -> &'static str {
        ["x", "y", "vx", "vy", "gravity", "drag"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|builtin| builtin.name() == name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct FieldDef {
    pub name: Name,
    pub default: Value,
    /// Whether the host must copy the default for each entity.
    pub copied: bool,
    /// Whether a definition reads it as an [`Amount`], so that it must hold a number.
    pub is_amount: bool,
}

/// A state, with all that it inherits from its kind folded in.
#[derive(Clone, Debug, Default)]
pub struct StateDef {
    pub name: Name,
    pub tags: Vec<Name>,
    pub view: ViewDef,
    pub emits: Vec<(ScentId, Amount)>,
    pub masks: Vec<(ScentId, Amount)>,
    pub steer: Option<Steer>,
    /// Its own rules, then its kind's.
    pub rules: Vec<Rule>,
    pub enter: Option<Callback>,
    pub update: Option<Callback>,
    pub exit: Option<Callback>,
    pub pause: bool,
}

#[derive(Clone, Debug)]
pub struct Steer {
    pub aim: Aim,
    pub speed: Amount,
    pub reverse: bool,
}

#[derive(Clone, Debug)]
pub enum Aim {
    Ahead,
    Scent(ScentId, Slope),
    SeekNearest(Selection),
    SeekField(FieldId),
    Wander,
    /// A player's direction keys, or anyone's.
    Input(Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slope {
    Up,
    Down,
}

impl KindDef {
    pub fn empty(name: Name) -> Self {
        Self { name, states: vec![StateDef::default()], ..Self::default() }
    }

    pub fn state(&self, name: &str) -> Result<StateId> {
        find("state", &self.states, name).map(StateId::new)
    }

    pub(crate) fn runs(&self, paused: bool) -> bool {
        !(self.dormant || paused && self.pausable)
    }

    pub fn has_update(&self) -> bool {
        !self.dormant && (self.update.is_some() || self.states.iter().any(|state| state.update.is_some()))
    }

    /// A dormant copy, which keeps the layout of its entities and drops its code.
    #[must_use]
    pub fn put_to_sleep(&self) -> Self {
        let sleeping = |state: &StateDef| StateDef {
            name: state.name.clone(),
            rules: state.rules.iter().map(Rule::without_effect).collect(),
            view: ViewDef { look: state.view.look, animations: state.view.animations.clone(), ..ViewDef::default() },
            ..StateDef::default()
        };
        let states = self.states.iter().map(sleeping).collect();
        Self { dormant: true, states, init: None, update: None, on_despawn: None, ..self.clone() }
    }
}

impl StateDef {
    pub fn masks(&self, scent: ScentId) -> bool {
        self.masks.iter().any(|(masked, _)| *masked == scent)
    }
}
