//! Tilesets, and the global tile ids (GIDs) by which cells and objects refer to their tiles.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2};
use snout_gfx::Color;
use snout_sim::{Error, Result};

use super::property::{self, Properties};
use crate::maps::tiled::limits;
use crate::maps::tiled::syntax::Element;
use crate::pack;

#[derive(Default)]
pub struct Tileset {
    pub name: String,
    /// Why its file can't be found, which matters only if the map uses its tiles.
    pub absence: Option<Error>,
    /// `None` for a collection, in which each tile has its own image.
    pub atlas: Option<Atlas>,
    pub draw_offset: DVec2,
    /// Where the anchor of a tile object is, as a share of its size.
    pub object_anchor: DVec2,
    /// Whether its tiles are scaled to the map's grid.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
    /// Only those that the file says something about, by id.
    pub tiles: BTreeMap<u32, TileData>,
}

/// One image that holds a grid of tiles. As in Tiled, the image decides how many: it may have grown since the
/// tileset's counts were written.
pub struct Atlas {
    pub image: ImageRef,
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
}

pub struct TileData {
    pub class: String,
    pub image: Option<ImageRef>,
    /// The part of its image that it shows. A size of zero means all of it.
    pub corner: UVec2,
    pub size: UVec2,
    /// Tile ids, each with its milliseconds.
    pub animation: Vec<(u32, u32)>,
    pub properties: Properties,
}

pub struct ImageRef {
    /// From `assets/`.
    pub name: String,
    pub transparent: Option<Color>,
}

/// Tiled swaps x and y first, and then flips.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flips {
    pub x: bool,
    pub y: bool,
    pub diagonal: bool,
}

/// A tile as a cell or an object shows it. Its tileset may not have that id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileRef {
    /// An index into the document's tilesets.
    pub tileset: usize,
    pub id: u32,
    pub flips: Flips,
}

/// The first GID and the index of each tileset of one file, in order of GID.
pub struct GidTable(Vec<(u32, usize)>);

const OBJECT_ANCHORS: [(&str, DVec2); 10] = [
    ("unspecified", DVec2::new(0.0, 1.0)),
    ("topleft", DVec2::new(0.0, 0.0)),
    ("top", DVec2::new(0.5, 0.0)),
    ("topright", DVec2::new(1.0, 0.0)),
    ("left", DVec2::new(0.0, 0.5)),
    ("center", DVec2::new(0.5, 0.5)),
    ("right", DVec2::new(1.0, 0.5)),
    ("bottomleft", DVec2::new(0.0, 1.0)),
    ("bottom", DVec2::new(0.5, 1.0)),
    ("bottomright", DVec2::new(1.0, 1.0)),
];

impl Tileset {
    /// `file` is the name of the file that it is in.
    pub(super) fn read(tileset: &Element, file: &str) -> Result<Self> {
        let atlas = |image: &Element| -> Result<Atlas> {
            Ok(Atlas {
                image: ImageRef::read(image, file)?,
                tile_size: tile_size(tileset)?,
                margin: tileset.integer("margin")?.unwrap_or(0),
                spacing: tileset.integer("spacing")?.unwrap_or(0),
            })
        };
        let tiles = tileset.all("tile").map(|tile| Ok((tile.required("id")?, TileData::read(tile, file)?)));
        Ok(Self {
            name: tileset.get("name").unwrap_or_default().to_owned(),
            absence: None,
            atlas: ImageRef::of(tileset).map(atlas).transpose()?,
            draw_offset: tileset
                .child("tileoffset")
                .map_or(Ok(DVec2::ZERO), |it| it.vector(["x", "y"], DVec2::ZERO))?,
            object_anchor: tileset.choice("objectalignment", &OBJECT_ANCHORS)?,
            fits_grid: tileset.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_aspect: tileset.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
            tiles: tiles.collect::<Result<_>>()?,
        })
    }
}

impl TileData {
    fn read(tile: &Element, file: &str) -> Result<Self> {
        let pixels = |key| tile.integer(key).map(Option::unwrap_or_default);
        let frames = tile.all("animation").flat_map(|animation| animation.all("frame"));
        Ok(Self {
            class: tile.class().unwrap_or_default().to_owned(),
            image: ImageRef::of(tile).map(|image| ImageRef::read(image, file)).transpose()?,
            corner: UVec2::new(pixels("x")?, pixels("y")?),
            size: UVec2::new(pixels("width")?, pixels("height")?),
            animation: frames
                .map(|it| Ok((it.required("tileid")?, it.required("duration")?)))
                .collect::<Result<_>>()?,
            properties: property::read_all(tile)?,
        })
    }
}

impl ImageRef {
    /// An owner's image element, unless no image has been chosen for it yet.
    pub(super) fn of<'a>(owner: &'a Element) -> Option<&'a Element<'a>> {
        owner.child("image").filter(|image| image.non_empty("source").is_some() || image.child("data").is_some())
    }

    pub(super) fn read(image: &Element, file: &str) -> Result<Self> {
        let source = image.get("source").ok_or_else(|| image.error("an image must be a file of its own, not embedded"));
        Ok(Self { name: relative_to(file, source?), transparent: image.color("trans")? })
    }
}

impl TileRef {
    pub fn unflipped(self) -> Self {
        Self { flips: Flips::default(), ..self }
    }
}

impl GidTable {
    pub(super) fn new(mut entries: Vec<(u32, usize)>) -> Self {
        entries.sort_by_key(|(first, _)| *first);
        Self(entries)
    }

    /// `None` for an empty cell, and for a GID that comes before every tileset.
    pub fn tile(&self, gid: u32) -> Option<TileRef> {
        // The top three bits are flips, and the fourth only turns hexagons.
        let number = Some(gid & 0x0fff_ffff).filter(|number| *number != 0)?;
        let (first, tileset) = *self.0[..self.0.partition_point(|(first, _)| *first <= number)].last()?;
        let [x, y, diagonal] = [31, 30, 29].map(|bit| gid >> bit & 1 != 0);
        Some(TileRef { tileset, id: number - first, flips: Flips { x, y, diagonal } })
    }
}

/// Of a map or a tileset, in pixels.
pub(super) fn tile_size(owner: &Element) -> Result<UVec2> {
    let size = UVec2::new(owner.required("tilewidth")?, owner.required("tileheight")?);
    if size.min_element() == 0 || f64::from(size.max_element()) > limits::QUANTITY {
        return Err(owner.error("a tile must be from 1 to 1e9 pixels wide and high"));
    }
    Ok(size)
}

/// The asset that a path in `file` leads to. An absolute path stays absolute, for the pack to refuse.
pub(super) fn relative_to(file: &str, path: &str) -> String {
    let (folder, path) = (pack::parent(file), path.replace('\\', "/"));
    if path.starts_with('/') { path } else { pack::join(folder, &path) }
}
