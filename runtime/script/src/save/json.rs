//! Lua's data as JSON, and back with nothing lost.
//!
//! What JSON has a form for takes that form. The rest is an object whose only key starts with `$`.

use serde_json::{Map, Value as Json, json};
use snout_luau::mlua::{self, IntoLua, Lua};
use snout_sim::{Error, Result};

use super::{DEEPEST, MOST_BYTES, MOST_VALUES};
use crate::vm::{Light, LuaValue, OrError, Slot, Text, describe};

/// Keys and values in turn, for a table that is neither a list nor a record.
const PAIRS: &str = "$pairs";
/// A string that isn't UTF-8, with a character for each byte.
const BYTES: &str = "$bytes";
/// An infinity, or NaN.
const NUMBER: &str = "$number";

/// Errors name the value by `key`.
pub(crate) fn from_lua(key: LuaValue, value: LuaValue) -> Result<Json> {
    Copier::default().copy(value, &Path { parent: None, key })
}

/// The keys that lead to a value, from the last.
struct Path<'a> {
    parent: Option<&'a Path<'a>>,
    key: LuaValue<'a>,
}

impl Path<'_> {
    #[cold]
    fn refuse(&self, reason: &str) -> Error {
        let mut keys: Vec<_> = std::iter::successors(Some(self), |path| path.parent).map(|path| path.key).collect();
        let root = keys.pop().map(LuaValue::display).unwrap_or_default();
        let step = |key: &LuaValue| match (key.slot(), key.display()) {
            (Slot::String, name) if name.chars().all(|it| it.is_alphanumeric() || it == '_') => format!(".{name:.40}"),
            (Slot::String, name) => format!("[\"{name:.40}\"]"),
            (_, other) => format!("[{other}]"),
        };
        let steps: String = keys.iter().rev().map(step).collect();
        Error::new(format!("can't save {root:.40}{steps:.400}: {reason}"))
    }
}

#[derive(Default)]
struct Copier {
    /// The addresses of the tables that the value in hand is inside.
    tables: Vec<u64>,
    /// Counted on the way, since a small table that shares its parts can stand for a vast one.
    values: usize,
    bytes: usize,
}

impl Copier {
    fn copy(&mut self, value: LuaValue, path: &Path) -> Result<Json> {
        self.values += 1;
        if self.values > MOST_VALUES {
            return Err(path.refuse(&format!("the limit is {MOST_VALUES} values under one key")));
        }
        match value.slot() {
            Slot::Nil => Ok(Json::Null),
            Slot::Light(Light::NONE) if self.tables.is_empty() => Ok(Json::Null),
            Slot::Light(Light::NONE) => Err(path.refuse("it is `none`, which only a model can hold")),
            Slot::Bool(flag) => Ok(flag.into()),
            // Small whole numbers, which -0 isn't, go without a ".0". Among them are the keys of a list.
            Slot::Number(number) if f64::from(number as i32).to_bits() == number.to_bits() => {
                Ok((number as i32).into())
            }
            Slot::Number(number) if number.is_finite() => Ok(number.into()),
            Slot::Number(number) => Ok(json!({ NUMBER: number.to_string() })),
            _ if let Some(text) = value.text() => self.copy_string(text, path),
            _ if let Some(address) = value.table_address() => self.copy_table(value, address, path),
            _ => Err(path.refuse(&format!(
                "it is {}, and only booleans, numbers, strings and tables of those can be saved",
                describe(value)
            ))),
        }
    }

    fn copy_string(&mut self, text: Text, path: &Path) -> Result<Json> {
        let bytes = text.bytes();
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(path.refuse(&format!("the limit for saved data is {} MiB", MOST_BYTES >> 20)));
        }
        Ok(str::from_utf8(bytes).map_or_else(|_| json!({ BYTES: encoding_rs::mem::decode_latin1(bytes) }), Json::from))
    }

    fn copy_table(&mut self, source: LuaValue, address: u64, path: &Path) -> Result<Json> {
        if self.tables.contains(&address) {
            return Err(path.refuse("it is a table that contains itself"));
        }
        if self.tables.len() == DEEPEST {
            return Err(path.refuse(&format!("tables are nested more than {DEEPEST} deep")));
        }
        self.tables.push(address);
        let mut pairs = Vec::new();
        source.pairs(|key, value| {
            if !matches!(key.slot(), Slot::Bool(_) | Slot::Number(_) | Slot::String) {
                return Err(path.refuse(&format!("one of its keys is {}", describe(key))));
            }
            // A pair counts as one value.
            self.values -= 1;
            pairs.push([self.copy(key, path)?, self.copy(value, &Path { parent: Some(path), key })?]);
            Ok(())
        })?;
        self.tables.pop();
        Ok(table(pairs))
    }
}

fn table(pairs: Vec<[Json; 2]>) -> Json {
    fn name(key: &Json) -> Option<&str> {
        key.as_str().filter(|name| !name.starts_with('$'))
    }
    if pairs.iter().zip(1u64..).all(|([key, _], position)| key.as_u64() == Some(position)) {
        pairs.into_iter().map(|[_, value]| value).collect()
    } else if pairs.iter().all(|[key, _]| name(key).is_some()) {
        pairs.into_iter().filter_map(|[key, value]| Some((name(&key)?.to_owned(), value))).collect()
    } else {
        Map::from_iter([(PAIRS.to_owned(), pairs.into_flattened().into())]).into()
    }
}

pub(crate) fn to_lua(lua: &Lua, json: &Json) -> Result<mlua::Value> {
    Saved(json).into_lua(lua).or_error()
}

struct Saved<'a>(&'a Json);

impl IntoLua for Saved<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self.0 {
            Json::Null => Ok(mlua::Nil),
            Json::Bool(flag) => flag.into_lua(lua),
            Json::Number(number) => number.as_f64().into_lua(lua),
            Json::String(text) => text.as_str().into_lua(lua),
            Json::Array(items) => lua.create_sequence_from(items.iter().map(Saved))?.into_lua(lua),
            Json::Object(object) => match object.iter().next().map(|(key, value)| (key.as_str(), value)) {
                Some((NUMBER, Json::String(text))) => text.parse::<f64>().ok().into_lua(lua),
                Some((BYTES, Json::String(text))) => {
                    lua.create_string(text.chars().map(|it| it as u8).collect::<Vec<_>>())?.into_lua(lua)
                }
                Some((PAIRS, Json::Array(items))) => {
                    let pairs = items.as_chunks().0.iter().map(|[key, value]| (Saved(key), Saved(value)));
                    lua.create_table_from(pairs)?.into_lua(lua)
                }
                _ => lua.create_table_from(object.iter().map(|(key, it)| (key.as_str(), Saved(it))))?.into_lua(lua),
            },
        }
    }
}
