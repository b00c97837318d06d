//! `entity.view`, and the keys that it shares with the options of `draw.sprite`.

use snout_luau::mlua::IntoLua;
use snout_sim::defs::{Look, Picture, Showing, Style, find};
use snout_sim::entities::Row;
use snout_sim::{Color, Error, KindId, Name, Result, World, bail};

use super::entity::row_of;
use crate::definitions::style::{self, Record};
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Given, Light, OrError, describe};

const KEYS: [&str; 20] = [
    "animation",
    "frame",
    "flip_x",
    "flip_y",
    "rotation",
    "scale",
    "tint",
    "alpha",
    "visible",
    "sprite",
    "color",
    "layer",
    "scale_x",
    "scale_y",
    "fill",
    "outline",
    "palette",
    "blend",
    "light",
    "ambient",
];

/// Stores a value under one of the keys that pose a picture.
#[inline]
pub(super) fn pose(key: &str, value: &Entry, look: &mut Look, style: &mut Style) -> Result<()> {
    match is_of_look(key) {
        true => set_look(key, value, look),
        false => style::set(key, value, style).map(drop),
    }
}

#[inline]
fn is_of_look(key: &str) -> bool {
    matches!(key, "flip_x" | "flip_y" | "rotation" | "scale" | "alpha" | "tint" | "visible")
}

#[inline]
fn set_look(key: &str, value: &Entry, look: &mut Look) -> Result<()> {
    match key {
        "flip_x" => look.flip_x = value.boolean()?,
        "flip_y" => look.flip_y = value.boolean()?,
        "rotation" => look.rotation = value.number()?,
        "scale" => look.scale = value.number()?,
        "alpha" => look.alpha = value.number()?.clamp(0.0, 1.0),
        "tint" => look.tint = value.unless_off(Entry::color)?.unwrap_or(Color::WHITE),
        _ => look.visible = value.boolean()?,
    }
    Ok(())
}

/// The keys, other than what it shows, in which an entity's view differs from its state's.
pub(super) fn changed_keys(world: &World, row: Row) -> impl Iterator<Item = &'static str> {
    let (def, table, view) = (world.kind(row), world.table(row), &world.state(row).view);
    let (look, style) = (table.look(row.index(), def), table.style(row.index(), def));
    macro_rules! changes {
        ($($now:ident: $($key:ident)*);*) => { [$($((stringify!($key), $now.$key != view.$now.$key),)*)*] };
    }
    let keys = changes!(
        look: flip_x flip_y rotation scale tint alpha visible;
        style: layer scale_x scale_y fill outline palette blend light ambient
    );
    // With no picture now, it is the state's key that has been set to nil.
    let picture = if style.picture == Picture::Nothing { &view.style.picture } else { &style.picture };
    let picture =
        (if matches!(picture, Picture::Box(_)) { "color" } else { "sprite" }, style.picture != view.style.picture);
    keys.into_iter().chain([picture]).filter_map(|(key, is_changed)| is_changed.then_some(key))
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
    let (view, table) = (&world.state(row).view, world.table(row));
    let (look, style) = (table.look(row.index(), world.kind(row)), table.style(row.index(), world.kind(row)));
    let color =
        |color: Color, off| if color == off { call.give(Given::NIL) } else { color.with_hex(|it| call.give(it)) };
    match (key, &style.picture) {
        ("animation", _) => call.give(view.animation(look).map(|animation| &*animation.name)),
        ("frame", _) => call.give(f64::from(view.frame(look, table.clock))),
        ("flip_x", _) => call.give(look.flip_x),
        ("flip_y", _) => call.give(look.flip_y),
        ("rotation", _) => call.give(look.rotation),
        ("scale", _) => call.give(look.scale),
        ("tint", _) => color(look.tint, Color::WHITE),
        ("alpha", _) => call.give(look.alpha),
        ("visible", _) => call.give(look.visible),
        ("sprite", Picture::Sprite(path)) => call.give(&**path),
        ("color", Picture::Box(color)) => color.with_hex(|text| call.give(text)),
        ("layer", _) => call.give(style.layer),
        ("scale_x", _) => call.give(style.scale_x),
        ("scale_y", _) => call.give(style.scale_y),
        ("fill", _) => color(style.fill, Color::CLEAR),
        ("outline", _) => color(style.outline, Color::CLEAR),
        ("ambient", _) => color(style.ambient, Color::WHITE),
        ("blend", _) => call.give(style.blend.name()),
        ("palette", _) if let Some(palette) = &style.palette => {
            give_frozen(call, palette.iter().map(|[from, to]| (from.to_string(), to.to_string())))
        }
        ("light", _) if let Some(light) = style.light => {
            let lua = call.luau.lua();
            let color = light.color.to_string().into_lua(&lua).or_error()?;
            let (radius, shadows) = (light.radius.into_lua(&lua).or_error()?, light.shadows.into_lua(&lua).or_error()?);
            let offset = lua.create_sequence_from(light.offset.to_array()).or_error()?;
            offset.set_readonly(true);
            let offset = offset.into_lua(&lua).or_error()?;
            give_frozen(call, [("radius", radius), ("color", color), ("shadows", shadows), ("offset", offset)])
        }
        _ => call.give(Given::NIL),
    }
}

/// The table is a copy, so a write to it is an error and isn't lost in silence.
fn give_frozen<K: IntoLua, V: IntoLua>(call: Call, pairs: impl IntoIterator<Item = (K, V)>) -> Result<()> {
    let table = call.luau.lua().create_table_from(pairs).or_error()?;
    table.set_readonly(true);
    call.give(&call.hold_mlua(table)?)
}

#[inline(never)]
pub(super) fn assign(call: Call, screen: &Screen) -> Result<()> {
    let ((row, key), of_view) = (viewed(call)?, call.entry(1, "view"));
    let (value, world) = (of_view.under(key, call.argument(3)), &mut *call.cx.world.borrow_mut());
    if matches!(key, "animation" | "frame") {
        return show(key, &value, world, row, screen);
    }
    let (def, table) = (&world.defs.kinds[row.kind], &mut world.entities.tables[row.kind]);
    if is_of_look(key) {
        return set_look(key, &value, table.look_mut(row.index(), def));
    }
    let frame_size = def.states[table.states[row.index()]].view.frame_size;
    let sprite = |path: &str| {
        let path = Name::from(path);
        screen.gallery.borrow().load(&path, frame_size, |path| screen.files.image(path)).map(|()| path)
    };
    table.change_style(row.index(), def, |style| {
        match (key, &style.picture, value.is_off()) {
            ("sprite", Picture::Sprite(_), true) | ("color", Picture::Box(_), true) => style.picture = Picture::Nothing,
            ("sprite" | "color", _, true) => {}
            ("sprite", ..) => style.picture = Picture::Sprite(value.resolve(sprite)?),
            ("color", ..) => style.picture = Picture::Box(value.color()?),
            ("ambient", ..) if row.kind != KindId::GAME => {
                return Err(value.error("only the game has an ambient light"));
            }
            _ => _ = style::set(key, &value, style)?,
        }
        Ok(())
    })
}

fn show(key: &str, value: &Entry, world: &mut World, row: Row, screen: &Screen) -> Result<()> {
    let (def, table, row) = (&world.defs.kinds[row.kind], &mut world.entities.tables[row.kind], row.index());
    let (view, clock, step) = (&def.states[table.states[row]].view, table.clock, table.pace.step);
    let showing = match key {
        "animation" if value.is_off() => Showing::Frame(view.frame(table.look(row, def), clock)),
        "animation" => Showing::Animation(find("animation", &view.animations, &value.string()?)? as u32),
        _ => {
            let (gallery, style) = (screen.gallery.borrow(), table.style(row, def));
            gallery.load_own(view, style, |path| screen.files.image(path))?;
            let frame = value.number()?;
            Showing::Frame(gallery.sheets().of_view(view, style).map_or(Ok(frame as u32), |it| it.check_frame(frame))?)
        }
    };
    view.show(table.look_mut(row, def), showing, clock, step);
    Ok(())
}
