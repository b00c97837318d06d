//! What a frame draws, culled to the view and sorted by layer, then depth, then spawn order. No two entries tie.

use glam::DVec2;
use smallvec::SmallVec;

use crate::figure::{Figure, has_usual_picture};
use crate::scene::Scene;
use crate::{Canvas, tiles};
use snout_sim::KindId;
use snout_sim::defs::{Picture, StateDef};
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
    let Scene { world, sheets, projection, motion, .. } = scene;
    entries.clear();
    let of_tiles =
        |layer| Entry { layer, depth: f32::NEG_INFINITY, serial: 0, subject: Subject::Tiles, span: ANYWHERE };
    entries.extend(tiles::layers(scene).into_iter().map(of_tiles));
    let (map, [low, high], [single_low, single_high]) = (&world.map, canvas.visible(), canvas.single_copy_area());
    for (kind, (def, table)) in world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1) {
        let is_blank = |state: &StateDef| state.view.style.picture == Picture::Nothing && state.view.draw.is_none();
        if !table.has_own_styles() && def.states.iter().all(is_blank) {
            continue;
        }
        // For each state, the last reach that was measured, and all that it depends on in a look.
        let mut measured = SmallVec::<[Option<((f64, bool), DVec2)>; 16]>::from_elem(None, def.states.len());
        for row in table.living() {
            let state = table.states[row];
            let position = if motion.lag == 0.0 { table.position(row) } else { motion.position(table, row, map) };
            let (view, look) = (&def.states[state].view, table.look(row, def));
            // A pixel more allows for rounding, in the world and relative to the camera.
            let measure = || Figure::of_row(sheets, def, table, row, map).reach() + 1.0;
            let (last, pose) = (&mut measured[state.index()], (look.scale, look.rotation == 0.0));
            let reach = match *last {
                _ if !has_usual_picture(def, table, row) => measure(),
                Some((last_pose, reach)) if last_pose == pose => reach,
                _ => last.insert((pose, measure())).1,
            };
            let (least, most) = (position - reach, position + reach);
            // A script may draw anywhere, and a picture may show across a wrapped map's seam.
            let wraps_y = (least.y < single_low.y) | (most.y > single_high.y);
            let shows_y = (most.y > low.y) & (least.y < high.y) | wraps_y;
            let shows_x = (most.x > low.x) & (least.x < high.x) | (least.x < single_low.x) | (most.x > single_high.x);
            if look.visible & (shows_x & shows_y | view.draw.is_some()) {
                let depth = match view.y_sort {
                    true if projection.crosses_seam.y => projection.to_screen(map, position).y as f32,
                    true => position.y as f32,
                    false => f32::MIN,
                };
                let (serial, subject) = (table.serials[row], Subject::Entity(Row::new(KindId::new(kind), row)));
                let span = if wraps_y { ANYWHERE } else { [least.y as f32, most.y as f32] };
                entries.push(Entry { layer: table.style(row, def).layer as f32, depth, serial, subject, span });
            }
        }
    }
    for (index, burst) in (0..).zip(world.particles.bursts()).filter(|(_, burst)| !burst.glows) {
        entries.push(Entry {
            layer: burst.layer,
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
