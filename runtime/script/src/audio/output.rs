//! The two ends of the mix: games play into an [`Output`], and a device or a test draws on its [`Mixer`].

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use kira::AudioManager;
use kira::backend::{Backend, Renderer};
use kira::track::{TrackBuilder, TrackHandle};

/// Where a game's sound goes. The default is nowhere.
#[derive(Clone, Default)]
pub struct Output(Option<Rc<RefCell<AudioManager<Handover>>>>);

impl Output {
    pub fn new() -> (Self, Mixer) {
        let Ok(mut manager) = AudioManager::<Handover>::new(Default::default());
        let renderer = manager.backend_mut().0.take().expect("kira starts its backend at once");
        (Self(Some(Rc::new(manager.into()))), Mixer(renderer))
    }

    /// Dropping the track ends all that is playing on it.
    pub(super) fn add_track(&self, track: TrackBuilder) -> Option<TrackHandle> {
        self.0.as_ref()?.borrow_mut().add_sub_track(track).ok()
    }
}

/// Makes the samples, on any thread, without waiting for the game.
pub struct Mixer(Renderer);

impl Mixer {
    pub const RATE: u32 = 48_000;

    /// Writes what comes next, left and right in turn.
    pub fn fill(&mut self, samples: &mut [f32]) {
        self.0.on_start_processing();
        self.0.process(samples, 2);
    }
}

/// kira's own backend links to ALSA, which a build would then need. This one only passes the renderer on.
struct Handover(Option<Renderer>);

impl Backend for Handover {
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
