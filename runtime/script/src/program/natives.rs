//! What the runtime's own Luau needs from Rust. No pack can reach these.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_assets::Pack;
use snout_luau::mlua::Table;
use snout_sim::{Error, Result, Rng, bail};

use super::align::{Fate, align};
use super::modules::{Modules, exists, module_path};
use crate::services::Services;
use crate::vm::{self, Call, Given, Library, OrError, Slot, Stage, describe};

/// Adds them to those of the Luau layer.
pub(super) fn table(call: Call, services: &Services, uses_native_code: bool) -> Result<Table> {
    let (mut library, modules) = (Library::new(call), &Rc::new(Modules::new(Rc::clone(&services.files))));
    library.add_with(c"has_file", modules, |call, modules| call.give(exists(pack(call, modules)?, &call.text(2)?)));
    library.add_with(c"find_module", modules, find_module);
    let (saves, late_rngs) = (Rc::clone(&services.saves), LateRngs::default());
    library.add_with(c"run_file", modules, move |call, modules| {
        let (pack, path, environment) = (pack(call, modules)?, call.text(2)?, table_at(call, 3)?);
        let run = || modules.run(call, pack, &path, environment, &call.text(4)?);
        saves.for_top_level_of(&path, || late_rngs.repeating(call, pack.display(&path), run))
    });
    library.add(c"align", align_lists);
    library.add_with(c"save.get", &services.saves, |call, saves| {
        call.give(&call.value_from_mlua(saves.get(call, pack_index(call)?, call.argument(2))?)?)
    });
    library.add_with(c"save.set", &services.saves, |call, saves| {
        saves.set(call, pack_index(call)?, call.argument(2), call.argument(3))
    });
    library.add(c"compile_text", move |call| compile_text(call, uses_native_code));
    library.add(c"running_script", |call| call.give(call.cx.callbacks.script.get().map(Given::held)));
    library.add(c"is_top_level", |call| call.give(call.cx.stage.get() == Stage::Loading));
    library.add(c"reachable_bytes", |call| call.give(call.luau.reachable_bytes(&call.cx.roots()) as f64));
    library.add(c"fail", |call| Err(Error::new(call.text(1)?)));
    library.add(c"fail_unknown", fail_unknown);
    crate::api::store::add_natives(&mut library);
    let natives = call.luau.reflection(c"=[snout]").or_error()?;
    library.put_in(&natives).map(|()| natives)
}

/// The random generator with which each module that play first required began.
#[derive(Default)]
struct LateRngs(RefCell<FxHashMap<String, Rng>>);

impl LateRngs {
    /// When a reload runs such a module again, it gets the same numbers, which would otherwise pass for an edit.
    fn repeating(&self, call: Call, file: String, run: impl FnOnce() -> Result<()>) -> Result<()> {
        if call.cx.stage.get() == Stage::Playing {
            self.0.borrow_mut().insert(file, call.cx.world.borrow().rng.clone().fork());
            return run();
        }
        let outer = self.0.borrow().get(&file).map(|first| call.cx.side_rng.replace(first.clone()));
        let _restore =
            scopeguard::guard(outer, |outer| outer.into_iter().for_each(|it| _ = call.cx.side_rng.replace(it)));
        run()
    }
}

/// The first argument, which counts from 1.
fn pack_index(call: Call) -> Result<usize> {
    Ok(call.whole(1)? as usize - 1)
}

fn pack<'a>(call: Call, modules: &'a Modules) -> Result<&'a Pack> {
    Ok(&modules.files.packs[pack_index(call)?])
}

fn table_at(call: Call, number: usize) -> Result<Table> {
    if call.slot(number) != Slot::Table {
        bail!("an environment must be a table");
    }
    call.to_mlua(&call.hold(call.argument(number)))
}

fn find_module(call: Call, modules: &Modules) -> Result<()> {
    let Some(name) = call.argument(2).text() else {
        bail!("require takes a module's name, not {}", describe(call.argument(2)));
    };
    call.give(&*module_path(pack(call, modules)?, &name.to_str(), || call.place())?)
}

fn compile_text(call: Call, uses_native_code: bool) -> Result<()> {
    let Some(text) = call.argument(1).text() else {
        bail!("only text can be loaded, not {}", describe(call.argument(1)));
    };
    // In brackets, it can't pass for a file or for the runtime.
    let name = format!("[string \"{:.60}\"]", call.argument(2).display().trim_start_matches(['=', '@']));
    // Such text is mostly data, read once, and native code takes memory that the limit doesn't count.
    let lua = call.luau.lua();
    snout_luau::Vm::use_native_code(&lua, false);
    scopeguard::defer!(snout_luau::Vm::use_native_code(&lua, uses_native_code));
    match vm::compile(&lua, &name, text.bytes(), Some(table_at(call, 3)?)) {
        Ok(function) => call.give(&call.hold_mlua(function)?),
        Err(error) => call.give((None::<bool>, &*error.to_string())),
    }
}

/// Gives an `Alignment`, of `lists.lua`.
fn align_lists(call: Call) -> Result<()> {
    let tokens = |number| table_at(call, number)?.sequence_values().collect::<Result<Vec<u32>, _>>().or_error();
    let index = |fate| match fate {
        Fate::Removed => 0.0,
        Fate::Kept(index) => index as f64 + 1.0,
        Fate::Moved(index) => -(index as f64 + 1.0),
    };
    let indices: Vec<Given> = align(&tokens(1)?, &tokens(2)?).into_iter().map(index).map(Given::number).collect();
    call.give(Given::list(&indices))
}

fn fail_unknown(call: Call) -> Result<()> {
    let known: Vec<String> = table_at(call, 3)?.sequence_values().collect::<Result<_, _>>().or_error()?;
    let mut error = Error::unknown(&call.text(1)?, &call.text(2)?, known);
    error.message.push_str(" (a new one is declared by assigning to it at top level, or with `local`)");
    if call.place().is_none_or(|place| !place.file.contains("main.lua")) {
        error.message.push_str(". If this module is someone else's library, move it to scripts/lib/");
    }
    Err(error)
}
