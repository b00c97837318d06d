//! The sound device on Linux and macOS. miniaudio finds the system's sound libraries at run time, so none need be there.

use anyhow::Result;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::audio::Mixer;

/// In order of preference. miniaudio's own list ends with a null backend, which would hide that there is no device.
const BACKENDS: [Backend; 5] = [Backend::CoreAudio, Backend::Sndio, Backend::Oss, Backend::PulseAudio, Backend::Alsa];

pub fn play(mut mixer: Mixer) -> Result<()> {
    let backends = BACKENDS.into_iter().filter(|backend| !matches!(backend, Backend::Alsa) || has_alsa_card());
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::try_from(Mixer::RATE)?)
        .with_callback(move |_, samples| mixer.fill(samples))?;
    device.device_start()?;
    // It stays open until the program ends, because closing it hangs if the sound server has died.
    std::mem::forget(device);
    Ok(())
}

/// Without a card, opening ALSA prints many lines of errors.
fn has_alsa_card() -> bool {
    let mut nodes = std::fs::read_dir("/dev/snd").into_iter().flatten().flatten();
    nodes.any(|node| node.file_name().as_encoded_bytes().starts_with(b"pcm"))
}
