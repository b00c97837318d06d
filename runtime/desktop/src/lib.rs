//! The `snout` program: its command line, its window, and its watcher.

pub mod audio;
mod capture;
pub mod cli;
mod clock;
mod commands;
pub mod folder;
mod headless;
pub mod inspector;
pub mod load;
pub mod log;
mod notices;
pub mod picture;
pub mod recording_file;
mod report;
mod run;
pub mod saves;
pub mod session;
mod shipping;
mod stats;
pub mod timeline;
mod watcher;
mod window;
