//! Gamepads on Linux, straight from the kernel, which needs no library to build or to run.
//!
//! Opening a device can take longer than a frame, so one thread looks for pads, and each has one to read it.

mod layout;
mod standard;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::DirEntryExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, fs, thread};

use evdev::{Device, FFEffect, FFEffectData, FFEffectKind, FFReplay};
use snout_script::Rumble;
use snout_sim::input::{PadEvent, PadId};

use layout::{Description, Layout};

const SEARCH_INTERVAL: Duration = Duration::from_millis(500);

enum Message {
    Event(PadEvent),
    CanRumble(FFEffect),
}

pub struct PadSource {
    messages: Receiver<(PadId, Message)>,
    motors: HashMap<PadId, FFEffect>,
    /// The search ends when this is dropped.
    _searching: Sender<()>,
}

impl PadSource {
    pub fn open() -> Self {
        let ((sender, messages), (searching, dropped)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            // Steam passes the player's own layouts in this.
            let (own_rows, mut known) = (env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default(), HashSet::new());
            search(&mut known, &own_rows, &sender);
            while dropped.recv_timeout(SEARCH_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                search(&mut known, &own_rows, &sender);
            }
        });
        Self { messages, motors: HashMap::new(), _searching: searching }
    }

    /// The events since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = (PadId, PadEvent)> {
        self.messages.try_iter().filter_map(|(id, message)| match message {
            Message::CanRumble(effect) => self.motors.insert(id, effect).and(None),
            Message::Event(event) => {
                if event == PadEvent::Unplugged {
                    self.motors.remove(&id);
                }
                Some((id, event))
            }
        })
    }

    pub fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        if let Some(motor) = self.motors.get_mut(&pad) {
            // It fails if the pad has just been unplugged.
            _ = motor.update(effect(rumble)).and_then(|()| motor.play(1));
        }
    }
}

fn effect(rumble: Rumble) -> FFEffectData {
    let (magnitude, length) = super::in_driver_units(rumble);
    let kind = FFEffectKind::Rumble { strong_magnitude: magnitude, weak_magnitude: magnitude };
    FFEffectData { direction: 0, trigger: Default::default(), replay: FFReplay { length, delay: 0 }, kind }
}

/// A device is identified by its inode, since its name is reused for the next one plugged in.
fn search(known: &mut HashSet<PadId>, own_rows: &str, sender: &Sender<(PadId, Message)>) {
    for node in fs::read_dir("/dev/input").into_iter().flatten().flatten() {
        if known.contains(&node.ino()) || !node.file_name().as_encoded_bytes().starts_with(b"event") {
            continue;
        }
        // It is retried, since udev grants permission a moment after the device appears.
        let Ok(device) = Device::open(node.path()) else { continue };
        known.insert(node.ino());
        if let Some(layout) = Layout::of(&describe(&device), own_rows) {
            let (id, sender) = (node.ino(), sender.clone());
            thread::spawn(move || read(device, &layout, |message| sender.send((id, message)).is_ok()));
        }
    }
}

fn describe(device: &Device) -> Description {
    let id = device.input_id();
    Description {
        id: [id.bus_type().0, id.vendor(), id.product(), id.version()],
        name: device.name().unwrap_or_default().to_owned(),
        keys: device.supported_keys().into_iter().flatten().collect(),
        axes: device.get_absinfo().into_iter().flatten().collect(),
    }
}

fn read(mut device: Device, layout: &Layout, send: impl Fn(Message) -> bool) {
    if let Ok(motor) = device.upload_ff_effect(effect(Rumble { strength: 0.0, seconds: 0.0 })) {
        send(Message::CanRumble(motor));
    }
    while let Ok(events) = device.fetch_events() {
        if !events.flat_map(|event| layout.translate(event)).map(Message::Event).all(&send) {
            return;
        }
    }
    send(Message::Event(PadEvent::Unplugged));
}
