//! Where the picture goes in the page. A script's window is all the room there is, unless it asks for a smaller one.

use serde::Deserialize;
use snout_sim::UVec2;
use snout_tools::picture::Fit;

/// The part of the page that the picture may use.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Room {
    /// In the screen's pixels.
    size: [u32; 2],
    /// The screen's pixels to one of the page's.
    pixel_ratio: f64,
    pub fullscreen: bool,
}

#[derive(Default)]
pub struct Sizing {
    pub room: Room,
    /// In the page's pixels, as on a desktop it is in logical ones.
    wanted_scale: Option<u32>,
    has_new_request: bool,
}

impl Sizing {
    pub fn obey(&mut self, scale: Option<u32>) {
        (self.wanted_scale, self.has_new_request) = (scale.or(self.wanted_scale), scale.is_some());
    }

    pub fn fit(&self, canvas: UVec2, fills: bool) -> Fit {
        let room = UVec2::from(self.room.size);
        let size_at = |scale| canvas * ((f64::from(scale) * self.room.pixel_ratio).round() as u32).max(1);
        let window = self.wanted_scale.filter(|_| !self.room.fullscreen).map_or(room, size_at).min(room);
        let fit = Fit::filling(canvas, window, fills);
        Fit { corner: (room - fit.size) / 2, ..fit }
    }

    /// For `WindowStatus`. It is unknown for a tick after a request, so that a script sees one that can't be met undone.
    pub fn scale(&self, canvas: UVec2) -> u32 {
        if self.room.fullscreen || self.has_new_request {
            return 0;
        }
        (self.fit(canvas, false).scale / self.room.pixel_ratio).round() as u32
    }
}
