//! What a Tiled map needs from the running game: Lua values for its properties, and its entities once spawned.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_assets::maps::SpawnKey;
use snout_assets::maps::tiled::{Context, Level, Revision, TiledMap};
use snout_assets::{Asset, Plain};
use snout_gfx::scenery::Scenery;
use snout_luau::mlua::{self, IntoLua, Lua};
use snout_sim::defs::{Defs, find};
use snout_sim::{DVec2, EntityId, FieldId, Result, TileId, Value, World};

use crate::files::Files;
use crate::options::{Node, Setting};
use crate::vm::{Call, OrError};

pub(super) fn load(call: Call, files: &Files, defs: &Defs, options: &Node, file: &Node) -> Result<(TiledMap, Level)> {
    if let Some(unused) = ["size", "tile_size", "legend"].iter().find_map(|key| options.get(key)) {
        return Err(unused.error("a Tiled map says this itself: it takes only \"file\" and \"wrap\""));
    }
    file.resolve(|name| Asset::find(&files.packs, name))?;
    let (map, level) = with_context(call, files, defs, |cx| TiledMap::load(cx, file.text()?, options.flag("wrap")?))?;
    call.cx.watchdog.allow_for_cells(level.layer_cells);
    Ok((map, level))
}

/// Reads the map's files again. Returns `None` if they haven't changed.
pub(super) fn revise(
    call: Call,
    files: &Files,
    defs: &Defs,
    map: &TiledMap,
    authored: &[TileId],
) -> Result<Option<Revision>> {
    with_context(call, files, defs, |mut cx| {
        if map.is_current(&mut cx) {
            return Ok(None);
        }
        let revision = map.revise(cx, &call.cx.world.borrow().map, authored)?;
        call.cx.watchdog.allow_for_cells(revision.layer_cells);
        Ok(Some(revision))
    })
}

fn with_context<T>(call: Call, files: &Files, defs: &Defs, work: impl FnOnce(Context) -> T) -> T {
    let to_value = |plain: &Plain| call.value_from_mlua(to_lua(&call.luau.lua(), plain).or_error()?);
    work(Context { packs: &files.packs, assets: &mut files.assets.borrow_mut(), defs, to_value: &to_value })
}

fn to_lua(lua: &Lua, plain: &Plain) -> mlua::Result<mlua::Value> {
    let point = |point: &DVec2| lua.create_table_from([("x", point.x), ("y", point.y)]);
    match plain {
        Plain::Nil => Ok(mlua::Nil),
        Plain::Bool(flag) => flag.into_lua(lua),
        Plain::Number(number) => number.into_lua(lua),
        Plain::Text(text) => text.as_ref().into_lua(lua),
        Plain::List(items) => items.iter().map(|it| to_lua(lua, it)).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua),
        Plain::Points(points) => points.iter().map(point).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua),
        Plain::Record(members) => {
            let table = lua.create_table()?;
            members.iter().try_for_each(|(key, member)| table.raw_set(*key, to_lua(lua, member)?))?;
            table.into_lua(lua)
        }
    }
}

/// Gives the map's entities their tiles' art, and gives those that are `new` their flips and links.
pub(super) fn set_up_entities(
    map: &TiledMap,
    world: &mut World,
    scenery: Option<&mut Scenery>,
    spawned: &FxHashMap<SpawnKey, EntityId>,
    new: &FxHashSet<EntityId>,
) -> Result<()> {
    let entities = || map.entities.iter().filter_map(|(key, setup)| Some((*spawned.get(key)?, setup)));
    if let Some(scenery) = scenery {
        scenery.planes.iter_mut().for_each(|plane| plane.worn.clear());
        for (id, (plane, stamp)) in entities().filter_map(|(id, setup)| Some((id, setup.art?))) {
            scenery.planes.get_mut(plane).into_iter().for_each(|plane| plane.worn.push((id, stamp)));
        }
    }
    let objects: FxHashMap<u32, EntityId> = entities().filter_map(|(id, setup)| Some((setup.object?, id))).collect();
    for (id, setup) in entities() {
        let Some(row) = world.entities.find_alive(id) else { continue };
        if new.contains(&id) && setup.is_transformed() {
            setup.transform(world.entities.tables[row.kind].look_mut(row.index(), &world.defs.kinds[row.kind]));
        }
        for (field, target) in setup.links.iter().filter_map(|(field, object)| Some((field, *objects.get(object)?))) {
            if new.contains(&id) || new.contains(&target) {
                let field = FieldId::new(find("field", &world.kind(row).fields, field)?);
                world.set_field(row, field, Value::Entity(target))?;
            }
        }
    }
    Ok(())
}
