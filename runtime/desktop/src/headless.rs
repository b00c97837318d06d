//! Running with no window.

use std::time::Instant;

use snout_script::Game;
use snout_script::recording::Recorder;
use snout_tools::session::Session;
use snout_tools::stats::time_tick;

use crate::clock::Clock;
use crate::log;

/// As fast as it goes, until `ticks` have passed, the game quits, or a script fails.
pub fn run(game: &mut Game, recorder: &mut Option<Recorder>, ticks: Option<u64>, render: bool) {
    for _ in 0..ticks.unwrap_or(u64::MAX) {
        if game.wants_to_quit() || game.error().is_some() {
            break;
        }
        recorder.iter_mut().for_each(|recorder| recorder.note_input(game, &game.world().input.next));
        time_tick(game, Game::tick);
        if render {
            game.draw();
        }
        recorder.iter_mut().for_each(|recorder| recorder.observe(game));
        game.take_notices().iter().for_each(log::diagnostic);
    }
    game.take_notices().iter().for_each(log::diagnostic);
}

/// In real time, reloading. Ticks count even while an error has stopped the game, so that the run ends.
pub fn watch(mut session: Session, ticks: Option<u64>, render: bool) -> Session {
    let mut clock = Clock::new(Instant::now(), ticks);
    while !clock.is_done() && !session.game.wants_to_quit() {
        std::thread::sleep(clock.next_tick().saturating_duration_since(Instant::now()));
        session.advance(clock.take_due(Instant::now()));
        if render {
            session.frame();
        }
    }
    session
}
