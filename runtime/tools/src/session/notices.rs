//! The runtime's own messages on the canvas: the error screen, the failed-reload banner, and notices.

use snout_gfx::{Align, Canvas, Color, Font, TextStyle};
use snout_script::{Error, Game};
use snout_sim::{DVec2, Place, UVec2};

const BACKGROUND: Color = Color::rgb(0x1a1624);
const PANEL: Color = Color::rgb(0x0e0c14);
const ERROR: Color = Color::rgb(0x8c1d34);
const GOOD: Color = Color::rgb(0x1d6b45);
const HIGHLIGHT: Color = Color::rgb(0xffd166);
const DIM: Color = Color::rgb(0x9a93b0);
const CODE: Color = Color::rgb(0xd4cfe4);

/// The minimum size of the error screen. A smaller game gets a screen of this size.
const SMALLEST: UVec2 = UVec2::new(320, 180);
const MARGIN: f64 = 5.0;
/// Source lines on each side of the failing one.
const CONTEXT: u32 = 3;

/// Lays out lines of text from the top of the canvas down.
struct TextLayout<'a> {
    canvas: &'a mut Canvas,
    font: &'a Font,
    y: f64,
}

impl TextLayout<'_> {
    fn width(&self) -> f64 {
        self.canvas.size().x.into()
    }

    fn line_height(&self) -> f64 {
        self.font.line_height().into()
    }

    fn shade(&mut self, height: f64, color: Color) {
        self.canvas.rect(DVec2::new(0.0, self.y), DVec2::new(self.width(), height), color, true);
    }

    fn gap(&mut self, height: f64, color: Color) {
        self.shade(height, color);
        self.y += height;
    }

    /// Wraps text, and draws up to `most` lines of it on a background.
    fn paragraph(&mut self, text: &str, most: usize, color: Color, background: Color) {
        self.indented(0.0, text, most, color, background);
    }

    fn indented(&mut self, indent: f64, text: &str, most: usize, color: Color, background: Color) {
        let style = TextStyle { width: self.width() - indent - 2.0 * MARGIN, ..color.into() };
        for line in self.font.lines(text, &style).take(most) {
            self.shade(self.line_height(), background);
            self.canvas.text(self.font, line, DVec2::new(indent + MARGIN, self.y), &style);
            self.y += self.line_height();
        }
    }

    /// Draws the failing line, between `context` others on each side, if its file can be read.
    fn source(&mut self, game: &Game, error: &Error, context: u32) {
        let Some((text, at_fault)) = error.place.as_ref().and_then(|it| Some((game.source(&it.file)?, it.line))) else {
            return;
        };
        let near = (1..).zip(text.lines()).filter(|(number, _)| at_fault.abs_diff(*number) <= context);
        let lines: Vec<(u32, String)> = near.map(|(number, line)| (number, line.replace('\t', "    "))).collect();
        let indent = lines.iter().filter_map(|(_, line)| line.find(|it| it != ' ')).min().unwrap_or(0);
        let numbering = TextStyle { align: Align::Right, ..DIM.into() };
        let gutter = MARGIN + self.font.width(&at_fault.saturating_add(context).to_string(), &numbering);
        for (number, line) in &lines {
            // Only the failing line wraps.
            let (most, color, background) =
                if *number == at_fault { (3, Color::WHITE, ERROR) } else { (1, CODE, PANEL) };
            let corner = DVec2::new(gutter, self.y);
            let line = line.get(indent..).filter(|line| !line.is_empty()).unwrap_or(" ");
            self.indented(gutter, line, most, color, background);
            self.canvas.text(self.font, &number.to_string(), corner, &numbering);
        }
    }
}

pub fn error_screen(canvas: &mut Canvas, game: &Game, error: &Error, can_be_fixed: bool) {
    if canvas.size().cmplt(SMALLEST).any() {
        *canvas = Canvas::new(SMALLEST, &game.world().workers);
    }
    canvas.clear(BACKGROUND);
    let bottom = f64::from(canvas.size().y - game.font().line_height()) - 1.0;
    let mut layout = TextLayout { canvas, font: game.font(), y: 3.0 };
    layout.paragraph(&error.place.as_ref().map_or("Error".to_owned(), Place::to_string), 1, HIGHLIGHT, BACKGROUND);
    layout.paragraph(&error.message, 4, Color::WHITE, BACKGROUND);
    layout.gap(4.0, BACKGROUND);
    layout.source(game, error, CONTEXT);
    layout.gap(4.0, BACKGROUND);
    error.entity.iter().for_each(|entity| layout.paragraph(&format!("in {entity}"), 1, HIGHLIGHT, BACKGROUND));
    for frame in &error.traceback {
        if layout.y + layout.line_height() <= bottom {
            layout.paragraph(&format!("at {frame}"), 1, DIM, BACKGROUND);
        }
    }
    layout.y = bottom;
    layout.shade(layout.line_height() + 1.0, PANEL);
    let advice = if can_be_fixed {
        "Save a fix to go on. F6 rewinds, F3 inspects, F5 restarts."
    } else {
        "Press F5 to restart."
    };
    layout.paragraph(advice, 1, CODE, PANEL);
}

/// Tells a player what to send, over the bottom of an error screen's traceback.
pub fn report(canvas: &mut Canvas, font: &Font, text: &str) {
    const MOST_LINES: usize = 4;
    let style = TextStyle { width: f64::from(canvas.size().x) - 2.0 * MARGIN, ..Color::WHITE.into() };
    let lines = font.lines(text, &style).take(MOST_LINES).count() as u32;
    let y = f64::from(canvas.size().y - font.line_height() * (lines + 1)) - 1.0;
    TextLayout { canvas, font, y }.paragraph(text, MOST_LINES, HIGHLIGHT, PANEL);
}

/// For a save that didn't load. It stays until one does, so it is soon brief.
pub fn banner(canvas: &mut Canvas, game: &Game, error: &Error, is_brief: bool) {
    let mut layout = TextLayout { canvas, font: game.font(), y: 0.0 };
    let place = error.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    if is_brief {
        return layout.paragraph(&format!("not reloaded: {place}{}", error.message), 1, Color::WHITE, ERROR);
    }
    layout.gap(1.0, PANEL);
    layout.paragraph(&format!("{place}not reloaded, the old code plays on"), 2, HIGHLIGHT, PANEL);
    layout.paragraph(&error.message, 4, Color::WHITE, PANEL);
    layout.gap(1.0, PANEL);
    layout.source(game, error, 0);
    layout.gap(1.0, ERROR);
}

/// Small, and in a corner, so as not to hide the change that it announces.
pub fn notice(canvas: &mut Canvas, font: &Font, lines: &[String], has_log: bool) {
    let style = TextStyle { width: f64::from(canvas.size().x) - 4.0, ..Color::WHITE.into() };
    let most = if has_log { 4 } else { 6 };
    let mut lines: Vec<&str> = lines.iter().flat_map(|line| font.lines(line, &style)).take(most + 1).collect();
    if lines.len() > most {
        lines.splice(most - 1.., [if has_log { "... F3 shows the rest" } else { "..." }]);
    }
    let text = lines.join("\n");
    let size = DVec2::new(font.width(&text, &style) + 4.0, f64::from(font.line_height()) * lines.len() as f64);
    let corner = canvas.size().as_dvec2() - size;
    canvas.rect(corner, size, GOOD, true);
    canvas.text(font, &text, corner + DVec2::new(2.0, 0.0), &style);
}
