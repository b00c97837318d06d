//! Cuts a map's stamps out of its tilesets: one for each tile in use, at each flip and size.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, U64Vec2, UVec2};
use rustc_hash::FxHashMap;
use snout_gfx::scenery::{Stamp, StampId};
use snout_gfx::{Color, Image, Sheet};
use snout_sim::defs::Animation;
use snout_sim::{Result, bail};

use super::gaps::{Gap, Gaps};
use crate::animation::timed_animation;
use crate::cache::Assets;
use crate::maps::tiled::document::{Document, Flips, ImageRef, TileData, TileRef};
use crate::maps::tiled::limits;
use crate::pack::Pack;

/// A rectangle of an image.
struct Region {
    image: Arc<Image>,
    corner: UVec2,
    size: UVec2,
    transparent: Option<Color>,
}

pub(super) struct Stamps<'a> {
    document: &'a Document,
    packs: &'a [Pack],
    assets: &'a mut Assets,
    gaps: &'a Gaps,
    pub all: Vec<Stamp>,
    /// The images that they were cut from, by name.
    pub images: BTreeMap<String, Arc<Image>>,
    /// By tile, size and [`Stamp::is_tile`].
    ids: FxHashMap<(TileRef, Option<UVec2>, bool), StampId>,
    pixels: u64,
}

impl<'a> Stamps<'a> {
    pub fn new(document: &'a Document, packs: &'a [Pack], assets: &'a mut Assets, gaps: &'a Gaps) -> Self {
        let (all, images, ids) = Default::default();
        Self { document, packs, assets, gaps, all, images, ids, pixels: 0 }
    }

    pub fn get(&self, id: StampId) -> &Stamp {
        &self.all[id as usize]
    }

    /// `is_tile` says whether it shows one of the game's tiles, and not decoration.
    pub fn for_cell(&mut self, tile: TileRef, is_tile: bool) -> Result<StampId> {
        let fits_grid = self.document.tilesets[tile.tileset].fits_grid;
        self.stamp(tile, fits_grid.then_some(self.document.tile_size), is_tile)
    }

    pub fn for_object(&mut self, tile: TileRef, size: DVec2) -> Result<StampId> {
        self.stamp(tile, Some(size), false)
    }

    pub fn natural_size(&mut self, tile: TileRef) -> Result<DVec2> {
        Ok(self.tile_region(tile.tileset, tile.id)?.size.as_dvec2())
    }

    pub fn backdrop(&mut self, source: &ImageRef) -> Result<Sheet> {
        let region = self.whole_image(source)?;
        if region.transparent.is_none() {
            Sheet::new(region.image, None)
        } else {
            self.cut(region.size, Flips::default(), &[region])
        }
    }

    /// The tile is scaled to fit `bounds`, if there are any.
    fn stamp(&mut self, tile: TileRef, bounds: Option<DVec2>, is_tile: bool) -> Result<StampId> {
        let rounded = |size: DVec2| size.round().max(DVec2::ONE).as_uvec2();
        let key = (tile, bounds.map(rounded), is_tile);
        if let Some(id) = self.ids.get(&key) {
            return Ok(*id);
        }
        let (tileset, natural) = (&self.document.tilesets[tile.tileset], self.natural_size(tile)?);
        let bounds = bounds.map_or(natural, |bounds| rounded(bounds).as_dvec2());
        let mut scale = bounds / natural;
        if tileset.keeps_aspect {
            scale = DVec2::splat(scale.min_element());
        }
        let frames = self.document.tile(tile).map_or(&[][..], |data| &data.animation);
        let (ids, animation) = animation(frames).map_or((vec![tile.id], None), |(ids, it)| (ids, Some(it)));
        let regions: Vec<Region> =
            ids.into_iter().map(|id| self.tile_region(tile.tileset, id)).collect::<Result<_>>()?;
        let size = rounded(natural * scale);
        let sheet = self.cut(size, tile.flips, &regions)?;
        let padding = (bounds - size.as_dvec2()) / 2.0;
        let offset = tileset.draw_offset * scale + DVec2::new(padding.x, -padding.y - f64::from(sheet.frame_size().y));
        self.all.push(Stamp { sheet, animation, offset, is_tile });
        Ok(*self.ids.entry(key).or_insert(self.all.len() as StampId - 1))
    }

    fn whole_image(&mut self, source: &ImageRef) -> Result<Region> {
        let image = self.assets.image(self.packs, &source.name)?;
        self.images.insert(source.name.clone(), Arc::clone(&image));
        let size = image.frame_size().unwrap_or(image.size());
        Ok(Region { image, corner: UVec2::ZERO, size, transparent: source.transparent })
    }

    /// A tile that its tileset has lost is a clear pixel.
    fn tile_region(&mut self, tileset: usize, id: u32) -> Result<Region> {
        Ok(self.find_tile(tileset, id)?.unwrap_or_else(|| {
            self.gaps.add(Gap::Tile(tileset, id));
            let image = Arc::new(Image::from_pixels(UVec2::ONE, vec![Color::default()]));
            Region { image, corner: UVec2::ZERO, size: UVec2::ONE, transparent: None }
        }))
    }

    fn find_tile(&mut self, tileset: usize, id: u32) -> Result<Option<Region>> {
        let tileset = &self.document.tilesets[tileset];
        if let Some(error) = &tileset.absence {
            return Err(error.clone());
        }
        let (whole, corner, size) = if let Some(atlas) = &tileset.atlas {
            let (whole, size) = (self.whole_image(&atlas.image)?, atlas.tile_size.as_u64vec2());
            let (margin, spacing) = (U64Vec2::splat(atlas.margin.into()), u64::from(atlas.spacing));
            let grid = (whole.size.as_u64vec2() + spacing).saturating_sub(margin) / (size + spacing);
            let Some(id) = Some(u64::from(id)).filter(|id| *id < grid.element_product()) else { return Ok(None) };
            (whole, margin + U64Vec2::new(id % grid.x, id / grid.x) * (size + spacing), size)
        } else {
            let Some(tile @ TileData { image: Some(image), .. }) = tileset.tiles.get(&id) else { return Ok(None) };
            let whole = self.whole_image(image)?;
            let size = if tile.size.min_element() == 0 { whole.size } else { tile.size };
            (whole, tile.corner.as_u64vec2(), size.as_u64vec2())
        };
        // An image may have shrunk since its tile was described.
        let size = size.min(whole.size.as_u64vec2().saturating_sub(corner));
        Ok((size.min_element() > 0).then(|| Region { corner: corner.as_uvec2(), size: size.as_uvec2(), ..whole }))
    }

    /// A sheet with a frame for each region, stretched to `size` and then flipped.
    fn cut(&mut self, size: UVec2, flips: Flips, regions: &[Region]) -> Result<Sheet> {
        // A stamp has an overhead, however small it is.
        const MIN_PIXELS: u64 = 64;
        Image::check_size(size)?;
        self.pixels += u64::from(size.element_product()).max(MIN_PIXELS) * regions.len() as u64;
        if self.pixels > limits::STAMP_PIXELS {
            bail!("the map's tiles are too large: the limit is {} pixels in all", limits::STAMP_PIXELS);
        }
        let swapped = |it: UVec2| if flips.diagonal { UVec2::new(it.y, it.x) } else { it };
        let frame = swapped(size);
        let mut pixels = Vec::with_capacity(frame.element_product() as usize * regions.len());
        for region in regions {
            for (x, y) in (0..frame.y).flat_map(|y| (0..frame.x).map(move |x| (x, y))) {
                let unflipped =
                    UVec2::new(if flips.x { frame.x - 1 - x } else { x }, if flips.y { frame.y - 1 - y } else { y });
                let at = region.corner + (swapped(unflipped) * 2 + 1) * region.size / (size * 2);
                let pixel = region.image.pixels()[(at.y * region.image.size().x + at.x) as usize];
                pixels.push(if Some(pixel) == region.transparent { Color::default() } else { pixel });
            }
        }
        Sheet::new(Arc::new(Image::from_pixels(frame.with_y(frame.y * regions.len() as u32), pixels)), Some(frame))
    }
}

/// The tiles that an animation shows, and their times. As in Tiled, it stops at a frame of no duration.
fn animation(frames: &[(u32, u32)]) -> Option<(Vec<u32>, Animation)> {
    let stop = frames.iter().position(|(_, milliseconds)| *milliseconds == 0);
    let frames = &frames[..stop.map_or(frames.len(), |stop| stop + 1)];
    let timed = (0..).zip(frames).map(|(index, (_, milliseconds))| (index, *milliseconds));
    let ids = frames.iter().map(|(id, _)| *id).collect();
    (!frames.is_empty()).then(|| (ids, timed_animation("", timed, stop.is_none())))
}
