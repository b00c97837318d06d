//! Snout's software renderer, which draws into a buffer of bytes that a window only has to show.

mod blit;
mod canvas;
mod crowd;
mod draw_list;
mod figure;
mod font;
mod gallery;
mod image;
mod overlay;
mod pen;
mod pick;
mod renderer;
mod scene;
pub mod scenery;
mod shapes;
mod sprite;
mod tiles;

pub use canvas::Canvas;
pub use font::{Align, Font, TextStyle};
pub use gallery::Gallery;
pub use image::{Image, Sheet};
pub use overlay::Overlay;
pub use renderer::Renderer;
pub use snout_sim::Color;
pub use sprite::Pose;
