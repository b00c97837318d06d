//! What a frame draws, culled to the view and sorted by layer, then depth, then spawn order. No two entries tie.

use glam::DVec2;
use smallvec::SmallVec;

use crate::figure::{picture_size, pose};
use crate::scene::Scene;
use crate::{Canvas, tiles};
use snout_sim::KindId;
use snout_sim::defs::{Look, Picture, ViewDef};
use snout_sim::entities::Row;

/// One step of the drawing. They sort into the order in which they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub layer: f32,
    /// Minus infinity for tiles, the lowest number for an entity without `y_sort`, else its `y`.
    depth: f32,
    serial: u64,
    pub subject: Subject,
    /// The top and bottom of what it may cover, in the world, so that a band of the canvas can skip it.
    pub span: [f32; 2],
}

impl Entry {
    /// The game's own view, which is drawn by itself, over everything.
    pub const GAME: Self = Self {
        layer: 0.0,
        depth: 0.0,
        serial: 0,
        subject: Subject::Entity(Row { kind: KindId::GAME, index: 0 }),
        span: ANYWHERE,
    };

    #[inline(always)]
    pub fn row(&self) -> Option<Row> {
        if let Subject::Entity(row) = self.subject { Some(row) } else { None }
    }
}

const ANYWHERE: [f32; 2] = [f32::MIN, f32::MAX];

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Tiles,
    Entity(Row),
    Particles(u32),
}

/// Lists, in place of `entries`, all that may show on the canvas.
pub(crate) fn build(entries: &mut Vec<Entry>, scene: Scene, canvas: &Canvas) {
    let Scene { world, gallery, .. } = scene;
    entries.clear();
    let of_tiles =
        |layer| Entry { layer, depth: f32::NEG_INFINITY, serial: 0, subject: Subject::Tiles, span: ANYWHERE };
    entries.extend(tiles::layers(scene).into_iter().map(of_tiles));
    let ([low, high], wraps, extent) = (canvas.visible(), world.map.wraps(), world.map.extent());
    for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
        if def.states.iter().all(|state| matches!(state.view.picture, Picture::Nothing) && state.view.draw.is_none()) {
            continue;
        }
        let reach_of = |view: &ViewDef, look: &Look| {
            let size = picture_size(gallery, view, def, &world.map);
            pose(view, look, size).reach(size) + 1.0
        };
        let usual: SmallVec<[DVec2; 16]> =
            def.states.iter().map(|state| reach_of(&state.view, &state.view.look)).collect();
        for row in table.living() {
            let (state, position) = (table.states[row], table.position(row));
            let (view, look) = (&def.states[state].view, table.look(row, def));
            let reach = if table.looks.is_some() { reach_of(view, look) } else { usual[state.index()] };
            let (least, most) = (position - reach, position + reach);
            // A script may draw anywhere, and a picture over a wrapped map's edge shows at the other.
            let wraps_y = wraps & ((least.y < 0.0) | (most.y > extent.y));
            let shows_y = (most.y > low.y) & (least.y < high.y) | wraps_y;
            let shows_x = (most.x > low.x) & (least.x < high.x) | wraps & ((least.x < 0.0) | (most.x > extent.x));
            if look.visible & (shows_x & shows_y | view.draw.is_some()) {
                let depth = if view.y_sort { position.y as f32 } else { f32::MIN };
                let (serial, subject) = (table.serials[row], Subject::Entity(Row::new(KindId::new(kind), row)));
                let span = if wraps_y { ANYWHERE } else { [least.y as f32, most.y as f32] };
                entries.push(Entry { layer: view.layer as f32, depth, serial, subject, span });
            }
        }
    }
    for (index, layer) in (0..).zip(world.particles.layers()) {
        entries.push(Entry {
            layer,
            depth: f32::INFINITY,
            serial: index.into(),
            subject: Subject::Particles(index),
            span: ANYWHERE,
        });
    }
    entries.sort_unstable_by_key(|entry| {
        (u128::from(ordered(entry.layer)) << 96) | (u128::from(ordered(entry.depth)) << 64) | u128::from(entry.serial)
    });
}

/// An integer that sorts as the number does.
#[inline]
fn ordered(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}
