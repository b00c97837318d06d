//! The sound device on Windows. It has a thread of its own, so that COM is set up on the window's thread by winit alone.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Error, ErrorKind, Stream, StreamConfig};

use crate::audio::Mixer;

const RETRY: Duration = Duration::from_millis(250);

pub fn play(mixer: Mixer) -> Result<()> {
    let mixer = Arc::new(Mutex::new(mixer));
    let (report, outcome) = mpsc::channel();
    thread::Builder::new().name("sound device".into()).spawn(move || match Output::open(&mixer) {
        Ok(output) => {
            _ = report.send(Ok(()));
            output.wait_until_lost();
            follow_default_device(&mixer);
        }
        Err(error) => _ = report.send(Err(error)),
    })?;
    outcome.recv()?
}

/// A stream ends when its device is unplugged, or another becomes the default.
fn follow_default_device(mixer: &Arc<Mutex<Mixer>>) -> ! {
    let mut unheard = vec![0.0; 2 * (f64::from(Mixer::RATE) * RETRY.as_secs_f64()) as usize];
    loop {
        thread::sleep(RETRY);
        // Otherwise the sounds that were started meanwhile would all play at once.
        fill(mixer, &mut unheard);
        if let Ok(output) = Output::open(mixer) {
            output.wait_until_lost();
        }
    }
}

fn fill(mixer: &Mutex<Mixer>, samples: &mut [f32]) {
    if let Ok(mut mixer) = mixer.lock() {
        mixer.fill(samples);
    }
}

struct Output {
    _stream: Stream,
    errors: Receiver<Error>,
}

impl Output {
    fn open(mixer: &Arc<Mutex<Mixer>>) -> Result<Self> {
        let device = cpal::default_host().default_output_device().context("there is no device")?;
        // Windows converts this to the device's own rate and channels.
        let config = StreamConfig { channels: 2, sample_rate: Mixer::RATE, buffer_size: BufferSize::Default };
        let (mixer, (report, errors)) = (Arc::clone(mixer), mpsc::channel());
        let stream = device.build_output_stream(
            config,
            move |samples, _| fill(&mixer, samples),
            move |error| _ = report.send(error),
            None,
        )?;
        stream.play()?;
        Ok(Self { _stream: stream, errors })
    }

    fn wait_until_lost(self) {
        self.errors.iter().find(|error| !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied));
    }
}
