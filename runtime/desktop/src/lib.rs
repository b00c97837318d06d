//! The `snout` program: the command line, and all that connects a game to a desktop: window, sound, files and clock.

pub mod audio;
mod capture;
pub mod cli;
mod clock;
mod commands;
pub mod folder;
mod headless;
pub mod load;
pub mod log;
mod output;
pub mod recording_file;
mod report;
mod run;
pub mod saves;
pub mod session;
mod shipping;
mod timer;
mod watcher;
#[expect(dead_code, reason = "`snout export` doesn't call it yet")]
mod web_export;
mod window;

pub use timer::options;
