//! The window, as a script sees it.
//!
//! A script reads back at once what it has set, with or without a host that obeys. So its view of the window depends
//! only on its own calls and on the recorded input, and replays exactly.

/// What the host reports before each tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowStatus {
    pub fullscreen: bool,
    pub focused: bool,
    /// How many times the canvas fits in the window when that isn't fullscreen. 0 is unknown.
    pub scale: u32,
}

impl Default for WindowStatus {
    fn default() -> Self {
        Self { fullscreen: false, focused: true, scale: 0 }
    }
}

/// What a script last set, or the player has changed since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowSettings {
    pub fullscreen: bool,
    pub scale: u32,
    /// Whether the pointer shows.
    pub cursor: bool,
    /// Whether the picture may grow by a scale that isn't whole.
    pub fill: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self { fullscreen: false, scale: 1, cursor: true, fill: false }
    }
}

impl WindowSettings {
    pub(super) fn follow(&mut self, before: WindowStatus, now: WindowStatus) {
        if now.fullscreen != before.fullscreen {
            self.fullscreen = now.fullscreen;
        }
        if now.scale != before.scale && now.scale > 0 {
            self.scale = now.scale;
        }
    }
}
