//! Turns the events of gamepads, from any host, into players' controls.
//!
//! A pad takes the first free player when it is first used, so an idle one takes no player's slot.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{Buttons, Input, PLAYERS};

/// As a fraction of a stick's range. A worn stick drifts within it.
const DEAD_ZONE: f64 = 0.2;
const TRIGGER_DEAD_ZONE: f64 = 0.05;
/// Hysteresis: a stick or a trigger presses its button at the first threshold and releases it at the second.
const PRESS: f64 = 0.5;
const RELEASE: f64 = 0.35;

/// The buttons that an axis presses, each with the direction that does it.
const LEANS: [(&str, Axis, f64); 6] = [
    ("pad_left", Axis::LeftX, -1.0),
    ("pad_right", Axis::LeftX, 1.0),
    ("pad_up", Axis::LeftY, -1.0),
    ("pad_down", Axis::LeftY, 1.0),
    ("pad_l2", Axis::LeftTrigger, 1.0),
    ("pad_r2", Axis::RightTrigger, 1.0),
];

pub type PadId = u64;

/// A stick goes from -1 to 1, right and down. A trigger goes from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Button(Buttons, bool),
    Axis(Axis, f64),
    Unplugged,
}

#[derive(Default)]
pub struct Gamepads {
    pads: BTreeMap<PadId, Pad>,
}

#[derive(Default)]
struct Pad {
    player: Option<usize>,
    buttons: Buttons,
    axes: [f64; 6],
    /// What the axes press, kept apart from the buttons so that neither releases the other.
    leaning: Buttons,
}

impl Gamepads {
    /// Call it before each tick, with or without events.
    pub fn update(&mut self, events: impl IntoIterator<Item = (PadId, PadEvent)>, input: &mut Input) {
        // A game that has restarted has forgotten what is held.
        self.pads.values().for_each(|pad| pad.report(input));
        for (id, event) in events {
            let mut pad = self.pads.remove(&id).unwrap_or_default();
            pad.apply(event);
            if pad.player.is_none() && pad.held() != Buttons::NONE {
                pad.player = (0..PLAYERS).find(|player| self.pad_of(*player).is_none());
            }
            // After each event, so that a tap between two ticks is not lost.
            pad.report(input);
            self.pads.extend((event != PadEvent::Unplugged).then_some((id, pad)));
        }
    }

    pub fn pad_of(&self, player: usize) -> Option<PadId> {
        self.pads.iter().find(|(_, pad)| pad.player == Some(player)).map(|(id, _)| *id)
    }
}

impl Pad {
    fn apply(&mut self, event: PadEvent) {
        match event {
            PadEvent::Button(button, down) => self.buttons.set(button, down),
            PadEvent::Axis(axis, value) => {
                self.axes[axis as usize] = value;
                for (name, _, sign) in LEANS.into_iter().filter(|lean| lean.1 == axis) {
                    if !(RELEASE..PRESS).contains(&(value * sign)) {
                        self.leaning.set(Buttons::listed(name), value * sign >= PRESS);
                    }
                }
            }
            PadEvent::Unplugged => *self = Self { player: self.player, ..Self::default() },
        }
    }

    fn held(&self) -> Buttons {
        self.buttons | self.leaning
    }

    fn report(&self, input: &mut Input) {
        let Some(player) = self.player else { return };
        input.set(player, Buttons::GAMEPAD & !self.held(), false);
        input.set(player, self.held(), true);
        let [left_x, left_y, right_x, right_y, left, right] = self.axes;
        let stick = |lean: DVec2| lean.normalize_or_zero() * beyond(DEAD_ZONE, lean.length());
        let controls = &mut input.next.players[player];
        (controls.stick, controls.aim) = (stick(DVec2::new(left_x, left_y)), stick(DVec2::new(right_x, right_y)));
        controls.triggers = [left, right].map(|pull| beyond(TRIGGER_DEAD_ZONE, pull));
    }
}

/// Rescales to start from 0 at the dead zone's edge, so that slow speeds can be reached.
fn beyond(dead_zone: f64, reach: f64) -> f64 {
    ((reach - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
