//! `map.load`: builds a map and its entities from a file, from rows of text, or from nothing.

mod edit;
mod legend;
mod text;
mod tiled;

use snout_sim::map::Map;
use snout_sim::{DVec2, Result, controller, limits};

use crate::node::{Node, Reader};
use crate::vm::Call;
pub(crate) use edit::LoadedMap;
use snout_assets::Asset;
use text::{Rows, TextMap};
use tiled::TiledMap;

pub(crate) fn load(call: Call) -> Result<()> {
    let options = Reader::default().read(call, 1, "map.load", Some(("fields", 3)))?;
    options.record(&["file", "rows", "size", "tile_size", "wrap", "legend"])?;
    let rows = match (options.get("file"), options.get("rows")) {
        (Some(_), Some(rows)) => return Err(rows.error("a map comes from a \"file\" or from \"rows\", not both")),
        (Some(file), None) if tiled::is_map(file.text()?) => return TiledMap::load(call, &options, file),
        (Some(file), None) => Rows::from_file(&file.resolve(|name| Asset::find(&call.rt.packs, name))?)?,
        (None, Some(rows)) => Rows::from_list(rows)?,
        (None, None) if options.get("size").is_some() => Rows::default(),
        (None, None) => return Err(options.error("a map needs a \"file\", \"rows\" or a \"size\"")),
    };
    TextMap::load(call, options, rows)
}

pub(crate) fn clear(call: Call) -> Result<()> {
    controller::replace_map(&call, &call.rt.defs(), Map::default())?;
    call.rt.map.take();
    Ok(())
}

/// A map of empty floor, at least `cols` by `rows`, with the options' settings.
fn blank(options: &Node, cols: usize, rows: usize) -> Result<Map> {
    let size =
        options.read("size", |size| size.pair(|side| side.whole(1, limits::MAP_SIDE as u32)))?.unwrap_or_default();
    let tile_size = options.read("tile_size", |size| size.between(1.0, crate::limits::SIZE))?;
    let tile_size = DVec2::splat(tile_size.unwrap_or(Map::DEFAULT_TILE_SIZE));
    Map::new(cols.max(size[0] as usize), rows.max(size[1] as usize), tile_size, options.flag("wrap")?)
}
