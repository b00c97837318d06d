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
use snout_sim::{Name, Result, TileId};

use super::changes::Changes;
use super::spawn::{Spawn, SpawnKey};
use crate::pack::{self, extension};
use document::{Document, TextHashes};
pub use level::{Context, EntitySetup, Level};

pub fn is_map(name: &str) -> bool {
    matches!(&*extension(name), "tmx" | "tmj" | "json")
}

/// What is kept of a loaded map, to compare its files with later.
#[derive(Clone)]
pub struct TiledMap {
    name: Name,
    wraps: bool,
    origin: Cell,
    text_hashes: TextHashes,
    images: BTreeMap<String, Arc<Image>>,
    /// In spawn order.
    pub entities: Vec<(SpawnKey, EntitySetup)>,
}

/// The result of reading a map's files again.
pub struct Revision {
    /// `None` if nothing can change until the map is next loaded.
    pub update: Option<(TiledMap, Changes)>,
    /// Says what has to wait until then.
    pub note: Option<String>,
    /// As [`Level::layer_cells`].
    pub layer_cells: usize,
}

impl TiledMap {
    pub fn load(cx: Context, name: &Name, wraps: bool) -> Result<(Self, Level)> {
        Self::read(cx, name, wraps, None)
    }

    fn read(cx: Context, name: &Name, wraps: bool, origin: Option<Cell>) -> Result<(Self, Level)> {
        let document = Document::read(cx.packs, name)?;
        let level = level::build(cx, &document, pack::parent(name), wraps, origin);
        let mut level = level.map_err(|error| document.locate(document.offset, error))?;
        let loaded = Self {
            name: name.clone(),
            wraps,
            origin: level.origin,
            text_hashes: document.text_hashes,
            images: std::mem::take(&mut level.images),
            entities: level.spawns.iter().map(Spawn::key).zip(std::mem::take(&mut level.setups)).collect(),
        };
        Ok((loaded, level))
    }

    /// Whether its files and images are all as they were when it was read.
    pub fn is_current(&self, cx: &mut Context) -> bool {
        let mut is_same = |name, old| cx.assets.image(cx.packs, name).is_ok_and(|new| Arc::ptr_eq(old, &new));
        self.images.iter().all(|(name, old)| is_same(name, old)) && self.text_hashes.are_current(cx.packs)
    }

    /// `old` is the map in play, and `authored` holds its tiles as the file had them.
    pub fn revise(&self, cx: Context, old: &Map, authored: &[TileId]) -> Result<Revision> {
        let (new, Level { map, scenery, spawns: mut added, is_cropped, layer_cells, .. }) =
            Self::read(cx, &self.name, self.wraps, Some(self.origin))?;
        let later = |what: &str| format!("{}: {what} when the map is next loaded", self.name);
        if map.tile_size() != old.tile_size() {
            return Ok(Revision { update: None, note: Some(later("a new size of tile applies")), layer_cells });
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
        Ok(Revision { update: Some((new, changes)), note, layer_cells })
    }

    fn keys(&self) -> impl Iterator<Item = SpawnKey> {
        self.entities.iter().map(|(key, _)| *key)
    }
}
