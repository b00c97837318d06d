//! Draws the cells of the map that show: first its scenery, then the tiles that have a view.

use fearless_simd::{Simd, dispatch};
use glam::BVec2;
use smallvec::SmallVec;

use crate::Canvas;
use crate::figure::{Figure, Silhouette};
use crate::scene::Scene;
use snout_sim::defs::{Picture, TileDef, ViewDef};
use snout_sim::map::{Cell, Map};
use snout_sim::math::Bound;
use snout_sim::{TileId, World};

/// The tiles that are on the map and have something to show.
fn shown(world: &World) -> impl Iterator<Item = &TileDef> {
    let present = world.defs.tiles.iter().enumerate().filter(|(id, _)| world.map.count(TileId::new(*id)) > 0);
    present.map(|(_, tile)| tile).filter(|tile| shows(&tile.view))
}

#[inline]
fn shows(view: &ViewDef) -> bool {
    view.look.visible && !matches!(view.style.picture, Picture::Nothing)
}

/// The layers on which the map has something to draw, each once.
pub(crate) fn layers(Scene { world, scenery, .. }: Scene) -> SmallVec<[f32; 32]> {
    let scenery = scenery.into_iter().flat_map(|scenery| &scenery.planes).map(|plane| plane.layer);
    let mut layers: SmallVec<_> = shown(world).map(|tile| tile.view.style.layer as f32).chain(scenery).collect();
    layers.sort_unstable_by(f32::total_cmp);
    layers.dedup();
    layers
}

impl Canvas {
    /// The cells that show, and those within `margin` pixels of showing.
    pub(crate) fn visible_cells(&self, map: &Map, margin: f64) -> impl Iterator<Item = Cell> + use<> {
        let [low, high] = self.visible();
        let (low, high) = (map.cell(low - margin).max(Cell::ZERO), (map.cell(high + margin) + 1).min(map.size()));
        (low.y..high.y).flat_map(move |row| (low.x..high.x).map(move |col| Cell::new(col, row)))
    }

    pub(crate) fn tiles(&mut self, scene: Scene, layer: f32) {
        if let Some(scenery) = scene.scenery {
            self.scenery(scene, scenery, layer);
        }
        scene.projection.each_map(self, |canvas| dispatch!(canvas.simd, simd => canvas.tile_views(simd, scene, layer)));
    }

    #[inline(always)]
    fn tile_views<'a, S: Simd>(
        &mut self,
        simd: S,
        Scene { world, sheets, scenery, projection, .. }: Scene<'a>,
        layer: f32,
    ) {
        let map = &world.map;
        let figure = |TileDef { view, slope, .. }: &'a TileDef| {
            Figure::new(sheets, view, &view.look, &view.style, || Silhouette::of_tile(map.tile_size(), *slope))
        };
        let on_layer = |view: &ViewDef| view.style.layer as f32 == layer;
        let reaches = shown(world).filter(|tile| on_layer(&tile.view)).map(|tile| figure(tile).reach().max_element());
        let Some(margin) = reaches.reduce(f64::at_least) else { return };
        let mut last: Option<(TileId, Figure, u32)> = None;
        for cell in self.visible_cells(map, margin.at_most(f64::from(self.size().max_element()))) {
            let index = cell.y as usize * map.cols() + cell.x as usize;
            let tile = map.tiles()[index];
            let view = &world.defs.tiles[tile].view;
            if !shows(view) || !on_layer(view) || scenery.is_some_and(|scenery| scenery.has_art(index, tile)) {
                continue;
            }
            last.take_if(|(last, ..)| *last != tile);
            let (_, figure, frame) =
                last.get_or_insert_with(|| (tile, figure(&world.defs.tiles[tile]), view.frame(&view.look, world.tick)));
            let joins = if view.autotile { joins(map, cell, projection.crosses_seam) } else { 0 };
            self.figure(simd, figure, *frame + joins, map.center(cell));
        }
    }
}

/// A bit for each side that has the same tile. Walls join across a wrapped map's seam only where the camera crosses it.
#[inline]
fn joins(map: &Map, cell: Cell, crosses_seam: BVec2) -> u32 {
    let is_inside = |cell: Cell| ((cell.cmpge(Cell::ZERO) & cell.cmplt(map.size())) | crosses_seam).all();
    let sides = [Cell::NEG_Y, Cell::X, Cell::Y, Cell::NEG_X].map(|side| cell + side).into_iter().enumerate();
    sides.map(|(bit, side)| u32::from(is_inside(side) && map.get(side) == map.get(cell)) << bit).sum()
}
