//! Shows a value that Lua holds, without running any of the game's code.

use std::fmt::Write;

use snout_sim::Value;

use crate::Game;
use crate::vm::{Call, Light, LuaValue, Slot, Text, describe};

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
        let peeked = self.observe(|call| {
            Ok(call.view(value, |value| match whole_line(value) {
                Some(text) => Peeked::Text(text.to_owned()),
                None => Peeked::Preview(preview(call, value, 0)),
            }))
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

fn whole_line(value: LuaValue<'_>) -> Option<&str> {
    let bytes = value.text().map(Text::bytes).filter(|bytes| bytes.len() <= LONGEST_TEXT)?;
    str::from_utf8(bytes).ok().filter(|text| !text.contains(char::is_control))
}

fn preview(call: Call, value: LuaValue, depth: usize) -> String {
    if let Some(bytes) = value.text().map(Text::bytes) {
        let start = quote(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]));
        return if bytes.len() > LONGEST_TEXT { start + "…" } else { start };
    }
    match value.slot() {
        Slot::Table if depth < DEEPEST => preview_table(call, value, depth),
        Slot::Table => "{…}".to_owned(),
        Slot::Bool(flag) => flag.to_string(),
        Slot::Light(bits) if let Some(id) = Light(bits).entity() => call.cx.world.borrow().describe(id),
        _ => describe(value),
    }
}

fn preview_table(call: Call, table: LuaValue, depth: usize) -> String {
    let mut entries = Vec::new();
    let listed = table.pairs(|key, value| {
        if entries.len() == MOST_ENTRIES {
            return Err(());
        }
        let key = match whole_line(key) {
            Some(name) => format!("{name} = "),
            None if key.slot() == Slot::Number(entries.len() as f64 + 1.0) => String::new(),
            None => format!("[{}] = ", preview(call, key, DEEPEST)),
        };
        entries.push(key + &preview(call, value, depth + 1));
        Ok(())
    });
    entries.extend(listed.is_err().then(|| "…".to_owned()));
    format!("{{{}}}", entries.join(", "))
}
