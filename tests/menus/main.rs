//! The standard modules: menus, dialogue and the options page.

#[path = "../common/mod.rs"]
mod common;
mod dialogue;
#[path = "../live/mod.rs"]
mod live;
mod options;
mod pages;

use common::{Folder, Play, error_of};
use live::Live;
use snout_sim::DVec2;

/// What a player does. Each act takes whole ticks.
trait Player {
    fn tap(&mut self, keys: &str) -> &mut Self;
    fn point(&mut self, x: f64, y: f64) -> &mut Self;
    fn finger(&mut self, at: Option<[f64; 2]>) -> &mut Self;

    fn click(&mut self, x: f64, y: f64) -> &mut Self {
        self.point(x, y).tap("mouse_left")
    }
}

impl Player for Play {
    fn tap(&mut self, keys: &str) -> &mut Self {
        keys.split(' ').fold(self, |play, key| {
            play.key(key, true).ticks(1).key(key, false).ticks(1).game.draw();
            play.ticks(0)
        })
    }

    fn point(&mut self, x: f64, y: f64) -> &mut Self {
        self.game.world_mut().input.next.mouse = DVec2::new(x, y);
        self.ticks(1)
    }

    fn finger(&mut self, at: Option<[f64; 2]>) -> &mut Self {
        self.game.world_mut().input.touch(1, at.map(DVec2::from));
        self.ticks(1)
    }
}

/// Lua for the selected item's label, in a game whose `menu` is a global.
const SELECTED: &str = "menu.selected().label";
