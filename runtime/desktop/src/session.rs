//! Starts a [`Session`] with the desktop's terminal and file watcher.

use snout_script::Game;
use snout_tools::session::Session;

use crate::log;
use crate::watcher::Watcher;

/// For a game's maker: it reloads when the game's files change.
pub fn watched(game: Game) -> Session {
    let watcher: Watcher = Watcher::new(game.packs());
    Session::new(game, |text| log::diagnostic(text), Some(Box::new(watcher)))
}

/// For players.
pub fn shipped(game: Game) -> Session {
    Session::shipped(game, |text| log::diagnostic(text))
}
