//! Finds undeclared globals, and functions that the API doesn't have.

use std::collections::BTreeMap;

use mlua::Table;
use rustc_hash::FxHashSet;
use snout_core::{Error, Result};

use super::Findings;
use super::receivers::Receivers;
use super::scan::Use;
use super::scripts::Script;
use crate::pack::Source;
use crate::vm::OrError;
use crate::{API_DEFINITIONS, Game, Options, Pack};

/// Each global and, for a table, its members.
pub type Api = BTreeMap<String, Option<Vec<String>>>;

pub(super) fn check(game: &Game, scripts: &[Script], receivers: &Receivers, findings: &mut Findings) -> Result<()> {
    let api = api()?;
    let is_declared = |name: &&String| {
        [format!("declare {name}:"), format!("declare function {name}(")].iter().any(|it| API_DEFINITIONS.contains(it))
    };
    let snouts_own: FxHashSet<&String> = api.keys().filter(is_declared).collect();
    let scopes =
        game.program.as_ref().map(|program| program.state.raw_get::<Vec<Table>>("scopes")).transpose().or_error()?;

    for pack in 0..game.packs().len() {
        let environment =
            scopes.as_ref().map(|scopes| scopes[pack].raw_get::<Table>("environment")).transpose().or_error()?;
        let is_live = |name: &str| {
            let read = |environment: &Table| game.rt.enter(|_| environment.get::<mlua::Value>(name).or_error()).is_ok();
            environment.as_ref().is_some_and(read)
        };
        let mut declared: FxHashSet<&str> = api.keys().map(String::as_str).collect();
        let mut is_all_seen = true;
        // Tests see the game's globals, and the game doesn't see theirs.
        for is_test in [false, true] {
            let scripts = || scripts.iter().filter(|script| script.pack == pack && script.is_test == is_test);
            declared.extend(is_test.then_some("test"));
            for script in scripts() {
                declared.extend(declarations(script, environment.is_some() && script.has_run));
                is_all_seen &= !script.scan.is_opaque || (environment.is_some() && script.has_run);
            }
            for script in scripts() {
                // A library written for any Lua has branches that are never taken here.
                let uses = |test: &dyn Fn(&String) -> bool| {
                    script.uses().any(|it| matches!(it, Use::Global(name) if test(name)))
                };
                let is_for_snout =
                    is_test || receivers.has_callbacks(script) || uses(&|name| snouts_own.contains(name));
                let is_sure = is_for_snout && !uses(&|name| name == "setfenv");
                for mention in script.scan.mentions.iter().filter(|mention| !mention.may_fail) {
                    let error = match &mention.what {
                        _ if findings.is_full() => return Ok(()),
                        Use::Global(name) | Use::Assignment { name, .. }
                            if !declared.contains(&**name) && !is_live(name) =>
                        {
                            (undeclared(name, &declared), is_all_seen)
                        }
                        Use::Function { table, member }
                            if let Some(Some(members)) = api.get(table)
                                && !members.contains(member) =>
                        {
                            (Error::unknown("function", member, members).within(table), true)
                        }
                        _ => continue,
                    };
                    script.report(mention, error.0, is_sure && error.1, findings);
                }
            }
        }
    }
    Ok(())
}

/// A function that runs at top level can declare a global too, and only running the script tells which do.
fn declarations(script: &Script, can_ask_game: bool) -> impl Iterator<Item = &str> {
    script.uses().filter_map(move |what| match what {
        Use::Assignment { name, declares } if *declares || !can_ask_game => Some(&**name),
        _ => None,
    })
}

fn undeclared(name: &str, declared: &FxHashSet<&str>) -> Error {
    let mut error = Error::unknown("global", name, declared);
    if !error.message.contains("did you mean") {
        error.message =
            format!("unknown global \"{name:.200}\"; declare it with `local`, or assign to it at top level");
    }
    error
}

/// What every pack starts with. It is taken from an empty game, as the one being checked may not start.
pub fn api() -> Result<Api> {
    struct Empty;

    impl Source for Empty {
        fn list(&self, folder: &str) -> Vec<String> {
            [("", "scripts"), ("scripts", "main.lua")]
                .iter()
                .filter(|it| it.0 == folder)
                .map(|it| it.1.to_owned())
                .collect()
        }

        fn read(&self, _: &str) -> Result<Vec<u8>> {
            Ok(Vec::new())
        }
    }

    let game = Game::start(vec![Pack::new(Empty)], Options::default());
    let program = game.program.as_ref().ok_or_else(|| game.error().unwrap_or_else(|| Error::new("no game started")))?;
    let members = |table: &Table| table.pairs::<String, mlua::Value>().flatten().map(|(name, _)| name).collect();
    game.rt.enter(|_| {
        let provided: Table =
            program.state.raw_get::<Vec<Table>>("scopes").and_then(|it| it[0].raw_get("provided")).or_error()?;
        let globals = provided.pairs::<String, mlua::Value>().flatten();
        // What is in these two is the game's.
        let is_fixed = |name: &str| !["_G", "args"].contains(&name);
        Ok(globals
            .map(|(name, value)| (value.as_table().filter(|_| is_fixed(&name)).map(members), name))
            .map(|(members, name)| (name, members))
            .collect())
    })
}
