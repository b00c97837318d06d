//! Lists the built-in globals, Lua's and Snout's, that every pack starts with.

use std::collections::BTreeMap;

use snout_script::{Game, Options, Pack, Timer};
use snout_sim::Result;

/// Each global and, for a table of functions, its members.
pub type Api = BTreeMap<String, Option<Vec<String>>>;

/// Taken from an empty game, as the one being checked may not start.
pub fn api() -> Result<Api> {
    let game = Game::start(vec![Pack::of_script("")], Options::new(Timer::NONE));
    game.error().map_or(Ok(()), Err)?;
    let describe = |name: String| {
        // What these two hold is up to the game.
        let members = game.global_members(&name)?.filter(|_| !["_G", "args"].contains(&&*name));
        Ok((name, members))
    };
    game.globals()?.into_iter().map(describe).collect()
}
