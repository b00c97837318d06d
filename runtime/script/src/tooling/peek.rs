//! Shows a value that Lua holds, without running any of the game's code.

use std::fmt::Write;

use snout_sim::{Handle, Place, Result, Value};

use crate::Game;
use crate::vm::{Call, Given, Light, LuaValue, Slot, Text, describe, place_in};

/// A longer string is only previewed.
const LONGEST_TEXT: usize = 200;
/// The console shows a table on one line if that is no longer.
const LONGEST_LINE: usize = 100;

/// How far down a coroutine's stack to look for a pack's functions.
const MOST_LEVELS: u16 = 16;

/// How much of a table is shown.
#[derive(Clone, Copy)]
struct Extent {
    entries: usize,
    depth: usize,
}

const FIELD: Extent = Extent { entries: 12, depth: 2 };
const CONSOLE: Extent = Extent { entries: 100, depth: 3 };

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
                None => Peeked::Preview(preview(call, value, FIELD)),
            }))
        });
        peeked.unwrap_or_else(|error| Peeked::Preview(error.to_string()))
    }

    /// The current line of each of a pack's functions that a script's coroutine is in, innermost first.
    pub fn suspended_at(&self, coroutine: &Handle) -> Vec<Place> {
        let stack = |call: Call| Ok(call.luau.view(Given::held(coroutine.key()), |it| it.activations(MOST_LEVELS)));
        let frames = self.observe(stack).unwrap_or_default();
        frames.iter().filter_map(|frame| place_in(&frame.source, frame.line)).collect()
    }

    /// As [`Self::eval`], but it shows what a table holds, unless the table has a `__tostring`.
    pub fn inspect(&mut self, code: &str) -> Result<String> {
        self.eval_and_show(code, |call, value| {
            let text = value.display();
            if value.slot() != Slot::Table || !text.starts_with("table: ") {
                return text.into_owned();
            }
            let entries = entries(call, value, CONSOLE);
            let line = format!("{{{}}}", entries.join(", "));
            if line.len() <= LONGEST_LINE { line } else { format!("{{\n  {}\n}}", entries.join(",\n  ")) }
        })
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

fn preview(call: Call, value: LuaValue, extent: Extent) -> String {
    if let Some(bytes) = value.text().map(Text::bytes) {
        let start = quote(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]));
        return if bytes.len() > LONGEST_TEXT { start + "…" } else { start };
    }
    match value.slot() {
        Slot::Table if extent.depth > 0 => format!("{{{}}}", entries(call, value, extent).join(", ")),
        Slot::Table => "{…}".to_owned(),
        Slot::Bool(flag) => flag.to_string(),
        Slot::Light(bits) if let Some(id) = Light(bits).entity() => call.cx.world.borrow().describe(id),
        _ => describe(value),
    }
}

fn entries(call: Call, table: LuaValue, extent: Extent) -> Vec<String> {
    let (mut entries, inner) = (Vec::new(), Extent { depth: extent.depth - 1, ..FIELD });
    let listed = table.pairs(|key, value| {
        if entries.len() == extent.entries {
            return Err(());
        }
        let key = match whole_line(key) {
            Some(name) => format!("{name} = "),
            None if key.slot() == Slot::Number(entries.len() as f64 + 1.0) => String::new(),
            None => format!("[{}] = ", preview(call, key, Extent { depth: 0, ..inner })),
        };
        entries.push(key + &preview(call, value, inner));
        Ok(())
    });
    entries.extend(listed.is_err().then(|| "…".to_owned()));
    entries
}
