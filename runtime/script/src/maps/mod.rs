//! `map.load` and its kin. `snout_assets::maps` decodes a map, and this puts it in play.

mod legend;
mod loaded;
mod text;
mod tiled;

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::Asset;
use snout_assets::maps::Rows;
use snout_assets::maps::tiled::{Context, TiledMap, is_map};
use snout_sim::defs::Defs;
use snout_sim::map::Map;
use snout_sim::{Host, Name, Result, Value, controller};

use crate::files::Files;
use crate::options::{Node, Setting};
use crate::vm::{Call, OrError};
use loaded::Source;
pub(crate) use loaded::{Edit, LoadedMap};
use text::TextMap;

/// The service that loads maps.
pub(crate) struct Maps {
    pub files: Rc<Files>,
    /// The map in play, if it came from a file.
    pub loaded: RefCell<Option<LoadedMap>>,
}

pub(crate) fn load(call: Call, maps: &Maps) -> Result<()> {
    let (options, defs) = (text::read_options(call, call.argument(1))?, call.cx.defs());
    options.record(&["file", "name", "rows", "size", "tile_size", "wrap", "legend"])?;
    let rows = match (options.get("file"), options.get("rows")) {
        (Some(_), Some(rows)) => return Err(rows.error("a map comes from a \"file\" or from \"rows\", not both")),
        (Some(file), None) if is_map(file.text()?) => {
            let (source, level) = tiled::load(call, &maps.files, &defs, &options, file)?;
            let source = Some(Source::Tiled(source));
            return LoadedMap::start(call, maps, &defs, level.map, source, Some(level.scenery), &level.spawns);
        }
        (Some(file), None) => Rows::from_file(&file.resolve(|name| Asset::find(&maps.files.packs, name))?)?,
        (None, Some(rows)) => Rows::from_lines(rows.list()?.iter().map(line).collect::<Result<_>>()?),
        (None, None) if options.get("size").is_some() => Rows::default(),
        (None, None) => return Err(options.error("a map needs a \"file\", \"rows\" or a \"size\"")),
    };
    let rows = rows.named(name(&options)?);
    let (legend, mut map) = (legend::read(&defs, &options)?, text::blank_map(&options, &rows)?);
    call.cx.watchdog.allow_for_cells(map.cell_count());
    let spawns = rows.fill(&mut map, &legend)?;
    let table = call.hold(call.argument(1));
    let source = options.get("file").is_some().then(|| Source::Text(TextMap::new(options, table, rows)));
    LoadedMap::start(call, maps, &defs, map, source, None, &spawns)
}

/// What the ids of the map's entities are to start with.
fn name(options: &Node) -> Result<Option<Name>> {
    options.read("name", |name| name.text().cloned())
}

pub(crate) fn properties(call: Call, maps: &Maps) -> Result<()> {
    let properties = match maps.loaded.borrow().as_ref().map(LoadedMap::source) {
        Some(Source::Tiled(map)) => map.properties.clone(),
        _ => Value::Nil,
    };
    match properties {
        Value::Nil => call.give(&call.hold_mlua(call.luau.lua().create_table().or_error()?)?),
        table => call.give(&call.copy(&table)?),
    }
}

/// Reads a map as `map.load` would, as far as that doesn't depend on its options, and changes nothing in the game.
pub(crate) fn check(files: &Files, defs: &Defs, name: &str) -> Result<()> {
    Asset::find(&files.packs, name)?;
    if is_map(name) {
        let assets = &mut files.assets.borrow_mut();
        let cx = Context { packs: &files.packs, assets, defs, to_value: &|_| Ok(Value::Nil) };
        files.warnings.extend(&TiledMap::load(cx, &name.into(), None, false)?.1.warnings);
    }
    Ok(())
}

fn line(row: &Node) -> Result<String> {
    Ok(row.text()?.to_string())
}

pub(crate) fn clear(call: Call, maps: &Maps) -> Result<()> {
    controller::replace_map(&call, &call.cx.defs(), Map::default())?;
    maps.loaded.take();
    Ok(())
}
