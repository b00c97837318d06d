//! `draw.text`, and measuring text.

use std::borrow::Cow;
use std::rc::Rc;

use snout_gfx::{Align, Color, Font, TextStyle};
use snout_sim::Result;

use super::draw::canvas;
use crate::options::Setting;
use crate::services::Screen;
use crate::vm::{Call, Library, Slot};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.text", screen, text);
    library.add_with(c"draw.text_width", screen, |call, screen| {
        call.give(typeset(call, screen, (2, "draw.text_width"), |font, text, style| Ok(font.width(text, style)))?)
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

/// Passes on the text, with the font and style that an argument asks for, which is a colour or a table of options.
fn typeset<T>(
    call: Call,
    screen: &Screen,
    (number, label): (usize, &str),
    work: impl FnOnce(&Font, &str, &TextStyle) -> Result<T>,
) -> Result<T> {
    let (text, gallery) = (words(call)?, screen.gallery.borrow());
    let (mut font, mut style) = (&screen.font, TextStyle::from(Color::WHITE));
    if call.slot(number) == Slot::String {
        return work(font, &text, &call.color(number)?.into());
    }
    call.options(number, label, &["color", "align", "width", "scale", "font"], |key, value| {
        let alignments = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
        match key {
            "color" => style.color = value.color()?,
            "align" => style.align = value.choice("alignment", &alignments)?,
            "width" => style.width = value.number()?,
            "font" => font = value.resolve(|name| gallery.font(name))?,
            _ => style.scale = value.whole(1, 64)?,
        }
        Ok(())
    })?;
    work(font, &text, &style)
}

fn text(call: Call, screen: &Screen) -> Result<()> {
    typeset(call, screen, (4, "draw.text"), |font, text, style| {
        Ok(canvas(call, screen)?.text(font, text, call.point(2)?, style))
    })
    .map(drop)
}
