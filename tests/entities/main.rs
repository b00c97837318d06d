//! Entities as a game maker meets them: the model, the controller, the game, and the order of a tick.

#[path = "../common/mod.rs"]
mod common;
mod despawn;
mod extends;
mod game;
mod machines;
mod model;
mod names;
mod nested;
mod pack;
mod rules;
mod scripts;
mod states;
mod stored;
mod tick;
mod time;

use common::{Folder, Play, error_of};

/// A game with the globals `a`, `b` and `c` to keep entities in, and `say(word)` to make callbacks with.
#[track_caller]
fn play(script: &str) -> Play {
    Play::new(&format!(
        "a, b, c = nil, nil, nil; function say(word) return function() print(word) end end
         function stamp(word) return function() print(word .. '@' .. world.tick()) end end {script}"
    ))
}

/// What has been printed, on one line.
fn said(play: &mut Play) -> String {
    play.printed().join(", ")
}

#[track_caller]
fn refuses(play: &mut Play, code: &str, words: &str) {
    let error = play.game.eval(code).expect_err(code);
    assert!(error.message.contains(words), "{code}: {error}");
}
