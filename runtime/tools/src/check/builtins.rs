//! Lists the built-in globals, Lua's and Snout's, that every pack starts with.

use std::collections::BTreeMap;

use snout_assets::pack::Source;
use snout_script::{Game, Options, Pack, Timer};
use snout_sim::Result;

/// Each global and, for a table of functions, its members.
pub type Api = BTreeMap<String, Option<Vec<String>>>;

/// A pack of one empty script.
struct Empty;

impl Source for Empty {
    fn list(&self, folder: &str) -> Vec<String> {
        match folder {
            "" => vec!["scripts".to_owned()],
            "scripts" => vec!["main.lua".to_owned()],
            _ => Vec::new(),
        }
    }

    fn read(&self, _: &str) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

/// Taken from an empty game, as the one being checked may not start.
pub fn api() -> Result<Api> {
    let game = Game::start(vec![Pack::new(Empty)], Options::new(Timer::NONE));
    game.error().map_or(Ok(()), Err)?;
    let describe = |name: String| {
        // What these two hold is up to the game.
        let members = game.global_members(&name)?.filter(|_| !["_G", "args"].contains(&&*name));
        Ok((name, members))
    };
    game.globals()?.into_iter().map(describe).collect()
}
