//! Lets an inspector look into a game without running any of its code, and write the Lua that changes it.
//!
//! A change is Lua, and not a call into the world, so that it is checked as a script's is, and can be recorded.

use std::fmt::Write;

use snout_sim::defs::Selector;
use snout_sim::{EntityId, Error, Result, Value};

use crate::Game;
use crate::vm::{self, Call, Slot};

/// A longer string is only previewed.
const LONGEST_TEXT: usize = 200;
const MOST_ENTRIES: usize = 12;
/// Of tables within tables.
const DEEPEST: usize = 2;

/// A value that Lua holds for a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    /// One whole line, which can be edited.
    Text(String),
    Preview(String),
}

impl Game {
    pub fn peek(&self, value: &Value) -> Held {
        let peeked = self.rt.enter(|call| {
            call.push_value(value);
            let index = call.count() as i32;
            Ok(match whole_line(call, index) {
                Some(text) => Held::Text(text.to_owned()),
                None => Held::Preview(preview(call, index, 0)),
            })
        });
        peeked.unwrap_or_else(|error| Held::Preview(error.to_string()))
    }

    /// Lua that gives one of an entity's fields the value of an expression.
    pub fn assignment(&self, entity: EntityId, field: &str, value: &str) -> Result<String> {
        Ok(format!("{}[{}] = {value}", self.expression_for(entity)?, quote(field)))
    }

    /// Lua that runs `code`, be it an expression or statements, with an entity as `self`.
    pub fn with_self(&self, entity: EntityId, code: &str) -> Result<String> {
        let is_expression = |call: Call| vm::compile(&call.rt.lua, "eval", format!("return {code}").as_bytes(), None);
        let result = if self.rt.enter(is_expression).is_ok() { "return " } else { "" };
        Ok(format!("local self = {}; {result}{code}", self.expression_for(entity)?))
    }

    fn expression_for(&self, entity: EntityId) -> Result<String> {
        let (world, gone) = (self.world(), || Error::new("this entity is no longer in play"));
        let kind = world.entities.find_alive(entity).map(|row| world.kind(row)).ok_or_else(gone)?;
        let selection = Selector::parse(&kind.name, &world.defs.kinds, &[])?.select(&world.defs.kinds);
        let index = world.all(&selection).into_iter().position(|id| id == entity).ok_or_else(gone)?;
        Ok(format!("world.all({})[{}]", quote(&kind.name), index + 1))
    }

    /// Undoes [`Self::start_stats`].
    pub fn stop_stats(&mut self) {
        self.world_mut().stats = Default::default();
        self.rt.calls.timed.set(false);
    }
}

/// Any text as a Lua string.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if letter.is_ascii_control() => _ = write!(quoted, "\\{:03}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

fn whole_line<'a>(call: Call<'a>, index: i32) -> Option<&'a str> {
    let bytes = call.bytes(index).filter(|bytes| bytes.len() <= LONGEST_TEXT)?;
    str::from_utf8(bytes).ok().filter(|text| !text.contains(char::is_control))
}

fn preview(call: Call, index: i32, depth: usize) -> String {
    if let Some(bytes) = call.bytes(index) {
        let start = quote(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]));
        return if bytes.len() > LONGEST_TEXT { start + "…" } else { start };
    }
    match call.slot(index) {
        Slot::Table if depth < DEEPEST && call.reserve(4).is_ok() => preview_table(call, index, depth),
        Slot::Table => "{…}".to_owned(),
        Slot::Bool(flag) => flag.to_string(),
        Slot::Light(light) if let Some(id) = light.entity() => call.rt.world.borrow().describe(id),
        _ => call.describe(index),
    }
}

fn preview_table(call: Call, table: i32, depth: usize) -> String {
    let mut entries = Vec::new();
    // An error is the only way to stop early.
    let listed = call.pairs(table, |key, value| {
        if entries.len() == MOST_ENTRIES {
            return Err(Error::new(""));
        }
        let key = match whole_line(call, key) {
            Some(name) => format!("{name} = "),
            None if call.slot(key) == Slot::Number(entries.len() as f64 + 1.0) => String::new(),
            None => format!("[{}] = ", preview(call, key, DEEPEST)),
        };
        entries.push(key + &preview(call, value, depth + 1));
        Ok(())
    });
    entries.extend(listed.is_err().then(|| "…".to_owned()));
    format!("{{{}}}", entries.join(", "))
}
