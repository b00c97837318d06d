//! Tiled's two syntaxes, XML and JSON, read into one tree of elements with the names that its XML has.

mod element;
mod json;
mod xml;

use snout_sim::Result;

pub(super) use element::{Element, TextFile, color, flag, integer};

/// Reads a file whose root must be `expected`: a "map", a "tileset" or a "template".
pub(super) fn parse<'a>(file: &'a TextFile, expected: &str) -> Result<Element<'a>> {
    let root = match &*crate::pack::extension(&file.name) {
        "tmj" | "tsj" | "tj" | "json" => json::parse(file, expected)?,
        _ => xml::parse(file)?,
    };
    if root.name != expected {
        return Err(root.error(format!("expected a Tiled {expected}, not \"{:.40}\"", root.name)));
    }
    Ok(root)
}
