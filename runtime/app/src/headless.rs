//! Running with no window.

use std::time::Instant;

use snout_script::{Game, Result};

use crate::clock::Clock;
use crate::log;
use crate::session::Session;

/// As fast as it goes, until `ticks` have passed, the game quits, or a script fails.
pub fn run(mut game: Game, ticks: Option<u64>, render: bool) -> Result<Game> {
    for _ in 0..ticks.unwrap_or(u64::MAX) {
        if game.wants_to_quit() || game.error().is_some() {
            break;
        }
        game.tick();
        if render {
            game.draw();
        }
        game.take_notices().iter().for_each(log::diagnostic);
    }
    game.take_notices().iter().for_each(log::diagnostic);
    game.error().map_or(Ok(game), Err)
}

/// In real time, reloading. Ticks count while an error holds the game still, so that the run ends.
pub fn watch(mut session: Session, ticks: Option<u64>, render: bool) -> Game {
    let mut clock = Clock::new(Instant::now(), ticks);
    while !clock.is_done() && !session.game.wants_to_quit() {
        std::thread::sleep(clock.next_tick().saturating_duration_since(Instant::now()));
        session.advance(clock.take_due(Instant::now()));
        if render {
            session.frame();
        }
    }
    session.game
}
