//! Shows a value that Lua holds, without running any of the game's code.

use std::fmt::Write;

use snout_sim::{Error, Value};

use crate::Game;
use crate::vm::{Call, Slot};

/// A longer string is only previewed.
const LONGEST_TEXT: usize = 200;
const MOST_ENTRIES: usize = 12;
/// How deep nested tables are shown.
const DEEPEST: usize = 2;

/// A field's value, as text.
#[derive(Clone, Debug, PartialEq)]
pub enum Peeked {
    /// One whole line, which can be edited.
    Text(String),
    Preview(String),
}

impl Game {
    pub fn peek(&self, value: &Value) -> Peeked {
        let peeked = self.rt.enter(|call| {
            call.push_value(value);
            let index = call.count() as i32;
            Ok(match whole_line(call, index) {
                Some(text) => Peeked::Text(text.to_owned()),
                None => Peeked::Preview(preview(call, index, 0)),
            })
        });
        peeked.unwrap_or_else(|error| Peeked::Preview(error.to_string()))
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
