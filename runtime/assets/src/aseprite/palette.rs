//! The palette of an indexed sprite. A chunk changes only the entries that it lists.

use snout_gfx::Color;
use snout_sim::Result;

use super::bytes::Bytes;
use super::errors::damaged;

/// A pixel is one byte, so any later entries are dropped.
#[derive(Clone)]
pub(super) struct Palette([Option<Color>; 256]);

impl Default for Palette {
    fn default() -> Self {
        Self([None; 256])
    }
}

impl Palette {
    pub fn get(&self, index: u8) -> Result<Color> {
        self.0[usize::from(index)].ok_or_else(|| damaged("a pixel's colour is not in the palette"))
    }

    fn set(&mut self, index: u32, color: [u8; 4]) {
        if let Some(entry) = self.0.get_mut(index as usize) {
            *entry = Some(Color::new(color));
        }
    }

    pub fn update(&mut self, mut chunk: Bytes) -> Result<()> {
        const HAS_NAME: u16 = 1;
        let (first, last) = (chunk.skip(4)?.dword()?, chunk.dword()?);
        chunk.skip(8)?;
        for index in first..=last {
            let flags = chunk.word()?;
            self.set(index, chunk.array()?);
            if flags & HAS_NAME != 0 {
                chunk.string()?;
            }
        }
        Ok(())
    }

    /// Reads either of the two older chunks, which hold runs of opaque colours with `bits` to a channel.
    pub fn update_from_old(&mut self, mut chunk: Bytes, bits: u32) -> Result<()> {
        let widen = |channel: u8| channel << (8 - bits) | channel.unbounded_shr(2 * bits - 8);
        let mut first = 0;
        for _ in 0..chunk.word()? {
            let [skipped, count] = chunk.array()?.map(u32::from);
            first += skipped;
            for index in first..first + if count == 0 { 256 } else { count } {
                let [red, green, blue] = chunk.array()?.map(widen);
                self.set(index, [red, green, blue, u8::MAX]);
            }
        }
        Ok(())
    }
}
