//! Goes through a document's layers from the back, collecting the game's tiles, entities and scenery.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use snout_gfx::Image;
use snout_gfx::scenery::{Content, NO_STAMP, Plane, Prop, Scenery, StampId};
use snout_sim::defs::{Defs, Named};
use snout_sim::map::{Cell, Map};
use snout_sim::map_id::{MapId, Spot};
use snout_sim::{Error, KindId, Name, Result, TileId, Value, bail};

use super::fields::Fields;
use super::gaps::{Gap, Gaps};
use super::object_box::ObjectBox;
use super::setup::EntitySetup;
use super::stamps::Stamps;
use super::values::{ObjectInfo, Values};
use crate::cache::Assets;
use crate::maps::spawn::{Orientation, Spawn};
use crate::maps::tiled::document::{
    Cells, Document, Flips, Layer, LayerContent, LayerSettings, Object, Shape, TileRef,
};
use crate::maps::tiled::limits;
use crate::pack::Pack;
use crate::plain::Plain;

/// What loading a map needs from the game.
pub struct Context<'a> {
    pub packs: &'a [Pack],
    pub assets: &'a mut Assets,
    pub defs: &'a Defs,
    /// Makes a value that a field can hold. Each property goes straight to it, so the scripts' memory limit
    /// bounds what a map's properties can take.
    pub to_value: &'a dyn Fn(&Plain) -> Result<Value>,
}

pub struct Level {
    pub map: Map,
    pub scenery: Scenery,
    pub spawns: Vec<Spawn>,
    /// The map's cells times its tile layers, which the time to load it grows with.
    pub layer_cells: usize,
    /// Of what it loaded without.
    pub warnings: Vec<Error>,
    pub(crate) gaps: Vec<Gap>,
    /// A table of the map's own, or nil if it has none.
    pub(crate) properties: Value,
    /// One for each spawn.
    pub(crate) setups: Vec<EntitySetup>,
    /// The cell of Tiled's that is the map's first.
    pub(crate) origin: Cell,
    /// Whether tiles above or left of the origin were left out.
    pub(crate) is_cropped: bool,
    pub(crate) images: BTreeMap<String, Arc<Image>>,
}

#[derive(Clone, Copy)]
enum Class {
    None,
    Tile(TileId),
    Kind(KindId),
}

/// What each name stands for. As in a legend, a tile comes before a kind of the same name.
fn classes(defs: &Defs) -> BTreeMap<&str, Class> {
    let kinds = defs.kinds.iter().enumerate().map(|(index, it)| (it.name(), Class::Kind(KindId::new(index))));
    let tiles = defs.tiles.iter().enumerate().map(|(index, it)| (it.name(), Class::Tile(TileId::new(index))));
    kinds.chain(tiles).filter_map(|(name, class)| Some((name?, class))).collect()
}

/// A view has no diagonal flip, so that becomes a quarter turn and a flip.
fn orientation(Flips { x, y, diagonal }: Flips, rotation: f64) -> Orientation {
    let (flips, turn) = if diagonal { ([y, !x], FRAC_PI_2) } else { ([x, y], 0.0) };
    Orientation { flips, rotation: rotation + turn }
}

/// What one GID does to a cell of one layer.
struct Brush {
    stamp: StampId,
    tile: Option<TileId>,
    /// As it would be in the cell 0, 0.
    entity: Option<Box<(Spawn, EntitySetup)>>,
}

struct Builder<'a> {
    document: &'a Document,
    name: &'a Name,
    gaps: &'a Gaps,
    classes: BTreeMap<&'a str, Class>,
    stamps: Stamps<'a>,
    fields: Fields<'a>,
    origin: Cell,
    map: Map,
    scenery: Scenery,
    entities: Vec<(Spawn, EntitySetup)>,
    /// How many cells objects have filled with tiles.
    filled_cells: u64,
}

/// `name` starts the ids of its entities. An infinite map starts at `origin`, if there is one.
pub fn build(cx: Context, document: &Document, name: &Name, wraps: bool, origin: Option<Cell>) -> Result<Level> {
    let Context { packs, assets, defs, to_value } = cx;
    let [low, high] = document.bounds();
    let origin = origin.unwrap_or(low);
    let [cols, rows] = (high - origin).to_array().map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    let map = Map::new(cols, rows, document.tile_size, wraps)?;
    let layer_cells = document.tile_layers().count().max(1) as u64 * map.cell_count() as u64;
    limits::check_layer_cells(layer_cells)?;
    let scenery = Scenery {
        background: document.background,
        parallax_origin: document.parallax_origin - origin.as_dvec2() * document.tile_size,
        backwards: document.draws_backwards,
        pictured: vec![false; map.cell_count()],
        stand_ins: vec![None; defs.tiles.len()],
        ..Scenery::default()
    };
    let gaps = Gaps::default();
    let mut builder = Builder {
        document,
        name,
        gaps: &gaps,
        classes: classes(defs),
        stamps: Stamps::new(document, packs, assets, &gaps),
        fields: Fields { defs, to_value, values: Values::new(&document.project), gaps: &gaps },
        origin,
        map,
        scenery,
        entities: Vec::new(),
        filled_cells: 0,
    };
    builder.layers()?;
    builder.art_for_unused_tiles()?;
    let properties = builder.properties()?;
    let Builder { map, scenery, entities, stamps: Stamps { all: stamps, images, .. }, .. } = builder;
    let (gaps, warnings) = gaps.finish(document, defs);
    let (spawns, setups) = entities.into_iter().unzip();
    Ok(Level {
        scenery: Scenery { stamps, authored: map.tiles().to_vec(), ..scenery },
        map,
        spawns,
        layer_cells: layer_cells as usize,
        warnings: [&document.warnings[..], &warnings].concat(),
        gaps,
        properties,
        setups,
        origin,
        is_cropped: low.cmplt(origin).any(),
        images,
    })
}

impl<'a> Builder<'a> {
    /// From Tiled's coordinates to the game's.
    fn shift(&self) -> DVec2 {
        -self.origin.as_dvec2() * self.map.tile_size()
    }

    fn class(&self, name: &str) -> Class {
        let class = self.classes.get(name).copied();
        if class.is_none() && !name.is_empty() {
            self.gaps.add(Gap::Class(name.to_owned()));
        }
        class.unwrap_or(Class::None)
    }

    fn tile_class(&self, tile: Option<TileRef>) -> &'a str {
        tile.and_then(|tile| self.document.tile(tile)).map_or("", |data| &data.class)
    }

    fn object_class<'o>(&'o self, object: &'o Object) -> &'o str {
        if object.class.is_empty() { self.tile_class(object.tile) } else { &object.class }
    }

    fn id(&self, spot: Spot) -> MapId {
        MapId { map: self.name.clone(), spot }
    }

    fn properties(&self) -> Result<Value> {
        let Document { project, class, properties, .. } = self.document;
        match self.fields.values.record(project.members_for("map", class).into_iter().chain([properties]))? {
            Plain::Record(members) if members.is_empty() => Ok(Value::Nil),
            record => (self.fields.to_value)(&record),
        }
    }

    fn object_box(&mut self, object: &Object, settings: &LayerSettings) -> Result<ObjectBox> {
        ObjectBox::new(object, self.shift() + settings.offset, self.document, &mut self.stamps)
    }

    fn layers(&mut self) -> Result<()> {
        let document = self.document;
        // Objects refer to one another, so find them all first. The layers above the last entity are foreground.
        let mut foreground = document.layers.len();
        for (index, layer) in document.layers.iter().enumerate() {
            for object in layer.objects() {
                self.gaps.offset.set(object.offset);
                let info = self.info(object, &layer.settings).map_err(|error| document.locate(object.offset, error))?;
                foreground = if info.is_entity { index + 1 } else { foreground };
                self.fields.values.objects.insert(object.id, info);
            }
        }
        for (index, layer) in document.layers.iter().enumerate() {
            let locate =
                |error: Error| document.locate(layer.offset, error.within(format!("layer \"{}\"", layer.name)));
            self.gaps.offset.set(layer.offset);
            let content = self.content(layer).map_err(locate)?;
            let LayerSettings { visible, offset, parallax, tint, view_layer } = layer.settings;
            let offset = if matches!(content, Content::Backdrop { .. }) { offset + self.shift() } else { offset };
            let layer = view_layer.unwrap_or(if index < foreground { 0.0 } else { f32::MAX });
            if visible {
                self.scenery.planes.push(Plane { layer, offset, parallax, tint, content, worn: Vec::new() });
            }
        }
        Ok(())
    }

    fn info(&mut self, object: &'a Object, settings: &LayerSettings) -> Result<ObjectInfo<'a>> {
        let is_entity = matches!(self.class(self.object_class(object)), Class::Kind(_));
        let object_box = self.object_box(object, settings)?;
        let points = if let Shape::Path(points) = &object.shape { &points[..] } else { &[] };
        let points = points.iter().map(|point| object_box.to_world(*point)).collect();
        Ok(ObjectInfo { name: &object.name, center: object_box.center(), size: object_box.size, points, is_entity })
    }

    fn content(&mut self, layer: &Layer) -> Result<Content> {
        match &layer.content {
            LayerContent::Cells(cells) => self.cells(cells, layer),
            LayerContent::Image { image: Some(image), repeats } if layer.settings.visible => {
                Ok(Content::Backdrop { sheet: self.stamps.backdrop(image)?, repeats: *repeats })
            }
            LayerContent::Image { .. } => Ok(Content::Props(Vec::new())),
            LayerContent::Objects { objects, sorts_by_y } => {
                let mut props = Vec::new();
                for object in objects {
                    self.gaps.offset.set(object.offset);
                    let prop = self.object(object, &layer.settings);
                    props.extend(prop.map_err(|error| self.document.locate(object.offset, error))?);
                }
                if *sorts_by_y {
                    props.sort_by(|a: &Prop, b| a.position.y.total_cmp(&b.position.y));
                }
                Ok(Content::Props(props))
            }
        }
    }

    fn cells(&mut self, cells: &Cells, layer: &Layer) -> Result<Content> {
        let visible = layer.settings.visible;
        let mut stamps = vec![NO_STAMP; if visible { self.map.cell_count() } else { 0 }];
        let (mut brushes, mut reach) = (FxHashMap::default(), [DVec2::ZERO; 2]);
        for (cell, gid) in cells.iter() {
            let cell = cell - self.origin;
            if (cell.cmplt(Cell::ZERO) | cell.cmpge(self.map.size())).any() {
                continue;
            }
            let brush: &Brush = match brushes.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let Some(tile) = self.document.gids.tile(gid) else { continue };
                    let brush = self.brush(tile, layer);
                    let brush = brush.map_err(|error| error.within(format!("column {}, row {}", cell.x, cell.y)))?;
                    if brush.stamp != NO_STAMP {
                        self.stamps.get(brush.stamp).widen(&mut reach);
                    }
                    new.insert(brush)
                }
            };
            if let Some(tile) = brush.tile {
                self.set_tile(cell, tile, visible)?;
            }
            if let Some((mut spawn, setup)) = brush.entity.as_deref().cloned() {
                spawn.placement.position += cell.as_dvec2() * self.map.tile_size();
                spawn.id.spot = Spot::Painted { cell: (cell + self.origin).as_ivec2().into(), layer: layer.id };
                self.add_entity(spawn, setup)?;
            } else if visible {
                stamps[cell.y as usize * self.map.cols() + cell.x as usize] = brush.stamp;
            }
        }
        Ok(Content::Cells { stamps, reach })
    }

    fn brush(&mut self, source: TileRef, layer: &Layer) -> Result<Brush> {
        let own_class = self.tile_class(Some(source));
        let class = self.class(if own_class.is_empty() { &layer.class } else { own_class });
        let (plane, LayerSettings { visible, offset, .. }) = (self.scenery.planes.len(), layer.settings);
        let stamp = self.stamps.for_cell(source, matches!(class, Class::Tile(_)))?;
        Ok(match class {
            Class::None => Brush { stamp, tile: None, entity: None },
            Class::Tile(tile) => {
                if visible && self.scenery.stand_ins[tile].is_none_or(|(other, _)| other != plane) {
                    self.scenery.stand_ins[tile] = Some((plane, self.stamps.for_cell(source.unflipped(), true)?));
                }
                Brush { stamp, tile: Some(tile), entity: None }
            }
            Class::Kind(kind) => {
                let stamp = self.stamps.get(stamp);
                let center = self.map.tile_size().with_x(0.0) + offset + stamp.offset + stamp.size() / 2.0;
                let art = visible.then_some((plane, self.stamps.for_cell(source.unflipped(), false)?));
                let mut setup = EntitySetup { art, ..EntitySetup::default() };
                let defaults = self.document.project.members_for("tile", own_class);
                let properties = defaults.into_iter().chain(self.document.tile(source).map(|data| &data.properties));
                let id = self.id(Spot::Painted { cell: [0, 0], layer: layer.id });
                let info = ObjectInfo { center, ..ObjectInfo::default() };
                let spawn =
                    self.fields.spawn((kind, id, orientation(source.flips, 0.0)), &info, properties, &mut setup)?;
                Brush { stamp: NO_STAMP, tile: None, entity: Some(Box::new((spawn, setup))) }
            }
        })
    }

    fn set_tile(&mut self, cell: Cell, tile: TileId, has_art: bool) -> Result<()> {
        let index = cell.y as usize * self.map.cols() + cell.x as usize;
        let had_art = self.scenery.pictured[index] && self.map.get(cell) == tile;
        self.scenery.pictured[index] = has_art || had_art;
        self.map.set(cell, tile)
    }

    /// Returns its picture, if it is a visible tile object and no entity.
    fn object(&mut self, object: &Object, settings: &LayerSettings) -> Result<Option<Prop>> {
        let object_box = self.object_box(object, settings)?;
        let ObjectBox { anchor, corner, size, rotation, .. } = object_box;
        let shown = object.tile.filter(|_| settings.visible && object.visible);
        let cell = match self.class(self.object_class(object)) {
            Class::None => None,
            Class::Tile(tile) => self.fill(&object_box, tile, shown.is_some())?,
            Class::Kind(kind) => {
                let stamp = shown.map(|tile| self.stamps.for_object(tile.unflipped(), size)).transpose()?;
                let art = stamp.map(|stamp| (self.scenery.planes.len(), stamp));
                let flips = object.tile.map(|tile| tile.flips).unwrap_or_default();
                let mut setup = EntitySetup { object: Some(object.id), art, links: Vec::new() };
                let of_tile = object.tile.and_then(|tile| self.document.tile(tile)).map(|data| &data.properties);
                let defaults = self.document.project.members_for("object", self.object_class(object));
                let properties = defaults.into_iter().chain(of_tile).chain([&object.properties]);
                let entity = (kind, self.id(Spot::Object(object.id)), orientation(flips, rotation));
                let spawn =
                    self.fields.spawn(entity, &self.fields.values.objects[&object.id], properties, &mut setup)?;
                return self.add_entity(spawn, setup).map(|()| None);
            }
        };
        let Some(tile) = shown else { return Ok(None) };
        let stamp = self.stamps.for_object(tile, size)?;
        let origin = -(corner + size.with_x(0.0) + self.stamps.get(stamp).offset);
        Ok(Some(Prop { stamp, position: anchor - settings.offset, origin, rotation, alpha: object.opacity, cell }))
    }

    /// Puts a tile in the cell under the middle of an object, and in each whose own middle is inside it.
    /// Returns the index of the first.
    fn fill(&mut self, object_box: &ObjectBox, tile: TileId, has_art: bool) -> Result<Option<usize>> {
        let [low, high] = object_box.bounds();
        let middle = self.map.cell(low.midpoint(high));
        let (first, end) = (self.map.cell(low).max(Cell::ZERO), (self.map.cell(high) + 1).min(self.map.size()));
        self.filled_cells += end.saturating_sub(first).max(Cell::ZERO).element_product() as u64;
        limits::check_layer_cells(self.filled_cells)?;
        for cell in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |col| Cell::new(col, row))) {
            if cell == middle || object_box.contains(self.map.center(cell)) {
                self.set_tile(cell, tile, has_art)?;
            }
        }
        Ok(self.map.index(middle))
    }

    fn add_entity(&mut self, spawn: Spawn, setup: EntitySetup) -> Result<()> {
        if self.entities.len() == snout_sim::limits::ENTITIES {
            bail!("too many entities: the limit is {}", snout_sim::limits::ENTITIES);
        }
        self.entities.push((spawn, setup));
        Ok(())
    }

    /// Finds art for the tiles that a script may put down but the map doesn't show, such as an open door.
    fn art_for_unused_tiles(&mut self) -> Result<()> {
        let Scenery { planes, stand_ins, .. } = &self.scenery;
        let with_tiles = stand_ins.iter().flatten().map(|(plane, _)| *plane).max();
        let with_cells = planes.iter().rposition(|it| matches!(it.content, Content::Cells { .. }) && it.layer <= 0.0);
        let Some(plane) = with_tiles.or(with_cells) else { return Ok(()) };
        for (index, tileset) in self.document.tilesets.iter().enumerate() {
            for (id, data) in &tileset.tiles {
                if let Some(&Class::Tile(tile)) = self.classes.get(&*data.class)
                    && self.scenery.stand_ins[tile].is_none()
                {
                    let source = TileRef { tileset: index, id: *id, flips: Flips::default() };
                    self.scenery.stand_ins[tile] = Some((plane, self.stamps.for_cell(source, true)?));
                }
            }
        }
        for (plane, stamp) in self.scenery.stand_ins.iter().flatten() {
            if let Content::Cells { reach, .. } = &mut self.scenery.planes[*plane].content {
                self.stamps.get(*stamp).widen(reach);
            }
        }
        Ok(())
    }
}
