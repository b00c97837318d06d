//! Sound: the files that a game has decoded, and the voices that play them.
//!
//! Files are decoded whole whether or not anyone listens, so their errors are the same everywhere.
//! Scripts learn nothing of what is playing, so sound can't change the world.

mod mix;
mod output;
mod voices;

use snout_assets::Sound;

pub(crate) use mix::Mix;
pub use output::{Mixer, Output};
pub(crate) use voices::{Group, Settings, Voices};

#[derive(Default)]
pub(crate) struct Sounds {
    pub voices: Voices,
}
