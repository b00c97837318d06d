//! A Tiled map with its tilesets and templates, as plain data that knows nothing of the game.
//!
//! Reading checks every number and size, applies templates and flattens groups, so later code can trust what it gets.

mod cells;
mod files;
mod layer;
mod object;
mod project;
mod property;
mod tileset;

use glam::{BVec2, DVec2};
use snout_gfx::Color;
use snout_sim::map::Cell;
use snout_sim::{Error, Result};

use super::syntax::{self, TextFile};
use crate::pack::Pack;
pub(super) use cells::Cells;
use files::Files;
pub(super) use files::TextHashes;
use layer::LayerReader;
pub(super) use layer::{Layer, LayerContent, LayerSettings};
pub(super) use object::{Object, Shape};
pub(super) use project::Project;
pub(super) use property::{Properties, Property};
pub(super) use tileset::{Flips, GidTable, ImageRef, TileData, TileRef, Tileset};

pub(super) struct Document {
    file: TextFile,
    /// Where the map's element is in its file.
    pub offset: usize,
    /// In cells, or `None` if it is infinite.
    size: Option<Cell>,
    pub tile_size: DVec2,
    pub background: Option<Color>,
    pub parallax_origin: DVec2,
    /// Whether columns, and rows, are drawn from the last to the first.
    pub draws_backwards: BVec2,
    /// The map's own, then those of its templates.
    pub tilesets: Vec<Tileset>,
    pub gids: GidTable,
    /// From the back to the front.
    pub layers: Vec<Layer>,
    pub class: String,
    pub properties: Properties,
    pub project: Project,
    pub warnings: Vec<Error>,
    pub text_hashes: TextHashes,
}

const RENDER_ORDERS: [(&str, BVec2); 4] = [
    ("right-down", BVec2::new(false, false)),
    ("right-up", BVec2::new(false, true)),
    ("left-down", BVec2::new(true, false)),
    ("left-up", BVec2::new(true, true)),
];

impl Document {
    pub fn read(packs: &[Pack], name: &str) -> Result<Self> {
        let mut files = Files::new(packs);
        let file = files.text(name)?;
        let map = syntax::parse(&file, "map")?;
        if let Some(other) = map.get("orientation").filter(|it| *it != "orthogonal") {
            return Err(map.error(format!("this map is {other:.40}, and only orthogonal maps are supported")));
        }
        let tile_size = tileset::tile_size(&map)?.as_dvec2();
        let size = if map.flag("infinite", false)? { None } else { Some(cells::size(&map)?) };
        let gids = files.gid_table(&map, name)?;
        let layers = LayerReader::new(&mut files, name, &gids, size.is_none()).read(&map)?;
        Ok(Self {
            offset: map.offset,
            size,
            tile_size,
            background: map.color("backgroundcolor")?,
            // Tiled's editor adds this to the middle of its view, though its manual says that it subtracts.
            parallax_origin: -map.vector(["parallaxoriginx", "parallaxoriginy"], DVec2::ZERO)?,
            draws_backwards: map.choice("renderorder", &RENDER_ORDERS).unwrap_or_default(),
            class: map.non_empty("class").unwrap_or_default().to_owned(),
            properties: property::read_all(&map)?,
            project: Project::read(&mut files, name)?,
            warnings: files.warnings,
            tilesets: files.tilesets,
            gids,
            layers,
            text_hashes: files.hashes,
            file,
        })
    }

    /// Gives an error the line of the map's file that a byte is on.
    pub fn locate(&self, offset: usize, error: Error) -> Error {
        self.file.locate(offset, error)
    }

    /// What a tile's tileset says about it, if anything.
    pub fn tile(&self, tile: TileRef) -> Option<&TileData> {
        self.tilesets[tile.tileset].tiles.get(&tile.id)
    }

    pub fn tile_layers(&self) -> impl Iterator<Item = &Cells> {
        self.layers.iter().filter_map(|layer| match &layer.content {
            LayerContent::Cells(cells) => Some(cells),
            _ => None,
        })
    }

    /// The first cell that the map covers, and the one past its last. An infinite map covers its tiles and the
    /// cell 0, 0, so that it keeps Tiled's coordinates unless some of those are negative.
    pub fn bounds(&self) -> [Cell; 2] {
        if let Some(size) = self.size {
            return [Cell::ZERO, size];
        }
        let cells = self.tile_layers().flat_map(Cells::iter);
        cells.fold([Cell::ZERO, Cell::ONE], |[low, high], (cell, _)| [low.min(cell), high.max(cell + 1)])
    }
}
