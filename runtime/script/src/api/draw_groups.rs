//! `draw.with` and `draw.layer`, which change how all that a function draws is put down.

use std::rc::Rc;

use snout_gfx::{Canvas, Color, Pose, Transform};
use snout_sim::defs::{Blend, Look, Style};
use snout_sim::{DVec2, EntityId, Result, World};

use super::draw::canvas;
use super::draw_pictures::four;
use super::entity::row_of;
use super::view;
use crate::definitions::style;
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Library, Light, Slot};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.with", screen, with);
    library.add_with(c"draw.layer", screen, layer);
}

fn with(call: Call, screen: &Screen) -> Result<()> {
    let transform = match Light::of(call.argument(1)).entity() {
        Some(id) => of_entity(&*call.read_world()?, id)?,
        None => of_options(call)?,
    };
    let outside = canvas(call, screen)?.transform(&transform);
    run_body(call, screen, |canvas| canvas.restore(outside))
}

fn of_entity(world: &World, id: EntityId) -> Result<Transform> {
    let row = row_of(world, id)?;
    let (def, table) = (world.kind(row), world.table(row));
    Ok(posed(world.position(row), table.look(row.index(), def), table.style(row.index(), def)))
}

fn of_options(call: Call) -> Result<Transform> {
    const KEYS: [&str; 11] =
        ["x", "y", "clip", "rotation", "scale", "scale_x", "scale_y", "flip_x", "flip_y", "alpha", "blend"];
    let (mut offset, mut clip, mut blend) = (DVec2::ZERO, None, None);
    let (mut look, mut style) = (Look::default(), Style::default());
    call.options(1, "draw.with", &KEYS, |key, value| match key {
        "x" => value.number().map(|x| offset.x = x),
        "y" => value.number().map(|y| offset.y = y),
        "clip" => area(value).map(|area| clip = Some(area)),
        "blend" => style::blend(value).map(|mode| blend = Some(mode)),
        _ => view::pose(key, value, &mut look, &mut style),
    })?;
    Ok(Transform { clip, blend, ..posed(offset, &look, &style) })
}

fn posed(offset: DVec2, look: &Look, style: &Style) -> Transform {
    let (scale, blend) =
        (Pose::new(look, style, DVec2::ZERO).stretch(), Some(style.blend).filter(|it| *it != Blend::Normal));
    Transform { offset, rotation: look.rotation, scale, alpha: look.alpha, blend, clip: None }
}

/// A corner and a size.
pub(super) fn area(value: &Entry) -> Result<[DVec2; 2]> {
    let [x, y, width, height] = four(value, "{ x, y, width, height }", |part| part.number())?;
    Ok([DVec2::new(x, y), DVec2::new(width, height).max(DVec2::ZERO)])
}

fn layer(call: Call, screen: &Screen) -> Result<()> {
    let (mut color, mut look, mut style) = (Color::CLEAR, Look::default(), Style::default());
    call.options(1, "draw.layer", &["color", "alpha", "blend"], |key, value| match key {
        "color" => value.color().map(|given| color = given),
        _ => view::pose(key, value, &mut look, &mut style),
    })?;
    let outside = canvas(call, screen)?.begin_layer(color)?;
    run_body(call, screen, |canvas| canvas.end_layer(outside, look.alpha, style.blend))
}

/// Calls the second argument, and then `finish`, even as an error unwinds.
fn run_body(call: Call, screen: &Screen, finish: impl Fn(&mut Canvas)) -> Result<()> {
    struct Guard<'a, F: Fn(&mut Canvas)>(&'a Screen, F);
    impl<F: Fn(&mut Canvas)> Drop for Guard<'_, F> {
        fn drop(&mut self) {
            self.1(&mut self.0.canvas.borrow_mut());
        }
    }
    let _guard = Guard(screen, finish);
    if call.slot(2) != Slot::Function {
        return Err(call.wrong_argument(2, "a function"));
    }
    let body = call.hold(call.argument(2));
    call.luau.call(body.key(), &[]);
    Ok(())
}
