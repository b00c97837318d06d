//! The sound device.

#[cfg_attr(windows, path = "device/wasapi.rs")]
#[cfg_attr(not(windows), path = "device/miniaudio.rs")]
mod backend;

use snout_script::audio::SoundSink;

use crate::log;

/// Opens the default device, if there is one.
pub fn open() -> Option<SoundSink> {
    let (sink, mixer) = super::channel();
    let playing =
        backend::play(mixer).inspect_err(|_| log::diagnostic("playing without sound: no device could be opened"));
    playing.ok().map(|()| sink)
}
