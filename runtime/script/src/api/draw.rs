//! The `draw` table.

use std::borrow::Cow;
use std::cell::RefMut;

use snout_gfx::{Align, Canvas, Color, Font, Pose, Sheet, TextStyle};
use snout_sim::defs::Look;
use snout_sim::{DVec2, Result, bail};

use super::{Key, Library, library};
use crate::node::choose;
use crate::runtime::Stage;
use crate::vm::{Call, Slot};

pub(super) fn library() -> Library {
    library! {
        c"draw.sprite" => sprite,
        c"draw.text" => text,
        c"draw.text_width" => |call| call.give(typeset(call, 2, |font, text, style| Ok(font.width(text, style)))?),
        c"draw.rect" => rect,
        c"draw.circle" => circle,
        c"draw.line" => line,
        c"draw.pixel" => pixel,
    }
}

fn canvas(call: Call<'_>) -> Result<RefMut<'_, Canvas>> {
    if call.rt.stage.get() != Stage::Drawing {
        bail!("drawing is only possible in a view's draw function");
    }
    Ok(call.rt.canvas.borrow_mut())
}

fn rect(call: Call) -> Result<usize> {
    canvas(call)?.rect(call.point(1)?, call.point(3)?, color(call, 5)?, filled(call, 6)?);
    Ok(0)
}

fn circle(call: Call) -> Result<usize> {
    canvas(call)?.circle(call.point(1)?, call.number(3)?, color(call, 4)?, filled(call, 5)?);
    Ok(0)
}

fn line(call: Call) -> Result<usize> {
    canvas(call)?.line(call.point(1)?, call.point(3)?, color(call, 5)?);
    Ok(0)
}

fn pixel(call: Call) -> Result<usize> {
    canvas(call)?.pixel(call.point(1)?, color(call, 3)?);
    Ok(0)
}

fn color(call: Call, index: i32) -> Result<Color> {
    Ok(call.optional(index, Call::color)?.unwrap_or(Color::WHITE))
}

fn filled(call: Call, index: i32) -> Result<bool> {
    call.optional(index, Call::text)?.map_or(Ok(true), |mode| choose("mode", &mode, &[("fill", true), ("line", false)]))
}

/// Visits a table of options that may be left out, with the index of each value.
fn options(call: Call, index: i32, allowed: &[Key], mut visit: impl FnMut(Key, i32) -> Result<()>) -> Result<()> {
    match call.slot(index) {
        Slot::Nil => Ok(()),
        Slot::Table => call.pairs(index, |key, value| {
            let visited = Key::read(call, key, allowed).and_then(|key| visit(key, value));
            visited.map_err(|error| call.blame_key(&call.text(key).unwrap_or_default(), error))
        }),
        _ => Err(call.wrong_argument(index, "a table of options")),
    }
}

fn pair(call: Call, key: Key, index: i32) -> Result<DVec2> {
    let (mut pair, mut count) = (DVec2::ZERO, 0);
    let wrong = || key.needs(call, index, "two numbers, such as { 8, 8 }");
    if call.slot(index) != Slot::Table {
        return Err(wrong());
    }
    call.pairs(index, |position, value| {
        let Slot::Number(position @ (1.0 | 2.0)) = call.slot(position) else { return Err(wrong()) };
        (pair[position as usize - 1], count) = (key.number(call, value)?, count + 1);
        Ok(())
    })?;
    if count == 2 { Ok(pair) } else { Err(wrong()) }
}

fn sprite(call: Call) -> Result<usize> {
    const KEYS: [Key; 9] =
        [Key::Frame, Key::Index, Key::Origin, Key::FlipX, Key::FlipY, Key::Rotation, Key::Scale, Key::Tint, Key::Alpha];
    let (path, position) = (call.text(1)?, call.point(2)?);
    let (mut look, mut frame_size, mut frame, mut origin) = (Look::default(), None, 0.0, None);
    options(call, 4, &KEYS, |key, value| {
        match key {
            Key::Frame => frame_size = Some(pair(call, key, value)?.as_uvec2()),
            Key::Index => frame = key.number(call, value)?,
            Key::Origin => origin = Some(pair(call, key, value)?),
            _ => key.pose(call, value, &mut look)?,
        }
        Ok(())
    })?;
    let sheet = Sheet::new(call.rt.assets.borrow_mut().image(&call.rt.packs, &path)?, frame_size)?;
    // With no origin, a flipped sprite stays in the same rectangle.
    let corner = sheet.frame_size().as_dvec2() * DVec2::new(look.flip_x.into(), look.flip_y.into());
    canvas(call)?.sprite(&sheet, sheet.check_frame(frame)?, position, &Pose::new(&look, origin.unwrap_or(corner)));
    Ok(0)
}

fn words(call: Call<'_>) -> Result<Cow<'_, str>> {
    const LONGEST: usize = 1 << 20;
    match call.slot(1) {
        Slot::String | Slot::Number(_) => Some(call.display(1)).filter(|text| text.len() <= LONGEST),
        _ => None,
    }
    .ok_or_else(|| call.wrong_argument(1, "a number, or a string of up to 1 MiB"))
}

/// Hands on the text, with the font and style that a colour or a table of options at `index` asks for.
fn typeset<T>(call: Call, index: i32, work: impl FnOnce(&Font, &str, &TextStyle) -> Result<T>) -> Result<T> {
    let (text, gallery) = (words(call)?, call.rt.gallery.borrow());
    let (mut font, mut style) = (&call.rt.font, TextStyle::from(Color::WHITE));
    if call.slot(index) == Slot::String {
        return work(font, &text, &call.color(index)?.into());
    }
    options(call, index, &[Key::Color, Key::Align, Key::Width, Key::Scale, Key::Font], |key, value| {
        let alignments = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
        match key {
            Key::Color => style.color = Color::parse(&key.text(call, value)?)?,
            Key::Align => style.align = choose("alignment", &key.text(call, value)?, &alignments)?,
            Key::Width => style.width = key.number(call, value)?,
            Key::Font => font = gallery.font(&key.text(call, value)?)?,
            _ => match key.number(call, value)? {
                scale @ 1.0..=64.0 if scale.fract() == 0.0 => style.scale = scale as u32,
                _ => return Err(key.needs(call, value, "a whole number from 1 to 64")),
            },
        }
        Ok(())
    })?;
    work(font, &text, &style)
}

fn text(call: Call) -> Result<usize> {
    typeset(call, 4, |font, text, style| Ok(canvas(call)?.text(font, text, call.point(2)?, style))).map(|_| 0)
}
