//! Buttons, and the actions that they are bound to.
//!
//! Events gather between ticks, and a tick sees them all at once, so that no tap is lost.

use std::ops::BitOr;

use glam::DVec2;

use crate::{ActionId, Error, Name, Result};

/// Keys are named for where they sit on a US keyboard, whatever the layout. F1 to F12 are the runtime's.
const BUTTONS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
    left right up down space enter escape tab backspace delete insert home end page_up page_down caps_lock \
    shift_left shift_right control_left control_right alt_left alt_right \
    minus equal bracket_left bracket_right backslash semicolon quote backquote comma period slash \
    numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 numpad8 numpad9 \
    numpad_add numpad_subtract numpad_multiply numpad_divide numpad_decimal numpad_enter \
    mouse_left mouse_right mouse_middle \
    pad_left pad_right pad_up pad_down pad_south pad_east pad_west pad_north pad_start pad_select \
    pad_l1 pad_l2 pad_l3 pad_r1 pad_r2 pad_r3";

pub const PLAYERS: usize = 8;

/// A set of keys, mouse buttons and gamepad buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(pub u128);

impl Buttons {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUTTONS.split_whitespace()
    }

    pub fn named(name: &str) -> Result<Self> {
        let bit = Self::names().position(|known| known == name);
        bit.map(|bit| Self(1 << bit)).ok_or_else(|| Error::unknown("key", name, Self::names()))
    }

    pub fn set(&mut self, buttons: Self, down: bool) {
        self.0 = if down { self.0 | buttons.0 } else { self.0 & !buttons.0 };
    }

    /// The gamepad's buttons, which are listed last.
    fn gamepad() -> Self {
        Self(u128::MAX << Self::names().take_while(|name| !name.starts_with("pad_")).count())
    }

    fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Name,
    pub buttons: Buttons,
}

impl Action {
    /// The actions that every game starts with. The directions come first.
    pub fn standard() -> Vec<Self> {
        let action = |(name, keys): (&str, &str)| {
            let buttons = keys.split(' ').map(|key| Buttons::named(key).expect("a listed key"));
            Self { name: name.into(), buttons: buttons.fold(Buttons::default(), BitOr::bitor) }
        };
        let bindings = [
            ("left", "left a pad_left"),
            ("right", "right d pad_right"),
            ("up", "up w pad_up"),
            ("down", "down s pad_down"),
            ("a", "z space pad_south"),
            ("b", "x pad_east"),
            ("start", "enter pad_start"),
        ];
        bindings.map(action).into()
    }
}

/// One player's controls. The keyboard and the mouse are the first player's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    pub held: Buttons,
    pub pressed: Buttons,
    pub released: Buttons,
    /// The left stick, past its dead zone.
    pub stick: DVec2,
}

/// All that one tick knows of the players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub players: [Controls; PLAYERS],
    pub mouse: DVec2,
    pub text: String,
}

impl Frame {
    /// Leaves what is held, and where the mouse and the sticks are.
    pub fn forget_events(&mut self) {
        self.text.clear();
        for controls in &mut self.players {
            (controls.pressed, controls.released) = Default::default();
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// What the next tick will see.
    pub next: Frame,
    pub current: Frame,
    /// Each action's buttons, which a game may change as it plays.
    pub bindings: Vec<Buttons>,
}

impl Input {
    pub fn set(&mut self, player: usize, buttons: Buttons, down: bool) {
        let Controls { held, pressed, released, .. } = &mut self.next.players[player];
        if down {
            pressed.0 |= buttons.0 & !held.0;
        } else {
            released.0 |= buttons.0 & held.0;
        }
        held.set(buttons, down);
    }

    /// Says all that a player's gamepad is doing now.
    pub fn set_gamepad(&mut self, player: usize, held: Buttons, stick: DVec2) {
        self.set(player, Buttons(Buttons::gamepad().0 & !held.0), false);
        self.set(player, held, true);
        self.next.players[player].stick = stick;
    }

    /// For when the window loses focus, since it then gets no events for keys and mouse buttons going up.
    pub fn release_keys(&mut self) {
        self.set(0, Buttons(!Buttons::gamepad().0), false);
    }

    pub(crate) fn advance(&mut self) {
        (self.current.players, self.current.mouse) = (self.next.players, self.next.mouse);
        self.current.text = std::mem::take(&mut self.next.text);
        self.next.forget_events();
    }

    /// For when the player takes over from other input: presses and releases whatever the two hold differently.
    pub fn take_over(&mut self) {
        for (next, last) in self.next.players.iter_mut().zip(&self.current.players) {
            next.pressed.0 |= next.held.0 & !last.held.0;
            next.released.0 |= last.held.0 & !next.held.0;
        }
    }

    fn controls(&self, player: Option<usize>) -> &[Controls] {
        player.map_or(&self.current.players, |player| &self.current.players[player..=player])
    }

    fn any(&self, action: ActionId, player: Option<usize>, buttons: impl Fn(&Controls) -> Buttons) -> bool {
        self.controls(player).iter().any(|controls| buttons(controls).intersects(self.bindings[action]))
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

    /// The direction held, from -1 to 1 on each axis. A stick overrides the d-pad buttons that it also presses.
    pub fn axes(&self, player: Option<usize>) -> DVec2 {
        let [left, right, up, down] = [0, 1, 2, 3].map(|action| f64::from(self.down(ActionId(action), player)));
        let mut sticks = self.controls(player).iter().map(|controls| controls.stick);
        sticks.find(|stick| *stick != DVec2::ZERO).unwrap_or(DVec2::new(right - left, down - up))
    }

    pub fn vector(&self, player: Option<usize>) -> DVec2 {
        self.axes(player).clamp_length_max(1.0)
    }
}
