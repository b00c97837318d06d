//! Slices, for a sprite's origin and its nine-slice. The first slice that has each gives it, as on its first frame.

use glam::{DVec2, I64Vec2, UVec2};
use snout_sim::Result;

use super::bytes::Bytes;

#[derive(Default)]
pub(super) struct Slices {
    pub origin: Option<DVec2>,
    /// Left, top, right and bottom, from the edges of the frame.
    pub border: Option<[u32; 4]>,
}

impl Slices {
    pub fn add(&mut self, mut chunk: Bytes, frame_size: UVec2) -> Result<()> {
        const HAS_CENTER: u32 = 1;
        const HAS_PIVOT: u32 = 2;
        let (keys, flags) = (chunk.dword()?, chunk.dword()?);
        chunk.skip(4)?.string()?;
        if keys == 0 {
            return Ok(());
        }
        let corner = point(chunk.skip(4)?)?;
        chunk.skip(8)?;
        if flags & HAS_CENTER != 0 {
            let (start, size, frame) = (corner + point(&mut chunk)?, point(&mut chunk)?, frame_size.as_i64vec2());
            let low = start.clamp(I64Vec2::ZERO, frame);
            let high = frame - (start + size).clamp(low, frame);
            self.border.get_or_insert([low.x, low.y, high.x, high.y].map(|side| side as u32));
        }
        if flags & HAS_PIVOT != 0 {
            self.origin.get_or_insert((corner + point(&mut chunk)?).as_dvec2());
        }
        Ok(())
    }
}

fn point(bytes: &mut Bytes) -> Result<I64Vec2> {
    Ok(I64Vec2::new(bytes.dword()?.cast_signed().into(), bytes.dword()?.cast_signed().into()))
}
