//! Reads the inspector off the screen, by looking for the shape that its font gives some words.

use egui::{Align2, Color32, FontId, LayerId, pos2};
use image::{Rgb, RgbImage};
use snout_sim::UVec2;
use snout_tools::inspector::{Painter, new_context};

use super::Desktop;

const SHEET: UVec2 = UVec2::new(600, 20);

/// A template for some text: its foreground pixels, and the background pixels among them.
struct Stencil {
    ink: Vec<UVec2>,
    paper: Vec<UVec2>,
    size: UVec2,
}

impl Stencil {
    fn new(words: &str) -> Self {
        let (context, mut painter) = (new_context(), Painter::default());
        let output = context.run(Default::default(), |context| {
            let font = FontId::monospace(12.0);
            context.layer_painter(LayerId::background()).text(
                pos2(2.0, 2.0),
                Align2::LEFT_TOP,
                words,
                font,
                Color32::WHITE,
            );
        });
        let mut pixels = vec![[0; 4]; SHEET.element_product() as usize];
        painter.update_textures(output.textures_delta);
        painter.paint(&context, output.shapes, SHEET, &mut pixels);

        let points =
            || (0..).zip(&pixels).map(|(index, pixel)| (UVec2::new(index % SHEET.x, index / SHEET.x), pixel[0]));
        let ink = || points().filter(|(_, level)| *level > 100).map(|(point, _)| point);
        let (low, high) = (ink().fold(SHEET, UVec2::min), ink().fold(UVec2::ZERO, UVec2::max));
        let paper = points().filter(|(point, level)| *level == 0 && point.clamp(low, high) == *point);
        let paper = paper.map(|(point, _)| point - low).collect();
        Self { ink: ink().map(|point| point - low).collect(), paper, size: high - low + 1 }
    }

    fn find(&self, image: &RgbImage) -> Option<UVec2> {
        let (pixels, width) = (image.as_chunks::<3>().0, image.width());
        let offsets = |points: &[UVec2]| points.iter().map(|it| (it.y * width + it.x) as usize).collect::<Vec<_>>();
        let (ink, paper) = (offsets(&self.ink), offsets(&self.paper));
        let last = pixels.len().checked_sub((self.size.y * width + self.size.x) as usize)?;
        let found = (0..last).find(|start| {
            let ground = pixels[start + paper[0]];
            ink.iter().all(|at| pixels[start + at] != ground) && paper.iter().all(|at| pixels[start + at] == ground)
        })?;
        Some(UVec2::new(found as u32 % width, found as u32 / width) + self.size / 2)
    }
}

impl Desktop {
    /// Waits for a piece of text that starts with these words, and returns their middle.
    #[track_caller]
    pub fn read(&self, words: &str) -> UVec2 {
        let stencil = Stencil::new(words);
        self.wait(&format!("\"{words}\" on the screen"), || stencil.find(&self.screenshot()))
    }

    /// Waits for a colour, and returns the middle of where it is.
    #[track_caller]
    pub fn spot(&self, color: [u8; 3]) -> UVec2 {
        self.wait(&format!("the colour {color:?}"), || {
            let image = self.screenshot();
            let found = image.enumerate_pixels().filter(|(.., pixel)| **pixel == Rgb(color));
            let points: Vec<UVec2> = found.map(|(x, y, _)| UVec2::new(x, y)).collect();
            (!points.is_empty()).then(|| points.iter().sum::<UVec2>() / points.len() as u32)
        })
    }

    pub fn click(&self, point: UVec2) {
        self.xdotool(&format!("mousemove --window WINDOW {} {} click 1", point.x, point.y));
    }
}
