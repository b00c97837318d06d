//! Cuts a map's stamps out of its tilesets: one for each tile in use, at each flip and size.

use std::ptr;
use std::sync::Arc;

use glam::{DVec2, U64Vec2, UVec2};
use rustc_hash::FxHashMap;
use snout_gfx::scenery::{Stamp, StampId};
use snout_gfx::{Color, Image, Sheet};
use snout_sim::defs::Animation;
use snout_sim::{Error, Result, bail};
use tiled::{FillMode, TileRenderSize, Tileset};

use super::files::asset_name;
use super::limits;
use crate::runtime::Runtime;

/// Tiled swaps x and y first, and then flips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Flips {
    pub x: bool,
    pub y: bool,
    pub diagonal: bool,
}

/// A tile of a tileset, as a cell or an object shows it.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub set: &'a Tileset,
    pub id: u32,
    pub flips: Flips,
}

impl<'a> Shown<'a> {
    /// What the tileset says of it, if it says anything.
    pub fn tile(&self) -> Option<tiled::Tile<'a>> {
        self.set.get_tile(self.id)
    }
}

/// A rectangle of an image.
struct Patch {
    image: Arc<Image>,
    corner: UVec2,
    size: UVec2,
    transparent: Option<Color>,
}

pub(super) struct Art<'a> {
    rt: &'a Runtime,
    cell_size: DVec2,
    pub stamps: Vec<Stamp>,
    pub images: FxHashMap<String, Arc<Image>>,
    known: FxHashMap<(*const Tileset, u32, Flips, Option<UVec2>, bool), StampId>,
    pixels: u64,
}

pub(super) fn color(color: tiled::Color) -> Color {
    Color::new([color.red, color.green, color.blue, color.alpha])
}

impl<'a> Art<'a> {
    pub fn new(rt: &'a Runtime, cell_size: DVec2) -> Self {
        Self { rt, cell_size, stamps: Vec::new(), images: FxHashMap::default(), known: FxHashMap::default(), pixels: 0 }
    }

    pub fn get(&self, id: StampId) -> &Stamp {
        &self.stamps[id as usize]
    }

    /// The stamp for a cell. `is_tile` says whether it pictures one of the game's tiles.
    pub fn of_cell(&mut self, shown: Shown, is_tile: bool) -> Result<StampId> {
        let fills_cell = shown.set.tile_render_size == TileRenderSize::Grid;
        self.stamp(shown, fills_cell.then_some(self.cell_size), is_tile)
    }

    pub fn of_object(&mut self, shown: Shown, size: DVec2) -> Result<StampId> {
        self.stamp(shown, Some(size), false)
    }

    pub fn natural_size(&mut self, shown: Shown) -> Result<DVec2> {
        Ok(self.patch(shown.set, shown.id)?.size.as_dvec2())
    }

    pub fn backdrop(&mut self, source: &tiled::Image) -> Result<Sheet> {
        let patch = self.whole(source)?;
        if patch.transparent.is_none() {
            Sheet::new(patch.image, None)
        } else {
            self.cut(patch.size, Flips::default(), &[patch])
        }
    }

    fn stamp(&mut self, shown: Shown, room: Option<DVec2>, is_tile: bool) -> Result<StampId> {
        let Shown { set, id, flips } = shown;
        let whole = |size: DVec2| size.round().max(DVec2::ONE).as_uvec2();
        let key = (ptr::from_ref(set), id, flips, room.map(whole), is_tile);
        if let Some(known) = self.known.get(&key) {
            return Ok(*known);
        }
        let natural = self.natural_size(shown)?;
        let room = room.map_or(natural, |room| whole(room).as_dvec2());
        let mut scale = room / natural;
        if set.fill_mode == FillMode::PreserveAspectFit {
            scale = DVec2::splat(scale.min_element());
        }
        let tile = shown.tile();
        let frames = tile.as_ref().and_then(|tile| tile.animation.as_deref()).unwrap_or_default();
        let (ids, animation) = animation(frames).map_or((vec![id], None), |(ids, animation)| (ids, Some(animation)));
        let patches: Vec<Patch> = ids.into_iter().map(|id| self.patch(set, id)).collect::<Result<_>>()?;
        let size = whole(natural * scale);
        let sheet = self.cut(size, flips, &patches)?;
        let slack = (room - size.as_dvec2()) / 2.0;
        let offset = DVec2::new(set.offset_x.into(), set.offset_y.into()) * scale
            + DVec2::new(slack.x, -slack.y - f64::from(sheet.frame_size().y));
        self.stamps.push(Stamp { sheet, animation, offset, is_tile });
        Ok(*self.known.entry(key).or_insert(self.stamps.len() as StampId - 1))
    }

    fn whole(&mut self, source: &tiled::Image) -> Result<Patch> {
        let name = asset_name(&source.source);
        let image = self.rt.assets.borrow_mut().image(&self.rt.packs, &name)?;
        self.images.insert(name, Arc::clone(&image));
        Ok(Patch {
            corner: UVec2::ZERO,
            size: image.frame_size().unwrap_or(image.size()),
            image,
            transparent: source.transparent_colour.map(color),
        })
    }

    fn patch(&mut self, set: &Tileset, id: u32) -> Result<Patch> {
        let missing = || Error::new(format!("the tileset \"{}\" has no tile {id}", set.name));
        let (patch, corner, size) = if let Some(source) = &set.image {
            let (patch, size) = (self.whole(source)?, UVec2::new(set.tile_width, set.tile_height).as_u64vec2());
            let (margin, spacing) = (U64Vec2::splat(set.margin.into()), u64::from(set.spacing));
            let grid = (patch.size.as_u64vec2() + spacing).saturating_sub(margin) / (size + spacing);
            let id = Some(u64::from(id)).filter(|id| *id < grid.element_product()).ok_or_else(missing)?;
            (patch, margin + U64Vec2::new(id % grid.x, id / grid.x) * (size + spacing), size)
        } else {
            let tile = set.get_tile(id).ok_or_else(missing)?;
            let (patch, part) =
                (self.whole(tile.image.as_ref().ok_or_else(missing)?)?, tile.image_rect.unwrap_or_default());
            let [corner, size] =
                [[part.x, part.y], [part.width, part.height]].map(|it| UVec2::from(it.map(i32::cast_unsigned)));
            let size = if size.min_element() == 0 { patch.size } else { size };
            (patch, corner.as_u64vec2(), size.as_u64vec2())
        };
        if (corner + size).cmpgt(patch.size.as_u64vec2()).any() {
            bail!("tile {id} of the tileset \"{}\" lies outside its image", set.name);
        }
        Ok(Patch { corner: corner.as_uvec2(), size: size.as_uvec2(), ..patch })
    }

    /// A sheet with a frame for each patch, stretched to `size` and then flipped.
    fn cut(&mut self, size: UVec2, flips: Flips, patches: &[Patch]) -> Result<Sheet> {
        // A stamp costs something however small it is.
        const LEAST_PIXELS: u64 = 64;
        Image::check_size(size)?;
        self.pixels += u64::from(size.element_product()).max(LEAST_PIXELS) * patches.len() as u64;
        if self.pixels > limits::STAMP_PIXELS {
            bail!("the map's tiles are too large: the limit is {} pixels in all", limits::STAMP_PIXELS);
        }
        let swapped = |it: UVec2| if flips.diagonal { UVec2::new(it.y, it.x) } else { it };
        let frame = swapped(size);
        let mut pixels = Vec::with_capacity(frame.element_product() as usize * patches.len());
        for patch in patches {
            for (x, y) in (0..frame.y).flat_map(|y| (0..frame.x).map(move |x| (x, y))) {
                let unflipped =
                    UVec2::new(if flips.x { frame.x - 1 - x } else { x }, if flips.y { frame.y - 1 - y } else { y });
                let at = patch.corner + (swapped(unflipped) * 2 + 1) * patch.size / (size * 2);
                let pixel = patch.image.pixels()[(at.y * patch.image.size().x + at.x) as usize];
                pixels.push(if Some(pixel) == patch.transparent { Color::default() } else { pixel });
            }
        }
        Sheet::new(Arc::new(Image::from_pixels(frame.with_y(frame.y * patches.len() as u32), pixels)), Some(frame))
    }
}

/// The tiles that an animation shows, and their times. As in Tiled, a frame of no length stays for good.
fn animation(frames: &[tiled::Frame]) -> Option<(Vec<u32>, Animation)> {
    let stop = frames.iter().position(|frame| frame.duration == 0);
    let frames = &frames[..stop.map_or(frames.len(), |stop| stop + 1)];
    let timed = (0..).zip(frames).map(|(index, frame)| (index, frame.duration));
    let animation = snout_assets::timed_animation("", timed, stop.is_none());
    (!frames.is_empty()).then(|| (frames.iter().map(|frame| frame.tile_id).collect(), animation))
}
