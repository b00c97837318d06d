//! Exported games: what one is on each system, and how it finds its pack again.

pub mod payload;
pub mod systems;
