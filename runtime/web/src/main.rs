//! Snout's player for the browser. The page in `page/` shows its frames, plays its samples and sends it input.
//!
//! `main` only hands the page a function, which the page then calls for each [`Command`].

mod controls;
mod page;
mod player;
mod query;
mod saves;
mod sizing;
mod timer;

use std::cell::RefCell;

use page::{Command, Request};
use player::Player;
use query::Query;
use snout_sim::Result;

thread_local! {
    static PLAYER: RefCell<Option<Player>> = const { RefCell::new(None) };
}

fn main() {
    page::send(Request::Ready { entry: take_command as *const () as usize });
}

extern "C" fn take_command() {
    if let Err(error) = PLAYER.with_borrow_mut(|player| obey(page::receive(), player)) {
        page::send(Request::Fail { message: format!("{error:#}") });
    }
}

fn obey(command: Command, player: &mut Option<Player>) -> Result<()> {
    match (command, player) {
        (Command::Start { name, query, random_seed }, player) => {
            return player.insert(Player::start(&name, Query::parse(query)?, random_seed)?).run_if_headless();
        }
        (_, None) => {}
        (Command::Frame { milliseconds, room, events }, Some(player)) => {
            return player.frame(milliseconds, room, events);
        }
        (Command::Mix { frames }, Some(player)) => player.mix(frames),
        (Command::Restart, Some(player)) => player.restart(),
        (Command::SendRecording, Some(player)) => player.send_recording(),
    }
    Ok(())
}
