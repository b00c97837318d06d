//! Finds undeclared globals, and functions that the API doesn't have.

use rustc_hash::FxHashSet;
use snout_script::Game;
use snout_sim::{Error, Result};

use super::Findings;
use super::builtins::{self, Api};
use super::receivers::Receivers;
use super::scan::{Signatures, Use};
use super::scripts::Script;

/// One pack's globals.
struct Globals<'a> {
    game: &'a Game,
    api: &'a Api,
    pack: usize,
    declared: FxHashSet<&'a str>,
    /// False if a script that could not be read may declare more.
    is_complete: bool,
}

pub(super) fn check(
    game: &Game,
    signatures: &Signatures,
    scripts: &[Script],
    receivers: &Receivers,
    findings: &mut Findings,
) -> Result<()> {
    let mut api = builtins::api()?;
    // What a game has made its own may have any members.
    scripts.iter().flat_map(Script::declared_globals).for_each(|name| _ = api.get_mut(name).map(Option::take));
    let api = &api;
    let snout_globals: Vec<&str> = signatures.globals().collect();
    for pack in 0..game.packs().len() {
        let declared = api.keys().map(String::as_str).collect();
        let mut globals = Globals { game, api, pack, declared, is_complete: true };
        // Tests see the game's globals, and the game doesn't see theirs.
        for is_test in [false, true] {
            let scripts = scripts.iter().filter(|script| script.pack == pack && script.is_test == is_test);
            globals.declared.extend(is_test.then_some("test"));
            scripts.clone().for_each(|script| globals.declare(script));
            for script in scripts {
                // A portable Lua library has branches for other Lua versions, which never run here.
                let is_for_snout = is_test || receivers.has_callbacks(script) || reads_any(script, &snout_globals);
                globals.check(script, is_for_snout && !reads_any(script, &["setfenv"]), findings);
            }
        }
    }
    Ok(())
}

fn reads_any(script: &Script, globals: &[&str]) -> bool {
    script.uses().any(|what| matches!(what, Use::Global(name) if globals.contains(&&**name)))
}

impl<'a> Globals<'a> {
    /// A function that runs at top level can declare a global too, and only running the script tells which do.
    fn declare(&mut self, script: &'a Script) {
        let game_knows = self.game.has_started() && script.has_run;
        self.is_complete &= game_knows || !script.scan.is_unparsed || !script.is_used;
        self.declared.extend(script.uses().filter_map(|what| match what {
            Use::Assignment { name, declares } if *declares || !game_knows => Some(&**name),
            _ => None,
        }));
    }

    fn check(&self, script: &Script, is_sure: bool, findings: &mut Findings) {
        for mention in script.scan.mentions.iter().filter(|mention| !mention.may_fail) {
            match &mention.what {
                Use::Global(name) | Use::Assignment { name, .. } => {
                    let is_sure = is_sure && self.is_complete;
                    if script.would_report(is_sure, findings) && !self.has(name) {
                        script.report(mention, self.undeclared(name), is_sure, findings);
                    }
                }
                Use::Function { table, member }
                    if let Some(Some(members)) = self.api.get(table)
                        && !members.contains(member)
                        && script.would_report(is_sure, findings) =>
                {
                    let error = Error::unknown("function", member, members).within(table);
                    script.report(mention, error, is_sure, findings);
                }
                _ => {}
            }
        }
    }

    fn has(&self, name: &str) -> bool {
        self.declared.contains(name) || self.game.has_global(self.pack, name)
    }

    /// A list of a dozen other globals would be no help.
    fn undeclared(&self, name: &str) -> Error {
        let error = Error::unknown("global", name, &self.declared);
        if error.message.contains("did you mean") {
            return error;
        }
        Error::new(format!(
            "unknown global \"{name:.200}\"; declare it with `local`, or assign to it at top level; put someone else's library in scripts/lib/"
        ))
    }
}
