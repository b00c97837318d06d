//! Hides presses from scripts for part of a tick, or until a later one.
//!
//! A press that changes the game's state reaches nothing that the change wakes, and presses made during a freeze
//! arrive when it ends. Between ticks the input is as it was given, since history and recordings read it.

use super::Host;
use crate::defs::Defs;
use crate::entities::{Activation, Row};
use crate::input::{Buttons, PLAYERS};
use crate::{Callback, EntityId, KindId, World};

/// Each player's presses and releases.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Presses([(Buttons, Buttons); PLAYERS]);

#[derive(Default)]
pub(super) struct PressState {
    /// Whether there are any to show or hide. If not, the next three are stale.
    has_presses: bool,
    given: Presses,
    /// What this tick's scripts see, unless they have just been woken.
    visible: Presses,
    /// The game's states, and whether it was paused, as the tick began.
    scene: Vec<Activation>,
    was_paused: bool,
    /// Whether input may have changed the game's state in this tick.
    has_changed_scene: bool,
}

impl Presses {
    fn or(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = (own.0 | other.0, own.1 | other.1));
        self
    }
}

/// Runs code that may answer input by changing the game's state.
pub(super) fn watching_scene<T>(host: &impl Host, work: impl FnOnce() -> T) -> T {
    let innermost = || host.world().borrow().scene_activations().iter().copied().max();
    let before = innermost();
    let result = work();
    let has_changed = innermost() != before;
    host.world().borrow_mut().scratch.progress.presses.has_changed_scene |= has_changed;
    result
}

impl World {
    fn scene_activations(&self) -> &[Activation] {
        &self.entities.tables[KindId::GAME].activations
    }

    fn show_presses(&mut self, presses: Presses) {
        for (controls, presses) in self.input.current.players.iter_mut().zip(presses.0) {
            (controls.pressed, controls.released) = presses;
        }
    }

    pub(super) fn begin_presses(&mut self) {
        let (was_paused, state) = (self.paused(), &mut self.scratch.progress.presses);
        let given = self.input.current.of_all_players(|it| it.pressed | it.released);
        state.has_presses = given != Buttons::NONE || self.time.delayed_presses.is_some();
        (state.was_paused, state.has_changed_scene) = (was_paused, false);
        if !state.has_presses {
            return;
        }
        self.entities.tables[KindId::GAME].activations.clone_into(&mut state.scene);
        state.given = Presses(self.input.current.players.each_ref().map(|it| (it.pressed, it.released)));
        state.visible = self.time.delayed_presses.take().unwrap_or_default().or(state.given);
        if self.time.is_frozen {
            self.time.delayed_presses = Some(std::mem::take(&mut state.visible));
        }
        self.hide_presses(false);
    }

    pub(super) fn end_presses(&mut self) {
        if self.scratch.progress.presses.has_presses {
            self.show_presses(self.scratch.progress.presses.given);
        }
    }

    pub(super) fn has_input_changed_scene(&self) -> bool {
        self.scratch.progress.presses.has_changed_scene
    }

    fn hide_presses(&mut self, hide: bool) {
        if self.scratch.progress.presses.has_presses {
            self.show_presses(if hide { Presses::default() } else { self.scratch.progress.presses.visible });
        }
    }

    /// Hides them from an `update` that has been woken, and shows them to any other.
    pub(super) fn choose_presses_for_update(&mut self, defs: &Defs, update: &Callback, id: EntityId) {
        let Some(row) = self.entities.find(id) else { return };
        let (kind, before) = (&defs.kinds[row.kind], &self.scratch.progress.presses);
        let is_new_scene = |(state, activation): (&crate::StateId, &Activation)| {
            !before.scene.contains(activation)
                && kind.states[*state].update.as_ref().is_some_and(|own| std::ptr::eq(own, update))
        };
        let is_woken = if row == Row::new(KindId::GAME, 0) {
            self.state(row).path.iter().zip(self.scene_activations()).any(is_new_scene)
        } else {
            before.was_paused && kind.pausable
        };
        self.hide_presses(is_woken);
    }

    /// Hides them if the game has just been unpaused.
    pub(super) fn choose_presses_for_pairs(&mut self) {
        self.hide_presses(self.has_input_changed_scene() && self.scratch.progress.presses.was_paused && !self.paused());
    }
}
