//! Turns a game's sound events into samples: `voices` starts and stops sounds, and `mixer` sums them.

mod mixer;
mod voice;
mod voices;

use std::cell::RefCell;
use std::rc::Rc;

pub use mixer::Mixer;
use snout_script::audio::SoundSink;
use voices::Voices;

/// A sink for a game's sound events, and the mixer that turns them into samples.
pub fn channel() -> (SoundSink, Mixer) {
    let (manager, mixer) = mixer::new();
    let voices = RefCell::new(Voices::new(manager));
    (Rc::new(move |event| voices.borrow_mut().handle(event)), mixer)
}
