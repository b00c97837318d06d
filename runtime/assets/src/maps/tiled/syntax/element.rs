//! A node of a Tiled file, with typed access to its attributes. Each error has the node's file and line.

use std::str::FromStr;

use glam::DVec2;
use snout_gfx::Color;
use snout_sim::{Error, Name, Place, Result, bail};

use crate::maps::tiled::limits;

pub struct TextFile {
    /// As messages show it.
    pub name: Name,
    pub text: String,
    /// From `assets/`.
    pub folder: Name,
}

impl TextFile {
    /// Gives an error the line that a byte is on, unless it has a line already.
    pub fn locate(&self, offset: usize, error: Error) -> Error {
        if error.place.is_some() {
            return error;
        }
        error.at(Place { file: self.name.clone(), line: crate::pack::line_at(&self.text, offset) })
    }
}

pub struct Element<'a> {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    pub text: String,
    file: &'a TextFile,
    /// The byte of the file at which it starts.
    pub offset: usize,
}

/// Counts a file's elements as they are made, to refuse a tree that would take too much memory or stack.
#[derive(Default)]
pub(super) struct ElementCount(usize);

impl ElementCount {
    pub fn add(&mut self, depth: usize) -> Result<()> {
        self.0 += 1;
        if depth > limits::DEPTH {
            bail!("this is nested too deeply: the limit is {} levels", limits::DEPTH);
        }
        if self.0 > limits::ELEMENTS {
            bail!("the file has too many objects, properties and the like: the limit is {}", limits::ELEMENTS);
        }
        Ok(())
    }
}

impl<'a> Element<'a> {
    pub(super) fn new(name: &str, file: &'a TextFile, offset: usize) -> Self {
        Self { name: name.to_owned(), attributes: Vec::new(), children: Vec::new(), text: String::new(), file, offset }
    }

    pub(super) fn take(&mut self, key: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(name, _)| name == key)?;
        Some(self.attributes.swap_remove(index).1)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<String>) -> Result<()> {
        self.take(key);
        if self.attributes.len() == limits::ATTRIBUTES {
            return Err(self.error(format!("too many attributes: the limit is {}", limits::ATTRIBUTES)));
        }
        self.attributes.push((key.to_owned(), value.into()));
        Ok(())
    }

    pub fn folder(&self) -> &Name {
        &self.file.folder
    }

    pub fn locate(&self, error: Error) -> Error {
        self.file.locate(self.offset, error)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.locate(Error::new(message))
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn non_empty(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|text| !text.is_empty())
    }

    /// Tiled 1.9 wrote "class" on objects and tiles, where the versions before and after it write "type".
    pub fn class(&self) -> Option<&str> {
        self.non_empty("class").or_else(|| self.non_empty("type"))
    }

    fn read<T>(&self, key: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let wrong = |text: &str| self.error(format!("\"{key}\" must be {expected}, not \"{text:.40}\""));
        self.non_empty(key).map(|text| parse(text.trim()).ok_or_else(|| wrong(text))).transpose()
    }

    pub fn integer<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, "a whole number within its range", integer)
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        self.integer(key)?.ok_or_else(|| self.error(format!("a {} needs a whole number for \"{key}\"", self.name)))
    }

    /// A distance, an angle or a factor.
    pub fn quantity(&self, key: &str, default: f64) -> Result<f64> {
        Ok(self.read(key, "a number no larger than 1e9", quantity)?.unwrap_or(default))
    }

    pub fn vector(&self, [x, y]: [&str; 2], default: DVec2) -> Result<DVec2> {
        Ok(DVec2::new(self.quantity(x, default.x)?, self.quantity(y, default.y)?))
    }

    pub fn points(&self) -> Result<Vec<DVec2>> {
        let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(DVec2::new(quantity(x)?, quantity(y)?)));
        let wrong = |pair| self.error(format!("a point's x and y must be a number no larger than 1e9: \"{pair:.40}\""));
        let pairs = self.get("points").unwrap_or_default().split_ascii_whitespace();
        pairs.map(|pair| point(pair).ok_or_else(|| wrong(pair))).collect()
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.read(key, "0 or 1", flag)?.unwrap_or(default))
    }

    pub fn color(&self, key: &str) -> Result<Option<Color>> {
        self.read(key, "a colour", color)
    }

    /// The first choice is the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let name = self.non_empty(key).unwrap_or(choices[0].0);
        let chosen = choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        chosen.ok_or_else(|| self.locate(Error::unknown(key, name, choices.iter().map(|(known, _)| known))))
    }
}

/// Programs that generate maps often write `4.0` for 4.
pub fn integer<T: FromStr>(text: &str) -> Option<T> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

fn quantity(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() <= limits::QUANTITY)
}

pub fn flag(text: &str) -> Option<bool> {
    match text {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

/// Tiled writes `#rrggbb` or `#aarrggbb`, and sometimes leaves out the `#`.
pub fn color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match (digits.len(), u32::from_str_radix(digits, 16).ok()?) {
        (6, rgb) => Some(Color::rgb(rgb)),
        (8, argb) => Some(Color::new(argb.rotate_left(8).to_be_bytes())),
        _ => None,
    }
}
