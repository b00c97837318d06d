//! Nine-slice panels: a frame's corners keep their size, and its edges and middle fill the rest.

use glam::DVec2;

use crate::sampling::Texels;
use crate::sprite::FramePixels;
use crate::{Canvas, Pose, Sheet};
use snout_sim::{Result, bail};

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub corner: DVec2,
    pub size: DVec2,
    /// Left, top, right and bottom.
    pub border: [u32; 4],
    /// Whether the edges and the middle repeat. If not, they stretch.
    pub tiles: bool,
}

impl Canvas {
    pub fn panel(&mut self, sheet: &Sheet, frame: u32, panel: &Panel, pose: &Pose) -> Result<()> {
        let (frame, [left, top, right, bottom]) = (FramePixels::new(sheet, frame), panel.border);
        if left + right >= frame.size.x || top + bottom >= frame.size.y {
            bail!("that border leaves no middle in a frame of {} by {}", frame.size.x, frame.size.y);
        }
        let (corner, size) = (panel.corner.min(panel.corner + panel.size), (panel.size.abs() + 0.5).as_uvec2());
        let columns = slices([left, right], frame.size.x, size.x, panel.tiles);
        let rows = slices([top, bottom], frame.size.y, size.y, panel.tiles);
        let texels = |x, y| frame.at(columns(x), rows(y));
        self.picture(size, corner, pose, &texels);
        Ok(())
    }
}

/// Maps a panel's pixels to its frame's, along one axis. A panel too small for its borders shares itself between them.
fn slices([before, after]: [u32; 2], frame: u32, panel: u32, tiles: bool) -> impl Fn(u32) -> u32 {
    let middle = frame - before - after;
    let room = panel.saturating_sub(before + after);
    let start = if room > 0 { before } else { panel * before / (before + after).max(1) };
    let stretch = f64::from(middle) / f64::from(room);
    move |pixel| match pixel.checked_sub(start) {
        None => pixel,
        Some(inside) if inside >= room => frame - (panel - pixel),
        Some(inside) if tiles => before + inside % middle,
        // The nudge settles those on the border between two texels.
        Some(inside) => before + (((f64::from(inside) + 0.5) * stretch + 1e-9) as u32).min(middle - 1),
    }
}
