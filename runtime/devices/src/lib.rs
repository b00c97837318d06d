//! What lies between a game and the player's devices, and is the same on the desktop and in the browser.
//!
//! Nothing here opens a device: a host feeds in events and the time, and takes out samples.

pub mod audio;
