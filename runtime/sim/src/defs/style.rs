//! The `Style` of a view: its picture, its layer and its effects.
//!
//! A script may change these as it may a [`super::Look`], but few entities of a kind differ at any time.

use std::sync::Arc;

use glam::DVec2;

use crate::{Color, Name};

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub enum Picture {
    #[default]
    Nothing,
    Box(Color),
    /// An image's path.
    Sprite(Name),
}

/// How a colour is combined with what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Normal,
    Add,
    Multiply,
    Erase,
}

impl Blend {
    pub const NAMES: [(&str, Self); 4] =
        [("normal", Self::Normal), ("add", Self::Add), ("multiply", Self::Multiply), ("erase", Self::Erase)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// Opaque colours, each with the one that replaces it.
pub type Palette = Arc<[[Color; 2]]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub radius: f64,
    /// Its alpha is the light's strength.
    pub color: Color,
    pub shadows: bool,
    /// From the position, before the view's flips.
    pub offset: DVec2,
}

impl Default for Light {
    fn default() -> Self {
        Self { radius: 48.0, color: Color::WHITE, shadows: false, offset: DVec2::ZERO }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub picture: Picture,
    pub layer: f64,
    pub scale_x: f64,
    pub scale_y: f64,
    pub fill: Color,
    pub outline: Color,
    pub palette: Option<Palette>,
    pub blend: Blend,
    pub light: Option<Light>,
    /// Only the game's counts.
    pub ambient: Color,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            picture: Picture::Nothing,
            layer: 0.0,
            scale_x: 1.0,
            scale_y: 1.0,
            fill: Color::CLEAR,
            outline: Color::CLEAR,
            palette: None,
            blend: Blend::Normal,
            light: None,
            ambient: Color::WHITE,
        }
    }
}

macro_rules! keys {
    ($($key:ident $field:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum StyleKey {
            $($key),*
        }

        impl Style {
            pub(crate) fn copy_key(&mut self, key: StyleKey, other: &Self) {
                match key {
                    $(StyleKey::$key => self.$field.clone_from(&other.$field)),*
                }
            }

            /// Each key that is still at its `old` default takes the `new` one.
            pub(crate) fn follow_defaults(&mut self, old: &Self, new: &Self) {
                $(if self.$field == old.$field {
                    self.copy_key(StyleKey::$key, new);
                })*
            }
        }
    };
}

keys!(
    Picture picture, Layer layer, ScaleX scale_x, ScaleY scale_y, Fill fill, Outline outline, Palette palette,
    Blend blend, Light light, Ambient ambient
);
