//! Draws the picture of one entity or tile, on each side of a wrapped map that it shows at.

use fearless_simd::Simd;
use glam::DVec2;

use crate::{Canvas, Gallery, Pose};
use snout_sim::defs::{KindDef, Look, Picture, ViewDef};
use snout_sim::entities::Table;
use snout_sim::map::Map;

const EVERYWHERE: [DVec2; 2] = [DVec2::MIN, DVec2::MAX];

/// All that drawing an entity or a tile takes, but its position.
pub(crate) struct Figure<'a> {
    gallery: &'a Gallery,
    view: &'a ViewDef,
    frame: u32,
    size: DVec2,
    pub pose: Pose,
    /// The positions at which it hangs over no edge of a wrapped map.
    whole_within: [DVec2; 2],
}

impl<'a> Figure<'a> {
    #[inline(always)]
    pub fn new(gallery: &'a Gallery, def: &'a KindDef, table: &Table, row: usize, map: &Map) -> Self {
        let (view, look) = (&def.states[table.states[row]].view, table.look(row, def));
        let size = picture_size(gallery, view, def, map);
        let pose = pose(view, look, size);
        let whole_within = if map.wraps() { [pose.reach(size), map.extent() - pose.reach(size)] } else { EVERYWHERE };
        Self { gallery, view, frame: view.frame(look, table.clock), size, pose, whole_within }
    }

    #[inline(always)]
    pub fn of_tile(gallery: &'a Gallery, view: &'a ViewDef, frame: u32, size: DVec2) -> Self {
        Self { gallery, view, frame, size, pose: pose(view, &view.look, size), whole_within: EVERYWHERE }
    }

    #[inline(always)]
    fn is_whole_at(&self, position: DVec2) -> bool {
        let [low, high] = self.whole_within;
        !((position.x < low.x) | (position.y < low.y) | (position.x > high.x) | (position.y > high.y))
    }

    /// Where it is drawn, since what hangs over one edge of a wrapped map comes in at the other.
    #[inline(always)]
    fn copies(&self, map: &Map, position: DVec2) -> impl Iterator<Item = DVec2> + use<> {
        let position = map.wrap(position);
        let shift = DVec2::select(position.cmplt(map.extent() / 2.0), map.extent(), -map.extent());
        let over = position.cmplt(self.whole_within[0]) | position.cmpgt(self.whole_within[1]);
        let copies = [(DVec2::ZERO, true), (DVec2::X, over.x), (DVec2::Y, over.y), (DVec2::ONE, over.all())];
        copies.into_iter().filter(|(_, shows)| *shows).map(move |(copy, _)| position + shift * copy)
    }
}

#[inline(always)]
pub(crate) fn picture_size(gallery: &Gallery, view: &ViewDef, def: &KindDef, map: &Map) -> DVec2 {
    match &view.picture {
        Picture::Sprite(sheet) => gallery[*sheet].frame_size().as_dvec2(),
        _ => def.half.map_or(map.tile_size(), |half| half * 2.0),
    }
}

#[inline(always)]
pub(crate) fn pose(view: &ViewDef, look: &Look, size: DVec2) -> Pose {
    Pose::new(look, view.origin.unwrap_or(size / 2.0))
}

impl Canvas {
    #[inline(always)]
    pub(crate) fn figure<S: Simd>(&mut self, simd: S, map: &Map, figure: &Figure, position: DVec2) {
        if figure.is_whole_at(position) {
            self.picture(simd, figure, position);
        } else {
            self.figure_over_edge(map, figure, position);
        }
    }

    #[inline(never)]
    fn figure_over_edge(&mut self, map: &Map, figure: &Figure, position: DVec2) {
        for position in figure.copies(map, position) {
            self.any_picture(figure, position);
        }
    }

    #[inline(always)]
    pub(crate) fn picture<S: Simd>(&mut self, simd: S, figure: &Figure, position: DVec2) {
        let Figure { gallery, view, frame, pose, .. } = figure;
        match &view.picture {
            // The usual case is inlined into the loop over them all, and the others are kept out of it.
            Picture::Sprite(sheet) if pose.is_plain() => self.upright(simd, &gallery[*sheet], *frame, position, pose),
            _ => self.any_picture(figure, position),
        }
    }

    #[inline(never)]
    fn any_picture(&mut self, Figure { gallery, view, frame, size, pose, .. }: &Figure, position: DVec2) {
        match &view.picture {
            Picture::Nothing => {}
            Picture::Box(color) => self.posed_box(*size, *color, position, pose),
            Picture::Sprite(sheet) => self.sprite(&gallery[*sheet], *frame, position, pose),
        }
    }
}
