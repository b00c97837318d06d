//! Reads every script and test file of a game, whether or not it has run.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use snout_script::{Game, tooling};
use snout_sim::{Error, Name, Place};

use super::Findings;
use super::scan::{self, Mention, Scan, Signatures, Use};
use crate::testing;

/// The parser takes a few hundred times a file's size in memory, and a script this large is usually data.
const LARGEST_SCANNED: usize = 1 << 20;

/// Of the modules here, only those that the game requires are read.
const LIBRARY_FOLDER: &str = "scripts/lib/";

pub(super) struct Script {
    /// Which of the game's packs it is in.
    pub pack: usize,
    pub file: Name,
    pub is_test: bool,
    pub has_run: bool,
    /// Whether it has run, is a test, or is named by a `require`.
    pub is_used: bool,
    pub scan: Scan,
}

impl Script {
    pub fn place(&self, mention: &Mention) -> Place {
        Place { file: self.file.clone(), line: mention.line }
    }

    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        self.scan.mentions.iter().map(|mention| &mention.what)
    }

    pub fn declared_globals(&self) -> impl Iterator<Item = &str> {
        self.uses()
            .filter_map(|what| if let Use::Assignment { name, declares: true } = what { Some(&**name) } else { None })
    }

    /// Whether it has definitions that are not in the game, since it didn't run at start-up.
    pub fn has_unloaded_definitions(&self) -> bool {
        !self.has_run && !self.is_test && self.scan.defines
    }

    pub fn would_report(&self, is_sure: bool, findings: &Findings) -> bool {
        if is_sure && self.is_used { !findings.is_full() } else { findings.wants_warnings() }
    }

    /// Reports a mistake in a line that would fail if it ran.
    pub fn report(&self, mention: &Mention, error: Error, is_sure: bool, findings: &mut Findings) {
        let error = error.at(self.place(mention));
        if is_sure && self.is_used { findings.error(error) } else { findings.warn(error) }
    }
}

pub(super) fn read(game: &Game, signatures: &Signatures, findings: &mut Findings) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (index, pack) in game.packs().iter().enumerate() {
        if let Err(error) = pack.manifest() {
            findings.error(error);
        }
        let paths = pack.files("scripts").into_iter().filter(|path| testing::is_script(path));
        let (mut libraries, own): (Vec<_>, Vec<_>) = paths.partition(|path| path.starts_with(LIBRARY_FOLDER));
        let mut waiting = Vec::from_iter(own.into_iter().map(|path| (path, false)));
        waiting.extend(testing::files(pack).into_iter().map(|path| (path, true)));
        waiting.extend(libraries.extract_if(.., |path| game.has_run(&pack.display(path))).map(|path| (path, false)));
        let mut waiting = VecDeque::from(waiting);
        while let Some((path, is_test)) = waiting.pop_front() {
            let file: Name = pack.display(&path).into();
            let compile = |text: String| game.check_syntax(&file, &text).map(|()| text);
            let scanned = match pack.read_text(&path).and_then(compile) {
                Ok(text) if text.len() <= LARGEST_SCANNED => scan::scan(&text, signatures),
                Ok(_) => Err(Error::new(format!("it is over {} MiB", LARGEST_SCANNED >> 20))),
                Err(error) => {
                    findings.error(error);
                    Ok(Scan::unreadable())
                }
            };
            let mut scan = scanned.unwrap_or_else(|error| {
                findings.warn(error.within(format_args!("only the syntax of {file} was checked")));
                Scan::unreadable()
            });
            for mention in &mut scan.mentions {
                // A library has branches for other Luas, and lenient globals.
                mention.may_fail |= path.starts_with(LIBRARY_FOLDER)
                    && matches!(
                        mention.what,
                        Use::Global(_) | Use::Assignment { .. } | Use::Function { .. } | Use::Module(_)
                    );
                if let (Use::Module(name), false) = (&mention.what, libraries.is_empty())
                    && let Ok(module) =
                        tooling::module_path(pack, name, Place { file: file.clone(), line: mention.line })
                {
                    waiting.extend(libraries.extract_if(.., |path| *path == module).map(|path| (path, false)));
                }
            }
            let has_run = game.has_run(&file);
            scripts.push(Script { pack: index, file, is_test, has_run, is_used: has_run || is_test, scan });
        }
    }
    follow_requires(game, &mut scripts, findings);
    scripts
}

fn follow_requires(game: &Game, scripts: &mut [Script], findings: &mut Findings) {
    let module = |script: &Script, mention: &Mention| {
        let (Use::Module(name), pack) = (&mention.what, &game.packs()[script.pack]) else { return None };
        Some(tooling::module_path(pack, name, script.place(mention)).map(|path| pack.display(&path)))
    };
    let mut required = FxHashSet::default();
    for script in &*scripts {
        for mention in &script.scan.mentions {
            match script.would_report(true, findings).then(|| module(script, mention)).flatten() {
                Some(Ok(file)) => _ = required.insert(file),
                Some(Err(error)) if !mention.may_fail => script.report(mention, error, true, findings),
                _ => {}
            }
        }
    }
    for script in scripts {
        script.is_used |= required.contains(&*script.file);
        if script.has_unloaded_definitions() && !script.is_used && game.error().is_none() {
            let warning = Error::new("nothing requires this script, so what it defines is not in the game");
            findings.warn(warning.at(Place { file: script.file.clone(), line: 1 }));
        }
    }
}
