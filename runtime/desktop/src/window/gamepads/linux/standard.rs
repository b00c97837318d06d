//! The layout of a pad that is not in the table: the kernel's own, which most recent pads follow.

use evdev::{AbsoluteAxisCode as Axis, KeyCode as Key};

use super::layout::{Description, HIGH, LOW, Source, WHOLE};

const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

/// Most pads that report as joysticks number their first twelve buttons in this order instead.
const BUTTONS: [(&str, Key); 16] = [
    ("x", Key::BTN_WEST),
    ("a", Key::BTN_SOUTH),
    ("b", Key::BTN_EAST),
    ("y", Key::BTN_NORTH),
    ("leftshoulder", Key::BTN_TL),
    ("rightshoulder", Key::BTN_TR),
    ("lefttrigger", Key::BTN_TL2),
    ("righttrigger", Key::BTN_TR2),
    ("back", Key::BTN_SELECT),
    ("start", Key::BTN_START),
    ("leftstick", Key::BTN_THUMBL),
    ("rightstick", Key::BTN_THUMBR),
    ("dpleft", Key::BTN_DPAD_LEFT),
    ("dpright", Key::BTN_DPAD_RIGHT),
    ("dpup", Key::BTN_DPAD_UP),
    ("dpdown", Key::BTN_DPAD_DOWN),
];

/// Each control by SDL's name.
pub fn controls(device: &Description) -> Vec<(&'static str, Source)> {
    let has = |axis| device.axes.iter().any(|(known, _)| *known == axis);
    let is_joystick = !device.keys.contains(&Key::BTN_SOUTH);
    let mut buttons = BUTTONS;
    if is_joystick {
        (Key::BTN_TRIGGER.0..).zip(&mut buttons[..12]).for_each(|(code, button)| button.1 = Key(code));
    } else if ![SONY, NINTENDO].contains(&device.id[1]) {
        // The others follow the Xbox's, whose X and Y have the codes that the kernel calls north and west.
        (buttons[0].1, buttons[3].1) = (Key::BTN_NORTH, Key::BTN_WEST);
    }
    let (right_stick, triggers) = match has(Axis::ABS_RX) && !is_joystick {
        true => ([Axis::ABS_RX, Axis::ABS_RY], [Axis::ABS_Z, Axis::ABS_RZ]),
        false => ([Axis::ABS_Z, Axis::ABS_RZ], [Axis::ABS_BRAKE, Axis::ABS_GAS]),
    };
    let axes = [
        ("leftx", Axis::ABS_X, WHOLE),
        ("lefty", Axis::ABS_Y, WHOLE),
        ("rightx", right_stick[0], WHOLE),
        ("righty", right_stick[1], WHOLE),
        ("lefttrigger", triggers[0], WHOLE),
        ("righttrigger", triggers[1], WHOLE),
        ("dpleft", Axis::ABS_HAT0X, LOW),
        ("dpright", Axis::ABS_HAT0X, HIGH),
        ("dpup", Axis::ABS_HAT0Y, LOW),
        ("dpdown", Axis::ABS_HAT0Y, HIGH),
    ];
    // Some triggers are also buttons, which would hide how far they are pulled.
    let buttons = buttons.into_iter().filter(|(name, _)| !(name.ends_with("trigger") && has(triggers[0])));
    let axes = axes.map(|(name, axis, travel)| (name, Source::Axis(axis, travel)));
    buttons.map(|(name, key)| (name, Source::Key(key))).chain(axes).collect()
}
