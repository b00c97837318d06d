//! Maps drawn in text, and what happens to one when its file is edited during play.

use snout_sim::controller::Placement;
use snout_sim::defs::Defs;
use snout_sim::map::{Cell, Map};
use snout_sim::{DVec2, Error, Name, Place, Result, TileId};
use unicode_segmentation::UnicodeSegmentation;
use xxhash_rust::xxh3::xxh3_64;

use super::edit::{Arrival, Changes, Edit, LoadedMap, Mark, Source};
use super::legend::{Entry, Legend, spelling};
use crate::node::{Node, Reader};
use crate::vm::Call;
use snout_assets::Asset;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Rows {
    lines: Vec<String>,
    file: Option<Name>,
}

impl Rows {
    /// Editors trim trailing spaces and add blank lines unasked, so neither may count.
    pub fn from_file(asset: &Asset) -> Result<Self> {
        let text = asset.pack.read_text(&asset.path)?;
        let file: Name = asset.pack.display(&asset.path).into();
        let lines = text.trim_end_matches([' ', '\t', '\r', '\n']).lines().take(snout_sim::limits::MAP_SIDE + 1);
        let lines: Vec<String> = lines.map(|line| line.trim_end_matches([' ', '\t']).to_owned()).collect();
        if lines.is_empty() {
            return Err(Error::new("the map is empty").at(Place { file, line: 1 }));
        }
        Ok(Self { lines, file: Some(file) })
    }

    pub fn from_list(node: &Node) -> Result<Self> {
        let mut lines: Vec<String> =
            node.list()?.iter().map(|row| Ok(row.text()?.to_string())).collect::<Result<_>>()?;
        while lines.pop_if(|line| line.is_empty()).is_some() {}
        Ok(Self { lines, file: None })
    }

    /// The characters of a row, then spaces without end.
    fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        let line = self.lines.get(row).map_or("", String::as_str);
        // Finding where characters end is slow, and in ASCII needless.
        let (ascii, other) = if line.is_ascii() { (line, "") } else { ("", line) };
        (0..ascii.len()).map(|index| &ascii[index..=index]).chain(other.graphemes(true)).chain(std::iter::repeat(" "))
    }

    fn blank_map(&self, options: &Node) -> Result<Map> {
        let width = |line: &String| if line.is_ascii() { line.len() } else { line.graphemes(true).count() };
        super::blank(options, self.lines.iter().map(width).max().unwrap_or(0), self.lines.len())
    }

    fn entry<'a>(&self, legend: &'a Legend, character: &str, cell: Cell) -> Result<&'a Entry> {
        legend.get(character).ok_or_else(|| {
            let place = self.file.clone().map(|file| Place { file, line: cell.y as u32 + 1 });
            legend.unknown(character, cell.x as usize, cell.y as usize).at(place)
        })
    }
}

/// What is remembered of the map in play, to compare its file with.
#[derive(Clone)]
pub(super) struct TextMap {
    options: Node,
    /// The table that they were read from. If top-level code made it, reloads keep it up to date.
    table: mlua::Value,
    rows: Rows,
    legend_may_be_stale: bool,
}

/// Entities are alike if the same character stands for them.
fn likeness(character: &str) -> u64 {
    xxh3_64(spelling(character).as_bytes())
}

fn arrival(entry: &Entry, character: &str, position: DVec2) -> Option<Arrival> {
    let placement = Placement { position, ..entry.spawn.clone()? };
    Some(Arrival { placement, likeness: likeness(character) })
}

impl TextMap {
    pub(super) fn load(call: Call, options: Node, rows: Rows) -> Result<()> {
        let defs = call.rt.defs();
        let (legend, mut map) = (Legend::read(call, &defs, &options)?, rows.blank_map(&options)?);
        call.rt.watchdog.allow_for_cells(map.cell_count());
        let mut arrivals = Vec::new();
        let floor_is_plain = legend.get(" ").is_some_and(|floor| floor.tile == TileId::EMPTY && floor.spawn.is_none());
        for row in 0..if floor_is_plain { rows.lines.len() } else { map.rows() } {
            for (col, character) in rows.row(row).take(map.cols()).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                let entry = rows.entry(&legend, character, cell)?;
                map.set(cell, entry.tile)?;
                // One more than fits is enough to fail with.
                if entry.spawn.is_some() && arrivals.len() <= snout_sim::limits::ENTITIES {
                    arrivals.extend(arrival(entry, character, map.center(cell)));
                }
            }
        }
        let table = call.mlua(1)?;
        let source =
            rows.file.is_some().then(|| Source::Text(Self { options, table, rows, legend_may_be_stale: false }));
        LoadedMap::start(call, &defs, map, source, None, &arrivals)
    }

    fn legend(&self, call: Call, defs: &Defs) -> Result<Legend> {
        call.push_mlua(&self.table)?;
        let options = Reader::default().read(call, -1, "map.load", Some(("fields", 3)));
        call.pop(1);
        Legend::read(call, defs, &options?).map_err(|error| error.at(self.options.origin()))
    }

    fn advise(&self, mut error: Error) -> Error {
        if self.legend_may_be_stale {
            error.message.push_str("; a legend edited inside a callback applies when the map is next loaded");
        }
        error
    }

    /// Reads the file again.
    pub fn compare(&mut self, call: Call, defs: &Defs, scripts_changed: bool) -> Result<Option<Edit>> {
        self.legend_may_be_stale |= scripts_changed;
        let file = self.options.get("file").expect("only a file's map is remembered");
        let rows = Rows::from_file(&Asset::find(&call.rt.packs, file.text()?)?)?;
        if rows == self.rows {
            return Ok(None);
        }
        let legend = self.legend(call, defs).map_err(|error| self.advise(error))?;
        let resized = rows.blank_map(&self.options)?;
        let old_size = self.rows.blank_map(&self.options)?.size();
        let size = old_size.max(resized.size());
        let (mut tiles, mut gone, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        for row in 0..size.y as usize {
            for (col, (from, to)) in self.rows.row(row).zip(rows.row(row)).take(size.x as usize).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                if spelling(from) == spelling(to) && cell.cmplt(old_size).all() {
                    continue;
                }
                gone.push(Mark::new(resized.center(cell), likeness(from)));
                if cell.cmplt(resized.size()).all() {
                    let entry = rows.entry(&legend, to, cell).map_err(|error| self.advise(error))?;
                    tiles.push((cell, entry.tile));
                    arrivals.extend(arrival(entry, to, resized.center(cell)));
                }
            }
        }
        let source = Source::Text(Self { options: self.options.clone(), table: self.table.clone(), rows, ..*self });
        let changes = Changes { source, resized, scenery: None, tiles, gone, arrivals };
        Ok(Some(Edit { changes: Some(changes), notes: Vec::new() }))
    }
}
