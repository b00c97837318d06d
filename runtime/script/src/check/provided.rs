//! The globals that every pack starts with.

use std::collections::BTreeMap;

use mlua::Table;
use snout_sim::Result;

use crate::vm::OrError;
use crate::{Game, Options, Pack};
use snout_assets::pack::Source;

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
    let game = Game::start(vec![Pack::new(Empty)], Options::default());
    game.error().map_or(Ok(()), Err)?;
    let provided = of_scope(&game, 0, "provided")?.expect("the game has started");
    let describe = |(name, value): (String, mlua::Value)| {
        // What these two hold is up to the game.
        let table = value.as_table().filter(|_| !["_G", "args"].contains(&&*name));
        (name, table.map(|table| entries(table).map(|(member, _)| member).collect()))
    };
    game.rt.enter(|_| Ok(entries(&provided).map(describe).collect()))
}

fn entries(table: &Table) -> impl Iterator<Item = (String, mlua::Value)> {
    table.pairs().flatten()
}

/// One of the tables of a pack's scope, if the game has started.
pub(super) fn of_scope(game: &Game, pack: usize, key: &str) -> Result<Option<Table>> {
    let read = |state: &Table| state.raw_get::<Vec<Table>>("scopes")?[pack].raw_get(key);
    game.program.as_ref().map(|program| read(&program.state)).transpose().or_error()
}
