//! An RGBA picture to present, and the scaling and letterboxing that fit it into a window.

use snout_gfx::Canvas;
use snout_sim::{DVec2, UVec2};

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub size: UVec2,
    /// Row by row.
    pub pixels: &'a [Pixel],
}

impl<'a> From<&'a Canvas> for Picture<'a> {
    fn from(canvas: &'a Canvas) -> Self {
        Self { size: canvas.size(), pixels: canvas.bytes().as_chunks().0 }
    }
}

/// A picture's scale and rectangle in a window, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub scale: f64,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Fit {
    /// Centred, at the largest integer scale that fits, or scaled down if none does.
    pub fn new(picture: UVec2, room: UVec2) -> Self {
        Self::in_steps(picture, room, 1.0)
    }

    /// If it `fills`, it grows to the room's edges by a scale that need not be whole.
    pub fn filling(picture: UVec2, room: UVec2, fills: bool) -> Self {
        let scale = (room.as_dvec2() / picture.as_dvec2()).min_element();
        if !fills || scale < 1.0 {
            return Self::new(picture, room);
        }
        let size = (picture.as_dvec2() * scale).round().as_uvec2().min(room);
        Self { scale, corner: (room - size) / 2, size }
    }

    /// Beyond twice its size, where uneven pixels hardly show, the scale is a multiple of `step`.
    pub fn in_steps(picture: UVec2, room: UVec2, step: f64) -> Self {
        let scale = match (room.max(UVec2::ONE).as_dvec2() / picture.as_dvec2()).min_element() {
            most @ ..1.0 => most,
            ..2.0 => 1.0,
            most => (most / step).floor() * step,
        };
        let size = (picture.as_dvec2() * scale).as_uvec2().min(room);
        Self { scale, corner: (room - size) / 2, size }
    }

    pub fn to_canvas(self, point: DVec2) -> DVec2 {
        ((point - self.corner.as_dvec2()) / self.scale).floor()
    }

    pub fn to_window(self, point: DVec2) -> DVec2 {
        point * self.scale + self.corner.as_dvec2()
    }

    /// Fills a window that is `width` wide with the picture that this fit is for, and black around it.
    pub fn enlarge<T: Copy>(self, picture: Picture, width: usize, window: &mut [T], convert: impl Fn(Pixel) -> T) {
        let source =
            |offset: usize, length: u32| (((offset as f64 + 0.5) / self.scale) as usize).min(length as usize - 1);
        let (corner, size) = (self.corner.as_usizevec2(), self.size.as_usizevec2());
        let columns: Vec<usize> = (0..size.x).map(|x| source(x, picture.size.x)).collect();
        // The source row of the row above. Most rows repeat it, and are copied.
        let mut above = None;
        for (y, start) in (0..window.len()).step_by(width).enumerate() {
            let shown = y.checked_sub(corner.y).filter(|y| *y < size.y).map(|y| source(y, picture.size.y));
            if above.replace(shown) == Some(shown) {
                window.copy_within(start - width..start, start);
                continue;
            }
            let row = &mut window[start..start + width];
            row.fill(convert([0, 0, 0, 255]));
            if let Some(shown) = shown {
                let from = &picture.pixels[shown * picture.size.x as usize..];
                row[corner.x..].iter_mut().zip(&columns).for_each(|(pixel, x)| *pixel = convert(from[*x]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(room: [u32; 2]) -> String {
        let pixels: Vec<Pixel> = b"abcdefgh".iter().map(|letter| [*letter; 4]).collect();
        let (picture, width) = (Picture { size: UVec2::new(4, 2), pixels: &pixels }, room[0] as usize);
        let mut window = vec!['?'; width * room[1] as usize];
        Fit::new(picture.size, room.into()).enlarge(picture, width, &mut window, |[red, ..]| red.max(b'.').into());
        window.chunks(width).map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn grows_by_whole_numbers_and_shrinks_by_any() {
        assert_eq!(shown([7, 4]), "....... .abcd.. .efgh.. .......");
        assert_eq!(shown([9, 4]), "aabbccdd. aabbccdd. eeffgghh. eeffgghh.");
        assert_eq!(shown([2, 2]), "fh ..");
        assert_eq!(shown([1, 1]), ".");
    }
}
