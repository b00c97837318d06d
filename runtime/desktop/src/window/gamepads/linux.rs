//! Gamepads on Linux, straight from the kernel, which needs no library to build or to run.
//!
//! Opening a device can take longer than a frame, so one thread looks for pads, and each has one to read it.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::DirEntryExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{fs, thread};

use evdev::{AbsInfo, AbsoluteAxisCode as Axis, AttributeSetRef, Device, EventSummary, InputEvent, KeyCode as Key};

use super::{Event, PRESS, PadId, button};

const SEARCH_INTERVAL: Duration = Duration::from_millis(500);
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

pub struct PadSource {
    events: Receiver<(PadId, Event)>,
    /// The search ends when this is dropped.
    _searching: Sender<()>,
}

impl PadSource {
    pub fn open() -> Self {
        let ((sender, events), (searching, dropped)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut known = HashSet::new();
            search(&mut known, &sender);
            while dropped.recv_timeout(SEARCH_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                search(&mut known, &sender);
            }
        });
        Self { events, _searching: searching }
    }

    /// The events since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = (PadId, Event)> {
        self.events.try_iter()
    }
}

/// A device is identified by its inode, since its name is reused for the next one plugged in.
fn search(known: &mut HashSet<PadId>, sender: &Sender<(PadId, Event)>) {
    for node in fs::read_dir("/dev/input").into_iter().flatten().flatten() {
        if known.contains(&node.ino()) || !node.file_name().as_encoded_bytes().starts_with(b"event") {
            continue;
        }
        // It is retried, since udev grants permission a moment after the device appears.
        let Ok(device) = Device::open(node.path()) else { continue };
        known.insert(node.ino());
        let axes = device.get_absinfo().into_iter().flatten();
        if let Some(layout) =
            device.supported_keys().and_then(|keys| Layout::of(device.input_id().vendor(), keys, axes))
        {
            let (id, sender) = (node.ino(), sender.clone());
            thread::spawn(move || read(device, &layout, |event| sender.send((id, event)).is_ok()));
        }
    }
}

fn read(mut device: Device, layout: &Layout, send: impl Fn(Event) -> bool) {
    while let Ok(events) = device.fetch_events() {
        if !events.flat_map(|event| layout.translate(event)).all(&send) {
            return;
        }
    }
    send(Event::Unplugged);
}

/// What one pad's codes mean.
struct Layout {
    keys: HashMap<Key, &'static str>,
    axes: HashMap<u16, (Role, AbsInfo)>,
}

enum Role {
    Stick(fn(f64) -> Event),
    /// The directions at its two ends.
    Hat(&'static str, &'static str),
    Trigger(&'static str),
}

/// The kernel's codes. Most pads that report as joysticks number their buttons in this order instead.
const BUTTONS: [(Key, &str); 16] = [
    (Key::BTN_WEST, "pad_west"),
    (Key::BTN_SOUTH, "pad_south"),
    (Key::BTN_EAST, "pad_east"),
    (Key::BTN_NORTH, "pad_north"),
    (Key::BTN_TL, "pad_l1"),
    (Key::BTN_TR, "pad_r1"),
    (Key::BTN_TL2, "pad_l2"),
    (Key::BTN_TR2, "pad_r2"),
    (Key::BTN_SELECT, "pad_select"),
    (Key::BTN_START, "pad_start"),
    (Key::BTN_THUMBL, "pad_l3"),
    (Key::BTN_THUMBR, "pad_r3"),
    (Key::BTN_DPAD_LEFT, "pad_left"),
    (Key::BTN_DPAD_RIGHT, "pad_right"),
    (Key::BTN_DPAD_UP, "pad_up"),
    (Key::BTN_DPAD_DOWN, "pad_down"),
];

impl Layout {
    /// `None` if the device is not a pad.
    fn of(vendor: u16, keys: &AttributeSetRef<Key>, axes: impl Iterator<Item = (Axis, AbsInfo)>) -> Option<Self> {
        if !keys.contains(Key::BTN_SOUTH) && !keys.contains(Key::BTN_TRIGGER) {
            return None;
        }
        let axes: Vec<_> = axes.filter(|(_, range)| range.minimum() < range.maximum()).collect();
        let has_right_stick = axes.iter().any(|(axis, _)| *axis == Axis::ABS_RX);
        // Other pads use the Z axes for the right stick, or have buttons for their triggers too.
        let z_is_triggers = has_right_stick && keys.contains(Key::BTN_SOUTH) && !keys.contains(Key::BTN_TL2);
        let role = |axis| match axis {
            Axis::ABS_X => Some(Role::Stick(Event::StickX)),
            Axis::ABS_Y => Some(Role::Stick(Event::StickY)),
            Axis::ABS_HAT0X => Some(Role::Hat("pad_left", "pad_right")),
            Axis::ABS_HAT0Y => Some(Role::Hat("pad_up", "pad_down")),
            Axis::ABS_Z if z_is_triggers => Some(Role::Trigger("pad_l2")),
            Axis::ABS_RZ if z_is_triggers => Some(Role::Trigger("pad_r2")),
            Axis::ABS_BRAKE => Some(Role::Trigger("pad_l2")),
            Axis::ABS_GAS => Some(Role::Trigger("pad_r2")),
            _ => None,
        };
        let axes = axes.iter().filter_map(|(axis, range)| Some((axis.0, (role(*axis)?, *range)))).collect();

        let mut names = HashMap::from(BUTTONS);
        if !keys.contains(Key::BTN_SOUTH) {
            names.extend((Key::BTN_TRIGGER.0..).map(Key).zip(BUTTONS[..12].iter().map(|(_, name)| *name)));
        }
        // Most pads follow the Xbox's, whose X and Y have the codes that the kernel calls north and west.
        if ![SONY, NINTENDO].contains(&vendor) {
            names.extend([(Key::BTN_NORTH, "pad_west"), (Key::BTN_WEST, "pad_north")]);
        }
        Some(Self { keys: names, axes })
    }

    fn translate(&self, event: InputEvent) -> Vec<Event> {
        let set = |name, down| Event::Button(button(name), down);
        match event.destructure() {
            EventSummary::Key(_, key, value) if let Some(name) = self.keys.get(&key) => vec![set(name, value != 0)],
            EventSummary::AbsoluteAxis(_, axis, value) if let Some((role, range)) = self.axes.get(&axis.0) => {
                let [value, least, most] = [value, range.minimum(), range.maximum()].map(f64::from);
                let lean = 2.0 * (value - least) / (most - least) - 1.0;
                match role {
                    Role::Stick(event) => vec![event(lean)],
                    Role::Hat(low, high) => vec![set(low, lean < -PRESS), set(high, lean > PRESS)],
                    Role::Trigger(name) => vec![set(name, lean > 0.0)],
                }
            }
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use evdev::{AttributeSet, EventType};

    use super::*;

    fn layout(vendor: u16, keys: &[Key], axes: &[(Axis, i32, i32)]) -> Option<Layout> {
        let axes = axes.iter().map(|&(axis, least, most)| (axis, AbsInfo::new(0, least, most, 0, 0, 0)));
        Layout::of(vendor, &keys.iter().collect::<AttributeSet<_>>(), axes)
    }

    fn press(layout: &Layout, key: Key) -> Vec<Event> {
        layout.translate(InputEvent::new(EventType::KEY.0, key.0, 1))
    }

    fn push(layout: &Layout, axis: Axis, value: i32) -> Vec<Event> {
        layout.translate(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
    }

    fn set(name: &str, down: bool) -> Event {
        Event::Button(button(name), down)
    }

    #[test]
    fn an_xbox_pad() {
        let sticks = [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_RX].map(|axis| (axis, -32768, 32767));
        let axes = [&sticks[..], &[(Axis::ABS_RZ, 0, 1023), (Axis::ABS_HAT0Y, -1, 1)]].concat();
        let pad = layout(0x045e, &[Key::BTN_SOUTH], &axes).unwrap();
        assert_eq!(press(&pad, Key::BTN_SOUTH), [set("pad_south", true)]);
        assert_eq!(press(&pad, Key::BTN_NORTH), [set("pad_west", true)]);
        assert_eq!(push(&pad, Axis::ABS_X, 32767), [Event::StickX(1.0)]);
        assert_eq!(push(&pad, Axis::ABS_Y, -32768), [Event::StickY(-1.0)]);
        assert_eq!(push(&pad, Axis::ABS_RX, 32767), []);
        assert_eq!(push(&pad, Axis::ABS_RZ, 900), [set("pad_r2", true)]);
        assert_eq!(push(&pad, Axis::ABS_RZ, 100), [set("pad_r2", false)]);
        assert_eq!(push(&pad, Axis::ABS_HAT0Y, -1), [set("pad_up", true), set("pad_down", false)]);
        assert_eq!(push(&pad, Axis::ABS_HAT0Y, 0), [set("pad_up", false), set("pad_down", false)]);
    }

    #[test]
    fn a_playstation_pad() {
        let axes = [Axis::ABS_X, Axis::ABS_RX, Axis::ABS_Z].map(|axis| (axis, 0, 255));
        let pad = layout(SONY, &[Key::BTN_SOUTH, Key::BTN_TL2], &axes).unwrap();
        assert_eq!(press(&pad, Key::BTN_NORTH), [set("pad_north", true)]);
        assert_eq!(press(&pad, Key::BTN_TL2), [set("pad_l2", true)]);
        assert_eq!(push(&pad, Axis::ABS_Z, 20), []);
        assert_eq!(push(&pad, Axis::ABS_X, 0), [Event::StickX(-1.0)]);
    }

    #[test]
    fn a_pad_that_poses_as_a_joystick() {
        let pad = layout(0x0079, &[Key::BTN_TRIGGER], &[(Axis::ABS_Z, 0, 255), (Axis::ABS_X, 7, 7)]).unwrap();
        assert_eq!(press(&pad, Key::BTN_THUMB), [set("pad_south", true)]);
        assert_eq!(press(&pad, Key::BTN_BASE4), [set("pad_start", true)]);
        assert_eq!(push(&pad, Axis::ABS_Z, 255), []);
        assert_eq!(push(&pad, Axis::ABS_X, 7), [], "an axis with no range");
    }

    #[test]
    fn a_touchpad_is_no_gamepad() {
        assert!(layout(SONY, &[Key::BTN_LEFT, Key::BTN_TOUCH], &[(Axis::ABS_X, 0, 1919)]).is_none());
    }
}
