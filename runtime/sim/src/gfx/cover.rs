//! Which pixels nearer sprites have covered, so that the sprites that can't be seen need not be drawn.
//!
//! A crowd on a small canvas is many sprites deep. A bit for each pixel, in upright strips, lets a
//! sprite be tested and added with a few vector operations.

use glam::BVec2;

use super::canvas::Pixel;
use super::{Color, Sheet};

/// The width and height of a patch of bits.
const PATCH: Pixel = Pixel::new(u32::BITS as i64, ROWS as i64);
const ROWS: usize = 16;

/// The shape of one frame, as it is drawn.
#[derive(Clone)]
pub(super) struct Stencil(Vec<Patch>);

#[derive(Clone)]
struct Patch {
    /// From the frame's top left pixel.
    offset: Pixel,
    /// For each row, the pixels that it changes, and those that it replaces.
    marks: [u32; ROWS],
    hides: [u32; ROWS],
}

impl Stencil {
    /// The longest side of a frame that is worth one.
    pub const LARGEST: u32 = 128;

    pub fn new(sheet: &Sheet, frame: u32, flips: BVec2) -> Self {
        let (size, stride) = (sheet.frame_size().as_i64vec2(), sheet.image.size().x as usize);
        let source = &sheet.image.pixels[sheet.start_of(frame)..];
        let color = |pixel: Pixel| {
            let texel = Pixel::select(flips, size - 1 - pixel, pixel).as_usizevec2();
            if pixel.cmplt(size).all() { source[texel.y * stride + texel.x] } else { Color::default() }
        };
        let patch = |offset: Pixel| {
            let bits = |least_alpha: u8| {
                std::array::from_fn(|y| {
                    let has = |x: i64| color(offset + Pixel::new(x, y as i64)).alpha() >= least_alpha;
                    (0..PATCH.x.min(size.x - offset.x)).fold(0, |bits, x| bits | u32::from(has(x)) << x)
                })
            };
            Patch { offset, marks: bits(1), hides: bits(255) }
        };
        let cols = |y| (0..size.x).step_by(PATCH.x as usize).map(move |x| Pixel::new(x, y));
        Self((0..size.y).step_by(ROWS).flat_map(cols).map(patch).collect())
    }
}

#[derive(Default)]
pub(super) struct Cover {
    /// Strip after strip, each from top to bottom. A patch's worth all round the clip is covered from the start.
    bits: Vec<u32>,
    /// The pixel of the first bit.
    corner: Pixel,
    /// A patch that starts this far from there, or further, is outside the clip.
    reach: Pixel,
}

impl Cover {
    /// Uncovers the pixels from the first of `clip` up to the second.
    pub fn reset(&mut self, clip: [Pixel; 2]) {
        let size = clip[1] - clip[0];
        (self.corner, self.reach) = (clip[0] - PATCH, size + PATCH);
        let height = self.height();
        self.bits.clear();
        self.bits.resize(height * ((size.x / PATCH.x) as usize + 3), u32::MAX);
        for (strip, left) in self.bits.chunks_mut(height).skip(1).zip((0..size.x).step_by(PATCH.x as usize)) {
            strip[ROWS..][..size.y as usize].fill(u32::MAX.unbounded_shl((size.x - left) as u32));
        }
    }

    #[inline(always)]
    fn height(&self) -> usize {
        self.reach.y as usize + ROWS
    }

    /// Puts a frame behind all the others, with its top left at `low`, and says whether any of it shows.
    #[inline(always)]
    pub fn add_behind(&mut self, stencil: &Stencil, low: Pixel, is_opaque: bool) -> bool {
        let (height, mut shows) = (self.height(), false);
        for patch in &stencil.0 {
            let at = low + patch.offset - self.corner;
            if (at.x as u64 >= self.reach.x as u64) | (at.y as u64 >= self.reach.y as u64) {
                continue;
            }
            let (start, shift) = (at.x as usize / PATCH.x as usize * height + at.y as usize, at.x as u32 % u32::BITS);
            let (left, right) = self.bits[start..].split_at_mut(height);
            let (left, right) = (&mut left[..ROWS], &mut right[..ROWS]);
            let split = |bits: u32| (bits << shift, bits >> 1 >> (u32::BITS - 1 - shift));
            let mut uncovered = 0;
            for row in 0..ROWS {
                let marks = split(patch.marks[row]);
                uncovered |= marks.0 & !left[row] | marks.1 & !right[row];
            }
            shows |= uncovered != 0;
            if uncovered != 0 && is_opaque {
                for row in 0..ROWS {
                    let hides = split(patch.hides[row]);
                    (left[row], right[row]) = (left[row] | hides.0, right[row] | hides.1);
                }
            }
        }
        shows
    }
}
