//! The `snout` program: the command line, and all that connects a game to a desktop: window, sound, files and clock.

mod alert;
pub mod audio;
mod capture;
pub mod cli;
mod clock;
mod commands;
pub mod folder;
mod headless;
mod icon;
pub mod load;
pub mod log;
mod output;
pub mod recording_file;
mod report;
mod run;
pub mod saves;
mod screenshot;
pub mod session;
mod shipping;
mod timer;
pub mod watcher;
mod web_export;
mod window;

pub use timer::options;
