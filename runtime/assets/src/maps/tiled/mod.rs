//! Maps made in Tiled.
//!
//! `syntax` reads XML or JSON into a tree, `document` checks that and gives it types, and `level` turns the
//! document into tiles, entities and scenery. An edit is the difference between two levels.

mod document;
mod level;
mod limits;
mod syntax;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use snout_gfx::Image;
use snout_sim::map::{Cell, Map};
use snout_sim::{Error, Name, Result, TileId, Value};

use super::changes::Changes;
use super::spawn::{Spawn, SpawnKey};
use crate::asset::{FOLDER, name_of};
use crate::pack::{self, extension};
use document::{Document, TextHashes};
use level::Gap;
pub use level::{Context, EntitySetup, Level};

pub fn is_map(name: &str) -> bool {
    matches!(&*extension(name), "tmx" | "tmj" | "json" | "xml")
}

/// What is kept of a loaded map, to compare its files with later.
#[derive(Clone)]
pub struct TiledMap {
    pub name: Name,
    /// What the ids of its entities start with.
    id: Name,
    wraps: bool,
    origin: Cell,
    text_hashes: TextHashes,
    images: BTreeMap<String, Arc<Image>>,
    gaps: Vec<Gap>,
    /// A table, which scripts get copies of, or nil.
    pub properties: Value,
    /// In spawn order.
    pub entities: Vec<(SpawnKey, EntitySetup)>,
}

/// The result of reading a map's files again.
pub struct Revision {
    /// `None` if nothing can change until the map is next loaded.
    pub update: Option<(TiledMap, Changes)>,
    /// Says what has to wait until then.
    pub note: Option<String>,
    pub warnings: Vec<Error>,
    /// As [`Level::layer_cells`].
    pub layer_cells: usize,
}

impl TiledMap {
    /// The ids of its entities start with `id`, or else with the file's name.
    pub fn load(cx: Context, name: &Name, id: Option<Name>, wraps: bool) -> Result<(Self, Level)> {
        let own_id = name_of(&pack::normalize(FOLDER, name)?);
        Self::read(cx, name, &id.unwrap_or(own_id.into()), wraps, None)
    }

    fn read(cx: Context, name: &Name, id: &Name, wraps: bool, origin: Option<Cell>) -> Result<(Self, Level)> {
        let document = Document::read(cx.packs, name)?;
        let level = level::build(cx, &document, id, wraps, origin);
        let mut level = level.map_err(|error| document.locate(document.offset, error))?;
        let loaded = Self {
            name: name.clone(),
            id: id.clone(),
            gaps: std::mem::take(&mut level.gaps),
            properties: level.properties.clone(),
            wraps,
            origin: level.origin,
            text_hashes: document.text_hashes,
            images: std::mem::take(&mut level.images),
            entities: level.spawns.iter().map(Spawn::key).zip(std::mem::take(&mut level.setups)).collect(),
        };
        Ok((loaded, level))
    }

    /// Whether its files and images are all as they were when it was read, and the scripts define no more of it.
    pub fn is_current(&self, cx: &mut Context) -> bool {
        if self.gaps.iter().any(|gap| gap.is_filled(cx.defs)) {
            return false;
        }
        let mut is_same = |name, old| cx.assets.image(cx.packs, name).is_ok_and(|new| Arc::ptr_eq(old, &new));
        self.images.iter().all(|(name, old)| is_same(name, old)) && self.text_hashes.are_current(cx.packs)
    }

    /// `old` is the map in play, and `authored` holds its tiles as the file had them.
    pub fn revise(&self, cx: Context, old: &Map, authored: &[TileId]) -> Result<Revision> {
        let (new, Level { map, scenery, spawns: mut added, is_cropped, layer_cells, warnings, .. }) =
            Self::read(cx, &self.name, &self.id, self.wraps, Some(self.origin))?;
        let later = |what: &str| format!("{}: {what} when the map is next loaded", self.name);
        if map.tile_size() != old.tile_size() {
            return Ok(Revision {
                update: None,
                note: Some(later("a new size of tile applies")),
                warnings,
                layer_cells,
            });
        }
        let note = is_cropped.then(|| later("tiles beyond the top or left edge will appear"));
        let was = |cell: Cell| old.index(cell).filter(|_| cell.cmplt(old.size()).all()).and_then(|it| authored.get(it));
        let cells = map.tiles().iter().enumerate().map(|(index, tile)| (map.cell_of(index), *tile));
        let tiles = cells.filter(|(cell, tile)| was(*cell).unwrap_or(&TileId::EMPTY) != tile).collect();

        let [before, after] = [self, &new].map(|it| it.keys().collect::<FxHashSet<_>>());
        let removed = self.keys().filter(|key| !after.contains(key)).collect();
        added.retain(|spawn| !before.contains(&spawn.key()));
        let resized = Map::new(map.cols(), map.rows(), map.tile_size(), self.wraps)?;
        let changes = Changes { resized, scenery: Some(scenery), tiles, removed, added };
        Ok(Revision { update: Some((new, changes)), note, warnings, layer_cells })
    }

    fn keys(&self) -> impl Iterator<Item = SpawnKey> {
        self.entities.iter().map(|(key, _)| *key)
    }
}
