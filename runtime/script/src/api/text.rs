//! `draw.text`, and measuring text.

use std::borrow::Cow;
use std::rc::Rc;

use snout_gfx::{Align, Color, Layout, Markup, TextStyle};
use snout_sim::{Error, Result};

use super::draw::canvas;
use crate::limits;
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Library, Slot};

const KEYS: [&str; 10] =
    ["color", "align", "width", "scale", "font", "line_height", "reveal", "outline", "shadow", "markup"];
const ALIGNMENTS: [(&str, Align); 3] = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.text", screen, |call, screen| {
        lay_out(call, screen, (4, "draw.text"), |layout, markup| {
            canvas(call, screen)?.write(layout, &markup.colors, call.point(2)?)
        })
    });
    library.add_with(c"draw.text_width", screen, |call, screen| {
        lay_out(call, screen, (2, "draw.text_width"), |layout, _| call.give(layout.width()))
    });
    library.add_with(c"draw.text_size", screen, |call, screen| {
        lay_out(call, screen, (2, "draw.text_size"), |layout, _| call.give((layout.width(), layout.height())))
    });
    library.add_with(c"draw.text_length", screen, |call, screen| {
        lay_out(call, screen, (2, "draw.text_length"), |layout, _| call.give(f64::from(layout.characters())))
    });
}

fn words(call: Call<'_>) -> Result<Cow<'_, str>> {
    const LONGEST: usize = 1 << 20;
    match call.slot(1) {
        Slot::String | Slot::Number(_) => Some(call.argument(1).display()).filter(|text| text.len() <= LONGEST),
        _ => None,
    }
    .ok_or_else(|| call.wrong_argument(1, "a number, or a string of up to 1 MiB"))
}

/// Lays the text out in the style that an argument asks for, which is a colour or a table of options.
fn lay_out(
    call: Call,
    screen: &Screen,
    (number, label): (usize, &str),
    work: impl FnOnce(&Layout, &Markup) -> Result<()>,
) -> Result<()> {
    let (text, gallery) = (words(call)?, screen.gallery.borrow());
    let (mut font, mut style, mut markup) = (&screen.font, TextStyle::from(Color::WHITE), None);
    if call.slot(number) == Slot::String {
        style.color = call.color(number)?;
    } else {
        call.options(number, label, &KEYS, |key, value| {
            match key {
                "color" => style.color = value.color()?,
                "align" => style.align = value.choice("alignment", &ALIGNMENTS)?,
                "width" => style.width = value.number()?,
                "scale" => style.scale = value.whole(1, 64)?,
                "font" => font = value.resolve(|name| gallery.font(name))?,
                "line_height" => style.line_height = Some(value.whole(1, limits::LINE_HEIGHT)?),
                "reveal" if value.slot() == Slot::Number(f64::INFINITY) => {}
                "reveal" => style.reveal = value.number()? as u32,
                "outline" => style.outline = Some(value.color()?),
                "shadow" => style.shadow = Some(value.color()?),
                _ => markup = color_names(value)?.map(|names| Markup::parse(&text, &names)),
            }
            Ok(())
        })?;
    }
    let layout = Layout::new(font, markup.as_ref().map_or(&*text, |markup| &markup.text), &style);
    if !layout.missing().is_empty() {
        screen.files.warnings.add(lacking(layout.missing()).at(call.place()));
    }
    work(&layout, markup.as_ref().unwrap_or(&Markup::default()))
}

/// The colours that tags may name, unless markup is off.
fn color_names(markup: &Entry) -> Result<Option<Vec<(String, Color)>>> {
    let mut names = Vec::new();
    match markup.slot() {
        Slot::Bool(is_on) => return Ok(is_on.then_some(names)),
        Slot::Table => markup.each_named(|name, color| match names.len() {
            limits::MARKUP_NAMES => Err(markup.error(format!("too many names: the limit is {}", limits::MARKUP_NAMES))),
            _ => color.color().map(|color| names.push((name.to_owned(), color))),
        })?,
        _ => return Err(markup.expected("true, or a table of colours by name")),
    }
    Ok(Some(names))
}

/// The notice is drawn in the built-in font, which may lack them too, so it gives their codes.
#[cold]
fn lacking(characters: &[char]) -> Error {
    let codes: Vec<_> =
        characters.iter().map(|it| format!("{} (U+{:04X})", it.escape_debug(), u32::from(*it))).collect();
    Error::new(format!("the font has no {}; use one that has, or give it a \"fallback\"", codes.join(", ")))
}
