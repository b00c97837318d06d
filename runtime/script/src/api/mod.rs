//! The functions that scripts call. Each checks its arguments, makes one call into the core, and returns.
//!
//! `snout.d.luau` describes the same API to editors and game makers.

mod audio;
mod camera;
mod define;
mod draw;
mod effects;
mod entity;
mod input;
mod map;
pub(crate) mod quick;
mod standard;
mod view;
mod world;

use std::ffi::CStr;

use mlua::Table;
use snout_sim::{Error, Result};

pub(crate) use entity::{Member, Methods};
pub(crate) use view::Key;

use crate::vm::{Call, Light, Native, OrError, Slot};

/// Functions by their full names, such as `map.load`, which errors then use.
pub(crate) type Library = Vec<(&'static CStr, Native)>;

/// Makes a [`Library`] from `name => function` pairs.
macro_rules! library {
    ($($name:literal => $function:expr),* $(,)?) => { vec![$(($name, $crate::vm::native($function))),*] };
}
pub(crate) use library;

/// Makes the machine's globals hold the API and a safe part of Luau's library, and nothing else.
///
/// Luau resolves chains such as `map.get` against these once, when it loads a script, so they are
/// frozen, and whatever can change or differs between packs lives in each pack's environment.
pub(crate) fn install(call: Call) -> Result<()> {
    let (lua, globals) = (&call.rt.lua, call.rt.lua.globals());
    standard::prune(&globals)?;
    let libraries = [
        standard::library,
        define::library,
        world::library,
        map::library,
        input::library,
        draw::library,
        camera::library,
        audio::library,
    ];
    libraries.into_iter().try_for_each(|library| register(call, &globals, library()))?;

    let strict = lua.create_table().or_error()?;
    register(call, &strict, library! { c"__index" => unknown_member })?;
    for name in ["world", "map", "input", "draw", "camera", "audio"] {
        globals.raw_get::<Table>(name).and_then(|table| table.set_metatable(Some(strict.clone()))).or_error()?;
    }
    strict.set_readonly(true);

    let size = call.rt.canvas.borrow().size();
    let draw: Table = globals.raw_get("draw").or_error()?;
    draw.raw_set("width", size.x).and_then(|()| draw.raw_set("height", size.y)).or_error()?;
    globals.raw_set("args", lua.create_table_from(call.rt.options.args.iter().cloned()).or_error()?).or_error()?;
    call.push_light(Light::NONE);
    globals.raw_set("none", call.mlua(-1)?).or_error()?;
    entity::install(call)
}

/// Answers `world.neerest`, which would otherwise be nil.
fn unknown_member(call: Call) -> Result<usize> {
    let mut known = Vec::new();
    if call.slot(1) == Slot::Table {
        call.pairs(1, |key, _| call.text(key).map(|name| known.push(name.into_owned())))?;
    }
    Err(Error::unknown("function", &call.text(2)?, known))
}

/// Puts each function where its name says, under `root`.
pub(crate) fn register(call: Call, root: &Table, library: Library) -> Result<()> {
    for (name, function) in library {
        call.push_native(name, function);
        let function = call.mlua(-1)?;
        call.pop(1);
        let name = name.to_string_lossy();
        let Some((table, key)) = name.split_once('.') else {
            root.raw_set(&*name, function).or_error()?;
            continue;
        };
        if !root.contains_key(table).or_error()? {
            root.raw_set(table, call.rt.lua.create_table().or_error()?).or_error()?;
        }
        root.raw_get::<Table>(table).and_then(|table| table.raw_set(key, function)).or_error()?;
    }
    Ok(())
}
