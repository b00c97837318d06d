//! Snout's packs, and the files in them decoded to plain values.
//!
//! Every file is untrusted: a bad one gives an error that names it, never a panic or a hang. Nothing here touches
//! the disk, since a pack reads through the [`pack::Source`] that it is given.

mod aseprite;
mod cache;
pub mod limits;
pub mod pack;
pub mod sound;

pub use cache::{Asset, Assets, extension, timed_animation};
pub use pack::Pack;
pub use sound::Sound;
