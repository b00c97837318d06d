//! A table that a script has handed over, copied into Rust so that it can be merged and checked.
//!
//! Each value knows the keys that lead to it, so an error can name them, and find its line by looking
//! for them in the script.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use snout_gfx::Color;
use snout_sim::defs::Key;
use snout_sim::{DVec2, Error, Name, Place, Result, bail};

use crate::limits;
use crate::locate::{self, Step};
use crate::vm::{Call, OrError};

#[derive(Clone)]
pub(crate) struct Node {
    pub data: Data,
    trail: Rc<Trail>,
}

#[derive(Clone)]
pub(crate) enum Data {
    Bool(bool),
    Number(f64),
    Text(Name),
    Function(mlua::Function),
    Table(Table),
    /// A value for a field, which is left as it is, or one that no definition has a use for.
    Opaque(mlua::Value),
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub list: Vec<Node>,
    /// In alphabetical order, since Lua's own order means nothing.
    pub keys: IndexMap<Name, Node>,
}

enum Trail {
    Root { label: Name, place: Option<Place>, source: Option<Rc<str>> },
    Key(Rc<Trail>, Name),
    Index(Rc<Trail>, usize),
}

impl Trail {
    fn depth(&self) -> usize {
        match self {
            Self::Root { .. } => 0,
            Self::Key(parent, _) | Self::Index(parent, _) => 1 + parent.depth(),
        }
    }

    /// The root, and the steps from it to here.
    fn unwind<'a>(&'a self, steps: &mut Vec<Step<'a>>) -> (&'a Option<Place>, &'a Option<Rc<str>>) {
        let (parent, step) = match self {
            Self::Root { place, source, .. } => return (place, source),
            Self::Index(parent, index) => (parent, Step::Index(*index)),
            Self::Key(parent, key) => (parent, Step::Key(key)),
        };
        let root = parent.unwind(steps);
        steps.push(step);
        root
    }
}

impl std::fmt::Display for Trail {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Root { label, .. } => f.write_str(label),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// Copies tables, up to a limit on them all.
#[derive(Default)]
pub(crate) struct Reader {
    values: usize,
    bytes: usize,
}

impl Reader {
    /// Copies an argument, nil being an empty table. `fields` is the key, and how many tables deep it
    /// is, of a table whose values are for fields.
    pub fn read(&mut self, call: Call, index: i32, label: &str, fields: Option<(&str, usize)>) -> Result<Node> {
        let place = call.place();
        let source = place.as_ref().and_then(|place| call.rt.sources.borrow().get(&place.file).cloned());
        let trail = Rc::new(Trail::Root { label: label.into(), place, source });
        match call.mlua(index)? {
            mlua::Nil => Ok(Node { data: Data::Table(Table::default()), trail }),
            value => self.copy(value, trail, fields),
        }
    }

    fn count_value(&mut self) -> Result<()> {
        self.values += 1;
        if self.values > limits::DEFINITION_VALUES {
            bail!("too many values in definitions or options: the limit is {}", limits::DEFINITION_VALUES);
        }
        Ok(())
    }

    fn copy_text(&mut self, text: &mlua::LuaString) -> Result<Name> {
        let bytes = text.as_bytes();
        self.bytes += bytes.len();
        if self.bytes > limits::DEFINITION_BYTES {
            bail!("too much text in definitions or options: the limit is {} MiB", limits::DEFINITION_BYTES >> 20);
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn copy(&mut self, value: mlua::Value, trail: Rc<Trail>, fields: Option<(&str, usize)>) -> Result<Node> {
        self.count_value()?;
        let data = match value {
            mlua::Value::Boolean(flag) => Data::Bool(flag),
            mlua::Value::Integer(number) => Data::Number(number as f64),
            mlua::Value::Number(number) => Data::Number(number),
            mlua::Value::String(text) => Data::Text(self.copy_text(&text)?),
            mlua::Value::Function(function) => Data::Function(function),
            mlua::Value::Table(table) => Data::Table(self.copy_table(&table, &trail, fields)?),
            other => Data::Opaque(other),
        };
        Ok(Node { data, trail })
    }

    fn copy_table(&mut self, table: &mlua::Table, trail: &Rc<Trail>, fields: Option<(&str, usize)>) -> Result<Table> {
        if trail.depth() > limits::DEFINITION_DEPTH {
            bail!("{trail:.80}: tables are nested too deeply; does one contain itself?");
        }
        let holds_fields = matches!(&**trail, Trail::Key(_, key) if fields == Some((key, trail.depth())));
        let (mut copy, mut items) = (Table::default(), Vec::new());
        for pair in table.pairs::<mlua::Value, mlua::Value>() {
            match pair.or_error()? {
                (mlua::Value::String(key), value) => {
                    let key = self.copy_text(&key)?;
                    let trail = Rc::new(Trail::Key(Rc::clone(trail), key.clone()));
                    let is_opaque = holds_fields && !matches!(value, mlua::Value::Integer(_) | mlua::Value::Number(_));
                    let node = if is_opaque {
                        self.count_value()?;
                        Node { data: Data::Opaque(value), trail }
                    } else {
                        self.copy(value, trail, fields)?
                    };
                    copy.keys.insert(key, node);
                }
                (mlua::Value::Integer(index @ 1..), value) => {
                    let trail = Rc::new(Trail::Index(Rc::clone(trail), index as usize));
                    items.push((index, self.copy(value, trail, fields)?));
                }
                (key, _) => bail!("{trail}: a key must be a name or a place in a list, not a {}", key.type_name()),
            }
        }
        items.sort_by_key(|(index, _)| *index);
        copy.list = items.into_iter().map(|(_, node)| node).collect();
        copy.keys.sort_keys();
        Ok(copy)
    }
}

impl Node {
    /// The keys that lead to it, such as `ghost.states.roam.on[1]`.
    pub fn label(&self) -> Name {
        self.trail.to_string().into()
    }

    /// The same keys, one by one, less the name of the definition.
    pub fn keys(&self) -> Arc<[Key]> {
        let mut steps = Vec::new();
        self.trail.unwind(&mut steps);
        steps.into_iter().map(Key::from).collect()
    }

    /// Its key in the table that holds it.
    pub fn key(&self) -> Option<&str> {
        if let Trail::Key(_, key) = &*self.trail { Some(key) } else { None }
    }

    /// The call that handed it over.
    pub fn origin(&self) -> Option<Place> {
        self.trail.unwind(&mut Vec::new()).0.clone()
    }

    /// Its line. What isn't spelt out in the call was built elsewhere, and is searched for by its keys.
    pub fn place(&self) -> Option<Place> {
        let mut steps = Vec::new();
        let (place, Some(source)) = self.trail.unwind(&mut steps) else { return self.origin() };
        let Place { file, line } = place.clone()?;
        let (line, followed) = locate::follow(source, line, &steps);
        if followed == steps.len() {
            return Some(Place { file, line });
        }
        let lines: Vec<&str> = source.lines().collect();
        let find = |from: usize, has: &dyn Fn(&str) -> bool| {
            (from..lines.len()).chain((0..from).rev()).find(|index| has(lines[*index]))
        };
        let mut index = (line as usize).clamp(1, lines.len().max(1)) - 1;
        for step in &steps[followed..] {
            let Step::Key(word) = step else { continue };
            index = find(index, &|line| assigns(line, word)).unwrap_or(index);
        }
        if let Data::Text(text) = &self.data {
            let quoted = [format!("\"{text}\""), format!("'{text}'")];
            index = find(index, &|line| quoted.iter().any(|quoted| code(line).contains(quoted))).unwrap_or(index);
        }
        Some(Place { file, line: index as u32 + 1 })
    }

    /// Makes an error this value's.
    pub fn blame(&self, error: Error) -> Error {
        error.within(&self.trail).at(self.place())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.blame(Error::new(message))
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match &self.data {
            Data::Bool(flag) => flag.to_string(),
            Data::Number(number) => format!("{number:?}").trim_end_matches(".0").to_owned(),
            Data::Text(text) => format!("\"{text:.40}\""),
            Data::Function(_) => "a function".to_owned(),
            Data::Table(_) => "a table".to_owned(),
            Data::Opaque(value) => format!("a {}", value.type_name()),
        };
        self.error(format!("expected {what}, not {found}"))
    }

    pub fn table(&self) -> Result<&Table> {
        if let Data::Table(table) = &self.data { Ok(table) } else { Err(self.expected("a table")) }
    }

    /// A table with any names as keys.
    pub fn map(&self) -> Result<&IndexMap<Name, Node>> {
        let table = self.table()?;
        table.list.first().map_or(Ok(&table.keys), |item| Err(item.error("expected name = value, not a value alone")))
    }

    pub fn list(&self) -> Result<&[Node]> {
        let table = self.table()?;
        let misplaced = |key: &Name| {
            self.error(format!("expected a list, not a table with the key \"{key}\"; is a pair of braces missing?"))
        };
        table.keys.keys().next().map_or(Ok(&table.list), |key| Err(misplaced(key)))
    }

    /// A table with no keys but these.
    pub fn record(&self, allowed: &[&str]) -> Result<&Self> {
        self.map()?;
        self.only_keys(allowed)
    }

    pub fn only_keys(&self, allowed: &[&str]) -> Result<&Self> {
        match self.table()?.keys.iter().find(|(key, _)| !allowed.contains(&&***key)) {
            Some((key, node)) => Err(Error::unknown("key", key, allowed).within(&self.trail).at(node.place())),
            None => Ok(self),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Data::Table(table) = &self.data { table.keys.get(key) } else { None }
    }

    /// Reads a key that may be left out.
    pub fn read<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The items of a list that may be left out.
    pub fn items(&self, key: &str) -> Result<&[Self]> {
        Ok(self.read(key, Self::list)?.unwrap_or_default())
    }

    /// The keys and values of a table that may be left out.
    pub fn entries(&self, key: &str) -> Result<impl Iterator<Item = (&Name, &Self)> + Clone> {
        Ok(self.read(key, Self::map)?.into_iter().flatten())
    }

    /// A boolean that is false if left out.
    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, Self::boolean)? == Some(true))
    }

    pub fn boolean(&self) -> Result<bool> {
        if let Data::Bool(flag) = self.data { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn number(&self) -> Result<f64> {
        match self.data {
            Data::Number(number) if number.abs() <= snout_sim::limits::MAGNITUDE => Ok(number),
            _ => Err(self.expected("a finite number")),
        }
    }

    pub fn between(&self, least: f64, most: f64) -> Result<f64> {
        let number = self.number().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.expected(&format!("a number from {least} to {most}")))
    }

    pub fn whole(&self, least: u32, most: u32) -> Result<u32> {
        let number = self.between(least.into(), most.into()).ok().filter(|number| number.fract() == 0.0);
        number
            .map(|number| number as u32)
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    pub fn pair<T>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        match self.list() {
            Ok([first, second]) => Ok([read(first)?, read(second)?]),
            _ => Err(self.expected("two values, such as { 8, 8 }")),
        }
    }

    pub fn point(&self) -> Result<DVec2> {
        self.pair(Self::number).map(DVec2::from)
    }

    pub fn text(&self) -> Result<&Name> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.expected("a string")) }
    }

    /// A string, passed through a look-up whose error becomes this value's.
    pub fn resolve<T>(&self, find: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        find(self.text()?).map_err(|error| self.blame(error))
    }

    pub fn color(&self) -> Result<Color> {
        self.resolve(Color::parse)
    }

    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.resolve(|name| choose(what, name, choices))
    }
}

pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(choice, _)| *choice == name);
    found.map(|(_, value)| *value).ok_or_else(|| Error::unknown(what, name, choices.iter().map(|(name, _)| name)))
}

/// A line without its comment.
fn code(line: &str) -> &str {
    line.split_once("-- ").map_or(line, |(code, _)| code)
}

/// Whether a line has `key =` or `["key"] =`.
fn assigns(line: &str, key: &str) -> bool {
    let line = code(line);
    line.match_indices(key).any(|(start, _)| {
        let starts_word = !line[..start].ends_with(|it: char| it.is_alphanumeric() || it == '_' || it == '.');
        let rest = line[start + key.len()..].trim_start_matches(['"', '\'', ']', ' ', '\t']);
        starts_word && rest.starts_with('=') && !rest.starts_with("==")
    })
}
