//! Keeps small sprites that are drawn in one pose again and again, ready turned, scaled, outlined and recoloured.
//!
//! Drawing one is then a copy or a saturating add. It gives just the pixels that drawing it afresh does, so what is
//! cached makes no difference to the picture.

use std::hash::BuildHasher;
use std::sync::Arc;

use fearless_simd::{Level, Simd};
use glam::{BVec2, DVec2, UVec2};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::FramePixels;
use crate::canvas::Pixel;
use crate::space::pixel_under;
use crate::{Canvas, Color, Image, Ink, Pose};
use snout_sim::defs::Blend;

/// How far from its position a cached picture may reach, in pixels.
pub(crate) const MOST_REACH: i64 = 96;
const CANDIDATES: usize = 4096;
const MOST_BYTES: usize = 8 << 20;
/// A full cache is emptied after this many misses, which cost far more than filling it again does.
const MISSES_PER_ENTRY: usize = 64;
/// A pose is cached at this many uses with no other in its slot between them. One that changes on every tick is drawn
/// fewer times, even on a fast display.
const ADMISSION: u8 = 4;
/// Rows are padded to the narrowest vector.
const ALIGNMENT: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The address of the frame's first pixel. An [`Entry`] holds its image, so no other can come to have it.
    address: usize,
    size: UVec2,
    /// The bits of the origin, the scale and the rotation.
    numbers: [u64; 5],
    flips: BVec2,
    /// The tint, the fill and the outline.
    colors: [Color; 3],
    blend: Blend,
}

#[derive(Clone)]
struct Entry {
    key: Key,
    palette: Vec<[Color; 2]>,
    _image: Arc<Image>,
    /// As [`Pose::snap`].
    snap: DVec2,
    /// From the pixel that the pose snaps to, to the top left of `pixels`.
    corner: Pixel,
    size: UVec2,
    pixels: Vec<Color>,
}

/// Names an entry, until the cache is next searched.
#[derive(Clone, Copy)]
pub(crate) struct Cached(u32);

#[derive(Clone, Default)]
pub(crate) struct PoseCache {
    entries: Vec<Entry>,
    by_hash: FxHashMap<u32, Cached>,
    bytes: usize,
    /// Direct-mapped: the hash of the last pose that missed, and how many times running it has.
    candidates: Vec<(u32, u8)>,
    misses_while_full: usize,
}

impl PoseCache {
    fn find(&mut self, image: &Arc<Image>, frame: &FramePixels, pose: &Pose, simd: Level) -> Option<Cached> {
        let Pose { origin, flips, rotation, scale, ink: Ink { palette, tint, fill, blend }, outline } = *pose;
        let numbers = [origin.x, origin.y, scale.x, scale.y, rotation].map(f64::to_bits);
        let (address, colors) = (frame.colors.as_ptr().addr(), [tint, fill, outline]);
        let key = Key { address, size: frame.size, numbers, flips, colors, blend };
        let hash = FxBuildHasher.hash_one((key, palette)) as u32;
        match self.by_hash.get(&hash) {
            Some(&cached) => {
                let entry = &self.entries[cached.0 as usize];
                (entry.key == key && entry.palette.iter().eq(palette)).then_some(cached)
            }
            None => self.admits(hash).then(|| self.insert(hash, Entry::new(key, image, frame, pose, simd))),
        }
    }

    /// Counts a miss.
    fn admits(&mut self, hash: u32) -> bool {
        if self.bytes > MOST_BYTES {
            self.misses_while_full += 1;
            if self.misses_while_full <= MISSES_PER_ENTRY * self.entries.len() {
                return false;
            }
            *self = Self::default();
        }
        self.candidates.resize(CANDIDATES, (0, 0));
        let (candidate, misses) = &mut self.candidates[hash as usize % CANDIDATES];
        (*candidate, *misses) = (hash, if *candidate == hash { *misses + 1 } else { 1 });
        *misses >= ADMISSION
    }

    fn insert(&mut self, hash: u32, entry: Entry) -> Cached {
        let cached = Cached(self.entries.len() as u32);
        self.bytes += entry.bytes();
        self.entries.push(entry);
        self.by_hash.insert(hash, cached);
        cached
    }
}

impl Entry {
    /// Draws it on a clear layer, and crops that.
    #[cold]
    fn new(key: Key, image: &Arc<Image>, frame: &FramePixels, pose: &Pose, simd: Level) -> Self {
        let (size, reach) = (frame.size.as_dvec2(), pixel_under(pose.reach(frame.size.as_dvec2())) + 3);
        let mut layer = Canvas::clear_layer((reach * 2 + Pixel::X * ALIGNMENT).as_uvec2(), simd);
        let position = reach.as_dvec2() + pose.snap(size).rem_euclid(DVec2::ONE);
        layer.frame(frame, position, pose);

        let pixels =
            |[low, high]: [Pixel; 2]| (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| Pixel::new(x, y)));
        let color = |pixel: Pixel| layer.pixels[layer.index(pixel)];
        let inked = pixels([Pixel::ZERO, reach * 2]).filter(|pixel| color(*pixel) != Color::CLEAR);
        let [low, high] = inked.fold([reach * 2, Pixel::ZERO], |[low, high], it| [low.min(it), high.max(it + 1)]);
        let cropped = (high - low).max(Pixel::ZERO).as_uvec2();
        let cropped = cropped.with_x(cropped.x.next_multiple_of(ALIGNMENT as u32));
        Self {
            key,
            palette: pose.ink.palette.to_vec(),
            _image: Arc::clone(image),
            snap: pose.snap(size),
            corner: low - layer.pixel_at(position - pose.snap(size)),
            size: cropped,
            pixels: pixels([low, low + cropped.as_i64vec2()]).map(color).collect(),
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.pixels[..]) + size_of_val(&self.palette[..])
    }
}

/// Whether the result is small, and is either added or has only opaque and clear pixels.
#[inline(always)]
fn is_cacheable(frame: &FramePixels, pose: &Pose, Ink { palette, tint, blend, .. }: Ink) -> bool {
    let is_cutout = |color: Color| matches!(color.alpha(), 0 | 255);
    let is_copied = || {
        frame.is_cutout && is_cutout(tint) && is_cutout(pose.outline) && palette.iter().all(|[_, to]| is_cutout(*to))
    };
    // An origin far outside the frame would leave no precision for its fraction.
    let is_small =
        || pose.reach(frame.size.as_dvec2()).max(pose.origin.abs()).cmplt(DVec2::splat(MOST_REACH as f64)).all();
    (blend == Blend::Add || blend == Blend::Normal && is_copied()) && is_small()
}

impl Canvas {
    /// The memory that the cache of posed sprites takes.
    pub fn cached_bytes(&self) -> usize {
        self.poses.bytes
    }

    /// The space must have no rotation or scale.
    #[inline(always)]
    pub(super) fn find_cached(&mut self, image: &Arc<Image>, frame: &FramePixels, pose: &Pose) -> Option<Cached> {
        let ink = self.in_space(&pose.ink);
        is_cacheable(frame, pose, ink).then(|| self.poses.find(image, frame, &Pose { ink, ..*pose }, self.simd))?
    }

    /// Returns whether it has drawn it. It declines on a wrapped map so small that a picture could cover itself.
    #[inline(always)]
    pub(crate) fn draw_cached<S: Simd>(&mut self, simd: S, cached: Cached, position: DVec2) -> bool {
        if self.space.lap.is_some_and(|lap| lap.min_element() <= 2.0 * (MOST_REACH + ALIGNMENT) as f64) {
            return false;
        }
        let entries = std::mem::take(&mut self.poses.entries);
        let Entry { key, snap, corner, size, pixels, .. } = &entries[cached.0 as usize];
        let posed = FramePixels { colors: pixels, stride: size.x, size: *size, is_cutout: true };
        self.wrapped(
            || [DVec2::ZERO, size.as_dvec2()].map(|offset| position - snap + corner.as_dvec2() + offset),
            #[inline(always)]
            |canvas| {
                // A call on another lap isn't inlined, so it must turn the vector instructions on again.
                simd.vectorize(
                    #[inline(always)]
                    || match canvas.blit(&posed, canvas.pixel_at(position - snap) + corner, BVec2::FALSE) {
                        Some(blit) if key.blend == Blend::Add => blit.add(simd),
                        Some(blit) => blit.copy(simd),
                        None => {}
                    },
                );
            },
        );
        self.poses.entries = entries;
        true
    }
}
