//! What a Tiled map means to the game. A class names a tile or a kind, and the rest is scenery.

use std::collections::hash_map::Entry;
use std::f64::consts::FRAC_PI_2;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{BVec2, DVec2};
use rustc_hash::{FxHashMap, FxHasher};
use snout_gfx::Image;
use snout_gfx::scenery::{Content, NO_STAMP, Plane, Prop, Scenery, StampId};
use snout_sim::controller::Placement;
use snout_sim::defs::{Defs, Look, Named};
use snout_sim::map::{Cell, Map};
use snout_sim::{Error, KindId, Result, TileId, bail};
use tiled::{DrawOrder, LayerType, Object, Properties, RenderOrder, TileLayer};

use super::art::{Art, Flips, Shown, color};
use super::fields::{Fields, Figure, Link};
use super::files::Parsed;
use super::layers::{self, Layer, Setting};
use super::limits;
use super::objects::{self, Frame};
use crate::maps::edit::Arrival;
use crate::vm::Call;

pub(super) struct Level {
    /// With its tiles, and no scenery yet.
    pub map: Map,
    pub scenery: Scenery,
    pub arrivals: Vec<Arrival>,
    /// One for each arrival.
    pub outfits: Vec<Outfit>,
    /// The cell of Tiled's that is the map's first.
    pub origin: Cell,
    /// Whether tiles above or left of the origin were left out.
    pub is_cropped: bool,
    pub images: FxHashMap<String, Arc<Image>>,
}

/// What an entity gets from the map once it and all the others are there.
#[derive(Clone, Default)]
pub(super) struct Outfit {
    /// The id of its object, unless it was painted in a cell.
    pub object: Option<u32>,
    flips: Flips,
    rotation: f64,
    /// The plane that it was placed on, and its picture there.
    pub art: Option<(usize, StampId)>,
    pub links: Vec<Link>,
}

impl Outfit {
    pub fn is_turned(&self) -> bool {
        self.flips != Flips::default() || self.rotation != 0.0
    }

    /// A view has no diagonal flip, but a quarter turn after the right flips comes to the same.
    pub fn turn(&self, look: &mut Look) {
        let Flips { x, y, diagonal } = self.flips;
        let (x, y, turn) = if diagonal { (y, !x, FRAC_PI_2) } else { (x, y, 0.0) };
        look.flip_x ^= x;
        look.flip_y ^= y;
        look.rotation += self.rotation + turn;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    None,
    Tile(TileId),
    Kind(KindId),
}

/// What each name stands for. As in a legend, a tile comes before a kind of the same name.
fn classes(defs: &Defs) -> FxHashMap<&str, Class> {
    let kinds = defs.kinds.iter().enumerate().map(|(index, it)| (it.name(), Class::Kind(KindId::new(index))));
    let tiles = defs.tiles.iter().enumerate().map(|(index, it)| (it.name(), Class::Tile(TileId::new(index))));
    kinds.chain(tiles).filter_map(|(name, class)| Some((name?, class))).chain([("", Class::None)]).collect()
}

/// What one tile of a tileset does to a cell.
#[derive(Clone)]
struct Brush {
    stamp: StampId,
    tile: Option<TileId>,
    /// For the cell 0, 0.
    spawn: Option<Box<(Arrival, Outfit)>>,
}

struct Builder<'a> {
    parsed: &'a Parsed,
    defs: &'a Defs,
    classes: FxHashMap<&'a str, Class>,
    art: Art<'a>,
    fields: Fields<'a>,
    origin: Cell,
    map: Map,
    scenery: Scenery,
    spawns: Vec<(Arrival, Outfit)>,
    /// The cells that objects have filled with tiles.
    filled: usize,
}

impl Level {
    /// An infinite map starts at `origin`, if there is one.
    pub fn build(
        call: Call,
        defs: &Defs,
        parsed: &Parsed,
        folder: &str,
        wraps: bool,
        origin: Option<Cell>,
    ) -> Result<Self> {
        let (source, layers) = (&parsed.map, layers::flatten(parsed)?);
        let [low, high] = layers::bounds(source, &layers)?;
        let (origin, cell_size) =
            (origin.unwrap_or(low), DVec2::new(source.tile_width.into(), source.tile_height.into()));
        let map = Map::new((high - origin).x as usize, (high - origin).y as usize, cell_size, wraps)?;
        let grids = layers.iter().filter(|(layer, _)| layer.as_tile_layer().is_some()).count();
        limits::check_layer_cells(grids * map.cell_count())?;
        call.rt.watchdog.allow_for_cells(grids.max(1) * map.cell_count());
        let order = source.render_order;
        let scenery = Scenery {
            background: source.background_color.map(color),
            parallax_origin: DVec2::new(source.parallax_origin_x.into(), source.parallax_origin_y.into())
                - origin.as_dvec2() * cell_size,
            backwards: BVec2::new(
                matches!(order, RenderOrder::LeftDown | RenderOrder::LeftUp),
                matches!(order, RenderOrder::RightUp | RenderOrder::LeftUp),
            ),
            pictured: vec![false; map.cell_count()],
            stand_ins: vec![None; defs.tiles.len()],
            ..Scenery::default()
        };
        let (art, fields) = (Art::new(call.rt, cell_size), Fields { call, figures: FxHashMap::default(), folder });
        let mut builder = Builder {
            parsed,
            defs,
            classes: classes(defs),
            art,
            fields,
            origin,
            map,
            scenery,
            spawns: Vec::new(),
            filled: 0,
        };
        builder.layers(&layers)?;
        builder.stand_ins()?;
        let Builder { map, scenery, spawns, art, .. } = builder;
        let scenery = Scenery { stamps: art.stamps, authored: map.tiles().to_vec(), ..scenery };
        let (arrivals, outfits) = spawns.into_iter().unzip();
        Ok(Self { map, scenery, arrivals, outfits, origin, is_cropped: low.cmplt(origin).any(), images: art.images })
    }
}

impl Builder<'_> {
    /// From Tiled's coordinates to the game's.
    fn shift(&self) -> DVec2 {
        -self.origin.as_dvec2() * self.map.tile_size()
    }

    fn blame(&self, object: &Object, error: Error) -> Error {
        self.parsed.document.blame(self.parsed.objects.get(&object.id()).copied().unwrap_or(0), error)
    }

    fn class(&self, name: &str) -> Result<Class> {
        let names = || self.classes.keys().filter(|name| !name.is_empty());
        self.classes.get(name).copied().ok_or_else(|| Error::unknown("tile or kind", name, names()))
    }

    fn layers(&mut self, layers: &[Layer]) -> Result<()> {
        // Objects refer to one another, so first find them all. What Tiled shows over the last entity covers it.
        let mut foreground = layers.len();
        for (index, (layer, setting)) in layers.iter().enumerate() {
            for object in layer.as_object_layer().iter().flat_map(|layer| layer.objects()) {
                let figure = self.figure(&object, setting).map_err(|error| self.blame(&object, error))?;
                foreground = if figure.is_entity { index + 1 } else { foreground };
                self.fields.figures.insert(object.id(), figure);
            }
        }
        for (index, (layer, setting)) in layers.iter().enumerate() {
            let blame = |error: Error| {
                self.parsed.document.blame(layer.id() as usize, error.within(format!("layer \"{}\"", layer.name)))
            };
            let content = self.content(layer, setting).map_err(blame)?;
            let Setting { offset, parallax, tint, .. } = *setting;
            let offset = if matches!(content, Content::Backdrop { .. }) { offset + self.shift() } else { offset };
            let layer = setting.layer.unwrap_or(if index < foreground { 0.0 } else { f32::MAX });
            if setting.visible {
                self.scenery.planes.push(Plane { layer, offset, parallax, tint, content, worn: Vec::new() });
            }
        }
        Ok(())
    }

    fn figure(&mut self, object: &Object, setting: &Setting) -> Result<Figure> {
        let is_entity = matches!(self.class(&objects::class(object))?, Class::Kind(_));
        Ok(Frame::new(object, self.shift() + setting.offset, &mut self.art)?.figure(object, is_entity))
    }

    fn content(&mut self, layer: &tiled::Layer, setting: &Setting) -> Result<Content> {
        let mut props = Vec::new();
        match layer.layer_type() {
            LayerType::Tiles(cells) => return self.cells(&cells, layer, setting),
            LayerType::Image(backdrop) => {
                if let Some(image) = backdrop.image.as_ref().filter(|_| setting.visible) {
                    let repeats = BVec2::new(backdrop.repeat_x, backdrop.repeat_y);
                    return Ok(Content::Backdrop { sheet: self.art.backdrop(image)?, repeats });
                }
            }
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    props.extend(self.object(&object, setting).map_err(|error| self.blame(&object, error))?);
                }
                if objects.draw_order == DrawOrder::TopDown {
                    props.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
                }
            }
            LayerType::Group(_) => unreachable!("groups are flattened"),
        }
        Ok(Content::Props(props))
    }

    fn cells(&mut self, cells: &TileLayer, layer: &tiled::Layer, setting: &Setting) -> Result<Content> {
        let mut stamps = vec![NO_STAMP; if setting.visible { self.map.cell_count() } else { 0 }];
        let (mut brushes, mut reach) = (FxHashMap::default(), [DVec2::ZERO; 2]);
        layers::each_cell(cells, |cell, data| {
            let cell = cell - self.origin;
            if (cell.cmplt(Cell::ZERO) | cell.cmpge(self.map.size())).any() {
                return Ok(());
            }
            let flips = Flips { x: data.flip_h, y: data.flip_v, diagonal: data.flip_d };
            let brush: &Brush = match brushes.entry((data.tileset_index(), data.id(), flips)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let shown = Shown { set: &self.parsed.map.tilesets()[data.tileset_index()], id: data.id(), flips };
                    let brush = self.brush(shown, &layer.user_type, setting);
                    let brush = brush.map_err(|error| error.within(format!("column {}, row {}", cell.x, cell.y)))?;
                    if let Some(stamp) = self.art.stamps.get(brush.stamp as usize) {
                        stamp.widen(&mut reach);
                    }
                    new.insert(brush)
                }
            };
            let index = cell.y as usize * self.map.cols() + cell.x as usize;
            if let Some(tile) = brush.tile {
                self.put(cell, tile, setting.visible)?;
            }
            if let Some((mut arrival, outfit)) = brush.spawn.as_deref().cloned() {
                arrival.placement.position += cell.as_dvec2() * self.map.tile_size();
                self.add_spawn(arrival, outfit)?;
            } else if setting.visible {
                stamps[index] = brush.stamp;
            }
            Ok(())
        })?;
        Ok(Content::Cells { stamps, reach })
    }

    /// `class` is the layer's, for tiles that have none.
    fn brush(&mut self, shown: Shown, class: &str, setting: &Setting) -> Result<Brush> {
        let tile = shown.tile();
        let class =
            self.class(tile.as_ref().map(|tile| &*tile.user_type).filter(|own| !own.is_empty()).unwrap_or(class))?;
        let plane = self.scenery.planes.len();
        let stamp = self.art.of_cell(shown, matches!(class, Class::Tile(_)))?;
        Ok(match class {
            Class::None => Brush { stamp, tile: None, spawn: None },
            Class::Tile(tile) => {
                if setting.visible && self.scenery.stand_ins[tile].is_none_or(|(home, _)| home != plane) {
                    let upright = self.art.of_cell(Shown { flips: Flips::default(), ..shown }, true)?;
                    self.scenery.stand_ins[tile] = Some((plane, upright));
                }
                Brush { stamp, tile: Some(tile), spawn: None }
            }
            Class::Kind(kind) => {
                let stamp = self.art.get(stamp);
                let center = self.map.tile_size().with_x(0.0) + setting.offset + stamp.offset + stamp.size() / 2.0;
                let upright = self.art.of_cell(Shown { flips: Flips::default(), ..shown }, false)?;
                let outfit = Outfit {
                    flips: shown.flips,
                    art: setting.visible.then_some((plane, upright)),
                    ..Outfit::default()
                };
                let properties = tile.iter().map(|tile| &tile.properties);
                let spawn = self.spawn(kind, &Figure { center, ..Figure::default() }, properties, outfit)?;
                Brush { stamp: NO_STAMP, tile: None, spawn: Some(Box::new(spawn)) }
            }
        })
    }

    fn put(&mut self, cell: Cell, tile: TileId, has_art: bool) -> Result<()> {
        let (pictured, is_same) = (&mut self.scenery.pictured, self.map.get(cell) == tile);
        let pictured = &mut pictured[cell.y as usize * self.map.cols() + cell.x as usize];
        *pictured = has_art || (*pictured && is_same);
        self.map.set(cell, tile)
    }

    /// Returns its picture, if it is one.
    fn object(&mut self, object: &Object, setting: &Setting) -> Result<Option<Prop>> {
        let (frame, shown) =
            (Frame::new(object, self.shift() + setting.offset, &mut self.art)?, objects::shown(object));
        let visible = shown.filter(|_| setting.visible && object.visible);
        let cell = match self.class(&objects::class(object))? {
            Class::None => None,
            Class::Tile(tile) => self.fill(&frame, tile, visible.is_some())?,
            Class::Kind(kind) => {
                let upright = visible.map(|it| self.art.of_object(Shown { flips: Flips::default(), ..it }, frame.size));
                let art = upright.transpose()?.map(|stamp| (self.scenery.planes.len(), stamp));
                let flips = shown.map(|shown| shown.flips).unwrap_or_default();
                let outfit =
                    Outfit { object: Some(object.id()), flips, rotation: frame.rotation, art, links: Vec::new() };
                let tile = shown.and_then(|shown| shown.tile());
                let properties = tile.iter().map(|tile| &tile.properties).chain([&object.properties]);
                let figure = &self.fields.figures[&object.id()];
                let (arrival, outfit) = self.spawn(kind, figure, properties, outfit)?;
                return self.add_spawn(arrival, outfit).map(|()| None);
            }
        };
        let Some(shown) = visible else { return Ok(None) };
        let stamp = self.art.of_object(shown, frame.size)?;
        let origin = -(frame.corner + frame.size.with_x(0.0) + self.art.get(stamp).offset);
        let alpha = object.opacity.clamp(0.0, 1.0).into();
        Ok(Some(Prop { stamp, position: frame.anchor - setting.offset, origin, rotation: frame.rotation, alpha, cell }))
    }

    /// Puts a tile in the cell under the middle of an object, and in each whose own middle is inside it.
    /// Returns the index of the first.
    fn fill(&mut self, frame: &Frame, tile: TileId, has_art: bool) -> Result<Option<usize>> {
        let [low, high] = frame.bounds();
        let middle = self.map.cell(low.midpoint(high));
        let (first, end) = (self.map.cell(low).max(Cell::ZERO), (self.map.cell(high) + 1).min(self.map.size()));
        self.filled += end.saturating_sub(first).max(Cell::ZERO).element_product() as usize;
        limits::check_layer_cells(self.filled)?;
        for cell in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |col| Cell::new(col, row))) {
            if cell == middle || frame.contains(self.map.center(cell)) {
                self.put(cell, tile, has_art)?;
            }
        }
        Ok(self.map.index(middle))
    }

    fn spawn<'p>(
        &self,
        kind: KindId,
        figure: &Figure,
        properties: impl Iterator<Item = &'p Properties>,
        mut outfit: Outfit,
    ) -> Result<(Arrival, Outfit)> {
        let mut placement = Placement { kind, position: figure.center, builtins: Vec::new(), fields: Vec::new() };
        let (def, mut likeness) = (&self.defs.kinds[kind], FxHasher::default());
        self.fields.describe(&mut placement, def, figure)?;
        let points = if placement.fields.is_empty() { &[] } else { &figure.points[..] };
        (kind, outfit.object, outfit.flips, format!("{:?}", (&figure.name, figure.size, points, outfit.rotation)))
            .hash(&mut likeness);
        for properties in properties {
            self.fields.set(&mut placement, def, properties, &mut outfit.links)?;
            self.fields.hash(properties, &mut likeness);
        }
        Ok((Arrival { likeness: likeness.finish(), placement }, outfit))
    }

    fn add_spawn(&mut self, arrival: Arrival, outfit: Outfit) -> Result<()> {
        if self.spawns.len() == snout_sim::limits::ENTITIES {
            bail!("too many entities: the limit is {}", snout_sim::limits::ENTITIES);
        }
        self.spawns.push((arrival, outfit));
        Ok(())
    }

    /// Finds art for the tiles that a script may put down but the map doesn't show, such as an open door.
    fn stand_ins(&mut self) -> Result<()> {
        let Scenery { planes, stand_ins, .. } = &self.scenery;
        let with_tiles = stand_ins.iter().flatten().map(|(plane, _)| *plane).max();
        let with_cells = planes.iter().rposition(|it| matches!(it.content, Content::Cells { .. }) && it.layer <= 0.0);
        let Some(home) = with_tiles.or(with_cells) else { return Ok(()) };
        for set in self.parsed.map.tilesets() {
            let mut classed: Vec<_> = set.tiles().filter(|(_, tile)| !tile.user_type.is_empty()).collect();
            classed.sort_unstable_by_key(|(id, _)| *id);
            for (id, tile) in classed {
                if let Some(&Class::Tile(tile)) = self.classes.get(&*tile.user_type)
                    && self.scenery.stand_ins[tile].is_none()
                {
                    let stamp = self.art.of_cell(Shown { set, id, flips: Flips::default() }, true)?;
                    self.scenery.stand_ins[tile] = Some((home, stamp));
                }
            }
        }
        for (plane, stamp) in self.scenery.stand_ins.iter().flatten() {
            if let (Content::Cells { reach, .. }, stamp) =
                (&mut self.scenery.planes[*plane].content, self.art.get(*stamp))
            {
                stamp.widen(reach);
            }
        }
        Ok(())
    }
}
