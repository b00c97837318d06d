//! Checks a function's stage and its arguments, which count from 1.

use std::borrow::Cow;
use std::cell::{Ref, RefMut};
use std::rc::Rc;

use smallvec::SmallVec;
use snout_sim::defs::{Defs, Selection, Selector};
use snout_sim::{ActionId, Color, DVec2, EntityId, Error, KindId, Result, ScentId, TileId, Value, World, limits};

use super::names::Meaning;
use super::{Call, Light, LuaValue, Slot, Stage, Text, describe};

impl<'a> Call<'a> {
    /// The name of the running function of the API.
    fn function_name(self) -> String {
        self.luau.activation(0).and_then(|running| running.function).unwrap_or_default()
    }

    #[cold]
    pub fn wrong_argument(self, number: usize, expected: &str) -> Error {
        let (name, found) = (self.function_name(), describe(self.argument(number)));
        let is_method = self.cx.names.borrow().method_names().any(|method| method == name);
        Error::new(format!("argument {} of {name} must be {expected}, not {found}", number - usize::from(is_method)))
    }

    /// Fails in top-level code.
    #[inline]
    pub fn reading(self) -> Result<Self> {
        if self.cx.stage.get() == Stage::Loading { Err(self.wrong_stage()) } else { Ok(self) }
    }

    /// Fails in top-level code and while drawing.
    #[inline]
    pub fn playing(self) -> Result<Self> {
        if self.cx.stage.get() == Stage::Playing { Ok(self) } else { Err(self.wrong_stage()) }
    }

    #[cold]
    fn wrong_stage(self) -> Error {
        let name = self.function_name();
        let what = if name.starts_with("__") { "changing an entity" } else { &name };
        Error::new(match self.cx.stage.get() {
            Stage::Drawing => format!("{what} is not allowed in draw, which can't change the game; use update"),
            _ => format!(
                "{what} is not allowed at top level, which only defines things; move it into a callback, such as the game's init"
            ),
        })
    }

    /// The world, for a function that only reads it.
    #[inline]
    pub fn read_world(self) -> Result<Ref<'a, World>> {
        Ok(self.reading()?.cx.world.borrow())
    }

    /// The world, for a function that changes it.
    #[inline]
    pub fn change_world(self) -> Result<RefMut<'a, World>> {
        Ok(self.playing()?.cx.world.borrow_mut())
    }

    #[inline(always)]
    pub fn argument(self, number: usize) -> LuaValue<'a> {
        self.luau.argument(number)
    }

    /// The arguments from `first` on.
    pub fn arguments_from(self, first: usize) -> impl Iterator<Item = LuaValue<'a>> {
        (first..=self.luau.argument_count()).map(move |number| self.argument(number))
    }

    /// The same, as fields hold them.
    pub fn values_from(self, first: usize) -> SmallVec<[Value; 4]> {
        self.arguments_from(first).map(|argument| self.value(argument)).collect()
    }

    #[inline(always)]
    pub fn slot(self, number: usize) -> Slot {
        self.argument(number).slot()
    }

    #[inline]
    pub fn is_nil(self, number: usize) -> bool {
        self.slot(number) == Slot::Nil
    }

    /// Reads an argument that may be left out.
    #[inline]
    pub fn optional<T>(self, number: usize, read: impl FnOnce(Self, usize) -> Result<T>) -> Result<Option<T>> {
        if self.is_nil(number) { Ok(None) } else { read(self, number).map(Some) }
    }

    /// A number that the world can take.
    #[inline(always)]
    pub fn number(self, number: usize) -> Result<f64> {
        match self.slot(number) {
            Slot::Number(value) if value.abs() <= limits::MAGNITUDE => Ok(value),
            Slot::Number(_) => Err(self.wrong_argument(number, "a finite number no larger than 1e12")),
            _ => Err(self.wrong_argument(number, "a number")),
        }
    }

    /// Zero or more, and perhaps infinite.
    #[inline]
    pub fn distance(self, number: usize) -> Result<f64> {
        match self.slot(number) {
            Slot::Number(value) if value >= 0.0 => Ok(value),
            _ => Err(self.wrong_argument(number, "a number, 0 or more")),
        }
    }

    #[inline]
    pub fn whole(self, number: usize) -> Result<i64> {
        let value = self.number(number)?;
        if value as i64 as f64 == value { Ok(value as i64) } else { Err(self.wrong_argument(number, "a whole number")) }
    }

    /// Two arguments.
    #[inline]
    pub fn point(self, number: usize) -> Result<DVec2> {
        Ok(DVec2::new(self.number(number)?, self.number(number + 1)?))
    }

    #[inline(always)]
    fn string(self, number: usize) -> Result<Text<'a>> {
        self.argument(number).text().ok_or_else(|| self.wrong_argument(number, "a string"))
    }

    pub fn text(self, number: usize) -> Result<Cow<'a, str>> {
        self.string(number).map(Text::to_str)
    }

    pub fn color(self, number: usize) -> Result<Color> {
        let text = self.argument(number).text();
        Color::parse(&text.ok_or_else(|| self.wrong_argument(number, "a colour such as \"#ff8800\""))?.to_str())
    }

    #[inline]
    pub fn entity(self, number: usize) -> Result<EntityId> {
        Light::of(self.argument(number)).entity().ok_or_else(|| self.wrong_argument(number, "an entity"))
    }

    /// Looks a name up by its atom, and leaves it to the definitions to explain a wrong one.
    #[inline(always)]
    pub fn named<T>(
        self,
        number: usize,
        pick: impl FnOnce(&Meaning) -> Option<T>,
        find: impl FnOnce(&Defs, &str) -> Result<T>,
    ) -> Result<T> {
        let name = self.string(number)?;
        let found = pick(self.cx.names.borrow().get(name));
        found.map_or_else(|| self.find_named(number, find), Ok)
    }

    #[cold]
    #[inline(never)]
    fn find_named<T>(self, number: usize, find: impl FnOnce(&Defs, &str) -> Result<T>) -> Result<T> {
        find(&self.cx.defs(), &self.text(number)?)
    }

    #[inline]
    pub fn kind(self, number: usize) -> Result<KindId> {
        self.named(number, |meaning| meaning.kind, Defs::kind)
    }

    #[inline]
    pub fn tile(self, number: usize) -> Result<TileId> {
        self.named(number, |meaning| meaning.tile, Defs::tile)
    }

    #[inline(always)]
    pub fn scent(self, number: usize) -> Result<ScentId> {
        self.named(number, |meaning| meaning.scent, Defs::scent)
    }

    pub fn action(self, number: usize) -> Result<ActionId> {
        self.named(number, |meaning| meaning.action, Defs::action)
    }

    #[inline(always)]
    pub fn selection(self, number: usize) -> Result<Rc<Selection>> {
        let resolve = |defs: &Defs, text: &str| {
            let selection = Rc::new(Selector::parse(text, &defs.kinds, &[])?.select(&defs.kinds));
            Ok(Rc::clone(self.cx.names.borrow_mut().entry(text).selection.insert(selection)))
        };
        self.named(number, |meaning| meaning.selection.clone(), resolve)
    }
}
