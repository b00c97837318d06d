//! A value in the options of a running call. Reading one allocates nothing, and its line is found only for an error.

use std::fmt::Write;

use snout_sim::{Error, Result};

use super::Setting;
use super::setting::Content;
use crate::vm::locate::Step;
use crate::vm::{Call, LuaValue, Slot, describe};

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    call: Call<'a>,
    value: LuaValue<'a>,
    /// The table that it is in, if it isn't an argument itself.
    parent: Option<&'a Entry<'a>>,
    /// Its key there, or the name by which errors call an argument.
    step: Step<'a>,
}

impl<'a> Call<'a> {
    pub fn entry(self, number: usize, label: &'a str) -> Entry<'a> {
        Entry { call: self, value: self.argument(number), parent: None, step: Step::Key(label) }
    }

    /// Visits the options in an argument, which may be left out.
    #[inline]
    pub fn options(
        self,
        number: usize,
        label: &'a str,
        allowed: &[&'static str],
        visit: impl FnMut(&'static str, &Entry) -> Result<()>,
    ) -> Result<()> {
        self.entry(number, label).each_option(allowed, visit)
    }
}

impl<'a> Entry<'a> {
    pub fn slot(&self) -> Slot {
        self.value.slot()
    }

    pub fn value(&self) -> LuaValue<'a> {
        self.value
    }

    /// A value under one of its keys.
    pub fn under<'b>(&'b self, key: &'b str, value: LuaValue<'b>) -> Entry<'b> {
        Entry { call: self.call, value, parent: Some(self), step: Step::Key(key) }
    }

    /// Visits a table whose keys are names. Nil is an empty one.
    #[inline]
    pub fn each_named(&self, mut visit: impl FnMut(&str, &Entry) -> Result<()>) -> Result<()> {
        if !matches!(self.slot(), Slot::Table | Slot::Nil) {
            return Err(self.expected("a table"));
        }
        self.value.pairs(|key, value| match key.text() {
            Some(name) => {
                let name = name.to_str();
                visit(&name, &self.under(&name, value))
            }
            None => Err(self.error("expected name = value, not a value alone")),
        })
    }

    /// The same, with no keys but these.
    #[inline]
    pub fn each_option(
        &self,
        allowed: &[&'static str],
        mut visit: impl FnMut(&'static str, &Entry) -> Result<()>,
    ) -> Result<()> {
        self.each_named(|name, entry| match allowed.iter().find(|key| **key == name) {
            Some(key) => visit(key, entry),
            None => Err(self.blame(entry.at_line(Error::unknown("key", name, allowed)))),
        })
    }

    /// Visits the items of a list, in order. Anything else is an error.
    pub fn each_entry(&self, mut visit: impl FnMut(&Entry) -> Result<()>) -> Result<()> {
        if self.slot() != Slot::Table {
            return Err(self.expected("a table"));
        }
        let mut visit_at = |index, value: LuaValue| {
            visit(&Entry { call: self.call, value, parent: Some(self), step: Step::Index(index) })
        };
        // Lua visits 1, 2, 3 in order, and whatever follows a hole in any.
        let (mut next, mut stragglers) = (1, Vec::new());
        self.value.pairs(|key, value| match key.slot() {
            Slot::Number(index) if index == next as f64 => {
                next += 1;
                visit_at(next - 1, value)
            }
            Slot::Number(index) if index >= 1.0 && index.fract() == 0.0 => {
                stragglers.push((index as u64, self.call.value(value)));
                Ok(())
            }
            _ => Err(self.not_a_list(&key.text().map_or_else(|| describe(key).into(), |name| name.to_str()))),
        })?;
        stragglers.sort_by_key(|(index, _)| *index);
        stragglers.iter().try_for_each(|(index, item)| self.call.view(item, |item| visit_at(*index as usize, item)))
    }

    /// Visits the items of a list, in order. Anything else is an error.
    pub fn each_listed(&self, mut visit: impl FnMut(&Entry) -> Result<()>) -> Result<()> {
        self.each_entry(|item| visit(item))
    }

    /// The argument's label, and then the steps from it to here.
    fn path(&self) -> Vec<Step<'a>> {
        let mut steps: Vec<_> = std::iter::successors(Some(self), |it| it.parent).map(|it| it.step).collect();
        steps.reverse();
        steps
    }

    fn at_line(&self, error: Error) -> Error {
        self.call.blame_steps(&self.path()[1..], error)
    }
}

impl Setting for Entry<'_> {
    #[inline]
    fn content(&self) -> Content<'_> {
        match (self.slot(), self.value.text()) {
            (Slot::Number(number), _) => Content::Number(number),
            (Slot::Bool(flag), _) => Content::Bool(flag),
            (_, Some(text)) => Content::Text(text.to_str()),
            _ => Content::Other(describe(self.value).into()),
        }
    }

    #[cold]
    fn blame(&self, error: Error) -> Error {
        let mut label = String::new();
        self.path().into_iter().for_each(|step| _ = write!(label, "{step:.200}"));
        self.at_line(error.within(label.trim_start_matches('.')))
    }

    fn each_item(&self, visit: &mut dyn FnMut(&dyn Setting) -> Result<()>) -> Result<()> {
        self.each_listed(|item| visit(item))
    }
}
