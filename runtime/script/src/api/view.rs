//! `entity.view`, and the keys that it shares with the options of `draw.sprite`.

use snout_sim::defs::{Look, Picture, Showing, find};
use snout_sim::entities::Row;
use snout_sim::{Color, Error, Result, bail};

use super::entity::row_of;
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Light, Slot, describe};

const KEYS: [&str; 9] = ["animation", "frame", "flip_x", "flip_y", "rotation", "scale", "tint", "alpha", "visible"];

/// Stores a value under one of the keys that pose a picture.
#[inline]
pub(super) fn pose(key: &str, value: &Entry, look: &mut Look) -> Result<()> {
    match key {
        "flip_x" => look.flip_x = value.boolean()?,
        "flip_y" => look.flip_y = value.boolean()?,
        "rotation" => look.rotation = value.number()?,
        "scale" => look.scale = value.number()?,
        "alpha" => look.alpha = value.number()?.clamp(0.0, 1.0),
        "tint" if value.slot() == Slot::Nil => look.tint = Color::WHITE,
        "tint" => look.tint = value.color()?,
        _ => look.visible = value.boolean()?,
    }
    Ok(())
}

fn viewed(call: Call) -> Result<(Row, &'static str)> {
    let Some(id) = Light::of(call.argument(1)).viewed() else {
        bail!("none has no fields: it only declares a field with no value");
    };
    let name = call.argument(2).text();
    let key = name.and_then(|name| KEYS.into_iter().find(|key| key.as_bytes() == name.bytes())).ok_or_else(|| {
        let name = name.map_or_else(|| describe(call.argument(2)).into(), |name| name.to_str());
        Error::unknown("key", &name, KEYS).within("view")
    })?;
    Ok((row_of(&call.cx.world.borrow(), id)?, key))
}

#[inline(never)]
pub(super) fn index(call: Call) -> Result<()> {
    let (row, key) = viewed(call)?;
    let world = call.cx.world.borrow();
    let (view, look) = (&world.state(row).view, world.table(row).look(row.index(), world.kind(row)));
    match key {
        "animation" => call.give(view.animation(look).map(|animation| &*animation.name)),
        "frame" => call.give(f64::from(view.frame(look, world.table(row).clock))),
        "flip_x" => call.give(look.flip_x),
        "flip_y" => call.give(look.flip_y),
        "rotation" => call.give(look.rotation),
        "scale" => call.give(look.scale),
        "tint" => call.give((look.tint != Color::WHITE).then(|| look.tint.to_string()).as_deref()),
        "alpha" => call.give(look.alpha),
        _ => call.give(look.visible),
    }
}

#[inline(never)]
pub(super) fn assign(call: Call, screen: &Screen) -> Result<()> {
    let ((row, key), of_view) = (viewed(call)?, call.entry(1, "view"));
    let (value, world) = (of_view.under(key, call.argument(3)), &mut *call.cx.world.borrow_mut());
    let (def, table) = (&world.defs.kinds[row.kind], &mut world.entities.tables[row.kind]);
    let (view, clock) = (&def.states[table.states[row.index()]].view, table.clock);
    let look = table.look_mut(row.index(), def);
    let showing = match (key, &view.picture) {
        ("animation", _) if call.is_nil(3) => Showing::Frame(view.frame(look, clock)),
        ("animation", _) => Showing::Animation(find("animation", &view.animations, &value.string()?)? as u32),
        ("frame", Picture::Sprite(sheet)) => {
            Showing::Frame(screen.gallery.borrow()[*sheet].check_frame(value.number()?)?)
        }
        ("frame", _) => Showing::Frame(value.number()? as u32),
        _ => return pose(key, &value, look),
    };
    look.show(showing, clock);
    Ok(())
}
