//! What a value in a definition or in a table of options can be read as.

use std::borrow::Cow;

use snout_sim::{Color, DVec2, Error, Result, limits};

pub(crate) enum Content<'a> {
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    /// As a message names it, such as "a table".
    Other(Cow<'a, str>),
}

pub(crate) trait Setting {
    fn content(&self) -> Content<'_>;

    /// Adds this value's keys and line to an error.
    fn blame(&self, error: Error) -> Error;

    /// Visits the items of a list, in order. Anything else is an error.
    fn each_item(&self, visit: &mut dyn FnMut(&dyn Setting) -> Result<()>) -> Result<()>;

    fn error(&self, message: impl Into<String>) -> Error
    where
        Self: Sized,
    {
        self.blame(Error::new(message))
    }

    #[cold]
    fn expected(&self, what: &str) -> Error {
        let found = match self.content() {
            Content::Bool(flag) => flag.to_string(),
            Content::Number(number) => format!("{number:?}").trim_end_matches(".0").to_owned(),
            Content::Text(text) => format!("\"{text:.40}\""),
            Content::Other(description) => description.into_owned(),
        };
        self.blame(Error::new(format!("expected {what}, not {found}")))
    }

    #[cold]
    fn not_a_list(&self, key: &str) -> Error {
        self.blame(Error::new(format!(
            "expected a list, not a table with the key \"{key}\"; is a pair of braces missing?"
        )))
    }

    fn boolean(&self) -> Result<bool> {
        if let Content::Bool(flag) = self.content() { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    fn number(&self) -> Result<f64> {
        match self.content() {
            Content::Number(number) if number.abs() <= limits::MAGNITUDE => Ok(number),
            _ => Err(self.expected("a finite number")),
        }
    }

    fn between(&self, least: f64, most: f64) -> Result<f64> {
        match self.content() {
            Content::Number(number) if (least..=most).contains(&number) => Ok(number),
            _ => Err(self.expected(&format!("a number from {least} to {most}"))),
        }
    }

    fn whole(&self, least: u32, most: u32) -> Result<u32> {
        match self.content() {
            Content::Number(number) if f64::from((number as u32).clamp(least, most)) == number => Ok(number as u32),
            _ => Err(self.expected(&format!("a whole number from {least} to {most}"))),
        }
    }

    fn string(&self) -> Result<Cow<'_, str>> {
        if let Content::Text(text) = self.content() { Ok(text) } else { Err(self.expected("a string")) }
    }

    fn color(&self) -> Result<Color> {
        Color::parse(&self.string()?).map_err(|error| self.blame(error))
    }

    /// A string, passed through a look-up whose error becomes this value's.
    fn resolve<T>(&self, find: impl FnOnce(&str) -> Result<T>) -> Result<T>
    where
        Self: Sized,
    {
        find(&self.string()?).map_err(|error| self.blame(error))
    }

    fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T>
    where
        Self: Sized,
    {
        self.resolve(|name| choose(what, name, choices))
    }

    fn pair<T>(&self, read: impl Fn(&dyn Setting) -> Result<T>) -> Result<[T; 2]>
    where
        Self: Sized,
    {
        let (mut pair, mut count) = ([None, None], 0);
        let listed = self.each_item(&mut |item| {
            pair.get_mut(count).into_iter().for_each(|place| *place = Some(read(item)));
            count += 1;
            Ok(())
        });
        match (listed, count, pair) {
            (Ok(()), 2, [Some(first), Some(second)]) => Ok([first?, second?]),
            _ => Err(self.expected("two values, such as { 8, 8 }")),
        }
    }

    fn point(&self) -> Result<DVec2>
    where
        Self: Sized,
    {
        self.pair(|part| part.number()).map(DVec2::from)
    }
}

pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(choice, _)| *choice == name);
    found.map(|(_, value)| *value).ok_or_else(|| Error::unknown(what, name, choices.iter().map(|(name, _)| name)))
}
