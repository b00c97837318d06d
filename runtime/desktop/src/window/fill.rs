//! Filling a window by a scale that isn't whole.
//!
//! Only the window's pixels that straddle two of the picture's are blended, so all look sharp and equally wide.
//! `enlarge.wgsl` does the same on a GPU.

use snout_tools::picture::{Fit, Picture, Pixel};

/// A weight is a share of this.
const WHOLE: u32 = 256;

/// Paints a window that is `width` wide, in softbuffer's 0RGB.
pub fn enlarge(fit: Fit, picture: Picture, width: usize, window: &mut [u32]) {
    let as_0rgb = |pixel: Pixel| u32::from_be_bytes(pixel) >> 8;
    if fit.scale < 1.0 || fit.scale.fract() == 0.0 {
        return fit.enlarge(picture, width, window, as_0rgb);
    }
    let columns: Vec<_> = taps(fit.scale, fit.size.x, picture.size.x).collect();
    let widen = |row: &[Pixel], wide: &mut Vec<u32>| {
        wide.extend(columns.iter().map(|&(left, right, weight)| mix(as_0rgb(row[left]), as_0rgb(row[right]), weight)));
    };
    let mut wide = Vec::with_capacity(columns.len() * picture.size.y as usize);
    picture.pixels.chunks(picture.size.x as usize).for_each(|row| widen(row, &mut wide));
    let wide: Vec<&[u32]> = wide.chunks(columns.len()).collect();

    window.fill(0);
    let rows = window.chunks_mut(width).skip(fit.corner.y as usize);
    for (row, (above, below, weight)) in rows.zip(taps(fit.scale, fit.size.y, picture.size.y)) {
        let (row, sources) = (&mut row[fit.corner.x as usize..], wide[above].iter().zip(wide[below]));
        row.iter_mut().zip(sources).for_each(|(pixel, (above, below))| *pixel = mix(*above, *below, weight));
    }
}

/// For each of the window's pixels along one axis: the two of the picture's that it may cover, and the second's weight.
fn taps(scale: f64, count: u32, length: u32) -> impl Iterator<Item = (usize, usize, u32)> {
    let last = length as usize - 1;
    (0..count).map(f64::from).map(move |start| {
        let first = (start / scale).floor();
        let share = (start + 1.0 - (first + 1.0) * scale).clamp(0.0, 1.0);
        ((first as usize).min(last), (first as usize + 1).min(last), (share * f64::from(WHOLE)) as u32)
    })
}

/// Red and blue are far enough apart to share one multiplication.
fn mix(first: u32, second: u32, weight: u32) -> u32 {
    let channels = |mask: u32| (((first & mask) * (WHOLE - weight) + (second & mask) * weight) / WHOLE) & mask;
    channels(0xff00ff) | channels(0x00ff00)
}

#[cfg(test)]
mod tests {
    use snout_sim::UVec2;

    use super::*;

    #[test]
    fn only_the_pixels_on_a_seam_are_blended() {
        let pixels = [[0, 0, 0, 255], [200, 100, 50, 255], [200, 100, 50, 255], [200, 100, 50, 255]];
        let (picture, mut window) = (Picture { size: UVec2::splat(2), pixels: &pixels }, [1; 7 * 5]);
        enlarge(Fit::filling(picture.size, UVec2::new(7, 5), true), picture, 7, &mut window);
        let (half, most, all) = (0x643219, 0x964b25, 0xc86432);
        assert_eq!(window[7..14], [0, 0, 0, half, all, all, 0]);
        assert_eq!(window[14..21], [0, half, half, most, all, all, 0]);
        assert_eq!(window[28..], [0, all, all, all, all, all, 0]);
    }
}
