//! The sound device. miniaudio finds the system's sound libraries at run time, so none need be there.

use anyhow::Result;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use snout_script::audio::{Mixer, Output};

use crate::log;

/// In order of preference. Left to itself, miniaudio would end on one that only pretends to play.
const BACKENDS: [Backend; 7] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::CoreAudio,
    Backend::Sndio,
    Backend::Oss,
    Backend::PulseAudio,
    Backend::Alsa,
];

/// Opens the default device, if there is one.
pub fn open() -> Output {
    start().unwrap_or_else(|_| {
        log::diagnostic("playing without sound: no device could be opened");
        Output::default()
    })
}

fn start() -> Result<Output> {
    let (output, mut mixer) = Output::new();
    let backends = BACKENDS.into_iter().filter(|backend| !matches!(backend, Backend::Alsa) || has_alsa_card());
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::try_from(Mixer::RATE)?)
        .with_callback(move |_, samples| mixer.fill(samples))?;
    device.device_start()?;
    // It stays open until the program ends, because closing it waits for ever if the sound server has died.
    std::mem::forget(device);
    Ok(output)
}

/// Asked to play without one, ALSA fills the terminal with complaints.
fn has_alsa_card() -> bool {
    let mut nodes = std::fs::read_dir("/dev/snd").into_iter().flatten().flatten();
    nodes.any(|node| node.file_name().as_encoded_bytes().starts_with(b"pcm"))
}
