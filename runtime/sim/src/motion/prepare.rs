//! Fills in the plan that a [`Scene`] reads, before anything moves.

use glam::DVec2;

use super::attach::Attached;
use super::scene::{Glide, KindPlan, Scene};
use super::{TweenStep, scene_of, terrain};
use crate::defs::{Defs, Outline};
use crate::entities::Row;
use crate::{KindId, World};

impl World {
    pub(super) fn plan_movement(&mut self, defs: &Defs) {
        self.place_attached();
        self.map.define_obstacles(&defs.pairs.obstacles);
        let (has_new_tiles, paused) = (self.map.take_has_new_tiles(), self.paused());
        let mover = &mut self.scratch.mover;
        mover.stops.clear();
        mover.crushes.clear();
        mover.plan.steepest = terrain::steepest_slope(defs, &self.map);
        mover.plan.kinds.resize_with(defs.kinds.len(), KindPlan::default);
        for &kind in &defs.pairs.move_order {
            let (def, pairs) = (&defs.kinds[kind], &defs.pairs.kinds[kind]);
            let (plan, table) = (&mut self.scratch.mover.plan.kinds[kind], &mut self.entities.tables[kind]);
            plan.dt = if table.population() > 0 && def.runs(paused) { table.pace.dt } else { 0.0 };
            if table.len() == 0 {
                continue;
            }
            table.scratch.paths.reset(plan.dt);
            plan.rates.clear();
            plan.growth.clear();
            plan.taken.clear();
            if has_new_tiles || pairs.tiles_vary {
                table.scratch.in_the_open.clear();
            }
            if plan.dt > 0.0 {
                std::mem::swap(&mut plan.was_grounded, &mut table.grounded);
                table.grounded.clear();
                plan.note_shapes(table, def);
                let is_alone = pairs.neighbours.is_empty() && pairs.separators.is_empty();
                let is_at_rest = is_alone && !table.moving && table.bodies.is_none() && def.outline != Outline::Varying;
                let (free, on_grid) = &mut self.scratch.mover.active;
                if table.on_grid {
                    on_grid.push(kind);
                } else if !is_at_rest {
                    free.push(kind);
                }
                self.keep_footing(defs, kind);
            }
        }
    }

    /// A body that is standing grows and shrinks from its feet, as far as a ceiling lets it.
    fn keep_footing(&mut self, defs: &Defs, kind: KindId) {
        for row in (0..self.scratch.mover.plan.kinds[kind].growth.len()).map(|row| Row::new(kind, row)) {
            let scene = scene_of!(self, defs);
            let (rise, table) = (DVec2::NEG_Y * scene.growth(row).y, scene.table(row));
            let stands = || scene.was_grounded(row) && table.body(row.index()).gravity > 0.0;
            if rise != DVec2::ZERO && stands() && !table.on_grid {
                let from = table.position(row.index());
                let ceiling = || scene.terrain(row).first_hit(scene.body(row).shape.shrunk(rise), from, rise, 1.0);
                let to = (rise.y < 0.0).then(ceiling).flatten().map_or(from + rise, |hit| hit.position);
                self.entities.tables[kind].place(row.index(), self.map.wrap(to));
            }
        }
    }

    /// Notes what tweens and parents move, and returns how many of the glides, from the first, are tweens.
    pub(super) fn plan_glides(&mut self, defs: &Defs) -> usize {
        let mut glides = std::mem::take(&mut self.scratch.mover.plan.glides);
        glides.clear();
        let scene = scene_of!(self, defs);
        for TweenStep { id, axis, from, to } in self.scratch.mover.tween_steps.drain(..) {
            let Some(row) = scene.entities.find_alive(id).filter(|row| scene.is_free(*row)) else { continue };
            let Glide { start, travel } = scene.course(row);
            if start[axis] == to && travel == DVec2::ZERO && !self.attachments.is_attached(id) {
                let glide = glides.entry(id).or_insert(Glide { start, travel });
                (glide.start[axis], glide.travel[axis]) = (from, to - from);
            }
        }
        let tweened = glides.len();
        for &Attached { child, root, .. } in &self.scratch.mover.attached {
            if !defs.pairs.kinds[child.kind].neighbours.is_empty() {
                let led = glides.get(&scene.entities.id(root)).copied().unwrap_or_else(|| scene.course(root));
                let [place, roots_place] = [child, root].map(|row| scene.table(row).position(row.index()));
                glides.insert(scene.entities.id(child), Glide { start: place + (led.start - roots_place), ..led });
            }
        }
        let mover = &mut self.scratch.mover;
        mover.plan.glides = glides;
        mover.attached.iter().for_each(|it| mover.plan.kinds[it.child.kind].taken.grow_and_insert(it.child.index()));
        tweened
    }
}
