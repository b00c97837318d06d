//! Reload, through the real watcher: files are saved on disk, and the tests wait for the game to notice.

#[path = "../common/mod.rs"]
mod common;
#[path = "../live/mod.rs"]
mod live;

mod assets;
mod data;
mod definitions;
mod faults;
mod merging;
mod random;
mod saves;
mod scripts;
mod steady;
mod tutorial;
mod watching;

use live::{Live, MAIN};
use snout_gfx::{Canvas, Color};
use snout_sim::{UVec2, Workers};

/// Reloads without the watcher, and returns the notes.
#[track_caller]
fn reload(play: &mut common::Play) -> String {
    play.game.reload().unwrap_or_else(|error| panic!("{error:#}")).join("\n")
}

/// An 8 by 8 image of one colour.
fn png(color: u32) -> Vec<u8> {
    let mut canvas = Canvas::new(UVec2::splat(8), &Workers::default());
    canvas.clear(Color::rgb(color));
    canvas.to_png().unwrap()
}
