//! A drawing operation as data, for the canvas and the model to share.

use std::sync::Arc;

use snout_gfx::{Canvas, Color, Image, Panel, Pose, Sheet, Transform};
use snout_sim::defs::{Blend, Look, Style};
use snout_sim::{DVec2, UVec2};

/// A sheet's frames across and down.
pub const FRAMES: UVec2 = UVec2::new(2, 2);

#[derive(Debug)]
pub enum Step {
    Shape { shape: Shape, color: Color, stroke: Option<f64> },
    Picture { picture: Picture, position: DVec2, origin: DVec2, look: Look, style: Style },
    With(Transform, Box<Step>),
    Layer { color: Color, alpha: f64, blend: Blend, steps: Vec<Step> },
}

#[derive(Debug)]
pub enum Shape {
    Pixel(DVec2),
    Rectangle { corner: DVec2, size: DVec2 },
    Line { from: DVec2, to: DVec2, width: f64 },
    Polygon(Vec<DVec2>),
    Ellipse { center: DVec2, radii: DVec2 },
    Arc { center: DVec2, radius: f64, angles: [f64; 2] },
}

#[derive(Debug)]
pub enum Picture {
    Sprite(Frame),
    Panel { frame: Frame, size: DVec2, border: [u32; 4], tiles: bool },
    Cells { bytes: Vec<u8>, size: UVec2, palette: Box<[Color; 256]> },
}

#[derive(Debug)]
pub struct Frame {
    pub image: Arc<Image>,
    pub size: UVec2,
    pub index: u32,
}

impl Frame {
    fn sheet(&self) -> Sheet {
        Sheet::new(Arc::clone(&self.image), Some(self.size)).unwrap()
    }
}

impl Step {
    pub fn draw(&self, canvas: &mut Canvas) {
        match self {
            &Self::Shape { ref shape, color, stroke } => match *shape {
                Shape::Pixel(point) => canvas.pixel(point, color),
                Shape::Rectangle { corner, size } => canvas.rectangle(corner, size, color, stroke),
                Shape::Line { from, to, width } => canvas.line(from, to, color, width),
                Shape::Polygon(ref points) => canvas.polygon(points, color, stroke),
                Shape::Ellipse { center, radii } => canvas.ellipse(center, radii, color, stroke),
                Shape::Arc { center, radius, angles } => canvas.arc(center, radius, angles, color, stroke),
            },
            &Self::Picture { ref picture, position, origin, ref look, ref style } => {
                let pose = &Pose::new(look, style, origin);
                match picture {
                    Picture::Sprite(frame) => canvas.sprite(&frame.sheet(), frame.index, position, pose),
                    &Picture::Panel { ref frame, size, border, tiles } => {
                        let panel = Panel { corner: position, size, border, tiles };
                        canvas.panel(&frame.sheet(), frame.index, &panel, pose).unwrap();
                    }
                    Picture::Cells { bytes, size, palette } => canvas.cells(bytes, *size, palette, position, pose),
                }
            }
            Self::With(transform, step) => {
                let outside = canvas.transform(transform);
                step.draw(canvas);
                canvas.restore(outside);
            }
            Self::Layer { color, alpha, blend, steps } => {
                let outside = canvas.begin_layer(*color).unwrap();
                steps.iter().for_each(|step| step.draw(canvas));
                canvas.end_layer(outside, *alpha, *blend);
            }
        }
    }
}
