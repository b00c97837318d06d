//! The objects of an object layer.

use glam::DVec2;
use snout_sim::Result;

use super::property::{self, Properties};
use super::tileset::{GidTable, TileRef};
use crate::maps::tiled::syntax::Element;

#[derive(Clone)]
pub struct Object {
    /// Unique in its map.
    pub id: u32,
    /// Where it is in its file.
    pub offset: usize,
    pub name: String,
    pub class: String,
    pub position: DVec2,
    pub size: DVec2,
    /// Clockwise about its position.
    pub degrees: f64,
    pub opacity: f64,
    pub visible: bool,
    pub tile: Option<TileRef>,
    pub shape: Shape,
    pub properties: Properties,
}

#[derive(Clone)]
pub enum Shape {
    /// A rectangle, an ellipse, a capsule, a text or a tile.
    Box,
    Point,
    /// The corners of a polygon or a polyline, from the object's position.
    Path(Vec<DVec2>),
}

impl Default for Object {
    fn default() -> Self {
        let (id, offset, name, class, position, size, degrees, tile, properties) = Default::default();
        let (opacity, visible, shape) = (1.0, true, Shape::Box);
        Self { id, offset, name, class, position, size, degrees, opacity, visible, tile, shape, properties }
    }
}

impl Object {
    /// What the element leaves out comes from `template`, except its id and its position.
    pub(super) fn read(object: &Element, gids: &GidTable, template: Self) -> Result<Self> {
        let (mut shape, mut properties) = (template.shape, template.properties);
        for child in &object.children {
            match &*child.name {
                "ellipse" | "capsule" | "text" => shape = Shape::Box,
                "point" => shape = Shape::Point,
                "polygon" | "polyline" => shape = Shape::Path(child.points()?),
                _ => {}
            }
        }
        properties.extend(property::read_all(object)?);
        Ok(Self {
            id: object.integer("id").ok().flatten().unwrap_or(0),
            offset: object.offset,
            name: object.get("name").map_or(template.name, str::to_owned),
            class: object.class().map_or(template.class, str::to_owned),
            position: object.vector(["x", "y"], DVec2::ZERO)?,
            size: object.vector(["width", "height"], template.size)?,
            degrees: object.quantity("rotation", template.degrees)?,
            opacity: object.quantity("opacity", template.opacity)?.clamp(0.0, 1.0),
            visible: object.flag("visible", template.visible)?,
            tile: object.integer("gid")?.and_then(|gid| gids.tile(gid)).or(template.tile),
            shape,
            properties,
        })
    }
}
