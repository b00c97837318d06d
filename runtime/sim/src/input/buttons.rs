//! Keys, mouse buttons and gamepad buttons, as sets of bits with names.

use std::ops::{BitAnd, BitOr, Not};

use crate::{Error, Result};

/// Keys are named for where they sit on a US keyboard, whatever the layout. F1 to F12 are the runtime's.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w",
    "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "delete", "insert", "home", "end",
    "page_up", "page_down", "caps_lock",
    "shift_left", "shift_right", "control_left", "control_right", "alt_left", "alt_right",
    "minus", "equal", "bracket_left", "bracket_right", "backslash", "semicolon", "quote", "backquote", "comma",
    "period", "slash",
    "numpad0", "numpad1", "numpad2", "numpad3", "numpad4", "numpad5", "numpad6", "numpad7", "numpad8", "numpad9",
    "numpad_add", "numpad_subtract", "numpad_multiply", "numpad_divide", "numpad_decimal", "numpad_enter",
    "mouse_left", "mouse_right", "mouse_middle",
    "pad_left", "pad_right", "pad_up", "pad_down", "pad_south", "pad_east", "pad_west", "pad_north", "pad_start",
    "pad_select",
    "pad_l1", "pad_l2", "pad_l3", "pad_r1", "pad_r2", "pad_r3",
];

/// A set of keys, mouse buttons and gamepad buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Buttons(pub u128);

impl Buttons {
    pub const NONE: Self = Self(0);
    /// The gamepad's buttons, which are listed last.
    pub(super) const GAMEPAD: Self = Self(u128::MAX << Self::listed("pad_left").0.ilog2());

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::find(|known| known == name).ok_or_else(|| Error::unknown("key", name, Self::names()))
    }

    /// For a name that is written in Snout's own source.
    pub const fn listed(name: &str) -> Self {
        let mut bit = 0;
        while !NAMES[bit].eq_ignore_ascii_case(name) {
            bit += 1;
        }
        Self(1 << bit)
    }

    /// The key with one of the W3C's codes, such as `KeyW` or `ShiftLeft`, which browsers and winit both use.
    pub fn of_code(code: &str) -> Option<Self> {
        let code = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(code);
        Self::find(|name| name.replace('_', "").eq_ignore_ascii_case(code))
    }

    fn find(is_wanted: impl FnMut(&'static str) -> bool) -> Option<Self> {
        Self::names().position(is_wanted).map(|bit| Self(1 << bit))
    }

    /// The names of those in the set.
    pub fn members(self) -> impl Iterator<Item = &'static str> {
        Self::names().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name)
    }

    pub fn set(&mut self, buttons: Self, down: bool) {
        *self = if down { *self | buttons } else { *self & !buttons };
    }

    pub fn intersects(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Buttons {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Buttons {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<Self> for Buttons {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gamepad_has_just_the_pad_buttons() {
        assert!(Buttons::GAMEPAD.members().eq(Buttons::names().filter(|name| name.starts_with("pad_"))));
    }

    #[test]
    fn each_family_of_codes_has_its_keys() {
        let keys = [
            ("KeyW", "w"),
            ("Digit0", "0"),
            ("ArrowLeft", "left"),
            ("ShiftRight", "shift_right"),
            ("PageDown", "page_down"),
            ("Numpad7", "numpad7"),
            ("NumpadAdd", "numpad_add"),
            ("Backquote", "backquote"),
        ];
        for (code, name) in keys {
            assert_eq!(Buttons::of_code(code), Some(Buttons::listed(name)), "{code}");
        }
        assert_eq!(Buttons::of_code("F3"), None);
    }
}
