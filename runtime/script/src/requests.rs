//! What scripts ask of the window and the gamepads. Like sound, it is dropped when a tick is run again.

use snout_sim::input::PLAYERS;

use crate::Game;
use crate::services::Console;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumble {
    /// From 0 to 1.
    pub strength: f64,
    pub seconds: f64,
}

/// The latest of each sort.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Requests {
    pub fullscreen: Option<bool>,
    pub scale: Option<u32>,
    /// By player.
    pub rumble: [Option<Rumble>; PLAYERS],
}

impl Console {
    pub fn request(&self, add: impl FnOnce(&mut Requests)) {
        if !self.is_silent.get() {
            add(&mut self.requests.borrow_mut());
        }
    }
}

impl Game {
    /// What scripts have asked for, since this was last called.
    pub fn take_requests(&mut self) -> Requests {
        self.services.console.requests.take()
    }
}
