//! The shape and the mass of each entity.

use glam::DVec2;

use super::Table;
use crate::defs::{KindDef, Outline};
use crate::shape::{Shape, Turning};
use crate::{FieldId, limits};

impl Table {
    #[inline(always)]
    pub fn shape(&self, row: usize, def: &KindDef) -> Option<Shape> {
        let half = def.half?;
        match def.outline {
            Outline::Box => Some(Shape::Box(half)),
            Outline::Circle => Some(Shape::Round { radius: half.x, arm: DVec2::ZERO }),
            Outline::Varying => Some(self.varying_shape(row, def).unwrap_or(Shape::Box(half))),
        }
    }

    fn varying_shape(&self, row: usize, def: &KindDef) -> Option<Shape> {
        Some(def.states[self.states[row]].shape?.shape(|amount| self.amount(row, amount)))
    }

    /// Half the size of a box around a row's shape, or zero if it has none.
    #[inline(always)]
    pub fn half(&self, row: usize, def: &KindDef) -> DVec2 {
        self.shape(row, def).map_or(DVec2::ZERO, Shape::half)
    }

    /// Its shape at the start of this tick's movement, and how that turns.
    #[inline(always)]
    pub(crate) fn turning(&self, row: usize, def: &KindDef) -> Turning {
        let spin = self.scratch.paths.spins.get(row).copied().unwrap_or_default();
        Turning { shape: self.shape(row, def).unwrap_or(Shape::Box(DVec2::ZERO)).turned(-spin), spin }
    }

    /// Half a box that holds a row's shape throughout this tick's movement.
    #[inline(always)]
    pub(crate) fn reach(&self, row: usize, def: &KindDef) -> DVec2 {
        let spin = || self.scratch.paths.spins.get(row).copied().unwrap_or_default();
        self.shape(row, def)
            .map_or(DVec2::ZERO, |shape| if let Shape::Box(half) = shape { half } else { shape.reach(spin()) })
    }

    /// The same, for every row.
    pub(crate) fn largest_reach(&self, def: &KindDef) -> DVec2 {
        match def.outline {
            Outline::Varying => self.living().fold(DVec2::ZERO, |most, row| most.max(self.reach(row, def))),
            Outline::Box | Outline::Circle => def.half.unwrap_or_default(),
        }
    }

    /// Gives the newest rows their `last_shapes`.
    #[inline(always)]
    pub(crate) fn remember_new_shapes(&mut self, def: &KindDef) {
        if def.outline != Outline::Varying {
            return self.last_shapes.clear();
        }
        for row in self.last_shapes.len()..self.len() {
            self.last_shapes.push(self.shape(row, def).unwrap_or(Shape::Box(DVec2::ZERO)));
        }
    }

    /// A field that holds 0 or less gives no mass.
    #[inline(always)]
    pub(crate) fn mass(&self, row: usize, def: &KindDef) -> Option<f64> {
        let mass = self.amount(row, def.mass?);
        (mass > 0.0).then(|| mass.clamp(limits::MAGNITUDE.recip(), limits::MAGNITUDE))
    }

    /// Keeps the indexes right after a row has changed state or, given a `field`, written to that.
    #[inline]
    pub(crate) fn note_reshape(&mut self, row: usize, field: Option<FieldId>, def: &KindDef) {
        let shape = || def.states[self.states[row]].shape;
        let is_read = |field| shape().is_some_and(|shape| shape.fields().any(|read| read == field));
        if def.outline == Outline::Varying && field.is_none_or(is_read) {
            self.scratch.locator.note_teleport(row);
            self.revision += 1;
        }
    }
}
