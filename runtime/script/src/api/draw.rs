//! The `draw` table, and its shapes.

use std::cell::RefMut;
use std::rc::Rc;

use smallvec::SmallVec;
use snout_gfx::{Canvas, Color};
use snout_sim::{DVec2, Result, bail, limits};

use super::{draw_groups, draw_pictures};
use crate::options::{Setting, choose};
use crate::services::Screen;
use crate::vm::{Call, Library, Stage};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add(c"draw.rgb", rgb);
    library.add_with(c"draw.rect", screen, rect);
    library.add_with(c"draw.circle", screen, circle);
    library.add_with(c"draw.ellipse", screen, ellipse);
    library.add_with(c"draw.arc", screen, arc);
    library.add_with(c"draw.polygon", screen, polygon);
    library.add_with(c"draw.line", screen, line);
    library.add_with(c"draw.pixel", screen, pixel);
    draw_pictures::add(library, screen);
    draw_groups::add(library, screen);
}

pub(super) fn canvas<'a>(call: Call, screen: &'a Screen) -> Result<RefMut<'a, Canvas>> {
    if call.cx.stage.get() != Stage::Drawing {
        bail!("drawing is only possible in a view's draw function");
    }
    Ok(screen.canvas.borrow_mut())
}

fn rgb(call: Call) -> Result<()> {
    let alpha = call.optional(4, Call::number)?.unwrap_or(255.0);
    let channels = [call.number(1)?, call.number(2)?, call.number(3)?, alpha];
    Color::new(channels.map(|level| (level + 0.5) as u8)).with_hex(|text| call.give(text))
}

fn rect(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.rectangle(call.point(1)?, call.point(3)?, color(call, 5)?, stroke(call, 6)?);
    Ok(())
}

fn circle(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.ellipse(call.point(1)?, DVec2::splat(call.number(3)?), color(call, 4)?, stroke(call, 5)?);
    Ok(())
}

fn ellipse(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.ellipse(call.point(1)?, call.point(3)?, color(call, 5)?, stroke(call, 6)?);
    Ok(())
}

fn arc(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.arc(
        call.point(1)?,
        call.number(3)?,
        call.point(4)?.into(),
        color(call, 6)?,
        stroke(call, 7)?,
    );
    Ok(())
}

fn polygon(call: Call, screen: &Screen) -> Result<()> {
    let (list, mut numbers) = (call.entry(1, "draw.polygon"), SmallVec::<[f64; 32]>::new());
    list.each_item(&mut |item| {
        if numbers.len() == 2 * limits::POLYGON_POINTS {
            return Err(list.error(format!("too many points: the limit is {}", limits::POLYGON_POINTS)));
        }
        item.number().map(|number| numbers.push(number))
    })?;
    let (points, []) = numbers.as_chunks() else { return Err(list.error("the last point has an x and no y")) };
    let points: SmallVec<[_; 16]> = points.iter().copied().map(DVec2::from_array).collect();
    canvas(call, screen)?.polygon(&points, color(call, 2)?, stroke(call, 3)?);
    Ok(())
}

fn line(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.line(call.point(1)?, call.point(3)?, color(call, 5)?, width(call, 6)?);
    Ok(())
}

fn pixel(call: Call, screen: &Screen) -> Result<()> {
    canvas(call, screen)?.pixel(call.point(1)?, color(call, 3)?);
    Ok(())
}

fn color(call: Call, number: usize) -> Result<Color> {
    Ok(call.optional(number, Call::color)?.unwrap_or(Color::WHITE))
}

fn width(call: Call, number: usize) -> Result<f64> {
    let width = call.optional(number, Call::number)?.unwrap_or(1.0);
    if width < 0.0 { Err(call.wrong_argument(number, "a width, 0 or more")) } else { Ok(width) }
}

/// A mode, and after it the width of an outline.
fn stroke(call: Call, number: usize) -> Result<Option<f64>> {
    let Some(mode) = call.optional(number, Call::text)? else { return Ok(None) };
    choose("mode", &mode, &[("fill", false), ("line", true)])?.then(|| width(call, number + 1)).transpose()
}
