//! Reads the keys of a `Style`, which a view's definition, `self.view` and `draw.sprite` share.

use snout_sim::defs::{Blend, Light, Palette, Style, StyleKey};
use snout_sim::{Color, Error, Result, limits};

use crate::options::{Data, Entry, Node, Setting};
use crate::vm::Slot;

/// Those of every view. The game's also has `ambient`.
pub(crate) const KEYS: [&str; 8] = ["layer", "scale_x", "scale_y", "fill", "outline", "palette", "blend", "light"];

/// A setting that may be a table with names for keys.
pub(crate) trait Record: Setting + Sized {
    type Item<'a>: Setting;

    /// Whether it switches something off, as nil does, and `false` in a state that overrides its kind.
    fn is_off(&self) -> bool;

    fn each_key(&self, visit: impl FnMut(&str, &Self::Item<'_>) -> Result<()>) -> Result<()>;

    fn unless_off<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_off() { Ok(None) } else { read(self).map(Some) }
    }
}

impl Record for Node {
    type Item<'a> = Self;

    fn is_off(&self) -> bool {
        matches!(self.data, Data::Bool(false))
    }

    fn each_key(&self, mut visit: impl FnMut(&str, &Self::Item<'_>) -> Result<()>) -> Result<()> {
        self.map()?.iter().try_for_each(|(key, value)| visit(key, value))
    }
}

impl Record for Entry<'_> {
    type Item<'a> = Entry<'a>;

    fn is_off(&self) -> bool {
        matches!(self.slot(), Slot::Nil | Slot::Bool(false))
    }

    fn each_key(&self, visit: impl FnMut(&str, &Self::Item<'_>) -> Result<()>) -> Result<()> {
        self.each_named(visit)
    }
}

/// Stores a value, and returns its key. A name that isn't one of a style's is left alone.
pub(crate) fn set<R: Record>(name: &str, value: &R, style: &mut Style) -> Result<Option<StyleKey>> {
    fn store<T>(place: &mut T, value: T, key: StyleKey) -> Option<StyleKey> {
        *place = value;
        Some(key)
    }
    let color = |off| Ok::<_, Error>(value.unless_off(R::color)?.unwrap_or(off));
    Ok(match name {
        "layer" => store(&mut style.layer, value.number()?, StyleKey::Layer),
        "scale_x" => store(&mut style.scale_x, value.number()?, StyleKey::ScaleX),
        "scale_y" => store(&mut style.scale_y, value.number()?, StyleKey::ScaleY),
        "fill" => store(&mut style.fill, color(Color::CLEAR)?, StyleKey::Fill),
        "outline" => store(&mut style.outline, color(Color::CLEAR)?, StyleKey::Outline),
        "ambient" => store(&mut style.ambient, color(Color::WHITE)?, StyleKey::Ambient),
        "palette" => store(&mut style.palette, value.unless_off(palette)?, StyleKey::Palette),
        "blend" => store(&mut style.blend, value.unless_off(blend)?.unwrap_or_default(), StyleKey::Blend),
        "light" => {
            let changed = value.unless_off(|value| light(value, style.light.unwrap_or_default()))?;
            store(&mut style.light, changed, StyleKey::Light)
        }
        _ => None,
    })
}

pub(crate) fn blend(value: &impl Setting) -> Result<Blend> {
    value.choice("blend mode", &Blend::NAMES)
}

fn palette(table: &impl Record) -> Result<Palette> {
    let mut swaps = Vec::new();
    table.each_key(|from, to| {
        if swaps.len() == limits::PALETTE_COLORS {
            return Err(table.error(format!("too many colours: the limit is {}", limits::PALETTE_COLORS)));
        }
        swaps.push([Color::parse(from).map_err(|error| to.blame(error))?.opaque(), to.color()?]);
        Ok(())
    })?;
    swaps.sort_unstable_by_key(|[from, _]| from.channels());
    match swaps.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
        Some(pair) => Err(table.error(format!("the colour {} is listed twice", pair[0][0]))),
        None => Ok(swaps.into()),
    }
}

/// The keys that the table leaves out stay as they are.
fn light(table: &impl Record, mut light: Light) -> Result<Light> {
    table.each_key(|key, value| {
        match key {
            "radius" => light.radius = value.between(0.0, limits::LIGHT_RADIUS)?,
            "color" => light.color = value.color()?,
            "shadows" => light.shadows = value.boolean()?,
            "offset" => light.offset = value.pair(|it| it.between(-limits::LIGHT_RADIUS, limits::LIGHT_RADIUS))?.into(),
            _ => return Err(value.blame(Error::unknown("key", key, ["radius", "color", "shadows", "offset"]))),
        }
        Ok(())
    })?;
    Ok(light)
}
