//! A kind of entity: its model, and the states of its controller.

use glam::DVec2;

use super::{Amount, Outline, Rule, ShapeDef, Steer, ViewDef, find};
use crate::{Callback, Name, Place, Result, ScentId, StateId, Value};

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub name: Name,
    pub place: Option<Place>,
    pub dormant: bool,
    /// Its parent, its parent's parent, and so on.
    pub ancestors: Vec<Name>,
    /// Half the box around a new entity's shape.
    pub half: Option<DVec2>,
    pub outline: Outline,
    pub mass: Option<Amount>,
    pub movement: Movement,
    /// The defaults of the built-in fields, in the order of [`Builtin::ALL`].
    pub builtins: [f64; 6],
    pub fields: Vec<FieldDef>,
    /// Never empty. A parent comes before the states in it.
    pub states: Vec<StateDef>,
    /// An innermost state.
    pub initial: StateId,
    /// The length of the longest path.
    pub depth: usize,
    /// Whether any state sets a key of the look.
    pub states_set_looks: bool,
    /// Whether any state has an `exit`, or a script to end.
    pub states_need_exits: bool,
    /// Whether any state has an `update`.
    pub states_update: bool,
    /// How many of an entity's timers run from its spawn. Its states' come after those, from the outside in.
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

/// A state, with all that it inherits from its kind and its parents folded in.
#[derive(Clone, Debug, Default)]
pub struct StateDef {
    pub name: Name,
    /// Its parents from the outside in, then itself.
    pub path: Vec<StateId>,
    /// Where entering it leads: to itself, unless it has states of its own.
    pub innermost: StateId,
    pub first_timer: usize,
    pub tags: Vec<Name>,
    pub view: ViewDef,
    pub shape: Option<ShapeDef>,
    pub emits: Vec<(ScentId, Amount)>,
    pub masks: Vec<(ScentId, Amount)>,
    pub steer: Option<Steer>,
    /// Its own rules, then its parents' from the inside out, then its kind's.
    pub rules: Vec<Rule>,
    pub enter: Option<Callback>,
    pub update: Option<Callback>,
    pub exit: Option<Callback>,
    pub script: Option<ScriptDef>,
    pub pause: bool,
}

#[derive(Clone, Debug)]
pub struct ScriptDef {
    pub callback: Callback,
    /// A digest of its code, which tells a reload whether it was edited.
    pub code: u64,
    pub timer_slot: usize,
}

impl KindDef {
    pub fn empty(name: Name) -> Self {
        let only = StateDef { path: vec![StateId::default()], ..StateDef::default() };
        Self { name, states: vec![only], depth: 1, ..Self::default() }
    }

    pub fn state(&self, name: &str) -> Result<StateId> {
        find("state", &self.states, name).map(StateId::new)
    }

    /// How many outer levels of its path an entity keeps, going from one state to `target`, which it enters anew.
    #[inline]
    pub(crate) fn shared_levels(&self, from: StateId, target: StateId) -> usize {
        if self.depth == 1 {
            return 0;
        }
        self.states[from].path.iter().zip(self.states[target].parents()).take_while(|(a, b)| a == b).count()
    }

    pub(crate) fn runs(&self, paused: bool) -> bool {
        !(self.dormant || paused && self.pausable)
    }

    pub fn has_update(&self) -> bool {
        !self.dormant && (self.update.is_some() || self.states_update)
    }

    /// A dormant copy, which keeps the layout of its entities and drops its code.
    #[must_use]
    pub fn put_to_sleep(&self) -> Self {
        let sleeping = |state: &StateDef| StateDef {
            rules: state.rules.iter().map(Rule::without_effect).collect(),
            view: ViewDef { look: state.view.look, animations: state.view.animations.clone(), ..ViewDef::default() },
            ..state.outline()
        };
        let states = self.states.iter().map(sleeping).collect();
        Self { dormant: true, states, init: None, update: None, on_despawn: None, ..self.clone() }
    }
}

impl StateDef {
    /// Its name and its place among the others, and nothing that it does.
    #[must_use]
    pub fn outline(&self) -> Self {
        let Self { name, path, innermost, first_timer, .. } = self;
        Self {
            name: name.clone(),
            path: path.clone(),
            innermost: *innermost,
            first_timer: *first_timer,
            ..Self::default()
        }
    }

    /// 1 for a state that has no parent.
    pub fn level(&self) -> usize {
        self.path.len()
    }

    /// From the outside in.
    pub fn parents(&self) -> &[StateId] {
        &self.path[..self.path.len() - 1]
    }

    pub fn masks(&self, scent: ScentId) -> bool {
        self.masks.iter().any(|(masked, _)| *masked == scent)
    }
}
