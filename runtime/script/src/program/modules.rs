//! Finds a pack's modules, and runs their top-level code.

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::pack::{self, Pack};
use snout_luau::mlua::{Function, Table};
use snout_sim::{Error, Name, Place, Result, bail};

use super::STANDARD_MODULES;
use super::chunks::Chunks;
use crate::files::Files;
use crate::vm::{Call, Given, Stage};

const FOLDER: &str = "scripts";
/// Other people's modules, which expect to find one another by their own names.
const LIBRARY_FOLDER: &str = "scripts/lib";
const STANDARD_PREFIX: &str = "@snout/";
const ENDINGS: [&str; 4] = [".lua", ".luau", "/init.lua", "/init.luau"];

/// The service behind `require`.
pub(super) struct Modules {
    pub files: Rc<Files>,
    chunks: Chunks,
    /// The files whose top-level code is running, outermost first.
    running: RefCell<Vec<Name>>,
}

impl Modules {
    pub fn new(files: Rc<Files>) -> Self {
        Self { files, chunks: Chunks::default(), running: RefCell::default() }
    }

    /// Runs a file with its module's name as `...`, and gives its first result.
    pub fn run(&self, call: Call, pack: &Pack, path: &str, environment: Table, name: &str) -> Result<()> {
        let file: Name = pack.display(path).into();
        if self.running.borrow().contains(&file) {
            bail!("modules require each other in a circle: {} -> {file}", self.running.borrow().join(" -> "));
        }
        let source: Rc<str> =
            standard_source(path).map_or_else(|| pack.read_text(path).map(Rc::from), |it| Ok(it.into()))?;
        call.cx.sources.borrow_mut().insert(file.clone(), Rc::clone(&source));
        let chunk: Function = self.chunks.get(call, &file, source, environment)?;
        let (chunk, name) = (call.hold_mlua(chunk)?, [Given::text(name)]);
        self.running.borrow_mut().push(file);
        scopeguard::defer!(_ = self.running.borrow_mut().pop());
        // Drawing uses this generator too, so a module that play asks for can't go on from where it stands.
        if call.cx.stage.get() == Stage::Playing {
            call.cx.side_rng.replace(call.cx.world.borrow().rng.clone().fork());
        }
        let run = || call.luau.call_for_results(chunk.key(), &name, |results| call.hold(results.argument(1)));
        call.give(&call.cx.during(Stage::Loading, run))
    }
}

/// Whether a path that [`module_path`] gave still leads to a module.
pub(super) fn exists(pack: &Pack, path: &str) -> bool {
    standard_source(path).is_some() || pack.has(path)
}

fn standard_source(path: &str) -> Option<&'static str> {
    let name = path.strip_prefix(STANDARD_PREFIX)?.strip_suffix(".luau")?;
    STANDARD_MODULES.iter().find(|(known, _)| *known == name).map(|(_, source)| *source)
}

/// Takes `ghost`, `ai.ghost` and `ai/ghost` from `scripts/` or else `scripts/lib/`, `./ghost` from the asking script's
/// folder, and `@snout/menu` from Snout itself.
pub(crate) fn module_path(pack: &Pack, name: &str, asker: impl FnOnce() -> Option<Place>) -> Result<String> {
    if name.starts_with(STANDARD_PREFIX) {
        let known = STANDARD_MODULES.iter().map(|(name, _)| format!("{STANDARD_PREFIX}{name}"));
        let path = Some(format!("{name}.luau")).filter(|path| standard_source(path).is_some());
        return path.ok_or_else(|| Error::unknown("module", name, known));
    }
    let stem = name.strip_suffix(".lua").or(name.strip_suffix(".luau")).filter(|_| name.contains('/')).unwrap_or(name);
    let is_relative = stem.starts_with("./") || stem.starts_with("../");
    let base = if is_relative {
        let asker = asker();
        pack::normalize(asker.as_ref().and_then(|place| pack.path_of(&place.file)).map_or(FOLDER, pack::parent), stem)?
    } else if stem.contains(['/', '\\']) {
        pack::normalize(FOLDER, stem)?
    } else {
        pack::normalize(FOLDER, &stem.replace('.', "/"))?
    };
    let in_library = base.strip_prefix(FOLDER).filter(|_| !is_relative).map(|rest| format!("{LIBRARY_FOLDER}{rest}"));
    let mut paths = [&base].into_iter().chain(&in_library).flat_map(|base| ENDINGS.map(|it| format!("{base}{it}")));
    if let Some(path) = paths.find(|path| pack.has(path)) {
        return Ok(path);
    }
    let module = |path: &str| path.strip_prefix(FOLDER).unwrap_or(path).trim_start_matches('/').replace('/', ".");
    let files = pack.files(FOLDER);
    let modules = files.iter().filter_map(|path| ENDINGS.iter().rev().find_map(|ending| path.strip_suffix(ending)));
    Err(pack::not_found("module", &module(&base), modules.map(module)))
}
