//! Reads a function's arguments as what it needs them to be, and pushes the model's values.

use std::borrow::Cow;
use std::num::NonZeroU64;
use std::rc::Rc;

use snout_gfx::Color;
use snout_sim::defs::{Defs, Selection, Selector};
use snout_sim::{ActionId, DVec2, EntityId, Error, Handle, KindId, Result, ScentId, TileId, Value, limits};

use super::{Call, Light, Slot};
use crate::names::{Meaning, Word};
use crate::runtime::Stage;

impl Light {
    /// `none`, which declares a field with no value.
    pub const NONE: Self = Self(1 << 62);
    /// Set in an entity's id, this makes it the entity's view.
    const VIEW: u64 = 1 << 61;

    pub fn view_of(id: EntityId) -> Self {
        Self(id.0.get() | Self::VIEW)
    }

    #[inline]
    pub fn entity(self) -> Option<EntityId> {
        NonZeroU64::new(self.0).filter(|_| self.0 < Self::VIEW).map(EntityId)
    }

    /// The entity whose view this is.
    pub fn viewed(self) -> Option<EntityId> {
        Self(self.0 ^ Self::VIEW).entity()
    }
}

/// A value on its way to a script.
#[derive(Clone, Copy)]
pub(crate) enum Given<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Light(Light),
    Held(&'a Handle),
}

impl<'a> From<&'a Value> for Given<'a> {
    #[inline(always)]
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(*number),
            Value::Nil => Self::Nil,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Entity(id) => Self::Light(Light(id.0.get())),
            Value::Held(held) => Self::Held(held),
        }
    }
}

impl Slot {
    /// As a field holds it, unless that takes a handle.
    #[inline(always)]
    pub fn native(self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(Value::Number(number)),
            Self::Nil | Self::Light(Light::NONE) => Some(Value::Nil),
            Self::Bool(flag) => Some(Value::Bool(flag)),
            Self::Light(light) => light.entity().map(Value::Entity),
            _ => None,
        }
    }
}

impl<'a> Call<'a> {
    /// A value's type, as a message puts it.
    pub fn describe(self, index: i32) -> String {
        match self.slot(index) {
            Slot::Nil | Slot::Light(Light::NONE) => "nil".to_owned(),
            Slot::Number(number) if number.abs() < 1e15 => number.to_string(),
            Slot::Number(number) => format!("{number:e}"),
            Slot::Light(light) if light.entity().is_some() => "an entity".to_owned(),
            Slot::Light(_) => "an entity's view".to_owned(),
            _ => format!("a {}", self.type_name(index)),
        }
    }

    /// The name of the running function of the API.
    fn function_name(self) -> String {
        let name = self.frame(0).and_then(|frame| frame.function).unwrap_or_default();
        if name == "__namecall" { self.method().text().into_owned() } else { name }
    }

    #[cold]
    pub fn wrong_argument(self, index: i32, expected: &str) -> Error {
        let is_method = self.frame(0).and_then(|frame| frame.function).is_some_and(|name| name == "__namecall");
        let (name, number) = (self.function_name(), index - i32::from(is_method));
        Error::new(format!("argument {number} of {name} must be {expected}, not {}", self.describe(index)))
    }

    /// Fails in top-level code.
    #[inline]
    pub fn reading(self) -> Result<Self> {
        if self.rt.stage.get() == Stage::Loading { Err(self.wrong_stage()) } else { Ok(self) }
    }

    /// Fails in top-level code and while drawing.
    #[inline]
    pub fn playing(self) -> Result<Self> {
        if self.rt.stage.get() == Stage::Playing { Ok(self) } else { Err(self.wrong_stage()) }
    }

    #[cold]
    fn wrong_stage(self) -> Error {
        let name = self.function_name();
        let what = if name.starts_with("__") { "changing an entity" } else { &name };
        Error::new(match self.rt.stage.get() {
            Stage::Drawing => format!("{what} is not allowed in draw, which can't change the game; use update"),
            _ => format!(
                "{what} is not allowed at top level, which only defines things; move it into a callback, such as the game's init"
            ),
        })
    }

    #[inline]
    pub fn is_nil(self, index: i32) -> bool {
        self.slot(index) == Slot::Nil
    }

    /// Reads an argument that may be left out.
    #[inline]
    pub fn optional<T>(self, index: i32, read: impl FnOnce(Self, i32) -> Result<T>) -> Result<Option<T>> {
        if self.is_nil(index) { Ok(None) } else { read(self, index).map(Some) }
    }

    /// A number that the model can take.
    #[inline(always)]
    pub fn number(self, index: i32) -> Result<f64> {
        match self.slot(index) {
            Slot::Number(number) if number.abs() <= limits::MAGNITUDE => Ok(number),
            Slot::Number(_) => Err(self.wrong_argument(index, "a finite number no larger than 1e12")),
            _ => Err(self.wrong_argument(index, "a number")),
        }
    }

    /// Zero or more, and perhaps infinite.
    pub fn distance(self, index: i32) -> Result<f64> {
        match self.slot(index) {
            Slot::Number(number) if number >= 0.0 => Ok(number),
            _ => Err(self.wrong_argument(index, "a number, 0 or more")),
        }
    }

    #[inline]
    pub fn whole(self, index: i32) -> Result<i64> {
        let number = self.number(index)?;
        if number as i64 as f64 == number {
            Ok(number as i64)
        } else {
            Err(self.wrong_argument(index, "a whole number"))
        }
    }

    /// Two arguments.
    #[inline]
    pub fn point(self, index: i32) -> Result<DVec2> {
        Ok(DVec2::new(self.number(index)?, self.number(index + 1)?))
    }

    #[inline(always)]
    pub fn name(self, index: i32) -> Result<Word<'a>> {
        self.word(index).ok_or_else(|| self.wrong_argument(index, "a string"))
    }

    /// Unlike [`Self::name`], this doesn't spend an atom.
    pub fn text(self, index: i32) -> Result<Cow<'a, str>> {
        self.bytes(index).map(String::from_utf8_lossy).ok_or_else(|| self.wrong_argument(index, "a string"))
    }

    /// Any value, as `tostring` gives it.
    pub fn display(self, index: i32) -> Cow<'a, str> {
        self.bytes(index).map_or_else(|| self.stringify(index).into(), String::from_utf8_lossy)
    }

    pub fn color(self, index: i32) -> Result<Color> {
        let text = self.bytes(index).ok_or_else(|| self.wrong_argument(index, "a colour such as \"#ff8800\""))?;
        Color::parse(&String::from_utf8_lossy(text))
    }

    #[inline]
    pub fn entity(self, index: i32) -> Result<EntityId> {
        self.light(index).entity().ok_or_else(|| self.wrong_argument(index, "an entity"))
    }

    /// Looks a name up by its atom, and leaves it to the definitions to explain a wrong one.
    #[inline(always)]
    pub fn named<T>(
        self,
        index: i32,
        pick: impl FnOnce(&Meaning) -> Option<T>,
        find: impl FnOnce(&Defs, &str) -> Result<T>,
    ) -> Result<T> {
        let word = self.name(index)?;
        let found = pick(self.rt.names.borrow().get(word));
        found.map_or_else(|| self.find_named(index, find), Ok)
    }

    #[cold]
    #[inline(never)]
    fn find_named<T>(self, index: i32, find: impl FnOnce(&Defs, &str) -> Result<T>) -> Result<T> {
        find(&self.rt.defs(), &self.name(index)?.text())
    }

    #[inline]
    pub fn kind(self, index: i32) -> Result<KindId> {
        self.named(index, |meaning| meaning.kind, Defs::kind)
    }

    #[inline]
    pub fn tile(self, index: i32) -> Result<TileId> {
        self.named(index, |meaning| meaning.tile, Defs::tile)
    }

    #[inline(always)]
    pub fn scent(self, index: i32) -> Result<ScentId> {
        self.named(index, |meaning| meaning.scent, Defs::scent)
    }

    pub fn action(self, index: i32) -> Result<ActionId> {
        self.named(index, |meaning| meaning.action, Defs::action)
    }

    pub fn selection(self, index: i32) -> Result<Rc<Selection>> {
        let resolve = |defs: &Defs, text: &str| {
            let selection = Rc::new(Selector::parse(text, &defs.kinds, &[])?.select(&defs.kinds));
            Ok(Rc::clone(self.rt.names.borrow_mut().entry(text).selection.insert(selection)))
        };
        self.named(index, |meaning| meaning.selection.clone(), resolve)
    }

    /// Any value, as a field holds it.
    #[inline]
    pub fn value(self, index: i32) -> Value {
        self.slot(index).native().unwrap_or_else(|| Value::Held(self.hold(index)))
    }

    /// The arguments from `first` on.
    pub fn values(self, first: i32) -> smallvec::SmallVec<[Value; 4]> {
        (first..=self.count() as i32).map(|index| self.value(index)).collect()
    }

    /// An argument for mlua's safe API.
    pub fn mlua(self, index: i32) -> Result<mlua::Value> {
        if self.is_nil(index) { Ok(mlua::Nil) } else { self.to_mlua(&self.hold(index)) }
    }

    pub fn push_mlua(self, value: impl mlua::IntoLua) -> Result<()> {
        self.push_held(&self.hold_mlua(value)?);
        Ok(())
    }

    /// One of mlua's values, as a field holds it.
    pub fn value_from(self, value: impl mlua::IntoLua) -> Result<Value> {
        self.push_mlua(value)?;
        let value = self.value(-1);
        self.pop(1);
        Ok(value)
    }

    #[inline]
    pub fn push_entity(self, id: EntityId) {
        self.push_light(Light(id.0.get()));
    }

    #[inline]
    pub fn push_value(self, value: &Value) {
        self.push_given(value.into());
    }

    #[inline(always)]
    fn push_given(self, given: Given) {
        match given {
            Given::Number(number) => self.push_number(number),
            Given::Nil => self.push_nil(),
            Given::Bool(flag) => self.push_bool(flag),
            Given::Light(light) => self.push_light(light),
            Given::Held(held) => self.push_held(held),
        }
    }

    /// Gives a function its results.
    #[inline]
    pub fn give(self, results: impl Results) -> Result<usize> {
        Ok(results.push(self))
    }
}

pub(crate) trait Results {
    /// Returns how many values were pushed.
    fn push(self, call: Call) -> usize;
}

macro_rules! results {
    ($($type:ty => |$call:ident, $value:pat_param| $push:expr;)*) => {$(
        impl Results for $type {
            #[inline]
            fn push(self, $call: Call) -> usize {
                let $value = self;
                $push;
                1
            }
        }
    )*};
}

results! {
    f64 => |call, number| call.push_number(number);
    usize => |call, count| call.push_number(count as f64);
    bool => |call, flag| call.push_bool(flag);
    &str => |call, text| call.push_text(text);
    Given<'_> => |call, given| call.push_given(given);
    &Handle => |call, held| call.push_held(held);
    &Value => |call, value| call.push_value(value);
    Light => |call, light| call.push_light(light);
    EntityId => |call, id| call.push_entity(id);
    Vec<EntityId> => |call, ids| call.push_list(ids.into_iter(), |id| call.push_entity(id));
}

impl Results for DVec2 {
    #[inline]
    fn push(self, call: Call) -> usize {
        (self.x, self.y).push(call)
    }
}

impl<A: Results, B: Results> Results for (A, B) {
    #[inline]
    fn push(self, call: Call) -> usize {
        self.0.push(call) + self.1.push(call)
    }
}

impl<T: Results> Results for Option<T> {
    #[inline]
    fn push(self, call: Call) -> usize {
        self.map_or_else(|| (&Value::Nil).push(call), |results| results.push(call))
    }
}
