//! Snout's packs, and the files in them decoded to plain values.
//!
//! Every file is untrusted: a bad one gives an error that names it, never a panic or a hang. Nothing here touches
//! the disk, since a pack reads through the [`pack::Source`] that it is given.

mod animation;
mod aseprite;
mod asset;
mod cache;
pub mod data;
pub mod font;
pub mod limits;
pub mod maps;
pub mod pack;
mod picture;
mod plain;
pub mod sound;

pub use asset::Asset;
pub use cache::Assets;
pub use pack::{Pack, extension};
pub use plain::Plain;
pub use sound::Sound;
