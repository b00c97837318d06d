//! A table that a script has handed over, copied into Rust so that it can be merged and checked.
//!
//! Each value knows the keys that lead to it, so an error can name them, and find its line by looking
//! for them in the script.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use snout_luau::mlua;
use snout_sim::defs::Key;
use snout_sim::{Error, Handle, Name, Place, Result, Value, bail};

use super::Setting;
use super::late::Readings;
use super::setting::Content;
use crate::limits;
use crate::vm::locate::{self, Step};
use crate::vm::{Call, LuaValue, Slot, Text, describe};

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
    Function(Handle),
    Table(Table),
    /// A value for a field, which is left as it is, or one that no definition has a use for.
    Opaque {
        value: Value,
        type_name: &'static str,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub list: Vec<Node>,
    /// In alphabetical order, since Lua's own order means nothing.
    pub keys: IndexMap<Name, Node>,
    /// The keys that came from a metatable's `__index`. A class has others besides, so those are not mistakes.
    pub inherited: Vec<Name>,
}

pub(super) enum Trail {
    Root { label: Name, place: Option<Place>, source: Option<Rc<str>> },
    Key(Rc<Trail>, Name),
    Index(Rc<Trail>, usize),
}

impl Trail {
    /// The call that handed the table over.
    pub fn origin(&self) -> Option<Place> {
        self.unwind(&mut Vec::new()).0.clone()
    }

    pub fn depth(&self) -> usize {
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
    /// Kept only for definitions.
    readings: Option<Readings>,
}

impl Reader {
    pub fn of_definitions() -> Self {
        Self { readings: Some(Readings::default()), ..Self::default() }
    }

    /// See [`Readings::late_keys`].
    pub fn late_keys(&self, call: Call, known_keys: &[&str]) -> impl Iterator<Item = Error> {
        self.readings.iter().flat_map(move |readings| readings.late_keys(call, known_keys))
    }

    /// Copies a value, nil being an empty table. `fields` is the key, and how many tables deep it
    /// is, of a table whose values are for fields.
    pub fn read(&mut self, call: Call, value: LuaValue, label: &str, fields: Option<(&str, usize)>) -> Result<Node> {
        let place = call.place();
        let source = place.as_ref().and_then(|place| call.cx.sources.borrow().get(&place.file).cloned());
        let trail = Rc::new(Trail::Root { label: label.into(), place, source });
        match value.slot() {
            Slot::Nil => Ok(Node { data: Data::Table(Table::default()), trail }),
            _ => self.copy(call, value, trail, fields),
        }
    }

    fn count_value(&mut self) -> Result<()> {
        self.values += 1;
        if self.values > limits::DEFINITION_VALUES {
            bail!("too many values in definitions or options: the limit is {}", limits::DEFINITION_VALUES);
        }
        Ok(())
    }

    fn copy_text(&mut self, text: Text) -> Result<Name> {
        self.bytes += text.bytes().len();
        if self.bytes > limits::DEFINITION_BYTES {
            bail!("too much text in definitions or options: the limit is {} MiB", limits::DEFINITION_BYTES >> 20);
        }
        Ok(text.to_str().into())
    }

    fn copy(&mut self, call: Call, value: LuaValue, trail: Rc<Trail>, fields: Option<(&str, usize)>) -> Result<Node> {
        self.count_value()?;
        let data = match (value.slot(), value.text()) {
            (Slot::Bool(flag), _) => Data::Bool(flag),
            (Slot::Number(number), _) => Data::Number(number),
            (_, Some(text)) => Data::Text(self.copy_text(text)?),
            (Slot::Function, _) => Data::Function(call.hold(value)),
            (Slot::Table, _) => Data::Table(self.copy_table(call, value, &trail, fields)?),
            _ => opaque(call, value),
        };
        Ok(Node { data, trail })
    }

    fn copy_table(
        &mut self,
        call: Call,
        table: LuaValue,
        trail: &Rc<Trail>,
        fields: Option<(&str, usize)>,
    ) -> Result<Table> {
        if trail.depth() > limits::DEFINITION_DEPTH {
            bail!("{trail:.80}: tables are nested too deeply; does one contain itself?");
        }
        self.readings.iter_mut().for_each(|readings| readings.note(call, table, trail));
        let (mut copy, mut items) = (Table::default(), Vec::new());
        table.pairs(|key, value| {
            match (key.text(), key.slot()) {
                (Some(key), _) => {
                    let key = self.copy_text(key)?;
                    copy.keys.insert(key.clone(), self.copy_entry(call, (key, value), trail, fields)?);
                }
                (_, Slot::Number(index)) if index >= 1.0 && index.fract() == 0.0 => {
                    let trail = Rc::new(Trail::Index(Rc::clone(trail), index as usize));
                    items.push((index as u64, self.copy(call, value, trail, fields)?));
                }
                _ => bail!("{trail}: a key must be a name or a place in a list, not {}", describe(key)),
            }
            Ok(())
        })?;
        items.sort_by_key(|(index, _)| *index);
        copy.list = items.into_iter().map(|(_, node)| node).collect();
        self.inherit(call, table, &mut copy, trail, fields)?;
        copy.keys.sort_keys();
        Ok(copy)
    }

    fn copy_entry(
        &mut self,
        call: Call,
        (key, value): (Name, LuaValue),
        table: &Rc<Trail>,
        fields: Option<(&str, usize)>,
    ) -> Result<Node> {
        let holds_fields = matches!(&**table, Trail::Key(_, key) if fields == Some((key, table.depth())));
        let trail = Rc::new(Trail::Key(Rc::clone(table), key));
        if holds_fields && !matches!(value.slot(), Slot::Number(_)) {
            self.count_value()?;
            return Ok(Node { data: opaque(call, value), trail });
        }
        self.copy(call, value, trail, fields)
    }

    /// Adds the keys that Lua would find through `__index` tables.
    fn inherit(
        &mut self,
        call: Call,
        table: LuaValue,
        copy: &mut Table,
        trail: &Rc<Trail>,
        fields: Option<(&str, usize)>,
    ) -> Result<()> {
        let base_of = |table: &mlua::Table| table.metatable()?.raw_get::<mlua::Table>("__index").ok();
        let bases = std::iter::successors(base_of(&call.to_mlua(&call.hold(table))?), base_of);
        // What a class gains later may be for its other uses.
        let readings = self.readings.take();
        let inherited = bases.take(limits::DEFINITION_DEPTH).try_for_each(|base| {
            call.view(&Value::Held(call.hold_mlua(base)?), |base| {
                base.pairs(|key, value| {
                    self.count_value()?;
                    let Some(key) = key.text().filter(|key| !key.bytes().starts_with(b"__")) else { return Ok(()) };
                    let key = self.copy_text(key)?;
                    // One that is no definition, such as a link back to the class, is left out.
                    if !copy.keys.contains_key(&key)
                        && let Ok(node) = self.copy_entry(call, (key.clone(), value), trail, fields)
                    {
                        copy.keys.insert(key.clone(), node);
                        copy.inherited.push(key);
                    }
                    Ok(())
                })
            })
        });
        self.readings = readings;
        inherited
    }
}

fn opaque(call: Call, value: LuaValue) -> Data {
    Data::Opaque { value: call.value(value), type_name: value.type_name() }
}

impl Setting for Node {
    fn content(&self) -> Content<'_> {
        match &self.data {
            Data::Bool(flag) => Content::Bool(*flag),
            Data::Number(number) => Content::Number(*number),
            Data::Text(text) => Content::Text((&**text).into()),
            Data::Function(_) => Content::Other("a function".into()),
            Data::Table(_) => Content::Other("a table".into()),
            Data::Opaque { type_name, .. } => Content::Other(format!("a {type_name}").into()),
        }
    }

    fn blame(&self, error: Error) -> Error {
        error.within(&self.trail).at(self.place())
    }

    fn each_item(&self, visit: &mut dyn FnMut(&dyn Setting) -> Result<()>) -> Result<()> {
        self.list()?.iter().try_for_each(|item| visit(item))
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
        self.trail.origin()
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
        table
            .keys
            .keys()
            .find(|key| !table.inherited.contains(key))
            .map_or(Ok(&table.list), |key| Err(self.not_a_list(key)))
    }

    /// A table with no keys but these.
    pub fn record(&self, allowed: &[&str]) -> Result<&Self> {
        self.map()?;
        self.only_keys(allowed)
    }

    pub fn only_keys(&self, allowed: &[&str]) -> Result<&Self> {
        let Table { keys, inherited, .. } = self.table()?;
        match keys.iter().find(|(key, _)| !allowed.contains(&&***key) && !inherited.contains(key)) {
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

    pub fn text(&self) -> Result<&Name> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.expected("a string")) }
    }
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
