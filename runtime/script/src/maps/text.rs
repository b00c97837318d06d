//! Maps drawn in text, and what happens to one when its file is edited during play.

use rustc_hash::FxHashMap;
use snout_core::controller::{self, Placement};
use snout_core::defs::{Builtin, Defs};
use snout_core::map::{Cell, Map};
use snout_core::{EntityId, Error, Name, Place, Result, TileId};
use unicode_segmentation::UnicodeSegmentation;

use super::legend::{Entry, Legend, spelling};
use crate::assets::Asset;
use crate::node::Node;
use crate::vm::Call;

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
        let lines = text.trim_end_matches([' ', '\t', '\r', '\n']).lines().take(snout_core::limits::MAP_SIDE + 1);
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
pub(crate) struct TextMap {
    options: Node,
    rows: Rows,
    /// The entities that came with it, by their cells.
    spawned: FxHashMap<Cell, EntityId>,
    legend_may_be_stale: bool,
}

/// The cells that an edit of the file has changed, checked and ready to apply.
pub(crate) struct Edit {
    rows: Rows,
    resized: Map,
    changes: Vec<Change>,
    pub notes: Vec<String>,
}

struct Change {
    cell: Cell,
    entry: Entry,
    from: String,
    to: String,
}

impl TextMap {
    pub(super) fn load(call: Call, options: Node, rows: Rows) -> Result<()> {
        let defs = call.rt.defs();
        let (legend, mut map) = (Legend::read(call, &defs, &options)?, rows.blank_map(&options)?);
        call.rt.watchdog.allow_for_cells(map.cell_count());
        let (mut placements, mut cells) = (Vec::new(), Vec::new());
        let floor_is_plain = legend.get(" ").is_some_and(|floor| floor.tile == TileId::EMPTY && floor.spawn.is_none());
        for row in 0..if floor_is_plain { rows.lines.len() } else { map.rows() } {
            for (col, character) in rows.row(row).take(map.cols()).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                let entry = rows.entry(&legend, character, cell)?;
                map.set(cell, entry.tile)?;
                // One more than fits is enough to fail with.
                if let Some(spawn) = entry.spawn.as_ref().filter(|_| placements.len() <= snout_core::limits::ENTITIES) {
                    placements.push(Placement { position: map.center(cell), ..spawn.clone() });
                    cells.push(cell);
                }
            }
        }
        let from_file = rows.file.is_some();
        call.rt.map.replace(from_file.then(|| Self {
            options,
            rows,
            spawned: FxHashMap::default(),
            legend_may_be_stale: false,
        }));
        let spawned = controller::load_map(&call, &defs, map, &placements)?;
        // A handler may have loaded another map by now, and these entities would be gone.
        let world = call.rt.world.borrow();
        let living = cells.into_iter().zip(spawned).filter(|(_, id)| world.entities.find_alive(*id).is_some());
        if let Some(loaded) = &mut *call.rt.map.borrow_mut() {
            loaded.spawned.extend(living);
        }
        Ok(())
    }

    /// Reads the file again. The legend is the one that the map was loaded with, so if the scripts
    /// have changed since, a character that it lacks may be right, and waits for the next load.
    pub fn compare(&mut self, call: Call, defs: &Defs, scripts_changed: bool) -> Result<Option<Edit>> {
        self.legend_may_be_stale |= scripts_changed;
        let file = self.options.get("file").expect("only a file's map is remembered");
        let rows = Rows::from_file(&Asset::find(&call.rt.packs, file.text()?)?)?;
        if rows == self.rows {
            return Ok(None);
        }
        let (legend, resized) = (Legend::read(call, defs, &self.options)?, rows.blank_map(&self.options)?);
        snout_core::scent::check_size(resized.cell_count(), &defs.scents)?;
        let old_size = self.rows.blank_map(&self.options)?.size();
        let size = old_size.max(resized.size());
        let (mut changes, mut notes) = (Vec::new(), Vec::new());
        for row in 0..size.y as usize {
            for (col, (from, to)) in self.rows.row(row).zip(rows.row(row)).take(size.x as usize).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                if spelling(from) == spelling(to) && cell.cmplt(old_size).all() {
                    continue;
                }
                match rows.entry(&legend, to, cell) {
                    Ok(entry) => {
                        changes.push(Change { cell, entry: entry.clone(), from: from.to_owned(), to: to.to_owned() })
                    }
                    Err(error) if !self.legend_may_be_stale => return Err(error),
                    Err(error) if notes.is_empty() => {
                        notes.push(format!("{error}; a new legend applies when the map is next loaded"))
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(Some(Edit { rows, resized, changes, notes }))
    }
}

impl Edit {
    /// Changes the edited cells. An entity whose character has moved goes with it, one whose character
    /// is gone is despawned, and a new character spawns one.
    pub fn apply(self, call: Call, defs: &Defs) -> Result<()> {
        let Some(mut loaded) = call.rt.map.take() else { return Ok(()) };
        let mut world = call.rt.world.borrow_mut();
        world.resize_map(self.resized);
        let orphan = |change: &Change| Some((change.from.clone(), loaded.spawned.remove(&change.cell)?));
        let mut orphans: Vec<(String, EntityId)> = self.changes.iter().filter_map(orphan).collect();
        let mut newcomers = Vec::new();
        let size = world.map.size();
        for Change { cell, entry, to, .. } in self.changes.into_iter().filter(|change| change.cell.cmplt(size).all()) {
            world.map.set(cell, entry.tile)?;
            let (Some(spawn), position) = (entry.spawn, world.map.center(cell)) else { continue };
            let Some(index) = orphans.iter().position(|(character, _)| *character == to) else {
                newcomers.push((cell, Placement { position, ..spawn }));
                continue;
            };
            let (_, id) = orphans.remove(index);
            loaded.spawned.insert(cell, id);
            if let Some(row) = world.entities.find_alive(id) {
                world.set_builtin(row, Builtin::X, position.x)?;
                world.set_builtin(row, Builtin::Y, position.y)?;
            }
        }
        drop(world);
        call.rt.map.replace(Some(TextMap { rows: self.rows, ..loaded }));
        orphans.into_iter().try_for_each(|(_, id)| controller::despawn(&call, defs, id))?;
        for (cell, placement) in newcomers {
            let id = placement.spawn(&call, defs)?;
            call.rt.map.borrow_mut().iter_mut().for_each(|loaded| _ = loaded.spawned.insert(cell, id));
        }
        Ok(())
    }
}
