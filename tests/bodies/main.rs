//! Shapes, masses, slopes, pushes and attachments, against plain models.

mod attach;
mod bounces;
#[path = "../common/mod.rs"]
mod common;
mod exits;
mod sides;
mod sizes;
mod slopes;

use common::{Folder, Play};
use snout_script::Options;

/// Plays a game that makes a random scene and checks it on every tick. Returns the sum of its global `tally`.
#[track_caller]
fn play_seeds(main: &str, seeds: u64, ticks: u32) -> f64 {
    let play = |seed: u64| {
        let mut play = Play::start(Folder::new(&[("scripts/main.lua", main)]), Options { seed, ..snout::options() });
        (0..ticks).for_each(|_| play.game.tick());
        if let Some(error) = play.game.error() {
            panic!("seed {seed}: {error:#}");
        }
        play.number("tally")
    };
    (0..seeds).map(play).sum()
}

/// A game of `definitions`, in which `start` has been run.
#[track_caller]
fn scene(definitions: &str, start: &str) -> Play {
    let mut play = Play::new(&format!("tile('wall', {{ solid = true }}) a, b, c = nil, nil, nil\n{definitions}"));
    play.eval(start);
    play
}

#[track_caller]
fn assert_near(play: &mut Play, code: &str, expected: &[f64]) {
    let actual: Vec<f64> = play.eval(code).split(' ').map(|number| number.parse().unwrap()).collect();
    let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_near, "{code} gives {actual:?}, not {expected:?}");
}
