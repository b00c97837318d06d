//! The functions that scripts call. Each checks its arguments, makes one call into the world or a service, and returns.
//!
//! `snout.d.luau` describes the same API to editors and game makers.

mod audio;
mod camera;
mod data;
mod define;
mod draw;
mod draw_groups;
mod draw_pictures;
mod effects;
mod entity;
mod input;
mod map;
mod query;
mod standard;
pub(crate) mod store;
mod text;
mod view;
mod window;
mod world;

use snout_luau::mlua::{self, Table};
use snout_sim::{Error, Result};

use crate::services::Services;
use crate::vm::{Call, Given, Library, Light, OrError};

/// The globals of the first release, which no pack can have used for itself. This list never grows.
const RESERVED: [&str; 15] = [
    "entity", "extend", "tile", "scent", "font", "collide", "spawn", "world", "map", "input", "draw", "camera",
    "audio", "args", "none",
];

/// Makes the VM's globals hold the API and a safe part of Luau's library, and nothing else.
///
/// Luau resolves chains such as `map.get` against these once, when it loads a script, so they are
/// frozen, and whatever can change or differs between packs lives in each pack's environment. That goes for
/// the globals that came after the first release, which are moved to `additions`.
pub(crate) fn install(
    call: Call,
    services: &Services,
    additions: &Table,
    seed: u64,
    args: &[(String, String)],
) -> Result<()> {
    let lua = call.luau.lua();
    let globals = lua.globals();
    standard::prune(&globals)?;
    let of_lua = names_in(&globals);
    let mut library = Library::new(call);
    standard::add(&mut library, &services.console, seed);
    define::add(&mut library, &services.drafts);
    world::add(&mut library, &services.console);
    query::add(&mut library);
    data::add(&mut library, &services.files, &services.maps);
    store::add(&mut library);
    map::add(&mut library, &services.maps);
    input::add(&mut library, &services.drafts, &services.console);
    window::add(&mut library, &services.console);
    draw::add(&mut library, &services.screen);
    text::add(&mut library, &services.screen);
    camera::add(&mut library, &services.screen);
    library.add_with(c"world.particles", &services.screen, effects::particles);
    audio::add(&mut library, &services.audio);
    library.put_in(&globals)?;

    let mut strict = Library::new(call);
    strict.add(c"__index", unknown_member);
    let strict = strict.into_table()?;
    for name in ["world", "map", "input", "window", "draw", "camera", "audio", "data"] {
        globals.raw_get::<Table>(name).and_then(|table| table.set_metatable(Some(strict.clone()))).or_error()?;
    }
    strict.set_readonly(true);

    let size = services.screen.canvas.borrow().size();
    let draw: Table = globals.raw_get("draw").or_error()?;
    draw.raw_set("width", size.x).and_then(|()| draw.raw_set("height", size.y)).or_error()?;
    globals.raw_set("args", lua.create_table_from(args.iter().cloned()).or_error()?).or_error()?;
    call.set_key(&globals, "none", Given::light(Light::NONE))?;
    for name in names_in(&globals).iter().filter(|name| !of_lua.contains(name) && !RESERVED.contains(&name.as_str())) {
        let global: mlua::Value = globals.raw_get(&**name).or_error()?;
        global.as_table().inspect(|table| table.set_readonly(true));
        additions.raw_set(&**name, global).and_then(|()| globals.raw_remove(&**name)).or_error()?;
    }
    entity::install(call, &services.screen)
}

fn names_in(table: &Table) -> Vec<String> {
    table.pairs::<String, mlua::Value>().flatten().map(|(name, _)| name).collect()
}

/// Answers `world.neerest`, which would otherwise be nil.
fn unknown_member(call: Call) -> Result<()> {
    let mut known = Vec::new();
    call.argument(1).pairs(|key, _| {
        known.extend(key.text().map(|name| name.to_str().into_owned()));
        Ok::<_, Error>(())
    })?;
    Err(Error::unknown("function", &call.text(2)?, known))
}
