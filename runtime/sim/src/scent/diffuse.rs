//! The diffusion kernel.
//!
//! A pass makes each cell `own * u + side * (sum of its neighbours)`. Several passes go down the map
//! together, each a row behind the last and keeping only three rows, so the field is read and written
//! once however many passes there are. Threads take bands of rows, and each works out for itself the
//! few rows that it needs of its neighbours'.
//!
//! Every lane does the same operations in the same order, none fused, so the result doesn't depend on
//! the vector width or on where the windows and the bands are cut.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::reach::Windows;
use super::terrain::{CLOSED, NEIGHBOURS};
use super::{CellValue, Field, PinsAndMasks};
use crate::Workers;
use crate::defs::Diffusion;
use crate::map::Map;
use crate::math::Bound;

const LANES: usize = 16;
/// Smaller magnitudes become 0, since subnormals are slow.
const THRESHOLD: f32 = 1e-30;
/// Passes that are fused into one traversal of the map. More would spill their rows out of the cache.
const MOST_FUSED: usize = 8;
/// Cells times passes that are worth a thread.
const GRAIN: usize = 300_000;

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct Band {
    /// The halo: the rows above the band and then those below it, from before any thread wrote to them.
    halo: Vec<f32>,
    rows: Vec<f32>,
}

/// Several passes, fused into one traversal of a window on the map. The cells around that hold 0 throughout.
struct FusedPasses<'a> {
    left: usize,
    top: usize,
    cols: usize,
    rows: usize,
    map_cols: usize,
    wraps_across: bool,
    wraps_down: bool,
    depth: usize,
    /// `own` is `own_base - own_per_neighbour * open neighbours`.
    own_base: f32,
    own_per_neighbour: f32,
    side: f32,
    terrain: &'a [u8],
    masks: &'a [CellValue],
    pins: &'a [CellValue],
    strongest: f32,
}

impl Field {
    pub(super) fn diffuse(
        &mut self,
        model: Diffusion,
        spots: &PinsAndMasks,
        map: &Map,
        (bands, windows): (&mut Vec<Band>, &mut Windows),
        workers: &Workers,
    ) {
        let keep = 1.0 - model.decay;
        let side = keep * model.spread;
        let (own_base, own_per_neighbour) = if model.absorb { (keep - 4.0 * side, 0.0) } else { (keep, side) };
        let strongest = spots.pins.iter().fold(0.0, |strongest: f32, pin| strongest.at_least(pin.value.abs()));
        let (terrain, masks, pins) = (&self.terrain.cells[..], &spots.masks[..], &spots.pins[..]);
        for done in (0..model.passes as usize).step_by(MOST_FUSED) {
            let depth = MOST_FUSED.min(model.passes as usize - done);
            pins.iter().for_each(|pin| self.reach.mark(pin.cell));
            let windows = self.reach.windows(map, depth, windows);
            for window in windows {
                let (cols, rows) = (window.cols.len(), window.rows.len());
                let fused = FusedPasses {
                    left: window.cols.start,
                    top: window.rows.start,
                    cols,
                    rows,
                    map_cols: map.cols(),
                    wraps_across: map.wraps() && cols == map.cols(),
                    wraps_down: map.wraps() && rows == map.rows(),
                    depth,
                    own_base,
                    own_per_neighbour,
                    side,
                    terrain,
                    masks,
                    pins,
                    strongest,
                };
                fused.run_in_bands(&mut self.values, bands, workers);
            }
            self.reach.survey(windows, &self.values, pins.iter().map(|pin| pin.cell));
        }
    }
}

impl FusedPasses<'_> {
    fn run_in_bands(&self, values: &mut [f32], bands: &mut Vec<Band>, workers: &Workers) {
        let height = self.rows.div_ceil(workers.parts(self.cols * self.rows * self.depth, GRAIN));
        bands.resize_with(bands.len().max(self.rows.div_ceil(height)), Band::default);
        for (first, band) in (0..self.rows).step_by(height).zip(&mut *bands) {
            self.copy_halo(values, first, (first + height).min(self.rows), &mut band.halo);
        }
        let (simd, values) = (workers.simd, &mut values[self.top * self.map_cols..][..self.rows * self.map_cols]);
        workers.run(
            values.chunks_mut(height * self.map_cols).zip(&mut *bands).enumerate(),
            |(index, (values, band))| {
                dispatch!(simd, simd => self.run(simd, index * height, values, band));
            },
        );
    }

    /// Where the window's row `first - depth + offset`, wrapped, starts in the map, or `None` outside the window.
    #[inline(always)]
    fn row_start(&self, first: usize, offset: usize) -> Option<usize> {
        let row = (first + offset) as isize - self.depth as isize;
        let inside = (row as usize) < self.rows;
        let row = if inside { row } else { self.wraps_down.then(|| row.rem_euclid(self.rows as isize))? };
        Some((self.top + row as usize) * self.map_cols + self.left)
    }

    fn copy_halo(&self, values: &[f32], first: usize, end: usize, halo: &mut Vec<f32>) {
        halo.clear();
        let below = end - first + self.depth;
        for offset in (0..self.depth).chain(below..below + self.depth) {
            match self.row_start(first, offset) {
                Some(start) => halo.extend_from_slice(&values[start..][..self.cols]),
                None => halo.resize(halo.len() + self.cols, 0.0),
            }
        }
    }

    /// Takes the band that starts at row `first` through all of the passes.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, first: usize, values: &mut [f32], band: &mut Band) {
        let (cols, depth, height) = (self.cols, self.depth, values.len() / self.map_cols);
        // A working row has a vector of padding at each end, for the cells beyond the edges.
        let width = cols.next_multiple_of(LANES);
        let stride = width + 2 * LANES;
        let own_rows = (depth + 1).next_power_of_two();
        band.rows.clear();
        band.rows.resize((own_rows + 3 * depth + 1) * stride + LANES, 0.0);
        let aligned = band.rows.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES);
        let (owns, levels) = band.rows[aligned..].split_at_mut(own_rows * stride);
        // The lanes past the last column are closed cells.
        owns.fill(f32::NAN);
        let mut cursors = [Cursor::default(); MOST_FUSED];

        for step in 0..height + 2 * depth {
            let source = match step.checked_sub(depth) {
                Some(row) if row < height => &values[row * self.map_cols + self.left..],
                Some(_) => &band.halo[(step - height) * cols..],
                None => &band.halo[step * cols..],
            };
            let fresh = &mut levels[step % 3 * stride..][..stride];
            fresh[LANES..][..cols].copy_from_slice(&source[..cols]);
            self.wrap_ends(fresh);
            self.fill_weights(self.row_start(first, step), &mut owns[(step & (own_rows - 1)) * stride..][..cols]);

            // Pass `n` has the rows that it needs from step `2n` on, and then works `n` rows behind.
            for pass in 1..=depth.min(step / 2) {
                let offset = step - pass;
                let (inputs, outputs) = levels[(pass - 1) * 3 * stride..].split_at_mut(3 * stride);
                let input = |offset: usize| &inputs[offset % 3 * stride..][..stride];
                let output = &mut outputs[if pass == depth { 0 } else { offset % 3 * stride }..][..stride];
                let own = &owns[(offset & (own_rows - 1)) * stride..][..width];
                self.spread(
                    simd,
                    [input(offset - 1), input(offset), input(offset + 1)],
                    own,
                    &mut output[LANES..][..width],
                );
                if let Some(start) = self.row_start(first, offset) {
                    self.mask_and_pin(start as u32, &mut output[LANES..][..cols], &mut cursors[pass - 1]);
                }
                if pass == depth {
                    values[(offset - depth) * self.map_cols + self.left..][..cols]
                        .copy_from_slice(&output[LANES..][..cols]);
                } else {
                    self.wrap_ends(output);
                }
            }
        }
    }

    /// With no wrap, the cells beyond the ends stay 0.
    #[inline(always)]
    fn wrap_ends(&self, row: &mut [f32]) {
        let (first, last) = (LANES, LANES + self.cols - 1);
        if self.wraps_across {
            (row[first - 1], row[last + 1]) = (row[last], row[first]);
        }
    }

    /// A closed cell's weight is NaN, which fails the threshold and so gives 0.
    #[inline(always)]
    fn fill_weights(&self, start: Option<usize>, own: &mut [f32]) {
        let Some(start) = start else { return own.fill(f32::NAN) };
        for (own, cell) in own.iter_mut().zip(&self.terrain[start..]) {
            let weight = self.own_base - self.own_per_neighbour * f32::from(cell & NEIGHBOURS);
            *own = if cell & CLOSED == 0 { weight } else { f32::NAN };
        }
    }

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, [above, middle, below]: [&[f32]; 3], own: &[f32], output: &mut [f32]) {
        let output = output.as_chunks_mut::<LANES>().0;
        let count = output.len();
        let [above, below, left, center, right, own] =
            [&above[LANES..], &below[LANES..], &middle[LANES - 1..], &middle[LANES..], &middle[LANES + 1..], own]
                .map(|row| &row.as_chunks::<LANES>().0[..count]);
        for index in 0..count {
            let sides = f32x16::from_slice(simd, &left[index]) + f32x16::from_slice(simd, &right[index]);
            let ends = f32x16::from_slice(simd, &above[index]) + f32x16::from_slice(simd, &below[index]);
            let kept = f32x16::from_slice(simd, &own[index]) * f32x16::from_slice(simd, &center[index]);
            let value = kept + (sides + ends) * self.side;
            value.abs().simd_ge(THRESHOLD).select(value, f32x16::splat(simd, 0.0)).store_slice(&mut output[index]);
        }
    }

    #[inline(always)]
    fn mask_and_pin(&self, start: u32, values: &mut [f32], cursor: &mut Cursor) {
        if cursor.next_cell != Some(start) {
            [cursor.mask, cursor.pin] =
                [self.masks, self.pins].map(|spots| spots.partition_point(|it| it.cell < start));
        }
        cursor.next_cell = Some(start + self.cols as u32);
        while let Some(mask) = self.masks.get(cursor.mask)
            && let Some(value) = values.get_mut((mask.cell - start) as usize)
        {
            let most = self.strongest.at_least(value.abs());
            *value = (*value * mask.value).clamp(-most, most);
            cursor.mask += 1;
        }
        while let Some(pin) = self.pins.get(cursor.pin)
            && let Some(value) = values.get_mut((pin.cell - start) as usize)
        {
            *value = pin.value;
            cursor.pin += 1;
        }
    }
}

/// How far one pass has got through the masks and the pins.
#[derive(Clone, Copy, Default)]
struct Cursor {
    next_cell: Option<u32>,
    mask: usize,
    pin: usize,
}
