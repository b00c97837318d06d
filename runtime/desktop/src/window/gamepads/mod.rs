//! Each system's source of gamepad events.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod source;

use snout_script::Rumble;

pub use source::PadSource;

/// A rumble as drivers take it: a magnitude and milliseconds. To them a length of 0 is for ever.
fn in_driver_units(rumble: Rumble) -> (u16, u16) {
    ((rumble.strength * f64::from(u16::MAX)) as u16, ((rumble.seconds * 1000.0) as u16).max(1))
}
