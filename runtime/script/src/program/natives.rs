//! What the runtime's own Luau needs from Rust. No pack can reach these.

use std::rc::Rc;

use snout_sim::{Error, Name, Place, Result, bail};

use crate::api::{Library, library};
use crate::runtime::Stage;
use crate::vm::{self, Call, OrError, Slot};
use snout_assets::pack::{self, Pack};

const FOLDER: &str = "scripts";
const ENDINGS: [&str; 4] = [".lua", ".luau", "/init.lua", "/init.luau"];

pub(super) fn library() -> Library {
    library! {
        c"has_file" => |call| call.give(pack(call)?.has(&call.text(2)?)),
        c"save.get" => crate::save::get,
        c"save.set" => crate::save::set,
        c"find_module" => find_module,
        c"run_file" => run_file,
        c"compile_text" => compile_text,
        c"is_top_level" => |call| call.give(call.rt.stage.get() == Stage::Loading),
        c"fail" => |call| Err(Error::new(call.text(1)?)),
        c"fail_unknown" => fail_unknown,
        c"metatable_of" => |call| look_up(call, Call::push_metatable),
        c"set_metatable" => set_context,
        c"environment_of" => environment_of,
        c"set_environment" => set_context,
        c"upvalue" => upvalue,
        c"set_upvalue" => |call| call.whole(2).map(|number| call.set_upvalue(1, number as i32)).map(|()| 0),
        c"upvalue_cell" => |call| call.give(call.upvalue_cell(1, call.whole(2)? as i32)),
        c"share_upvalue" => share_upvalue,
        c"body_of" => |call| look_up(call, Call::push_body),
        c"copy_table" => |call| call.give(call.push_table_copy(1) as f64).map(|_| 2),
        c"fill_table" => fill_table,
        c"set_frozen" => |call| table(call, 1).map(|table| table.set_readonly(call.truthy(2))).map(|()| 0),
    }
}

fn pack(call: Call<'_>) -> Result<&Pack> {
    Ok(&call.rt.packs[call.whole(1)? as usize - 1])
}

fn table(call: Call, index: i32) -> Result<mlua::Table> {
    call.mlua(index)?.as_table().cloned().ok_or_else(|| Error::new("an environment must be a table"))
}

/// Takes `ghost`, `ai.ghost` and `ai/ghost` from `scripts/`, and `./ghost` from the asking script's folder.
fn find_module(call: Call) -> Result<usize> {
    let pack = pack(call)?;
    let name =
        call.text(2).map_err(|_| Error::new(format!("require takes a module's name, not {}", call.describe(2))))?;
    call.give(&*module_path(pack, &name, || call.place())?)
}

pub(crate) fn module_path(pack: &Pack, name: &str, asker: impl FnOnce() -> Option<Place>) -> Result<String> {
    let stem = name.strip_suffix(".lua").or(name.strip_suffix(".luau")).filter(|_| name.contains('/')).unwrap_or(name);
    let base = if stem.starts_with("./") || stem.starts_with("../") {
        let asker = asker();
        pack::normalize(asker.as_ref().and_then(|place| pack.path_of(&place.file)).map_or(FOLDER, pack::parent), stem)?
    } else if stem.contains(['/', '\\']) {
        pack::normalize(FOLDER, stem)?
    } else {
        pack::normalize(FOLDER, &stem.replace('.', "/"))?
    };
    if let Some(path) = ENDINGS.iter().map(|ending| format!("{base}{ending}")).find(|path| pack.has(path)) {
        return Ok(path);
    }
    let module = |path: &str| path.strip_prefix(FOLDER).unwrap_or(path).trim_start_matches('/').replace('/', ".");
    let files = pack.files(FOLDER);
    let modules = files.iter().filter_map(|path| ENDINGS.iter().rev().find_map(|ending| path.strip_suffix(ending)));
    Err(pack::not_found("module", &module(&base), modules.map(module)))
}

fn run_file(call: Call) -> Result<usize> {
    let (rt, pack, path) = (call.rt, pack(call)?, call.text(2)?);
    let file: Name = pack.display(&path).into();
    if rt.running_files.borrow().contains(&file) {
        bail!("modules require each other in a circle: {} -> {file}", rt.running_files.borrow().join(" -> "));
    }
    let source: Rc<str> = pack.read_text(&path)?.into();
    rt.sources.borrow_mut().insert(file.clone(), Rc::clone(&source));
    call.push_mlua(rt.prelude().chunks.get(&rt.lua, &file, source, table(call, 3)?)?)?;
    call.push_copy(4);
    rt.running_files.borrow_mut().push(file);
    scopeguard::defer!(_ = rt.running_files.borrow_mut().pop());
    rt.during(Stage::Loading, || call.call_unprotected(1, Some(1)));
    Ok(1)
}

fn compile_text(call: Call) -> Result<usize> {
    if call.slot(1) != Slot::String {
        bail!("only text can be loaded, not {}", call.describe(1));
    }
    // In brackets, it can't pass for a file or for the runtime.
    let name = format!("[string \"{:.60}\"]", call.display(2).trim_start_matches(['=', '@']));
    // Such text is mostly data, read once, and native code takes memory that the limit doesn't count.
    call.rt.lua.enable_jit(false);
    scopeguard::defer!(call.rt.lua.enable_jit(true));
    match vm::compile(&call.rt.lua, &name, call.bytes(1).unwrap_or_default(), Some(table(call, 3)?)) {
        Ok(function) => call.push_mlua(function).map(|()| 1),
        Err(error) => call.give((None::<bool>, &*error.to_string())),
    }
}

fn fail_unknown(call: Call) -> Result<usize> {
    let known: Vec<String> = table(call, 3)?.sequence_values().collect::<mlua::Result<_>>().or_error()?;
    let mut error = Error::unknown(&call.text(1)?, &call.text(2)?, known);
    error.message.push_str(" (a new one is declared by assigning to it at top level, or with `local`)");
    Err(error)
}

/// Returns what `push` pushes for the first argument.
fn look_up<'a>(call: Call<'a>, push: fn(Call<'a>, i32)) -> Result<usize> {
    push(call, 1);
    Ok(1)
}

fn set_context(call: Call) -> Result<usize> {
    call.push_copy(2);
    call.set_context(1);
    Ok(0)
}

fn fill_table(call: Call) -> Result<usize> {
    call.fill_table(1, 2);
    Ok(0)
}

fn environment_of(call: Call) -> Result<usize> {
    let is_scripted = call
        .source_of(1)
        .is_some_and(|source| !["[C]", vm::PRELUDE_NAME].contains(&source.to_string_lossy().trim_start_matches('=')));
    if is_scripted {
        call.push_environment(1)
    } else {
        call.push_nil()
    }
    Ok(1)
}

fn share_upvalue(call: Call) -> Result<usize> {
    call.share_upvalue((1, call.whole(2)? as i32), (3, call.whole(4)? as i32));
    Ok(0)
}

fn upvalue(call: Call) -> Result<usize> {
    let Some(name) = call.push_upvalue(1, call.whole(2)? as i32) else { return Ok(0) };
    call.push_text(&name.to_string_lossy());
    call.insert(-2);
    Ok(2)
}
