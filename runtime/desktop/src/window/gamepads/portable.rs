//! Gamepads on Windows and macOS, through gilrs, which has its own copy of SDL's table.

use std::collections::HashMap;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Button, EventType, Gilrs};
use snout_script::Rumble;
use snout_sim::input::{Axis, Buttons, PadEvent, PadId};

use crate::log;

pub struct PadSource {
    gilrs: Option<Gilrs>,
    /// An effect stops when it is dropped.
    rumbling: HashMap<PadId, Effect>,
}

impl PadSource {
    pub fn open() -> Self {
        let gilrs =
            Gilrs::new().inspect_err(|error| log::diagnostic(format_args!("playing without gamepads: {error}")));
        Self { gilrs: gilrs.ok(), rumbling: HashMap::new() }
    }

    /// The events since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = (PadId, PadEvent)> {
        std::iter::from_fn(|| self.gilrs.as_mut()?.next_event())
            .filter_map(|event| Some((usize::from(event.id) as PadId, translate(event.event)?)))
    }

    pub fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let ids: Vec<_> = gilrs.gamepads().map(|(id, _)| id).filter(|id| usize::from(*id) as PadId == pad).collect();
        let (magnitude, milliseconds) = super::in_driver_units(rumble);
        let play_for = Ticks::from_ms(milliseconds.into());
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            let scheduling = Replay { play_for, ..Default::default() };
            builder.add_effect(BaseEffect { kind, scheduling, ..Default::default() });
        }
        // It fails for a pad with no motors.
        let effect = builder.gamepads(&ids).repeat(Repeat::For(play_for)).finish(gilrs);
        self.rumbling.extend(effect.and_then(|effect| effect.play().map(|()| (pad, effect))));
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    let axis = |axis, value: f32| PadEvent::Axis(axis, value.into());
    Some(match event {
        EventType::ButtonPressed(which, _) => PadEvent::Button(Buttons::listed(name(which)?), true),
        EventType::ButtonReleased(which, _) => PadEvent::Button(Buttons::listed(name(which)?), false),
        EventType::ButtonChanged(Button::LeftTrigger2, pull, _) => axis(Axis::LeftTrigger, pull),
        EventType::ButtonChanged(Button::RightTrigger2, pull, _) => axis(Axis::RightTrigger, pull),
        EventType::AxisChanged(gilrs::Axis::LeftStickX, x, _) => axis(Axis::LeftX, x),
        EventType::AxisChanged(gilrs::Axis::LeftStickY, up, _) => axis(Axis::LeftY, -up),
        EventType::AxisChanged(gilrs::Axis::RightStickX, x, _) => axis(Axis::RightX, x),
        EventType::AxisChanged(gilrs::Axis::RightStickY, up, _) => axis(Axis::RightY, -up),
        EventType::Disconnected => PadEvent::Unplugged,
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
        Button::LeftThumb => "pad_l3",
        Button::RightTrigger => "pad_r1",
        Button::RightThumb => "pad_r3",
        _ => return None,
    })
}
