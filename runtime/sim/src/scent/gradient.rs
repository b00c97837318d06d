//! Reads a direction from a field's gradient.
//!
//! Each axis takes a one-sided difference, toward the higher neighbour if that is higher than the cell. Unlike
//! a central difference, that never points into a wall and never stalls on a ridge.

use std::num::NonZeroU32;

use glam::DVec2;

use super::Field;
use super::terrain::{EDGE, NEAR_WALL, SOURCE};
use crate::defs::Slope;
use crate::geometry::{SKIN, along};
use crate::map::{Cell, Map, SIDES, cell_on};
use crate::math::Bound;
use crate::sweep::Surroundings;

/// The scent on each of a cell's [`SIDES`], signed so that higher is better. A side that is
/// closed is minus infinity.
type Levels = [f32; 4];

/// The five-point stencil: a field's values in one cell and beside it, as they are stored.
#[derive(Clone, Copy)]
pub(crate) struct Stencil {
    /// NaN where only the slow path can read the field.
    pub own: f32,
    pub sides: [f32; 4],
}

#[derive(Clone, Copy)]
pub(crate) struct Gradient<'a> {
    field: &'a Field,
    map: &'a Map,
    /// -1 negates the field, for fleeing.
    sign: f32,
    masked: bool,
    /// The field's values, or nothing for an entity that masks it and so needs the slow path.
    unmasked_values: &'a [f32],
    /// A non-zero `u32`, so that the compiler drops four bounds checks.
    cols: NonZeroU32,
}

impl<'a> Gradient<'a> {
    #[inline]
    pub fn new(field: &'a Field, map: &'a Map, slope: Slope, masked: bool) -> Self {
        let unmasked_values = if masked { &[] } else { field.values() };
        Self {
            field,
            map,
            sign: if slope == Slope::Up { 1.0 } else { -1.0 },
            masked,
            unmasked_values,
            cols: NonZeroU32::new(map.cols() as u32).unwrap_or(NonZeroU32::MIN),
        }
    }

    #[inline]
    pub fn levels_around(&self, cell: Cell, is_open: impl Fn(usize) -> bool) -> Levels {
        let mut levels = [0.0; 4];
        for (side, level) in levels.iter_mut().enumerate() {
            let index =
                self.map.index(cell + SIDES[side]).filter(|index| self.field.terrain.is_open(*index) && is_open(side));
            *level = index.map_or(f32::NEG_INFINITY, |index| self.sign * self.field.values[index]);
        }
        levels
    }

    /// Where the emitter is, if this cell is the peak that it makes.
    pub fn source_in(&self, cell: Cell, levels: Levels) -> Option<DVec2> {
        let index = self.map.index(cell)?;
        let own = self.sign * self.field.values[index];
        let has_emitter = self.field.terrain.cells[index] & SOURCE != 0;
        if !has_emitter || self.sign < 0.0 || own <= 0.0 || levels.iter().any(|level| *level > own) {
            return None;
        }
        let emitters = &self.field.emitters;
        let end = emitters.partition_point(|emitter| emitter.spot.cell as usize <= index);
        emitters[..end].last().map(|strongest| strongest.position)
    }

    /// The uphill direction, not normalised.
    #[inline(always)]
    fn uphill(&self, index: usize, levels: Levels) -> DVec2 {
        let own = if self.masked { unmasked(levels) } else { self.sign * self.field.values[index] };
        DVec2::new(
            one_sided_difference(own, levels[0], levels[1]).into(),
            one_sided_difference(own, levels[2], levels[3]).into(),
        )
    }

    pub fn direction(&self, point: DVec2) -> DVec2 {
        let cell = self.map.cell(point);
        let uphill = self.map.index(cell).map(|index| self.uphill(index, self.levels_around(cell, |_| true)));
        uphill.unwrap_or_default().normalize_or_zero()
    }

    /// `cell` is as [`crate::geometry::Layout::inner_index`] gives it.
    #[inline(always)]
    pub fn stencil(&self, cell: u32) -> Stencil {
        let cols = self.cols.get() as usize;
        match self.unmasked_values.get((cell as usize).wrapping_sub(cols)..).and_then(|rest| rest.get(..=2 * cols)) {
            Some(rows) => Stencil { own: rows[cols], sides: [rows[cols + 1], rows[cols - 1], rows[2 * cols], rows[0]] },
            None => Stencil { own: f32::NAN, sides: [0.0; 4] },
        }
    }

    /// The fast path's direction: uphill or, where it is flat, straight on. Also returns flags for
    /// [`Self::needs_slow_path`]: the kinds of terrain on which this answer would be wrong.
    ///
    /// Walls hold no scent, so a mover that is climbing can ignore them until one stops it, which leaves a
    /// zero in its `heading`.
    #[inline(always)]
    pub fn fast_direction(&self, Stencil { own, sides }: Stencil, heading: DVec2) -> (DVec2, u8) {
        let (own, level) = (self.sign * own, |side: usize| self.sign * sides[side]);
        let (x, y) = (
            f64::from(one_sided_difference(own, level(0), level(1))),
            f64::from(one_sided_difference(own, level(2), level(3))),
        );
        let is_flat = (x == 0.0) & (y == 0.0);
        let may_be_blocked = ((heading.x == 0.0) | (heading.y == 0.0) | (own <= 0.0)) & !is_flat;
        let flags =
            (u8::from(own.is_nan()) * EDGE) | (u8::from(is_flat) * SOURCE) | (u8::from(may_be_blocked) * NEAR_WALL);
        let (x, y) = (if is_flat { heading.x } else { x }, if is_flat { heading.y } else { y });
        let scale = 1.0 / (x * x + y * y).sqrt();
        let scale = if scale == f64::INFINITY { 0.0 } else { scale };
        (DVec2::new(x * scale, y * scale), flags)
    }

    /// Whether [`Self::slow_velocity`] must decide in place of the fast path.
    #[inline(always)]
    pub fn needs_slow_path(&self, cell: u32, flags: u8) -> bool {
        (self.field.terrain.cells.get(cell as usize).unwrap_or(&0) | EDGE) & flags != 0
    }

    /// The slow path: a free mover's velocity anywhere on the map, or `None` where there is no gradient.
    pub fn slow_velocity(&self, position: DVec2, around: &Surroundings, speed: f64, dt: f64) -> Option<DVec2> {
        let cell = self.map.cell(position);
        let index = self.map.index(cell)?;
        let near_wall = self.field.terrain.cells[index] & NEAR_WALL != 0;
        let levels = self.levels_around(cell, |side| !(near_wall && around.is_walled(cell + SIDES[side], SIDES[side])));
        if let Some(source) = self.source_in(cell, levels) {
            return Some((self.map.offset(position, source) / dt).clamp_length_max(speed));
        }
        let uphill = Some(self.uphill(index, levels)).filter(|uphill| *uphill != DVec2::ZERO)?;
        Some(if near_wall {
            round_corners(uphill, cell, position, around, speed, dt)
        } else {
            uphill * (speed / uphill.length())
        })
    }
}

/// How much higher the higher side is, signed by which it is. It is branchless, as a branch would be unpredictable.
#[inline(always)]
fn one_sided_difference(own: f32, forward: f32, backward: f32) -> f32 {
    let climb = if forward > backward { forward } else { backward } - own;
    let signed = if forward >= backward { climb } else { -climb };
    if climb > 0.0 { signed } else { 0.0 }
}

/// An entity that masks a scent has changed its own cell, so it uses a little under its neighbours' mean.
fn unmasked(levels: Levels) -> f32 {
    let open = levels.into_iter().filter(|level| level.is_finite());
    let mean = open.clone().sum::<f32>() / open.count().max(1) as f32;
    mean - mean.abs() / 1024.0
}

/// Keeps a box that is heading for the next cell clear of the walls on either side of that cell.
fn round_corners(mut uphill: DVec2, cell: Cell, position: DVec2, around: &Surroundings, speed: f64, dt: f64) -> DVec2 {
    let axis = usize::from(uphill.y.abs() > uphill.x.abs());
    let (across, forward) = (1 - axis, uphill[axis].signum());
    let step = cell_on(axis, forward as i64, 0);
    let off_center = (position - around.map.center(cell))[across];
    let room = around.map.tile_size()[across] / 2.0 - around.half[across];
    let mut sidestep = 0.0;
    for side in [-1.0, 1.0] {
        if around.is_walled(cell + step + cell_on(axis, 0, side as i64), step) {
            uphill[across] = side * (side * uphill[across]).at_most(0.0);
            let overhang = side * off_center - room;
            sidestep -= if overhang > SKIN / 2.0 { side * overhang } else { 0.0 };
        }
    }
    if sidestep == 0.0 {
        return uphill * (speed / uphill.length());
    }
    let sideways = (sidestep / dt).clamp(-0.8 * speed, 0.8 * speed);
    along(across, sideways) + along(axis, forward * (speed * speed - sideways * sideways).sqrt())
}
