//! Gamepads on Windows and macOS, through gilrs.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{Event, PadId, button};
use crate::log;

pub struct PadSource(Option<Gilrs>);

impl PadSource {
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| log::diagnostic(format_args!("playing without gamepads: {error}"))).ok())
    }

    /// The events since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = (PadId, Event)> {
        std::iter::from_fn(|| self.0.as_mut()?.next_event())
            .filter_map(|event| Some((usize::from(event.id) as PadId, translate(event.event)?)))
    }
}

fn translate(event: EventType) -> Option<Event> {
    Some(match event {
        EventType::ButtonPressed(which, _) => Event::Button(button(name(which)?), true),
        EventType::ButtonReleased(which, _) => Event::Button(button(name(which)?), false),
        EventType::AxisChanged(Axis::LeftStickX, x, _) => Event::StickX(x.into()),
        EventType::AxisChanged(Axis::LeftStickY, up, _) => Event::StickY((-up).into()),
        EventType::Disconnected => Event::Unplugged,
        _ => return None,
    })
}

fn name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::DPadLeft => "pad_left",
        Button::DPadRight => "pad_right",
        Button::DPadUp => "pad_up",
        Button::DPadDown => "pad_down",
        Button::South => "pad_south",
        Button::East => "pad_east",
        Button::West => "pad_west",
        Button::North => "pad_north",
        Button::Start => "pad_start",
        Button::Select => "pad_select",
        Button::LeftTrigger => "pad_l1",
        Button::LeftTrigger2 => "pad_l2",
        Button::LeftThumb => "pad_l3",
        Button::RightTrigger => "pad_r1",
        Button::RightTrigger2 => "pad_r2",
        Button::RightThumb => "pad_r3",
        _ => return None,
    })
}
