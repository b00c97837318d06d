//! kira's renderer with no device attached, so that either a device or a test can pull samples from it.

use std::convert::Infallible;

use kira::AudioManager;
use kira::backend::{Backend, Renderer};

/// The game's end of a [`Mixer`].
pub(super) type Manager = AudioManager<Detached>;

pub(super) fn new() -> (Manager, Mixer) {
    let Ok(mut manager) = Manager::new(Default::default());
    let renderer = manager.backend_mut().0.take().expect("kira starts its backend at once");
    (manager, Mixer(renderer))
}

/// Makes the samples, on any thread, without waiting for the game.
pub struct Mixer(Renderer);

impl Mixer {
    pub const RATE: u32 = 48_000;

    /// Writes the next samples, as interleaved stereo.
    pub fn fill(&mut self, samples: &mut [f32]) {
        self.0.on_start_processing();
        self.0.process(samples, 2);
    }
}

/// kira's own backend links to ALSA, which a build would then need. This one only passes the renderer on.
pub(super) struct Detached(Option<Renderer>);

impl Backend for Detached {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), Mixer::RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
