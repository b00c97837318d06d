//! Copies, adds or blends the pixels of a rectangle, in strips as wide as a vector.
//!
//! The loop down a strip has no branch between one row and the next, which is what makes the
//! small sprites of pixel art fast.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u8x16, u8x32, u8x64, u32x4, u32x8, u32x16};
use glam::USizeVec2;

use crate::Color;
use crate::ink::{Colors, LANES, load, paint_row};

pub(crate) struct Blit<'a> {
    pub source: &'a [Color],
    /// Where the first row starts, and how far on the next one does.
    pub start: usize,
    pub source_step: isize,
    pub target: &'a mut [Color],
    pub target_step: usize,
    pub size: USizeVec2,
    /// Whether each row is drawn from its end.
    pub mirrored: bool,
    /// What erasing the target uncovers.
    pub backing: Color,
}

impl Blit<'_> {
    /// Each pixel must be either opaque or clear.
    #[inline(always)]
    pub fn copy<S: Simd>(self, simd: S) {
        self.run::<S, false>(simd);
    }

    /// Each channel stops at 255.
    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S) {
        self.run::<S, true>(simd);
    }

    /// Replaces each pixel with what `put` makes of the source's colour and its own.
    #[inline(always)]
    pub fn paint<S: Simd>(mut self, simd: S, put: impl Fn(Colors<S>, Colors<S>) -> Colors<S>) {
        const STRIP: usize = 2 * LANES;
        let (done, rest) = (self.size.x / STRIP * STRIP, self.size.x % STRIP);
        for column in (0..done).step_by(STRIP) {
            self.strip::<STRIP>(
                column,
                #[inline(always)]
                |colors, pixels| {
                    for start in [0, LANES] {
                        let (colors, under) = (load(simd, &colors, start as isize), load(simd, pixels, start as isize));
                        put(colors, under).store_slice(bytemuck::cast_slice_mut(&mut pixels[start..][..LANES]));
                    }
                },
            );
        }
        let Self { source, start, source_step, target, target_step, size, mirrored, .. } = self;
        for row in (0..size.y).take_while(|_| rest > 0) {
            let start = start as isize + row as isize * source_step;
            paint_row(
                simd,
                &mut target[row * target_step + done..],
                rest,
                #[inline(always)]
                |column, under| {
                    let colors = match mirrored {
                        true => load(simd, source, start + rest as isize - (column + LANES) as isize).reverse(),
                        false => load(simd, source, start + (done + column) as isize),
                    };
                    put(colors, under)
                },
            );
        }
    }

    #[inline(always)]
    fn run<S: Simd, const ADDS: bool>(mut self, simd: S) {
        let mut done = 0;
        macro_rules! strips {
            ($($lanes:literal $vector:ident $bytes:ident),*) => {$(
                while self.size.x - done >= $lanes {
                    self.strip::<$lanes>(done, #[inline(always)] |colors, pixels| {
                        let pixels: &mut [u32] = bytemuck::cast_slice_mut(pixels);
                        let colors = $vector::from_slice(simd, bytemuck::cast_slice(&colors));
                        let under = $vector::from_slice(simd, pixels);
                        let result: $vector<S> = match ADDS {
                            true => colors.bitcast::<$bytes<S>>().saturating_add(under.bitcast::<$bytes<S>>()).bitcast(),
                            false => (colors & Color::BLACK.0).simd_eq(0).select(under, colors),
                        };
                        result.store_slice(pixels);
                    });
                    done += $lanes;
                }
            )*};
        }
        strips!(16 u32x16 u8x64, 8 u32x8 u8x32, 4 u32x4 u8x16);
        for column in done..self.size.x {
            self.strip(column, |[color], [pixel]| {
                *pixel = match ADDS {
                    true => {
                        Color::new(std::array::from_fn(|it| color.channels()[it].saturating_add(pixel.channels()[it])))
                    }
                    false => select_unpredictable(color.alpha() == 0, *pixel, color),
                }
            });
        }
    }

    #[inline(always)]
    fn strip<const N: usize>(&mut self, column: usize, put: impl Fn([Color; N], &mut [Color; N])) {
        // Two copies of the loop, so that neither tests the flag.
        if self.mirrored {
            self.rows(
                self.size.x - column - N,
                column,
                #[inline(always)]
                |mut colors: [Color; N], pixels| {
                    colors.reverse();
                    put(colors, pixels);
                },
            );
        } else {
            self.rows(column, column, put);
        }
    }

    #[inline(always)]
    fn rows<const N: usize>(&mut self, from: usize, mut to: usize, put: impl Fn([Color; N], &mut [Color; N])) {
        let (mut from, source, target) = (self.start + from, self.source, &mut *self.target);
        // With these, each row has one bounds check on each side.
        let last_from = source.len().checked_sub(N).expect("clipped to the source");
        let last_to = target.len().checked_sub(N).expect("clipped to the target");
        for _ in 0..self.size.y {
            assert!(from <= last_from && to <= last_to, "clipped to both");
            let (colors, pixels) = (source[from..].first_chunk(), target[to..].first_chunk_mut());
            put(*colors.expect("it has been checked"), pixels.expect("it has been checked"));
            (from, to) = (from.wrapping_add_signed(self.source_step), to + self.target_step);
        }
    }
}
