//! The sound device.

use snout_script::audio::Output;

/// Opens the default device, if there is one.
pub fn open() -> Output {
    Output
}
