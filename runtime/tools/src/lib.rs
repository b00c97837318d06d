//! Snout's tools for game makers: `check`, `test`, rewind history and the inspector.
//!
//! They reach a game only through the public API of `snout_script`, and know no window or terminal. The program
//! around them hands in a log and a file watcher, and presents the pictures that they paint.

pub mod check;
pub mod inspector;
pub mod journal;
pub mod picture;
pub mod session;
pub mod stats;
pub mod testing;
pub mod timeline;
