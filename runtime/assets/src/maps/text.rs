//! Maps drawn in text: a character for each cell, which a legend gives a meaning.

use snout_sim::controller::Placement;
use snout_sim::map::{Cell, Map};
use snout_sim::map_id::{MapId, Spot};
use snout_sim::{Error, Name, Place, Result, TileId, limits};
use unicode_segmentation::UnicodeSegmentation;
use xxhash_rust::xxh3::xxh3_64;

use super::changes::Changes;
use super::legend::{Legend, LegendEntry, normalized};
use super::spawn::{Orientation, Spawn, SpawnKey};
use crate::asset::{Asset, name_of};

#[derive(Clone, Default, PartialEq)]
pub struct Rows {
    lines: Vec<String>,
    file: Option<Name>,
    /// What the ids of its entities start with.
    name: Name,
}

impl Rows {
    /// Editors trim trailing spaces and add blank lines unasked, so neither may count.
    pub fn from_file(asset: &Asset) -> Result<Self> {
        let text = asset.pack.read_text(&asset.path)?;
        let file: Name = asset.pack.display(&asset.path).into();
        let lines = text.trim_end_matches([' ', '\t', '\r', '\n']).lines().take(limits::MAP_SIDE + 1);
        let lines: Vec<String> = lines.map(|line| line.trim_end_matches([' ', '\t']).to_owned()).collect();
        if lines.is_empty() {
            return Err(Error::new("the map is empty").at(Place { file, line: 1 }));
        }
        Ok(Self { lines, file: Some(file), name: name_of(&asset.path).into() })
    }

    pub fn from_lines(mut lines: Vec<String>) -> Self {
        while lines.pop_if(|line| line.is_empty()).is_some() {}
        let name = format!("{:016x}", xxh3_64(lines.join("\n").as_bytes())).into();
        Self { lines, file: None, name }
    }

    #[must_use]
    pub fn named(self, name: Option<Name>) -> Self {
        Self { name: name.unwrap_or(self.name), ..self }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        let width = |line: &String| if line.is_ascii() { line.len() } else { line.graphemes(true).count() };
        [self.lines.iter().map(width).max().unwrap_or(0), self.lines.len()]
    }

    /// Sets the tiles of a blank map that is at least this size, and returns its entities, row by row.
    pub fn fill(&self, map: &mut Map, legend: &Legend) -> Result<Vec<Spawn>> {
        let mut spawns = Vec::new();
        let space_is_empty = legend.get(" ").is_some_and(|space| space.tile == TileId::EMPTY && space.spawn.is_none());
        for row in 0..if space_is_empty { self.lines.len() } else { map.rows() } {
            for (col, character) in self.row(row).take(map.cols()).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                let entry = self.entry(legend, character, cell)?;
                map.set(cell, entry.tile)?;
                // Spawning fails at the limit, so the rest would only take memory.
                if entry.spawn.is_some() && spawns.len() <= limits::ENTITIES {
                    spawns.extend(self.spawn(entry, character, map, cell));
                }
            }
        }
        Ok(spawns)
    }

    /// How these rows differ from `old`, whose map was of `old_size`. `resized` is a blank map for these.
    pub fn changes_from(&self, old: &Self, old_size: Cell, resized: Map, legend: &Legend) -> Result<Changes> {
        let size = old_size.max(resized.size());
        let (mut tiles, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for row in 0..size.y as usize {
            for (col, (from, to)) in old.row(row).zip(self.row(row)).take(size.x as usize).enumerate() {
                let cell = Cell::new(col as i64, row as i64);
                if normalized(from) == normalized(to) && cell.cmplt(old_size).all() {
                    continue;
                }
                removed.push(SpawnKey::new(resized.center(cell), fingerprint(from)));
                if cell.cmplt(resized.size()).all() {
                    let entry = self.entry(legend, to, cell)?;
                    tiles.push((cell, entry.tile));
                    added.extend(self.spawn(entry, to, &resized, cell));
                }
            }
        }
        Ok(Changes { resized, scenery: None, tiles, removed, added })
    }

    /// The characters of a row, then spaces without end.
    fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        let line = self.lines.get(row).map_or("", String::as_str);
        // Grapheme segmentation is slow, and ASCII doesn't need it.
        let (ascii, other) = if line.is_ascii() { (line, "") } else { ("", line) };
        (0..ascii.len()).map(|index| &ascii[index..=index]).chain(other.graphemes(true)).chain(std::iter::repeat(" "))
    }

    fn spawn(&self, entry: &LegendEntry, character: &str, map: &Map, cell: Cell) -> Option<Spawn> {
        Some(Spawn {
            placement: Placement { position: map.center(cell), ..entry.spawn.clone()? },
            id: MapId { map: self.name.clone(), spot: Spot::Cell(cell.as_ivec2().into()) },
            orientation: Orientation::default(),
            fingerprint: fingerprint(character),
        })
    }

    fn entry<'a>(&self, legend: &'a Legend, character: &str, cell: Cell) -> Result<&'a LegendEntry> {
        legend.get(character).ok_or_else(|| {
            let place = self.file.clone().map(|file| Place { file, line: cell.y as u32 + 1 });
            legend.unknown(character, cell).at(place)
        })
    }
}

fn fingerprint(character: &str) -> u64 {
    xxh3_64(normalized(character).as_bytes())
}
