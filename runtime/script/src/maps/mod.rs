//! `map.load` and `map.clear`. `snout_assets::maps` decodes a map, and this puts it in play.

mod legend;
mod loaded;
mod text;
mod tiled;

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::Asset;
use snout_assets::maps::Rows;
use snout_assets::maps::tiled::is_map;
use snout_sim::map::Map;
use snout_sim::{Result, controller};

use crate::files::Files;
use crate::options::{Node, Setting};
use crate::vm::Call;
pub(crate) use loaded::LoadedMap;
use loaded::Source;
use text::TextMap;

/// The service that loads maps.
pub(crate) struct Maps {
    pub files: Rc<Files>,
    /// The map in play, if it came from a file.
    pub loaded: RefCell<Option<LoadedMap>>,
}

pub(crate) fn load(call: Call, maps: &Maps) -> Result<()> {
    let (options, defs) = (text::read_options(call, call.argument(1))?, call.cx.defs());
    options.record(&["file", "rows", "size", "tile_size", "wrap", "legend"])?;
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
    let (legend, mut map) = (legend::read(&defs, &options)?, text::blank_map(&options, &rows)?);
    call.cx.watchdog.allow_for_cells(map.cell_count());
    let spawns = rows.fill(&mut map, &legend)?;
    let table = call.hold(call.argument(1));
    let source = options.get("file").is_some().then(|| Source::Text(TextMap::new(options, table, rows)));
    LoadedMap::start(call, maps, &defs, map, source, None, &spawns)
}

fn line(row: &Node) -> Result<String> {
    Ok(row.text()?.to_string())
}

pub(crate) fn clear(call: Call, maps: &Maps) -> Result<()> {
    controller::replace_map(&call, &call.cx.defs(), Map::default())?;
    maps.loaded.take();
    Ok(())
}
