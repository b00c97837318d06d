//! Gamepads. Each system's [`PadSource`] reports events, and [`Gamepads`] turns them into players' controls.
//!
//! A pad takes the first free player when it is first used, so an idle one takes no player's slot.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod source;

use std::collections::BTreeMap;

use snout_sim::DVec2;
use snout_sim::input::{Buttons, Input, PLAYERS};

pub use source::PadSource;

/// As a fraction of a stick's range. A worn stick drifts within it.
const DEAD_ZONE: f64 = 0.2;
/// Hysteresis: a stick presses a direction at the first threshold and releases it at the second.
const PRESS: f64 = 0.5;
const RELEASE: f64 = 0.35;

pub type PadId = u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Button(Buttons, bool),
    /// The left stick, from -1 to 1, right and down.
    StickX(f64),
    StickY(f64),
    Unplugged,
}

fn button(name: &str) -> Buttons {
    Buttons::named(name).expect("a listed button")
}

#[derive(Default)]
pub struct Gamepads {
    pads: BTreeMap<PadId, Pad>,
}

#[derive(Default)]
struct Pad {
    player: Option<usize>,
    buttons: Buttons,
    stick: DVec2,
    /// The directions that the stick presses, kept apart from the buttons so that neither releases the other.
    leaning: Buttons,
}

impl Gamepads {
    pub fn update(&mut self, events: impl IntoIterator<Item = (PadId, Event)>, input: &mut Input) {
        // A game that has restarted has forgotten what is held.
        self.pads.values().for_each(|pad| pad.report(input));
        for (id, event) in events {
            let mut pad = self.pads.remove(&id).unwrap_or_default();
            pad.apply(event);
            if pad.player.is_none() && pad.held() != Buttons::default() {
                pad.player = (0..PLAYERS).find(|player| self.pads.values().all(|pad| pad.player != Some(*player)));
            }
            // After each event, so that a tap between two ticks is not lost.
            pad.report(input);
            self.pads.extend((event != Event::Unplugged).then_some((id, pad)));
        }
    }
}

impl Pad {
    fn apply(&mut self, event: Event) {
        match event {
            Event::Button(button, down) => self.buttons.set(button, down),
            Event::StickX(x) => self.stick.x = x,
            Event::StickY(y) => self.stick.y = y,
            Event::Unplugged => *self = Self { player: self.player, ..Self::default() },
        }
        let DVec2 { x, y } = self.stick;
        for (name, lean) in [("pad_left", -x), ("pad_right", x), ("pad_up", -y), ("pad_down", y)] {
            if !(RELEASE..PRESS).contains(&lean) {
                self.leaning.set(button(name), lean >= PRESS);
            }
        }
    }

    fn held(&self) -> Buttons {
        self.buttons | self.leaning
    }

    fn report(&self, input: &mut Input) {
        let Some(player) = self.player else { return };
        // Rescaled to start from 0 at the dead zone's edge, so that slow speeds can be reached.
        let reach = ((self.stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        input.set_gamepad(player, self.held(), self.stick.normalize_or_zero() * reach);
    }
}

#[cfg(test)]
mod tests;
