//! What the players do, and the actions that it amounts to.
//!
//! Events gather between ticks, and a tick sees them all at once, so that no tap is lost. All that a script can read
//! here follows from each tick's [`Frame`] and from the script's own calls.

mod bindings;
mod buttons;
mod events;
mod frame;
mod gamepads;
mod labels;
mod window;

use std::ops::Range;

use glam::DVec2;

use crate::ActionId;
pub use bindings::{Action, Bind, Binding, Keys};
pub use buttons::Buttons;
pub use frame::{Controls, Frame, MOST_TOUCHES, PLAYERS, Touch};
pub use gamepads::{Axis, Gamepads, PadEvent, PadId};
pub use labels::Labels;
pub use window::{WindowSettings, WindowStatus};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    /// Or the mouse.
    #[default]
    Keyboard,
    Pad,
    Touch,
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// What the next tick will see.
    pub next: Frame,
    pub current: Frame,
    pub window: WindowSettings,
    /// Each action's keys, which a game may change as it plays.
    bindings: Vec<Binding>,
    /// The keys of the keyboard and the mouse that are in each player's own bindings.
    claims: [Buttons; PLAYERS],
    /// Those that only others have claimed. The first player has all the rest.
    lent: Buttons,
    /// What each player last used, and who last used anything.
    devices: [Device; PLAYERS],
    last_player: usize,
}

impl Input {
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// With no keys, a player goes back to the shared ones.
    pub fn bind(&mut self, action: ActionId, player: Option<usize>, keys: Option<Keys>) {
        self.bindings[action].bind(player, keys);
        self.find_claims();
    }

    /// A binding that the game changed as it played stays, unless the script's own has changed.
    pub(crate) fn redefine(&mut self, old: &[Action], new: &[Action]) {
        let carried = |action: &Action| {
            let mut binding = action.binding.clone();
            if let Some((old, played)) = old.iter().zip(&self.bindings).find(|(old, _)| old.name == action.name) {
                binding.merge(&old.binding, played);
            }
            binding
        };
        self.bindings = new.iter().map(carried).collect();
        self.find_claims();
    }

    fn find_claims(&mut self) {
        let keyboard = !Buttons::GAMEPAD;
        self.claims = std::array::from_fn(|player| {
            self.bindings.iter().filter_map(|it| it.own_keys(player)).map(|keys| keys.set & keyboard).collect()
        });
        self.lent = self.claims.into_iter().collect::<Buttons>() & !self.claims[0];
    }

    /// Some of a player's buttons, with each claimed key moved to whoever has claimed it.
    fn buttons_of(&self, frame: &Frame, player: usize, buttons: impl Fn(&Controls) -> Buttons) -> Buttons {
        let (own, keyboard) = (buttons(&frame.players[player]), buttons(&frame.players[0]));
        if player == 0 { own & !self.lent } else { own | keyboard & self.claims[player] }
    }

    pub(crate) fn advance(&mut self) {
        self.window.follow(self.current.window, self.next.window);
        self.note_devices();
        self.current.copy_from(&self.next);
        self.next.forget_events();
    }

    /// Finds what each player uses in the next frame.
    fn note_devices(&mut self) {
        let leaning: DVec2 = self.next.players.iter().map(|it| it.stick.abs() + it.aim.abs()).sum();
        if leaning == DVec2::ZERO
            && self.next.of_all_players(|it| it.pressed) == Buttons::NONE
            && !self.next.is_by_touch
        {
            return;
        }
        for (player, (now, before)) in self.next.players.iter().zip(&self.current.players).enumerate() {
            let starts = |now: DVec2, before: DVec2| before == DVec2::ZERO && now != before;
            let device = match self.buttons_of(&self.next, player, |controls| controls.pressed) {
                _ if player == 0 && self.next.is_by_touch => Device::Touch,
                Buttons::NONE if starts(now.stick, before.stick) || starts(now.aim, before.aim) => Device::Pad,
                Buttons::NONE => continue,
                pressed if pressed.intersects(Buttons::GAMEPAD) => Device::Pad,
                _ => Device::Keyboard,
            };
            (self.devices[player], self.last_player) = (device, player);
        }
    }

    fn controls(&self, player: Option<usize>) -> &[Controls] {
        &self.current.players[among(player)]
    }

    fn any(&self, action: ActionId, player: Option<usize>, buttons: impl Fn(&Controls) -> Buttons) -> bool {
        let binding = &self.bindings[action];
        let is_by =
            |player| self.buttons_of(&self.current, player, &buttons).intersects(binding.keys(Some(player)).set);
        match player {
            Some(player) => is_by(player),
            None => self.current.of_all_players(&buttons).intersects(binding.all_keys()) && (0..PLAYERS).any(is_by),
        }
    }

    /// A tap shorter than a tick is down for that tick.
    pub fn down(&self, action: ActionId, player: Option<usize>) -> bool {
        self.any(action, player, |controls| controls.held | controls.pressed)
    }

    pub fn pressed(&self, action: ActionId, player: Option<usize>) -> bool {
        self.any(action, player, |controls| controls.pressed)
    }

    pub fn released(&self, action: ActionId, player: Option<usize>) -> bool {
        self.any(action, player, |controls| controls.released) && !self.any(action, player, |controls| controls.held)
    }

    /// The first of the players' sticks that is off centre.
    fn leaning(&self, player: Option<usize>, stick: impl Fn(&Controls) -> DVec2) -> Option<DVec2> {
        self.controls(player).iter().map(stick).find(|stick| *stick != DVec2::ZERO)
    }

    /// The direction held, from -1 to 1 on each axis. A stick overrides the d-pad buttons that it also presses.
    pub fn axes(&self, player: Option<usize>) -> DVec2 {
        let [left, right, up, down] = [0, 1, 2, 3].map(|action| f64::from(self.down(ActionId(action), player)));
        self.leaning(player, |controls| controls.stick).unwrap_or(DVec2::new(right - left, down - up))
    }

    pub fn vector(&self, player: Option<usize>) -> DVec2 {
        self.axes(player).clamp_length_max(1.0)
    }

    pub fn aim(&self, player: Option<usize>) -> DVec2 {
        self.leaning(player, |controls| controls.aim).unwrap_or_default()
    }

    /// `side` is 0 for the left and 1 for the right. A trigger that is only a button gives 0 or 1.
    pub fn trigger(&self, side: usize, player: Option<usize>) -> f64 {
        let button = const { [Buttons::listed("pad_l2"), Buttons::listed("pad_r2")] }[side];
        let pull = |controls: &Controls| match controls.triggers[side] {
            0.0 => f64::from(controls.held.intersects(button)),
            pull => pull,
        };
        self.controls(player).iter().map(pull).fold(0.0, |most, pull| if pull > most { pull } else { most })
    }

    pub fn device(&self, player: Option<usize>) -> Device {
        self.devices[player.unwrap_or(self.last_player)]
    }
}

/// One player, or all.
pub fn among(player: Option<usize>) -> Range<usize> {
    player.map_or(0..PLAYERS, |player| player..player + 1)
}
