//! Actions, and the buttons that they are bound to, for all players or for one.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Buttons;
use crate::Name;

/// The actions that every game starts with. The directions come first.
const STANDARD: [(&str, &str); 7] = [
    ("left", "left a pad_left"),
    ("right", "right d pad_right"),
    ("up", "up w pad_up"),
    ("down", "down s pad_down"),
    ("a", "z space pad_south"),
    ("b", "x pad_east"),
    ("start", "enter pad_start"),
];

/// Buttons in the order that a script gave them, since a prompt shows the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys {
    list: Arc<[Buttons]>,
    pub(super) set: Buttons,
}

impl Keys {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.list.iter().flat_map(|key| key.members())
    }
}

impl FromIterator<Buttons> for Keys {
    /// Drops repeats.
    fn from_iter<I: IntoIterator<Item = Buttons>>(keys: I) -> Self {
        let mut set = Buttons::NONE;
        let list = keys.into_iter().filter(|key| {
            let is_new = !set.intersects(*key);
            set.set(*key, true);
            is_new
        });
        Self { list: list.collect(), set }
    }
}

/// One action's keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binding {
    shared: Keys,
    /// By player, in place of the shared keys. It is only as long as it needs to be.
    own: Vec<Option<Keys>>,
}

impl Binding {
    pub fn keys(&self, player: Option<usize>) -> &Keys {
        player.and_then(|player| self.own_keys(player)).unwrap_or(&self.shared)
    }

    /// What was bound for just this player, or for all.
    pub fn given(&self, player: Option<usize>) -> Option<&Keys> {
        player.map_or(Some(&self.shared), |player| self.own_keys(player))
    }

    /// The keys that it has for any player.
    #[inline]
    pub(super) fn all_keys(&self) -> Buttons {
        self.own.iter().flatten().fold(self.shared.set, |all, keys| all | keys.set)
    }

    pub(super) fn own_keys(&self, player: usize) -> Option<&Keys> {
        self.own.get(player)?.as_ref()
    }

    /// With no keys, a player goes back to the shared ones.
    pub(super) fn bind(&mut self, player: Option<usize>, keys: Option<Keys>) {
        let Some(player) = player else { return self.shared = keys.unwrap_or_default() };
        self.own.resize(self.own.len().max(player + 1), None);
        self.own[player] = keys;
    }

    /// Takes over the changes that play made to `old`, except where the script's own keys have changed too.
    pub(super) fn merge(&mut self, old: &Self, played: &Self) {
        if self.shared == old.shared {
            self.shared = played.shared.clone();
        }
        for player in 0..played.own.len() {
            if self.own_keys(player) == old.own_keys(player) {
                self.bind(Some(player), played.own_keys(player).cloned());
            }
        }
    }
}

/// A call of `input.bind`: the action, the player and the keys.
pub type Bind = (Name, Option<usize>, Option<Keys>);

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Name,
    pub binding: Binding,
}

impl Action {
    /// The standard actions, and those that top-level code has bound.
    pub fn all(binds: &[Bind]) -> Vec<Self> {
        let standard =
            STANDARD.map(|(name, keys)| (name.into(), None, Some(keys.split(' ').map(Buttons::listed).collect())));
        let mut bindings = IndexMap::<Name, Binding>::new();
        for (name, player, keys) in standard.iter().chain(binds).cloned() {
            bindings.entry(name).or_default().bind(player, keys);
        }
        bindings.into_iter().map(|(name, binding)| Self { name, binding }).collect()
    }
}
