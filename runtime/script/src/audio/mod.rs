//! Sound, as far as a game knows it: its volumes, its current music, and events for a mixer outside this crate.
//!
//! Files are decoded whole whether or not there is a mixer, so their errors are the same everywhere.
//! Scripts can't read what is playing, so sound can't change the world.

mod event;
mod state;

pub use event::{Change, Group, Loop, Settings, SoundEvent, SoundSink, VoiceId};
pub(crate) use state::{Audio, AudioState};
