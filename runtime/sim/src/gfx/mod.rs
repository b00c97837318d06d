//! Drawing, into a buffer of bytes that a window only has to show.

mod blit;
mod canvas;
mod color;
mod cover;
mod crowd;
mod figure;
mod font;
mod image;
mod overlay;
mod particles;
mod scene;
pub mod scenery;
mod shapes;
mod sprite;
mod tiles;

pub use canvas::Canvas;
pub use color::Color;
pub use font::{Align, Font, TextStyle};
pub use image::{Image, Sheet};
pub use overlay::Overlay;
pub use particles::{Burst, Particles};
pub use scene::Renderer;
pub use sprite::Pose;
