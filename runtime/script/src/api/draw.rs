//! The `draw` table.

use std::borrow::Cow;
use std::cell::RefMut;
use std::rc::Rc;

use snout_gfx::{Align, Canvas, Color, Font, Pose, Sheet, TextStyle};
use snout_sim::defs::Look;
use snout_sim::{DVec2, Result, bail};

use super::view;
use crate::options::{Setting, choose};
use crate::services::Screen;
use crate::vm::{Call, Library, Slot, Stage};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.sprite", screen, sprite);
    library.add_with(c"draw.text", screen, text);
    library.add_with(c"draw.text_width", screen, |call, screen| {
        call.give(typeset(call, screen, (2, "draw.text_width"), |font, text, style| Ok(font.width(text, style)))?)
    });
    library.add_with(c"draw.rect", screen, rect);
    library.add_with(c"draw.circle", screen, circle);
    library.add_with(c"draw.line", screen, line);
    library.add_with(c"draw.pixel", screen, pixel);
}

fn canvas<'a>(call: Call, screen: &'a Screen) -> Result<RefMut<'a, Canvas>> {
    if call.cx.stage.get() != Stage::Drawing {
        bail!("drawing is only possible in a view's draw function");
    }
    Ok(screen.canvas.borrow_mut())
}

fn rect(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.rect(call.point(1)?, call.point(3)?, color(call, 5)?, filled(call, 6)?);
    Ok(())
}

fn circle(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.circle(call.point(1)?, call.number(3)?, color(call, 4)?, filled(call, 5)?);
    Ok(())
}

fn line(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.line(call.point(1)?, call.point(3)?, color(call, 5)?);
    Ok(())
}

fn pixel(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.pixel(call.point(1)?, color(call, 3)?);
    Ok(())
}

fn color(call: Call, number: usize) -> Result<Color> {
    Ok(call.optional(number, Call::color)?.unwrap_or(Color::WHITE))
}

fn filled(call: Call, number: usize) -> Result<bool> {
    call.optional(number, Call::text)?
        .map_or(Ok(true), |mode| choose("mode", &mode, &[("fill", true), ("line", false)]))
}

fn sprite(call: Call, screen: &Screen) -> Result<()> {
    const KEYS: [&str; 9] = ["frame", "index", "origin", "flip_x", "flip_y", "rotation", "scale", "tint", "alpha"];
    let (path, position) = (call.text(1)?, call.point(2)?);
    let (mut look, mut frame_size, mut frame, mut origin) = (Look::default(), None, 0.0, None);
    call.options(4, "draw.sprite", &KEYS, |key, value| {
        match key {
            "frame" => frame_size = Some(value.point()?.as_uvec2()),
            "index" => frame = value.number()?,
            "origin" => origin = Some(value.point()?),
            _ => view::pose(key, value, &mut look)?,
        }
        Ok(())
    })?;
    let sheet = Sheet::new(screen.files.image(&path)?, frame_size)?;
    // With no origin, a flipped sprite stays in the same rectangle.
    let corner = sheet.frame_size().as_dvec2() * DVec2::new(look.flip_x.into(), look.flip_y.into());
    canvas(call, screen)?.sprite(
        &sheet,
        sheet.check_frame(frame)?,
        position,
        &Pose::new(&look, origin.unwrap_or(corner)),
    );
    Ok(())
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
