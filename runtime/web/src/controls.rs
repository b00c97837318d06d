//! Turns the page's events into the game's input.

use std::collections::BTreeMap;

use serde::Deserialize;
use snout_script::Rumble;
use snout_sim::DVec2;
use snout_sim::input::{Axis, Buttons, Gamepads, Input, Labels, PLAYERS, PadEvent, PadId};

use snout_tools::picture::Fit;

use crate::page::{self, Request};

/// In the order of the W3C's standard gamepad.
const PAD_BUTTONS: [&str; 16] = [
    "pad_south",
    "pad_east",
    "pad_west",
    "pad_north",
    "pad_l1",
    "pad_r1",
    "pad_l2",
    "pad_r2",
    "pad_select",
    "pad_start",
    "pad_l3",
    "pad_r3",
    "pad_up",
    "pad_down",
    "pad_left",
    "pad_right",
];
const PAD_AXES: [Axis; 4] = [Axis::LeftX, Axis::LeftY, Axis::RightX, Axis::RightY];

/// Points are in the screen's pixels, from the corner of the room that the picture has.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    /// A key or a mouse button, by its W3C code.
    Button {
        code: String,
        down: bool,
    },
    Label {
        code: String,
        typed: String,
    },
    Text {
        text: String,
    },
    Pointer {
        at: [f64; 2],
    },
    Wheel {
        notches: [f64; 2],
    },
    /// With no point, the finger has lifted.
    Touch {
        id: u32,
        at: Option<[f64; 2]>,
    },
    OnScreen {
        action: StandardAction,
        down: bool,
    },
    /// All of a gamepad's state.
    Pad {
        id: PadId,
        buttons: Vec<f64>,
        axes: Vec<f64>,
    },
    Unplugged {
        id: PadId,
    },
    Focus {
        focused: bool,
    },
}

/// In the order of their ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StandardAction {
    Left,
    Right,
    Up,
    Down,
    A,
    B,
    Start,
}

impl StandardAction {
    /// Its gamepad button, unless the game has bound the action to other keys alone: then the first of those.
    fn button(self, input: &Input) -> Buttons {
        let usual =
            ["pad_left", "pad_right", "pad_up", "pad_down", "pad_south", "pad_east", "pad_start"][self as usize];
        let keys = || input.bindings().get(self as usize).into_iter().flat_map(|it| it.keys(Some(0)).names());
        Buttons::listed(keys().find(|name| *name == usual).or_else(|| keys().next()).unwrap_or(usual))
    }
}

/// What lasts between events, and through a restart of the game.
#[derive(Default)]
pub struct Controls {
    pads: Gamepads,
    pointer: Option<DVec2>,
    /// The button that each of the on-screen pad's is holding.
    on_screen: BTreeMap<StandardAction, Buttons>,
    labels: Labels,
    pub is_focused: bool,
}

impl Controls {
    /// Call it before each frame's ticks, with or without events.
    pub fn update(&mut self, events: Vec<Event>, fit: Fit, input: &mut Input) {
        self.pads.update([], input);
        events.into_iter().for_each(|event| self.handle(event, fit, input));
        input.next.mouse = self.pointer.map_or(input.next.mouse, |pointer| fit.to_canvas(pointer));
        input.next.labels = self.labels.clone();
    }

    fn handle(&mut self, event: Event, fit: Fit, input: &mut Input) {
        match event {
            Event::Button { code, down } => input.set(0, Buttons::of_code(&code).unwrap_or_default(), down),
            Event::Label { code, typed } => self.labels.set(Buttons::of_code(&code).unwrap_or_default(), &typed),
            Event::Text { text } => input.type_text(&text),
            Event::Pointer { at } => self.pointer = Some(at.into()),
            Event::Wheel { notches } => input.next.wheel += DVec2::from(notches),
            Event::Touch { id, at } => {
                self.pointer = None;
                input.touch(id, at.map(|at| fit.to_canvas(at.into())));
            }
            Event::OnScreen { action, down: true } => {
                // The first player's gamepad would release the button again. It rejoins when it is next used.
                self.pads.update(self.pads.pad_of(0).map(|pad| (pad, PadEvent::Unplugged)), input);
                let button = *self.on_screen.entry(action).or_insert(action.button(input));
                input.set_on_screen(button, true);
            }
            Event::OnScreen { action, down: false } => {
                input.set_on_screen(self.on_screen.remove(&action).unwrap_or_default(), false);
            }
            Event::Pad { id, buttons, axes } => {
                self.pads.update(pad_events(buttons, axes).map(|event| (id, event)), input);
            }
            Event::Unplugged { id } => self.pads.update([(id, PadEvent::Unplugged)], input),
            Event::Focus { focused } => {
                self.is_focused = focused;
                if !focused {
                    input.release_keys();
                }
            }
        }
    }

    pub fn rumble(&self, requests: [Option<Rumble>; PLAYERS]) {
        for (player, rumble) in requests.into_iter().enumerate() {
            if let Some((Rumble { strength, seconds }, pad)) = rumble.zip(self.pads.pad_of(player)) {
                page::send(Request::Rumble { pad, strength, seconds });
            }
        }
    }
}

fn pad_events(buttons: Vec<f64>, axes: Vec<f64>) -> impl Iterator<Item = PadEvent> {
    let buttons = PAD_BUTTONS.into_iter().zip(buttons).map(|(name, value)| match name {
        "pad_l2" => PadEvent::Axis(Axis::LeftTrigger, value),
        "pad_r2" => PadEvent::Axis(Axis::RightTrigger, value),
        _ => PadEvent::Button(Buttons::listed(name), value >= 0.5),
    });
    buttons.chain(PAD_AXES.into_iter().zip(axes).map(|(axis, value)| PadEvent::Axis(axis, value)))
}
