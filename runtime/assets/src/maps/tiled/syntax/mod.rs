//! Tiled's two syntaxes, XML and JSON, read into one tree of elements with the names that its XML has.

mod element;
mod json;
mod xml;

use snout_sim::Result;

pub(super) use element::{Element, TextFile, color, flag, integer};

/// Reads a file whose root must be `expected`: a "map", a "tileset", a "template" or a "project".
pub(super) fn parse<'a>(file: &'a TextFile, expected: &str) -> Result<Element<'a>> {
    let is_json = file.text.trim_ascii_start().starts_with(['{', '[']);
    let root = if is_json { json::parse(file, expected)? } else { xml::parse(file)? };
    if root.name != expected {
        return Err(root.error(format!("expected a Tiled {expected}, not \"{:.40}\"", root.name)));
    }
    Ok(root)
}
