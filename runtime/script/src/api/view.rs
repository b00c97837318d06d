//! `entity.view`, and the keys that it shares with the options of `draw.sprite`.

use snout_gfx::Color;
use snout_sim::defs::{Look, Picture, Showing, find};
use snout_sim::entities::Row;
use snout_sim::{Error, Result, bail, limits};

use super::entity::row_of;
use crate::vm::{Call, Slot};

/// A key of a view, or of the options of a `draw` function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Animation,
    Frame,
    FlipX,
    FlipY,
    Rotation,
    Scale,
    Tint,
    Alpha,
    Visible,
    Index,
    Origin,
    Color,
    Align,
    Width,
    Font,
}

impl Key {
    pub const ALL: &[(&str, Self)] = &[
        ("animation", Self::Animation),
        ("frame", Self::Frame),
        ("flip_x", Self::FlipX),
        ("flip_y", Self::FlipY),
        ("rotation", Self::Rotation),
        ("scale", Self::Scale),
        ("tint", Self::Tint),
        ("alpha", Self::Alpha),
        ("visible", Self::Visible),
        ("index", Self::Index),
        ("origin", Self::Origin),
        ("color", Self::Color),
        ("align", Self::Align),
        ("width", Self::Width),
        ("font", Self::Font),
    ];

    const OF_VIEW: &[Self] = &[
        Self::Animation,
        Self::Frame,
        Self::FlipX,
        Self::FlipY,
        Self::Rotation,
        Self::Scale,
        Self::Tint,
        Self::Alpha,
        Self::Visible,
    ];

    fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// The key at `index`, which must be one of `allowed`.
    pub(super) fn read(call: Call, index: i32, allowed: &[Self]) -> Result<Self> {
        let word = call.word(index);
        let key = word.and_then(|word| call.rt.names.borrow().get(word).key).filter(|key| allowed.contains(key));
        key.ok_or_else(|| {
            let name = word.map_or_else(|| call.describe(index), |word| word.text().into_owned());
            Error::unknown("key", &name, allowed.iter().map(|key| key.name()))
        })
    }

    #[cold]
    pub(super) fn needs(self, call: Call, index: i32, what: &str) -> Error {
        Error::new(format!("\"{}\" must be {what}, not {}", self.name(), call.describe(index)))
    }

    pub(super) fn number(self, call: Call, index: i32) -> Result<f64> {
        match call.slot(index) {
            Slot::Number(number) if number.abs() <= limits::MAGNITUDE => Ok(number),
            _ => Err(self.needs(call, index, "a finite number")),
        }
    }

    pub(super) fn text<'a>(self, call: Call<'a>, index: i32) -> Result<std::borrow::Cow<'a, str>> {
        call.text(index).map_err(|_| self.needs(call, index, "a string"))
    }

    /// Stores the value at `index` under one of the keys that pose a picture.
    pub(super) fn pose(self, call: Call, index: i32, look: &mut Look) -> Result<()> {
        let flag = || match call.slot(index) {
            Slot::Bool(flag) => Ok(flag),
            _ => Err(self.needs(call, index, "true or false")),
        };
        match self {
            Self::FlipX => look.flip_x = flag()?,
            Self::FlipY => look.flip_y = flag()?,
            Self::Visible => look.visible = flag()?,
            Self::Rotation => look.rotation = self.number(call, index)?,
            Self::Scale => look.scale = self.number(call, index)?,
            Self::Alpha => look.alpha = self.number(call, index)?.clamp(0.0, 1.0),
            Self::Tint if call.is_nil(index) => look.tint = Color::WHITE,
            Self::Tint => look.tint = Color::parse(&self.text(call, index)?)?,
            _ => bail!("\"{}\" doesn't pose a picture", self.name()),
        }
        Ok(())
    }
}

fn viewed(call: Call) -> Result<(Row, Key)> {
    let Some(id) = call.light(1).viewed() else { bail!("none has no fields: it only declares a field with no value") };
    let key = Key::read(call, 2, Key::OF_VIEW).map_err(|error| error.within("view"))?;
    Ok((row_of(&call.rt.world.borrow(), id)?, key))
}

#[inline(never)]
pub(super) fn index(call: Call) -> Result<usize> {
    let (row, key) = viewed(call)?;
    let world = call.rt.world.borrow();
    let (view, look) = (&world.state(row).view, world.table(row).look(row.index(), world.kind(row)));
    match key {
        Key::Animation => call.give(view.animation(look).map(|animation| &*animation.name)),
        Key::Frame => call.give(f64::from(view.frame(look, world.table(row).clock))),
        Key::FlipX => call.give(look.flip_x),
        Key::FlipY => call.give(look.flip_y),
        Key::Rotation => call.give(look.rotation),
        Key::Scale => call.give(look.scale),
        Key::Tint => call.give((look.tint != Color::WHITE).then(|| look.tint.to_string()).as_deref()),
        Key::Alpha => call.give(look.alpha),
        _ => call.give(look.visible),
    }
}

#[inline(never)]
pub(super) fn assign(call: Call) -> Result<usize> {
    let (row, key) = viewed(call)?;
    let world = &mut *call.rt.world.borrow_mut();
    let (def, table) = (&world.defs.kinds[row.kind], &mut world.entities.tables[row.kind]);
    let (view, clock) = (&def.states[table.states[row.index()]].view, table.clock);
    let look = table.look_mut(row.index(), def);
    let showing = match (key, &view.picture) {
        (Key::Animation, _) if call.is_nil(3) => Showing::Frame(view.frame(look, clock)),
        (Key::Animation, _) => Showing::Animation(find("animation", &view.animations, &key.text(call, 3)?)? as u32),
        (Key::Frame, Picture::Sprite(sheet)) => {
            Showing::Frame(call.rt.gallery.borrow()[*sheet].check_frame(key.number(call, 3)?)?)
        }
        (Key::Frame, _) => Showing::Frame(key.number(call, 3)? as u32),
        _ => return key.pose(call, 3, look).map(|()| 0),
    };
    look.show(showing, clock);
    Ok(0)
}
