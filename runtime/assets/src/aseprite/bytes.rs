//! Reads the format's little-endian values from the front of a slice.

use snout_sim::Result;

use super::errors::damaged;

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends too soon"))
    }

    pub fn skip(&mut self, count: usize) -> Result<&mut Self> {
        self.take(count)?;
        Ok(self)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn pair(&mut self) -> Result<[u16; 2]> {
        Ok([self.word()?, self.word()?])
    }

    pub fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.word()?;
        self.take(length.into())
    }

    /// What follows a length that counts its own four bytes.
    pub fn block(&mut self) -> Result<Self> {
        let length = self.dword()?.saturating_sub(4);
        self.take(length as usize).map(Self)
    }
}
