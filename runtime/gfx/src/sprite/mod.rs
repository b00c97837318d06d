//! Draws a posed frame of a sheet, or a posed box: row by row if it is upright, else by sampling.

mod cache;

use std::borrow::Borrow;
use std::sync::Arc;

use fearless_simd::{Simd, dispatch, prelude::*, u32x8};
use glam::{BVec2, DVec2, UVec2};

use crate::blit::Blit;
use crate::canvas::Pixel;
use crate::ink::{Colors, over};
use crate::sampling::Texels;
use crate::space::pixel_under;
use crate::{Canvas, Color, Image, Ink, Pose, Sheet};
pub(crate) use cache::{Cached, MOST_REACH, PoseCache};

/// The pixels of one frame of a sheet.
#[derive(Clone, Copy)]
pub(crate) struct FramePixels<'a> {
    /// From its top left on.
    colors: &'a [Color],
    stride: u32,
    pub size: UVec2,
    is_cutout: bool,
}

impl<'a> FramePixels<'a> {
    #[inline(always)]
    pub fn new(sheet: &'a Sheet<impl Borrow<Arc<Image>>>, frame: u32) -> Self {
        let (image, size) = (sheet.image(), sheet.frame_size());
        Self {
            colors: &image.pixels[sheet.start_of(frame)..],
            stride: image.size().x,
            size,
            is_cutout: image.is_cutout,
        }
    }

    /// Whether a pose only copies its opaque pixels.
    #[inline(always)]
    pub fn is_copied(&self, pose: &Pose) -> bool {
        self.is_cutout & pose.is_upright() & pose.ink.is_plain() & (pose.outline.alpha() == 0)
    }

    /// What it covers in an upright pose.
    #[inline(always)]
    fn area(&self, position: DVec2, pose: &Pose) -> [DVec2; 2] {
        let corner = position - pose.anchor(self.size.as_dvec2());
        [corner, corner + self.size.as_dvec2()]
    }
}

impl Texels for FramePixels<'_> {
    #[inline(always)]
    fn at(&self, x: u32, y: u32) -> Color {
        self.colors[(y * self.stride + x) as usize]
    }

    fn is_cutout(&self) -> bool {
        self.is_cutout
    }

    fn rows(&self) -> Option<(&[Color], u32)> {
        Some((self.colors, self.stride))
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, xs: u32x8<S>, ys: u32x8<S>) -> Colors<S> {
        let indices = ys * self.stride + xs;
        Colors::from_fn(
            xs.simd,
            #[inline(always)]
            |lane| self.colors[indices[lane] as usize].0,
        )
    }
}

impl Canvas {
    pub fn sprite(&mut self, sheet: &Sheet<impl Borrow<Arc<Image>>>, frame: u32, position: DVec2, pose: &Pose) {
        self.sprite_to_repeat(sheet, frame, position, pose);
    }

    /// Also returns a quicker way to draw the same again, if there is one.
    #[inline(always)]
    pub(crate) fn sprite_to_repeat(
        &mut self,
        sheet: &Sheet<impl Borrow<Arc<Image>>>,
        frame: u32,
        position: DVec2,
        pose: &Pose,
    ) -> Option<Cached> {
        let frame = &FramePixels::new(sheet, frame);
        if self.space.linear.is_some() {
            self.frame(frame, position, pose);
            return None;
        }
        if frame.is_copied(pose) && self.has_plain_ink() {
            self.wrapped(
                || frame.area(position, pose),
                #[inline(always)]
                |canvas| dispatch!(canvas.simd, simd => canvas.copy_frame(simd, frame, position, pose)),
            );
            return None;
        }
        let pose = &pose.rounded(frame.size.as_dvec2());
        let cached = self.find_cached(sheet.image(), frame, pose);
        if !cached.is_some_and(|cached| dispatch!(self.simd, simd => self.draw_cached(simd, cached, position))) {
            self.frame(frame, position, pose);
        }
        cached
    }

    #[inline(never)]
    pub(crate) fn frame(&mut self, frame: &FramePixels, position: DVec2, pose: &Pose) {
        if !pose.is_upright() || self.space.linear.is_some() || pose.outline.alpha() != 0 {
            return self.picture(frame.size, position, pose, frame);
        }
        let (area, ink) = (frame.area(position, pose), self.in_space(&pose.ink));
        self.wrapped(
            || area,
            #[inline(always)]
            |canvas| {
                dispatch!(canvas.simd, simd => if let Some(blit) = canvas.blit(frame, canvas.pixel_at(area[0]), pose.flips) {
                    // Copies of the loop for the usual inks, with no test for the rest.
                    let (backing, tint) = (blit.backing, ink.tint);
                    match ink.is_only_tint() {
                        // Multiplying by 0 or 255 is a mask.
                        true if frame.is_cutout && tint.opaque() == Color::WHITE => {
                            blit.paint(simd, #[inline(always)] |colors, under| over(colors & tint.0, under));
                        }
                        true => blit.paint(simd, #[inline(always)] |colors, under| Ink { tint, ..Ink::PLAIN }.put(colors, under, backing)),
                        false => blit.paint(simd, #[inline(always)] |colors, under| ink.put(colors, under, backing)),
                    }
                });
            },
        );
    }

    /// Draws the opaque pixels of an upright frame once, in a space with no transform or ink.
    #[inline(always)]
    pub(crate) fn copy_frame<S: Simd>(&mut self, simd: S, frame: &FramePixels, position: DVec2, pose: &Pose) {
        let low = pixel_under(frame.area(position, pose)[0] - self.space.corner + 0.5);
        if let Some(blit) = self.blit(frame, low, pose.flips) {
            blit.copy(simd);
        }
    }

    /// What shows of an upright frame whose top left is at `low`.
    #[inline(always)]
    fn blit<'a>(&'a mut self, frame: &FramePixels<'a>, low: Pixel, flips: BVec2) -> Option<Blit<'a>> {
        let (stride, size) = (frame.stride as usize, frame.size.as_i64vec2());
        let area = self.clipped([low, low + size])?;
        // The part of the frame that shows starts this far in, from whichever side is drawn first.
        let skip = Pixel::select(flips, low + size - area[1], area[0] - low).as_usizevec2();
        let shown = (area[1] - area[0]).as_usizevec2();
        let first_row = skip.y + if flips.y { shown.y - 1 } else { 0 };
        Some(Blit {
            source: frame.colors,
            start: first_row * stride + skip.x,
            source_step: if flips.y { -(stride as isize) } else { stride as isize },
            target_step: self.size().x as usize,
            backing: self.backing(),
            target: self.row(area[0]),
            size: shown,
            mirrored: flips.x,
        })
    }

    /// A filled box, posed as a sprite would be.
    #[inline(never)]
    pub(crate) fn posed_box(&mut self, size: DVec2, color: Color, position: DVec2, pose: &Pose) {
        let has_outline = pose.outline.alpha() != 0;
        if pose.is_upright() && self.space.linear.is_none() {
            let (corner, size) = (position - pose.origin, pixel_under(size + 0.5));
            let (ink, edge) = (self.in_space(&pose.ink), self.in_space(&pose.outline_ink()));
            let is_solid = ink.is_plain() && color.alpha() == 255;
            let draw = |canvas: &mut Self| {
                let low = canvas.pixel_at(corner);
                match canvas.clipped([low, low + size]) {
                    Some(area) if is_solid => canvas.overwrite(area, color),
                    Some(area) => canvas.blend_box(area, color, &ink),
                    None => {}
                }
                for side in has_outline.then(|| sides(size.as_dvec2())).into_iter().flatten() {
                    let [corner, size] = side.map(|it| it.as_i64vec2());
                    if let Some(area) = canvas.clipped([low + corner, low + corner + size]) {
                        canvas.blend_box(area, pose.outline, &edge);
                    }
                }
            };
            let margin = f64::from(has_outline);
            return self.wrapped(|| [corner - margin, corner + size.as_dvec2() + margin], draw);
        }
        self.placed(size, position, pose, |canvas, place| {
            let mut part = |[corner, size]: [DVec2; 2], color: Color, ink: &Ink| {
                canvas.sample(place.part(corner, size), UVec2::ONE, ink, &move |_, _| color)
            };
            part([DVec2::ZERO, size], color, &pose.ink);
            for side in sides(size).into_iter().filter(|_| has_outline) {
                part(side, pose.outline, &pose.outline_ink());
            }
        });
    }
}

/// The corner and size of each side of a box's outline.
fn sides(size: DVec2) -> [[DVec2; 2]; 4] {
    let (wide, tall) = (DVec2::new(size.x + 2.0, 1.0), DVec2::new(1.0, size.y));
    [[DVec2::NEG_ONE, wide], [size.with_x(-1.0), wide], [DVec2::NEG_X, tall], [size.with_y(0.0), tall]]
}
