//! The `camera` table.

use std::rc::Rc;

use snout_gfx::Projection;
use snout_sim::camera::Aim;
use snout_sim::defs::ticks;
use snout_sim::{Color, DVec2, Result, UVec2, World, limits};

use super::draw_groups::area;
use super::draw_pictures::four;
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Library, Light, Slot};

const SHAKE_SECONDS: f64 = 0.3;
const FADE_SECONDS: f64 = 0.5;

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add(c"camera.follow", follow);
    library.add(c"camera.move", |call| {
        let aim = Aim { point: Some(call.point(1)?), ..Aim::default() };
        look_through(call, &[Pane { aim, glide: duration(call, 3, 0.0)?, ..Pane::whole(call)? }])
    });
    library.add(c"camera.split", split);
    library.add(c"camera.zoom", zoom);
    library.add(c"camera.position", |call| {
        let (world, chosen) = (call.read_world()?, chosen_viewport(call, 1)?);
        call.give(world.map.wrap(world.camera.viewports()[chosen.unwrap_or(0)].center(world.camera.drawing.lag)))
    });
    library.add_with(c"camera.to_world", screen, |call, screen| {
        let (world, gallery, point) = (call.read_world()?, screen.gallery.borrow(), call.point(1)?);
        let chosen = chosen_viewport(call, 3)?.map(|viewport| Projection::new(&world, &gallery, viewport));
        call.give(chosen.unwrap_or_else(|| Projection::under(&world, &gallery, point)).to_world(&world.map, point))
    });
    library.add_with(c"camera.to_screen", screen, |call, screen| {
        let (world, viewport) = (call.read_world()?, chosen_viewport(call, 3)?.unwrap_or(0));
        call.give(Projection::new(&world, &screen.gallery.borrow(), viewport).to_screen(&world.map, call.point(1)?))
    });
    library.add(c"camera.shake", |call| {
        let (pixels, seconds) = (call.number(1)?, call.optional(2, Call::distance)?.unwrap_or(SHAKE_SECONDS));
        call.change_world().map(|mut world| world.camera.shake(pixels, ticks(seconds)))
    });
    library.add(c"camera.fade", fade);
}

/// What a script asks of one viewport.
struct Pane {
    rect: [UVec2; 2],
    aim: Aim,
    glide: u32,
    zoom: Option<f64>,
}

impl Pane {
    fn whole(call: Call) -> Result<Self> {
        let rect = [UVec2::ZERO, call.playing()?.read_world()?.camera.canvas()];
        Ok(Self { rect, aim: Aim::default(), glide: 0, zoom: None })
    }

    fn read(&mut self, key: &str, value: &Entry) -> Result<()> {
        let distances = || value.pair(|side| side.between(0.0, limits::MAGNITUDE)).map(DVec2::from);
        match key {
            "deadzone" => self.aim.deadzone = distances()?,
            "smooth" => self.aim.smooth = value.between(0.0, limits::MAGNITUDE)?,
            "lead" => self.aim.lead = distances()?,
            "bounds" => self.aim.bounds = Some(area(value)?),
            "glide" => self.glide = ticks_or_none(value.between(0.0, limits::MAGNITUDE)?),
            "zoom" => self.zoom = Some(value.number()?),
            "follow" => {
                self.aim.target = Some(Light::of(value.value()).entity().ok_or_else(|| value.expected("an entity"))?)
            }
            _ => {
                let [x, y, width, height] =
                    four(value, "{ x, y, width, height }", |it| it.whole(0, limits::CANVAS_SIDE))?;
                let (corner, size, canvas) = (UVec2::new(x, y), UVec2::new(width, height), self.rect[1]);
                if size.min_element() == 0 || (corner + size).cmpgt(canvas).any() {
                    return Err(
                        value.error(format!("expected a part of the canvas, which is {} by {}", canvas.x, canvas.y))
                    );
                }
                self.rect = [corner, size];
            }
        }
        Ok(())
    }
}

const KEYS: [&str; 8] = ["deadzone", "smooth", "lead", "bounds", "glide", "zoom", "follow", "rect"];

fn follow(call: Call) -> Result<()> {
    let mut pane = Pane::whole(call)?;
    pane.aim.target = call.optional(1, Call::entity)?;
    call.options(2, "camera.follow", &KEYS[..6], |key, value| pane.read(key, value))?;
    look_through(call, &[pane])
}

fn split(call: Call) -> Result<()> {
    let (list, mut panes) = (call.entry(1, "camera.split"), Vec::new());
    list.each_entry(|item| {
        if panes.len() == limits::VIEWPORTS {
            return Err(list.error(format!("too many views: the limit is {}", limits::VIEWPORTS)));
        }
        let mut pane = Pane::whole(call)?;
        item.each_option(&KEYS, |key, value| pane.read(key, value)).map(|()| panes.push(pane))
    })?;
    if panes.is_empty() {
        return Err(list.error("expected at least one view, such as { follow = hero, rect = { 0, 0, 160, 180 } }"));
    }
    look_through(call, &panes)
}

fn look_through(call: Call, panes: &[Pane]) -> Result<()> {
    let World { camera, entities, map, .. } = &mut *call.change_world()?;
    panes.iter().filter_map(|pane| pane.zoom).try_for_each(|zoom| camera.check_zoom(zoom))?;
    camera.arrange(panes.iter().map(|pane| pane.rect));
    for (viewport, pane) in panes.iter().enumerate() {
        camera.aim(viewport, pane.aim, pane.glide, entities, map);
        pane.zoom.inspect(|zoom| camera.zoom(viewport, *zoom, pane.glide, entities, map));
    }
    Ok(())
}

fn zoom(call: Call) -> Result<()> {
    if let Some(zoom) = call.optional(1, Call::number)? {
        let ticks = duration(call, 2, 0.0)?;
        let World { camera, entities, map, .. } = &mut *call.change_world()?;
        camera.check_zoom(zoom)?;
        (0..camera.viewports().len()).for_each(|viewport| camera.zoom(viewport, zoom, ticks, entities, map));
    }
    let camera = &call.read_world()?.camera;
    call.give(camera.viewports()[camera.drawing.viewport.unwrap_or(0)].zoom(camera.drawing.lag))
}

fn fade(call: Call) -> Result<()> {
    let (color, ticks) = (call.optional(1, Call::color)?.unwrap_or(Color::CLEAR), duration(call, 2, FADE_SECONDS)?);
    let mut covers_hud = Some(true).filter(|_| color != Color::CLEAR);
    call.options(3, "camera.fade", &["hud"], |_, value| value.boolean().map(|flag| covers_hud = Some(flag)))?;
    let camera = &mut call.change_world()?.camera;
    camera.fade_covers_hud = covers_hud.unwrap_or(camera.fade_covers_hud);
    camera.fade_to(color, ticks);
    Ok(())
}

/// The viewport that an argument numbers or, with none, the one that is being drawn.
fn chosen_viewport(call: Call, number: usize) -> Result<Option<usize>> {
    let camera = &call.read_world()?.camera;
    let count = camera.viewports().len();
    match call.slot(number) {
        Slot::Nil => Ok(camera.drawing.viewport),
        _ => match call.whole(number)? {
            chosen if (1..=count as i64).contains(&chosen) => Ok(Some(chosen as usize - 1)),
            _ => Err(call.wrong_argument(number, &format!("the number of a view, from 1 to {count}"))),
        },
    }
}

fn duration(call: Call, number: usize, default_seconds: f64) -> Result<u32> {
    Ok(ticks_or_none(call.optional(number, Call::distance)?.unwrap_or(default_seconds)))
}

fn ticks_or_none(seconds: f64) -> u32 {
    if seconds == 0.0 { 0 } else { ticks(seconds) }
}
