//! Flattens Tiled's groups into a list of layers, and finds the cells that they cover.

use glam::DVec2;
use snout_gfx::Color;
use snout_sim::map::Cell;
use snout_sim::{Error, Result};
use tiled::{ChunkData, LayerTileData, LayerType, PropertyValue, TileLayer};

use super::art::color;
use super::files::Parsed;
use super::limits;

/// What a layer has of its own, combined with what its groups have.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub visible: bool,
    pub offset: DVec2,
    pub parallax: DVec2,
    pub tint: Color,
    /// The layer of the game's drawing that a property puts it on.
    pub layer: Option<f32>,
}

pub(super) type Layer<'a> = (tiled::Layer<'a>, Setting);

/// From the back to the front.
pub(super) fn flatten(parsed: &Parsed) -> Result<Vec<Layer<'_>>> {
    let top = Setting { visible: true, offset: DVec2::ZERO, parallax: DVec2::ONE, tint: Color::WHITE, layer: None };
    let (mut flat, mut pending) = (Vec::new(), vec![(parsed.map.layers().collect::<Vec<_>>().into_iter(), top)]);
    while let Some((layers, outer)) = pending.last_mut() {
        let Some(layer) = layers.next() else {
            pending.pop();
            continue;
        };
        let refuse = |message: String| parsed.document.blame(layer.id() as usize, Error::new(message));
        let own_layer = match layer.properties.get("layer") {
            None => None,
            Some(PropertyValue::IntValue(number)) => Some(*number as f32),
            Some(PropertyValue::FloatValue(number)) if number.is_finite() => Some(*number),
            Some(_) => return Err(refuse("the property \"layer\" must be an int or a float".to_owned())),
        };
        let tint = layer.tint_color.map_or(Color::WHITE, color).faded(layer.opacity.clamp(0.0, 1.0).into());
        let most = DVec2::splat(limits::QUANTITY);
        let setting = Setting {
            visible: outer.visible && layer.visible,
            offset: outer.offset + DVec2::new(layer.offset_x.into(), layer.offset_y.into()),
            parallax: (outer.parallax * DVec2::new(layer.parallax_x.into(), layer.parallax_y.into()))
                .clamp(-most, most),
            tint: outer.tint.times(tint),
            layer: own_layer.or(outer.layer),
        };
        match layer.layer_type() {
            LayerType::Group(group) => pending.push((group.layers().collect::<Vec<_>>().into_iter(), setting)),
            _ if flat.len() == limits::LAYERS => {
                return Err(refuse(format!("too many layers: the limit is {}", limits::LAYERS)));
            }
            _ => flat.push((layer, setting)),
        }
    }
    Ok(flat)
}

/// Visits the cells of a layer that aren't empty, in an order that is the same on every run.
pub(super) fn each_cell(layer: &TileLayer, mut visit: impl FnMut(Cell, &LayerTileData) -> Result<()>) -> Result<()> {
    let grid = |width: u32, height: u32| (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)));
    let cell = |x: i32, y: i32| Cell::new(x.into(), y.into());
    match layer {
        TileLayer::Finite(layer) => grid(layer.width(), layer.height())
            .try_for_each(|(x, y)| layer.get_tile_data(x, y).map_or(Ok(()), |tile| visit(cell(x, y), tile))),
        TileLayer::Infinite(layer) => {
            let mut chunks: Vec<_> = layer.chunk_data().collect();
            chunks.sort_unstable_by_key(|((x, y), _)| (*y, *x));
            chunks.into_iter().try_for_each(|((left, top), chunk)| {
                let corner = cell(left, top) * Cell::new(ChunkData::WIDTH.into(), ChunkData::HEIGHT.into());
                grid(ChunkData::WIDTH, ChunkData::HEIGHT).try_for_each(|(x, y)| {
                    chunk.get_tile_data(x, y).map_or(Ok(()), |it| visit(corner + cell(x, y), it))
                })
            })
        }
    }
}

/// The first of Tiled's cells that the map covers, and the one past its last. An infinite map covers
/// its tiles and the cell 0, 0, so that it has Tiled's coordinates unless some of those are negative.
pub(super) fn bounds(map: &tiled::Map, layers: &[Layer]) -> Result<[Cell; 2]> {
    if !map.infinite() {
        return Ok([Cell::ZERO, Cell::new(map.width.into(), map.height.into())]);
    }
    let mut bounds = [Cell::ZERO, Cell::ONE];
    for layer in layers.iter().filter_map(|(layer, _)| layer.as_tile_layer()) {
        each_cell(&layer, |cell, _| {
            bounds = [bounds[0].min(cell), bounds[1].max(cell + 1)];
            Ok(())
        })?;
    }
    Ok(bounds)
}
