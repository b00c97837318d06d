//! Text: `markup` takes out the colour tags, `layout` places the glyphs in lines, and `paint` draws them.

mod breaks;
mod layout;
mod markup;
mod paint;

use crate::Color;
pub use layout::Layout;
pub use markup::Markup;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    /// Its alpha fades the other colours too.
    pub color: Color,
    pub outline: Option<Color>,
    pub shadow: Option<Color>,
    pub align: Align,
    /// Lines wrap at this many pixels.
    pub width: f64,
    pub scale: u32,
    /// In place of the font's, and before scaling.
    pub line_height: Option<u32>,
    /// How many characters show.
    pub reveal: u32,
}

impl From<Color> for TextStyle {
    fn from(color: Color) -> Self {
        Self {
            color,
            outline: None,
            shadow: None,
            align: Align::Left,
            width: f64::INFINITY,
            scale: 1,
            line_height: None,
            reveal: u32::MAX,
        }
    }
}
