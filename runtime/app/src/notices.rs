//! What the runtime itself says on screen: an error, a failed reload, a good one.

use snout_core::gfx::{Align, Canvas, Color, Font, TextStyle};
use snout_core::{DVec2, Place, UVec2};
use snout_script::{Error, Game};

const PAPER: Color = Color::rgb(0x1a1624);
const PANEL: Color = Color::rgb(0x0e0c14);
const ALARM: Color = Color::rgb(0x8c1d34);
const GOOD: Color = Color::rgb(0x1d6b45);
const PLACE: Color = Color::rgb(0xffd166);
const FAINT: Color = Color::rgb(0x9a93b0);
const CODE: Color = Color::rgb(0xd4cfe4);

/// The least room that an error needs. A smaller game gets a screen of this size.
const SMALLEST: UVec2 = UVec2::new(320, 180);
const MARGIN: f64 = 5.0;
/// Source lines on each side of the one at fault.
const CONTEXT: u32 = 2;

/// Sets lines down the canvas.
struct Page<'a> {
    canvas: &'a mut Canvas,
    font: &'a Font,
    y: f64,
}

impl Page<'_> {
    fn width(&self) -> f64 {
        self.canvas.size().x.into()
    }

    fn line_height(&self) -> f64 {
        self.font.line_height().into()
    }

    fn shade(&mut self, lines: usize, color: Color) {
        let size = DVec2::new(self.width(), self.line_height() * lines as f64);
        self.canvas.rect(DVec2::new(0.0, self.y), size, color, true);
    }

    /// Wraps text, and sets up to `most` lines of it on a background.
    fn paragraph(&mut self, text: &str, most: usize, color: Color, background: Color) {
        let style = TextStyle { width: self.width() - 2.0 * MARGIN, ..color.into() };
        for line in self.font.lines(text, &style).take(most) {
            self.shade(1, background);
            self.y += self.canvas.text(self.font, line, DVec2::new(MARGIN, self.y), &style).max(self.line_height());
        }
    }

    fn source(&mut self, text: &str, line: u32) {
        let first = line.saturating_sub(CONTEXT).max(1);
        let lines: Vec<(u32, String)> = (1..)
            .zip(text.lines())
            .skip(first as usize - 1)
            .take(2 * CONTEXT as usize + 1)
            .map(|(n, it)| (n, it.replace('\t', "    ")))
            .collect();
        let indents = lines
            .iter()
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(_, text)| text.len() - text.trim_start_matches(' ').len());
        let indent = indents.min().unwrap_or(0);
        let gutter = MARGIN + self.font.width(&(line + CONTEXT).to_string(), &FAINT.into());
        for (number, text) in &lines {
            let (background, color) = if *number == line { (ALARM, Color::WHITE) } else { (PANEL, CODE) };
            let style = TextStyle { width: self.width() - gutter - 2.0 * MARGIN, ..color.into() };
            // Only the line at fault is worth the room to wrap.
            let parts = self.font.lines(text.get(indent..).unwrap_or_default(), &style).take(if *number == line {
                3
            } else {
                1
            });
            let (top, parts) = (self.y, parts.collect::<Vec<_>>());
            self.shade(parts.len().max(1), background);
            self.y += self
                .canvas
                .text(self.font, &parts.join("\n"), DVec2::new(gutter + MARGIN, top), &color.into())
                .max(self.line_height());
            self.canvas.text(
                self.font,
                &number.to_string(),
                DVec2::new(gutter, top),
                &TextStyle { align: Align::Right, ..FAINT.into() },
            );
        }
    }
}

pub fn error_screen(canvas: &mut Canvas, game: &Game, error: &Error, can_be_fixed: bool) {
    if canvas.size().cmplt(SMALLEST).any() {
        *canvas = Canvas::new(SMALLEST, &game.world().workers);
    }
    canvas.clear(PAPER);
    let bottom = f64::from(canvas.size().y - game.font().line_height()) - 1.0;
    let mut page = Page { canvas, font: game.font(), y: 3.0 };
    page.paragraph(&error.place.as_ref().map_or("Error".to_owned(), Place::to_string), 1, PLACE, PAPER);
    page.paragraph(&error.message, 5, Color::WHITE, PAPER);
    page.y += 4.0;
    if let Some((source, place)) = error.place.as_ref().and_then(|place| Some((game.source(&place.file)?, place))) {
        page.source(&source, place.line);
        page.y += 4.0;
    }
    error.entity.iter().for_each(|entity| page.paragraph(&format!("in {entity}"), 1, PLACE, PAPER));
    for frame in &error.traceback {
        if page.y + page.line_height() <= bottom {
            page.paragraph(&format!("at {frame}"), 1, FAINT, PAPER);
        }
    }
    page.y = bottom;
    page.shade(2, PANEL);
    let advice = if can_be_fixed { "Save a fix to go on, or press F5 to restart." } else { "Press F5 to restart." };
    page.paragraph(advice, 1, CODE, PANEL);
}

/// For a save that didn't load.
pub fn banner(canvas: &mut Canvas, font: &Font, error: &Error) {
    let mut page = Page { canvas, font, y: 0.0 };
    let place = error.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    page.paragraph(&format!("{place}not reloaded, the old code plays on"), 2, PLACE, ALARM);
    page.paragraph(&error.message, 4, Color::WHITE, ALARM);
}

/// Small, and in a corner, so as not to hide the change that it announces.
pub fn notice(canvas: &mut Canvas, font: &Font, lines: &[String]) {
    let style = TextStyle { width: f64::from(canvas.size().x) - 4.0, ..Color::WHITE.into() };
    let lines: Vec<&str> = lines.iter().flat_map(|line| font.lines(line, &style)).take(6).collect();
    let text = lines.join("\n");
    let size = DVec2::new(font.width(&text, &style) + 4.0, f64::from(font.line_height()) * lines.len() as f64);
    let corner = canvas.size().as_dvec2() - size;
    canvas.rect(corner, size, GOOD, true);
    canvas.text(font, &text, corner + DVec2::new(2.0, 0.0), &style);
}
