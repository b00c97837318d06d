//! What a pack can reach, and that nothing it does takes the runtime down.

#[path = "../common/mod.rs"]
mod common;

mod abuse;
mod libraries;
mod limits;
mod reach;
