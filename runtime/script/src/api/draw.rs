//! The `draw` table.

use std::cell::RefMut;
use std::rc::Rc;

use snout_gfx::{Canvas, Color, Pose, Sheet};
use snout_sim::defs::Look;
use snout_sim::{DVec2, Result, bail};

use super::view;
use crate::options::{Setting, choose};
use crate::services::Screen;
use crate::vm::{Call, Library, Stage};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.sprite", screen, sprite);
    library.add_with(c"draw.rect", screen, rect);
    library.add_with(c"draw.circle", screen, circle);
    library.add_with(c"draw.line", screen, line);
    library.add_with(c"draw.pixel", screen, pixel);
}

pub(super) fn canvas<'a>(call: Call, screen: &'a Screen) -> Result<RefMut<'a, Canvas>> {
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
