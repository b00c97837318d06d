//! Asks the X server, or XWayland, for the keyboard's layout. winit tells it only for keys that are pressed.

use anyhow::Result;
use snout_sim::input::Labels;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;
use xkeysym::Keysym;

use super::controls::button_at;

/// An X keycode is the kernel's scancode plus this.
const FIRST_KEYCODE: u8 = 8;

pub fn labels() -> Result<Labels> {
    let (server, _) = x11rb::connect(None)?;
    let mapping = server.get_keyboard_mapping(FIRST_KEYCODE, server.setup().max_keycode - FIRST_KEYCODE)?.reply()?;
    let unshifted = mapping.keysyms.iter().step_by(mapping.keysyms_per_keycode.max(1).into());
    let mut labels = Labels::default();
    for (scancode, keysym) in (0..).zip(unshifted) {
        if let Some((key, typed)) = button_at(PhysicalKey::from_scancode(scancode)).zip(Keysym::new(*keysym).key_char())
        {
            labels.set(key, &typed.to_string());
        }
    }
    Ok(labels)
}
