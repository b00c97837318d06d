//! Colours, and alpha blending.

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result};

/// Red, green, blue and straight alpha, in that order in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub u32);

impl Color {
    pub const CLEAR: Self = Self(0);
    pub const BLACK: Self = Self::rgb(0x000000);
    pub const WHITE: Self = Self::rgb(0xffffff);

    pub const fn new(channels: [u8; 4]) -> Self {
        Self(u32::from_ne_bytes(channels))
    }

    pub const fn rgb(hex: u32) -> Self {
        Self::new((hex << 8 | 0xff).to_be_bytes())
    }

    #[inline]
    pub const fn channels(self) -> [u8; 4] {
        self.0.to_ne_bytes()
    }

    #[inline]
    pub const fn alpha(self) -> u8 {
        self.channels()[3]
    }

    pub fn parse(text: &str) -> Result<Self> {
        // `from_str_radix` would take a plus sign too.
        let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+'));
        let hex = digits.and_then(|digits| Some((digits.len(), u32::from_str_radix(digits, 16).ok()?)));
        let doubled = |hex: u32| Self::new([12, 8, 4, 0].map(|shift| (hex >> shift & 0xf) as u8 * 0x11));
        match hex {
            Some((3, hex)) => Ok(doubled(hex << 4 | 0xf)),
            Some((4, hex)) => Ok(doubled(hex)),
            Some((6, hex)) => Ok(Self::rgb(hex)),
            Some((8, hex)) => Ok(Self::new(hex.to_be_bytes())),
            _ => {
                Err(Error::new(format!("\"{text:.40}\" is not a colour; write \"#rgb\", \"#rrggbb\" or \"#rrggbbaa\"")))
            }
        }
    }

    /// Multiplies the alpha by a share from 0 to 1.
    #[must_use]
    #[inline]
    pub fn faded(self, share: f64) -> Self {
        self.times(Self::new([255, 255, 255, (share * 255.0 + 0.5) as u8]))
    }

    #[must_use]
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let product = |shift: u32| div255((self.0 >> shift & 0xff) * (other.0 >> shift & 0xff)) << shift;
        Self(product(0) | product(8) | product(16) | product(24))
    }

    /// This colour over one that is opaque or premultiplied, as the result is too.
    #[must_use]
    #[inline(always)]
    pub fn over(self, under: Self) -> Self {
        let alpha = self.0 >> Self::ALPHA_SHIFT & 0xff;
        let solid = self.opaque().0;
        let mix = |shift: u32| div255((solid >> shift & PAIR) * alpha + (under.0 >> shift & PAIR) * (255 - alpha));
        Self(mix(0) | mix(8) << 8)
    }

    #[must_use]
    #[inline(always)]
    pub const fn opaque(self) -> Self {
        Self(self.0 | Self::BLACK.0)
    }

    /// Shows it as `#rrggbb`, or `#rrggbbaa` unless it is opaque, with no allocation.
    pub fn with_hex<T>(self, look: impl FnOnce(&str) -> T) -> T {
        let (number, mut text) = (u32::from_be_bytes(self.channels()), [b'#'; 9]);
        for (place, digit) in text[1..].iter_mut().rev().enumerate() {
            *digit = b"0123456789abcdef"[(number >> (4 * place) & 0xf) as usize];
        }
        look(str::from_utf8(&text[..if self.alpha() == 255 { 7 } else { 9 }]).expect("it is ASCII"))
    }

    pub const ALPHA_SHIFT: u32 = Self::BLACK.0.trailing_zeros();
}

/// Two channels at once, each with a byte of room above it.
const PAIR: u32 = 0x00ff_00ff;

/// Divides both halves by 255, rounding to nearest.
#[inline(always)]
fn div255(halves: u32) -> u32 {
    let biased = halves + 0x0080_0080;
    (biased + (biased >> 8 & PAIR)) >> 8 & PAIR
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.with_hex(|text| f.write_str(text))
    }
}

#[cfg(test)]
mod tests {
    use super::Color;

    #[test]
    fn only_a_hash_and_three_four_six_or_eight_hex_digits_parse() {
        for (text, channels) in
            [("#f80", [255, 136, 0, 255]), ("#F808", [255, 136, 0, 136]), ("#01020304", [1, 2, 3, 4])]
        {
            assert_eq!(Color::parse(text), Ok(Color::new(channels)), "{text}");
        }
        for text in ["", "#", "fff", "#ff", "#fffff", "#+ff", "#-ff", "# ff", "#ffg", "#éf", "#0000000ff"] {
            assert!(Color::parse(text).is_err(), "{text}");
        }
    }
}
