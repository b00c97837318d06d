//! Keeps small sprites that are drawn in one pose again and again, ready turned, scaled, outlined and recoloured.
//!
//! Drawing one is then a copy or a saturating add. It gives just the pixels that drawing it afresh does, so what is
//! cached makes no difference to the picture.

use std::hash::BuildHasher;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{BVec2, DVec2, UVec2};
use rustc_hash::FxBuildHasher;

use super::FramePixels;
use crate::canvas::Pixel;
use crate::space::pixel_under;
use crate::{Canvas, Color, Image, Ink, Pose, Sheet};
use snout_sim::defs::Blend;

/// How far from its position a cached picture may reach, in pixels.
pub(crate) const MOST_REACH: i64 = 96;
const SLOTS: usize = 4096;
const MOST_BYTES: usize = 8 << 20;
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
    /// From the pixel that the pose snaps to, to the top left of `pixels`.
    corner: Pixel,
    size: UVec2,
    pixels: Vec<Color>,
}

#[derive(Clone, Default)]
struct Slot {
    /// The hash of the last pose that missed, and how many times running it has.
    candidate: (u32, u8),
    entry: Option<Box<Entry>>,
}

/// Direct-mapped, and emptied when it is full.
#[derive(Clone, Default)]
pub(crate) struct PoseCache {
    slots: Vec<Slot>,
    bytes: usize,
}

impl PoseCache {
    #[inline]
    fn find(&mut self, sheet: &Sheet, frame: &FramePixels, pose: &Pose, simd: Level) -> Option<&Entry> {
        let Pose { origin, flips, rotation, scale, ink: Ink { palette, tint, fill, blend }, outline } = *pose;
        let numbers = [origin.x, origin.y, scale.x, scale.y, rotation].map(f64::to_bits);
        let (address, colors) = (frame.colors.as_ptr().addr(), [tint, fill, outline]);
        let key = Key { address, size: frame.size, numbers, flips, colors, blend };
        if self.slots.is_empty() || self.bytes > MOST_BYTES {
            *self = Self { slots: vec![Slot::default(); SLOTS], bytes: 0 };
        }
        let hash = FxBuildHasher.hash_one((key, palette)) as u32;
        let Slot { candidate, entry } = &mut self.slots[hash as usize % SLOTS];
        if !entry.as_ref().is_some_and(|entry| entry.key == key && entry.palette == palette) {
            *candidate = (hash, if candidate.0 == hash { candidate.1 + 1 } else { 1 });
            if candidate.1 < ADMISSION {
                return None;
            }
            let new = Entry::new(key, sheet, frame, pose, simd);
            self.bytes = self.bytes + new.bytes() - entry.as_ref().map_or(0, |old| old.bytes());
            (*candidate, *entry) = ((0, 0), Some(new.into()));
        }
        entry.as_deref()
    }
}

impl Entry {
    /// Draws it on a clear layer, and crops that.
    #[cold]
    fn new(key: Key, sheet: &Sheet, frame: &FramePixels, pose: &Pose, simd: Level) -> Self {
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
            _image: Arc::clone(&sheet.image),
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
#[inline]
fn is_cacheable(frame: &FramePixels, pose: &Pose) -> bool {
    let is_cutout = |color: Color| matches!(color.alpha(), 0 | 255);
    let Ink { palette, tint, blend, .. } = pose.ink;
    let is_copied = || {
        frame.is_cutout && is_cutout(tint) && is_cutout(pose.outline) && palette.iter().all(|[_, to]| is_cutout(*to))
    };
    // An origin far outside the frame would leave no precision for its fraction.
    let reach = pose.reach(frame.size.as_dvec2()).max(pose.origin.abs());
    (blend == Blend::Add || blend == Blend::Normal && is_copied()) && reach.cmplt(DVec2::splat(MOST_REACH as f64)).all()
}

impl Canvas {
    /// The memory that the cache of posed sprites takes.
    pub fn cached_bytes(&self) -> usize {
        self.poses.bytes
    }

    /// Returns whether it has drawn the frame.
    #[inline]
    pub(super) fn cached_frame(&mut self, sheet: &Sheet, frame: &FramePixels, position: DVec2, pose: &Pose) -> bool {
        let pose = &Pose { ink: self.in_space(&pose.ink), ..*pose };
        let is_plain = pose.is_upright() && frame.is_copied(pose);
        if is_plain || self.space.linear.is_some() || self.space.lap.is_some() || !is_cacheable(frame, pose) {
            return false;
        }
        let mut cache = std::mem::take(&mut self.poses);
        let is_drawn = cache.find(sheet, frame, pose, self.simd).is_some_and(|entry| {
            let posed = FramePixels { colors: &entry.pixels, stride: entry.size.x, size: entry.size, is_cutout: true };
            let corner = self.pixel_at(position - pose.snap(frame.size.as_dvec2())) + entry.corner;
            dispatch!(self.simd, simd => match self.blit(&posed, corner, BVec2::FALSE) {
                Some(blit) if pose.ink.blend == Blend::Add => blit.add(simd),
                Some(blit) => blit.copy(simd),
                None => {}
            });
            true
        });
        self.poses = cache;
        is_drawn
    }
}
