//! Maps made in Tiled.
//!
//! `files` reads a map's XML or JSON, which `vet` makes safe for the `tiled` crate to parse. `level`
//! turns the result into tiles, entities and scenery. An edit is the difference between two levels.

mod art;
mod element;
mod fields;
mod files;
mod json;
mod layers;
mod level;
mod limits;
mod objects;
mod vet;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_gfx::Image;
use snout_gfx::scenery::Scenery;
use snout_sim::defs::{Defs, find};
use snout_sim::map::{Cell, Map};
use snout_sim::{EntityId, FieldId, Name, Result, TileId, Value, World};

use super::edit::{Arrival, Changes, Edit, LoadedMap, Mark, Source};
use crate::node::Node;
use crate::vm::Call;
use files::Texts;
use level::{Level, Outfit};
use snout_assets::{Asset, extension};

pub(super) fn is_map(name: &str) -> bool {
    matches!(&*extension(name), "tmx" | "tmj" | "json")
}

/// What is remembered of the map in play. Its tiles as they were authored are in its scenery.
#[derive(Clone)]
pub(super) struct TiledMap {
    name: Name,
    wraps: bool,
    origin: Cell,
    texts: Texts,
    images: FxHashMap<String, Arc<Image>>,
    outfits: Vec<(Mark, Outfit)>,
}

impl TiledMap {
    pub fn load(call: Call, options: &Node, file: &Node) -> Result<()> {
        if let Some(unused) = ["size", "tile_size", "legend"].iter().find_map(|key| options.get(key)) {
            return Err(unused.error("a Tiled map says this itself: it takes only \"file\" and \"wrap\""));
        }
        file.resolve(|name| Asset::find(&call.rt.packs, name))?;
        let defs = call.rt.defs();
        let (this, Level { map, scenery, arrivals, .. }) =
            Self::read(call, &defs, file.text()?, options.flag("wrap")?, None)?;
        LoadedMap::start(call, &defs, map, Some(Source::Tiled(this)), Some(scenery), &arrivals)
    }

    fn read(call: Call, defs: &Defs, name: &Name, wraps: bool, origin: Option<Cell>) -> Result<(Self, Level)> {
        let parsed = files::parse(&call.rt.packs, name)?;
        let level = Level::build(call, defs, &parsed, snout_assets::pack::parent(name), wraps, origin);
        let mut level = level.map_err(|error| parsed.document.blame(0, error))?;
        let outfits = level.arrivals.iter().map(Arrival::mark).zip(std::mem::take(&mut level.outfits)).collect();
        let images = std::mem::take(&mut level.images);
        Ok((Self { name: name.clone(), wraps, origin: level.origin, texts: parsed.texts, images, outfits }, level))
    }

    fn is_current(&self, call: Call) -> bool {
        let (packs, mut assets) = (&call.rt.packs, call.rt.assets.borrow_mut());
        self.images.iter().all(|(name, old)| assets.image(packs, name).is_ok_and(|new| Arc::ptr_eq(old, &new)))
            && self.texts.are_current(packs)
    }

    pub fn compare(&self, call: Call, defs: &Defs, old_scenery: Option<&Scenery>) -> Result<Option<Edit>> {
        if self.is_current(call) {
            return Ok(None);
        }
        let (new, Level { map, scenery, mut arrivals, is_cropped, .. }) =
            Self::read(call, defs, &self.name, self.wraps, Some(self.origin))?;
        let later = |what: &str| format!("{}: {what} when the map is next loaded", self.name);
        let old = &call.rt.world.borrow().map;
        if map.tile_size() != old.tile_size() {
            return Ok(Some(Edit { changes: None, notes: vec![later("a new size of tile applies")] }));
        }
        let notes = Vec::from_iter(is_cropped.then(|| later("tiles beyond the top or left edge will appear")));
        let authored = old_scenery.map_or(&[][..], |scenery| &scenery.authored);
        let was = |cell: Cell| old.index(cell).filter(|_| cell.cmplt(old.size()).all()).and_then(|it| authored.get(it));
        let cells = map.tiles().iter().enumerate().map(|(index, tile)| (map.cell_of(index), *tile));
        let tiles = cells.filter(|(cell, tile)| was(*cell).unwrap_or(&TileId::EMPTY) != tile).collect();

        let [before, after] = [self, &new].map(|it| it.outfits.iter().map(|(mark, _)| *mark).collect::<FxHashSet<_>>());
        let gone = self.outfits.iter().map(|(mark, _)| *mark).filter(|mark| !after.contains(mark)).collect();
        arrivals.retain(|arrival| !before.contains(&arrival.mark()));
        let resized = Map::new(map.cols(), map.rows(), map.tile_size(), self.wraps)?;
        let changes = Changes { source: Source::Tiled(new), resized, scenery: Some(scenery), tiles, gone, arrivals };
        Ok(Some(Edit { changes: Some(changes), notes }))
    }

    /// Gives the map's entities their art, and those that are `new` their flips and each other.
    pub fn dress(
        &self,
        world: &mut World,
        scenery: Option<&mut Scenery>,
        spawned: &FxHashMap<Mark, EntityId>,
        new: &FxHashSet<EntityId>,
    ) -> Result<()> {
        let entities = || self.outfits.iter().filter_map(|(mark, outfit)| Some((*spawned.get(mark)?, outfit)));
        if let Some(scenery) = scenery {
            scenery.planes.iter_mut().for_each(|plane| plane.worn.clear());
            for (id, (plane, stamp)) in entities().filter_map(|(id, outfit)| Some((id, outfit.art?))) {
                scenery.planes.get_mut(plane).into_iter().for_each(|plane| plane.worn.push((id, stamp)));
            }
        }
        let objects: FxHashMap<u32, EntityId> = entities().filter_map(|(id, it)| Some((it.object?, id))).collect();
        for (id, outfit) in entities() {
            let Some(row) = world.entities.find_alive(id) else { continue };
            if new.contains(&id) && outfit.is_turned() {
                let look = world.entities.tables[row.kind].look_mut(row.index(), &world.defs.kinds[row.kind]);
                outfit.turn(look);
            }
            for (field, target) in
                outfit.links.iter().filter_map(|(field, object)| Some((field, *objects.get(object)?)))
            {
                if new.contains(&id) || new.contains(&target) {
                    let field = FieldId::new(find("field", &world.kind(row).fields, field)?);
                    world.set_field(row, field, Value::Entity(target))?;
                }
            }
        }
        Ok(())
    }
}
