//! A map's layers as a flat list, each with the settings of its groups folded in.

use glam::{BVec2, DVec2};
use rustc_hash::FxHashSet;
use snout_gfx::Color;
use snout_sim::{Error, Result};

use super::cells::Cells;
use super::files::Files;
use super::object::Object;
use super::property::{self, Property};
use super::tileset::{GidTable, ImageRef, relative_to};
use crate::maps::tiled::limits;
use crate::maps::tiled::syntax::Element;

pub struct Layer {
    /// Its number from the back, counting from 1, if the file gives none.
    pub id: u32,
    pub name: String,
    pub class: String,
    /// Where it is in the map's file.
    pub offset: usize,
    pub settings: LayerSettings,
    pub content: LayerContent,
}

pub enum LayerContent {
    Cells(Cells),
    Objects { objects: Vec<Object>, sorts_by_y: bool },
    Image { image: Option<ImageRef>, repeats: BVec2 },
}

#[derive(Clone, Copy)]
pub struct LayerSettings {
    pub visible: bool,
    pub offset: DVec2,
    pub parallax: DVec2,
    /// With the opacity as its alpha.
    pub tint: Color,
    /// From the property "layer".
    pub view_layer: Option<f32>,
}

impl Layer {
    pub fn objects(&self) -> &[Object] {
        match &self.content {
            LayerContent::Objects { objects, .. } => objects,
            _ => &[],
        }
    }
}

impl LayerSettings {
    const ROOT: Self =
        Self { visible: true, offset: DVec2::ZERO, parallax: DVec2::ONE, tint: Color::WHITE, view_layer: None };

    fn read(layer: &Element, group: Self, warnings: &mut Vec<Error>) -> Result<Self> {
        let view_layer = match property::read_all(layer)?.get("layer") {
            None => group.view_layer,
            Some(Property::Number(number)) if (*number as f32).is_finite() => Some(*number as f32),
            Some(_) => {
                // One is enough, as finding a line takes time.
                if warnings.is_empty() {
                    warnings.push(layer.error("the property \"layer\" orders a layer only if it is an int or a float"));
                }
                group.view_layer
            }
        };
        // Tiled ignores a tint that has no "#".
        let has_tint = layer.get("tintcolor").is_some_and(|tint| tint.starts_with('#'));
        let tint = if has_tint { layer.color("tintcolor")? } else { None }.unwrap_or(Color::WHITE);
        let parallax = group.parallax * layer.vector(["parallaxx", "parallaxy"], DVec2::ONE)?;
        Ok(Self {
            visible: layer.flag("visible", true)? && group.visible,
            offset: group.offset + layer.vector(["offsetx", "offsety"], DVec2::ZERO)?,
            parallax: parallax.clamp(DVec2::splat(-limits::QUANTITY), DVec2::splat(limits::QUANTITY)),
            tint: group.tint.times(tint.faded(layer.quantity("opacity", 1.0)?.clamp(0.0, 1.0))),
            view_layer,
        })
    }
}

pub(super) struct LayerReader<'a, 'packs> {
    files: &'a mut Files<'packs>,
    map_name: &'a str,
    gids: &'a GidTable,
    is_infinite: bool,
    layers: Vec<Layer>,
    cell_count: u64,
    object_ids: FxHashSet<u32>,
}

impl<'a, 'packs> LayerReader<'a, 'packs> {
    pub fn new(files: &'a mut Files<'packs>, map_name: &'a str, gids: &'a GidTable, is_infinite: bool) -> Self {
        Self { files, map_name, gids, is_infinite, layers: Vec::new(), cell_count: 0, object_ids: FxHashSet::default() }
    }

    pub fn read(mut self, map: &Element) -> Result<Vec<Layer>> {
        self.group(map, LayerSettings::ROOT)?;
        Ok(self.layers)
    }

    fn group(&mut self, group: &Element, settings: LayerSettings) -> Result<()> {
        for layer in &group.children {
            let content = match &*layer.name {
                "layer" => LayerContent::Cells(Cells::read(layer, self.gids, self.is_infinite, &mut self.cell_count)?),
                "objectgroup" => LayerContent::Objects {
                    objects: layer.all("object").map(|object| self.object(object)).collect::<Result<_>>()?,
                    sorts_by_y: layer.choice("draworder", &[("topdown", true), ("index", false)])?,
                },
                "imagelayer" => {
                    let image = ImageRef::of(layer);
                    LayerContent::Image {
                        image: image.map(|image| ImageRef::read(image, self.map_name)).transpose()?,
                        repeats: BVec2::new(layer.flag("repeatx", false)?, layer.flag("repeaty", false)?),
                    }
                }
                "group" => {
                    let settings = LayerSettings::read(layer, settings, &mut self.files.warnings)?;
                    self.group(layer, settings)?;
                    continue;
                }
                _ => continue,
            };
            if self.layers.len() == limits::LAYERS {
                return Err(layer.error(format!("too many layers: the limit is {}", limits::LAYERS)));
            }
            self.layers.push(Layer {
                id: layer.integer("id").ok().flatten().unwrap_or(self.layers.len() as u32 + 1),
                name: layer.get("name").unwrap_or_default().to_owned(),
                class: layer.class().unwrap_or_default().to_owned(),
                offset: layer.offset,
                settings: LayerSettings::read(layer, settings, &mut self.files.warnings)?,
                content,
            });
        }
        Ok(())
    }

    fn object(&mut self, element: &Element) -> Result<Object> {
        let template = element.get("template").map(|path| self.files.template(&relative_to(self.map_name, path)));
        let template = template.transpose().map_err(|error| element.locate(error))?;
        let mut object = Object::read(element, self.gids, template.unwrap_or_default())?;
        // Old maps have no ids, and merged ones can repeat them. Tiled counts up from 1, so these count down.
        if object.id == 0 || self.object_ids.contains(&object.id) {
            object.id = u32::MAX - self.object_ids.len() as u32;
        }
        self.object_ids.insert(object.id);
        Ok(object)
    }
}
