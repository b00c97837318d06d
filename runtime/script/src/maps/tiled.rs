//! What a Tiled map needs from the running game: Lua values for its properties, and its entities once spawned.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_assets::maps::SpawnKey;
use snout_assets::maps::tiled::{Context, Level, Revision, TiledMap};
use snout_assets::{Asset, Plain};
use snout_gfx::scenery::Scenery;
use snout_sim::defs::{Defs, find};
use snout_sim::{EntityId, FieldId, Result, TileId, Value, World};

use crate::files::Files;
use crate::options::{Node, Setting};
use crate::plain;
use crate::vm::Call;

pub(super) fn load(call: Call, files: &Files, defs: &Defs, options: &Node, file: &Node) -> Result<(TiledMap, Level)> {
    if let Some(unused) = ["size", "tile_size", "legend"].iter().find_map(|key| options.get(key)) {
        return Err(unused.error("a Tiled map says this itself: it takes only \"file\", \"name\" and \"wrap\""));
    }
    file.resolve(|name| Asset::find(&files.packs, name))?;
    let (name, wraps) = (super::name(options)?, options.flag("wrap")?);
    let (map, level) = with_context(call, files, defs, |cx| TiledMap::load(cx, file.text()?, name, wraps))?;
    files.warnings.extend(&level.warnings);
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
        files.warnings.extend(&revision.warnings);
        call.cx.watchdog.allow_for_cells(revision.layer_cells);
        Ok(Some(revision))
    })
}

fn with_context<T>(call: Call, files: &Files, defs: &Defs, work: impl FnOnce(Context) -> T) -> T {
    let to_value = |plain: &Plain| plain::to_value(call, plain);
    work(Context { packs: &files.packs, assets: &mut files.assets.borrow_mut(), defs, to_value: &to_value })
}

/// Gives the map's entities their tiles' art, and gives those that are `new` their links.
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
        for (field, target) in setup.links.iter().filter_map(|(field, object)| Some((field, *objects.get(object)?))) {
            if new.contains(&id) || new.contains(&target) {
                let field = FieldId::new(find("field", &world.kind(row).fields, field)?);
                world.set_field(row, field, Value::Entity(target))?;
            }
        }
    }
    Ok(())
}
