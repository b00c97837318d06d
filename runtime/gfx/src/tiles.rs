//! Draws the cells of the map that show: first its scenery, then the tiles that have a view.

use fearless_simd::Simd;
use smallvec::SmallVec;

use crate::Canvas;
use crate::figure::{Figure, pose};
use crate::scene::Scene;
use snout_sim::defs::{Picture, ViewDef};
use snout_sim::map::Cell;
use snout_sim::math::Bound;
use snout_sim::{TileId, World};

/// The views of the tiles that are on the map and have something to show.
fn views(world: &World) -> impl Iterator<Item = &ViewDef> {
    let present = world.defs.tiles.iter().enumerate().filter(|(id, _)| world.map.count(TileId::new(*id)) > 0);
    present.map(|(_, tile)| &tile.view).filter(|view| shows(view))
}

#[inline]
fn shows(view: &ViewDef) -> bool {
    view.look.visible && !matches!(view.picture, Picture::Nothing)
}

/// The layers on which the map has something to draw, each once.
pub(crate) fn layers(Scene { world, scenery, .. }: Scene) -> SmallVec<[f32; 32]> {
    let scenery = scenery.into_iter().flat_map(|scenery| &scenery.planes).map(|plane| plane.layer);
    let mut layers: SmallVec<_> = views(world).map(|view| view.layer as f32).chain(scenery).collect();
    layers.sort_unstable_by(f32::total_cmp);
    layers.dedup();
    layers
}

impl Canvas {
    #[inline(always)]
    pub(crate) fn tiles<S: Simd>(&mut self, simd: S, Scene { world, gallery, scenery }: Scene, layer: f32) {
        let map = &world.map;
        if let Some(scenery) = scenery {
            self.scenery(world, scenery, layer);
        }
        let size = |view: &ViewDef| match &view.picture {
            Picture::Sprite(sheet) => gallery[*sheet].frame_size().as_dvec2(),
            _ => map.tile_size(),
        };
        let on_layer = |view: &ViewDef| view.layer as f32 == layer;
        let reach = |view: &ViewDef| pose(view, &view.look, size(view)).reach(size(view)).max_element();
        let Some(margin) = views(world).filter(|view| on_layer(view)).map(reach).reduce(f64::at_least) else { return };
        for cell in self.visible_cells(map, margin.at_most(f64::from(self.size().max_element()))) {
            let index = cell.y as usize * map.cols() + cell.x as usize;
            let tile = map.tiles()[index];
            let view = &world.defs.tiles[tile].view;
            if !shows(view) || !on_layer(view) || scenery.is_some_and(|scenery| scenery.has_art(index, tile)) {
                continue;
            }
            let mut frame = view.frame(&view.look, world.tick);
            if view.autotile {
                // A wrapped map is drawn as a rectangle, so its walls don't join across the edge.
                let joins =
                    |cell: Cell| cell.cmpge(Cell::ZERO).all() && cell.cmplt(map.size()).all() && map.get(cell) == tile;
                let sides = [Cell::NEG_Y, Cell::X, Cell::Y, Cell::NEG_X].into_iter().enumerate();
                frame += sides.map(|(bit, side)| u32::from(joins(cell + side)) << bit).sum::<u32>();
            }
            self.picture(simd, &Figure::of_tile(gallery, view, frame, size(view)), map.center(cell));
        }
    }
}
