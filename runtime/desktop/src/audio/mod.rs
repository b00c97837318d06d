//! Plays a game's sound: the mixer makes the samples, and `device` outputs them.

mod device;

pub use device::open;
pub use snout_mixer::{Mixer, channel};
