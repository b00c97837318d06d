//! The options of a text map, which are read again when its file is edited during play.

use snout_assets::Asset;
use snout_assets::maps::{Changes, Legend, Rows};
use snout_sim::defs::Defs;
use snout_sim::map::Map;
use snout_sim::{DVec2, Error, Handle, Name, Result, limits};

use super::legend;
use crate::files::Files;
use crate::options::{Node, Reader, Setting};
use crate::vm::{Call, Given, LuaValue};

pub(super) fn read_options(call: Call, table: LuaValue) -> Result<Node> {
    Reader::default().read(call, table, "map.load", Some(("fields", 3)))
}

/// A map of empty floor, large enough for the rows.
pub(super) fn blank_map(options: &Node, rows: &Rows) -> Result<Map> {
    let least =
        options.read("size", |size| size.pair(|side| side.whole(1, limits::MAP_SIDE as u32)))?.unwrap_or_default();
    let tile_size = options.read("tile_size", |size| size.between(1.0, crate::limits::SIZE))?;
    let tile_size = DVec2::splat(tile_size.unwrap_or(Map::DEFAULT_TILE_SIZE));
    let [cols, rows] = rows.size();
    Map::new(cols.max(least[0] as usize), rows.max(least[1] as usize), tile_size, options.flag("wrap")?)
}

/// What is kept of a map that came from a text file, to compare the file with later.
#[derive(Clone)]
pub(super) struct TextMap {
    options: Node,
    /// The table that the options were read from. If top-level code made it, reloads keep it up to date.
    table: Handle,
    rows: Rows,
    legend_may_be_stale: bool,
}

impl TextMap {
    pub fn new(options: Node, table: Handle, rows: Rows) -> Self {
        Self { options, table, rows, legend_may_be_stale: false }
    }

    pub fn file(&self) -> Result<&Name> {
        self.options.get("file").expect("only a file's map is kept").text()
    }

    /// Reads the file again. Returns `None` if it hasn't changed.
    pub fn revise(
        &mut self,
        call: Call,
        files: &Files,
        defs: &Defs,
        scripts_changed: bool,
    ) -> Result<Option<(Self, Changes)>> {
        self.legend_may_be_stale |= scripts_changed;
        let rows = Rows::from_file(&Asset::find(&files.packs, self.file()?)?)?.named(super::name(&self.options)?);
        if rows == self.rows {
            return Ok(None);
        }
        let legend = self.legend(call, defs).map_err(|error| self.with_hint(error))?;
        let (resized, old_size) = (blank_map(&self.options, &rows)?, blank_map(&self.options, &self.rows)?.size());
        let changes = rows.changes_from(&self.rows, old_size, resized, &legend).map_err(|it| self.with_hint(it))?;
        Ok(Some((Self { options: self.options.clone(), table: self.table.clone(), rows, ..*self }, changes)))
    }

    fn legend(&self, call: Call, defs: &Defs) -> Result<Legend> {
        let options = call.luau.view(Given::held(self.table.key()), |table| read_options(call, table))?;
        legend::read(defs, &options).map_err(|error| error.at(self.options.origin()))
    }

    fn with_hint(&self, mut error: Error) -> Error {
        if self.legend_may_be_stale {
            error.message.push_str(
                "; a legend edited inside a callback applies when the map is next loaded, or at a restart (F5)",
            );
        }
        error
    }
}
