//! Reads `snout.d.luau`, which has one declaration or member to a line, and writes it out as Markdown.

use std::collections::BTreeSet;

use snout_script::API_DEFINITIONS;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sort {
    Function,
    #[default]
    Value,
    Type,
}

#[derive(Default)]
pub struct Item {
    pub sort: Sort,
    pub name: String,
    /// Its type, unless it is a table that is laid out over lines.
    pub signature: String,
    pub doc: String,
    pub members: Vec<Item>,
}

impl Item {
    /// The names of a table's members, leaving out indexers.
    pub fn keys(&self) -> BTreeSet<String> {
        let inline = self.signature.split([' ', '(']).filter_map(|word| word.strip_suffix(':'));
        let names = self.members.iter().map(|member| member.name.trim_start_matches("read ")).chain(inline);
        names.filter(|name| !name.starts_with('[')).map(str::to_owned).collect()
    }
}

pub fn items() -> Vec<Item> {
    let (mut items, mut doc) = (Vec::<Item>::new(), Vec::new());
    for line in API_DEFINITIONS.lines() {
        let text = line.trim();
        doc.extend(text.strip_prefix("--- "));
        if text.is_empty() || text.starts_with("--") || text == "}" {
            continue;
        }
        let split = |text: &'static str, at: &str| text.split_once(at).unwrap_or_else(|| panic!("can't read {line:?}"));
        let (sort, (name, signature)) = if let Some(rest) = text.strip_prefix("export type ") {
            (Sort::Type, split(rest, " = "))
        } else if let Some(rest) = text.strip_prefix("declare function ") {
            (Sort::Function, rest.split_at(split(rest, "(").0.len()))
        } else {
            (Sort::Value, split(text.trim_start_matches("declare ").trim_end_matches(','), ": "))
        };
        let doc = std::mem::take(&mut doc).join(" ");
        let item = Item { sort, name: name.into(), signature: signature.into(), doc, members: Vec::new() };
        if line.starts_with('\t') { items.last_mut().unwrap().members.push(item) } else { items.push(item) }
    }
    items
}

const INTRODUCTION: &str = "# API reference

<!-- Written by tests/api.rs from runtime/script/snout.d.luau. Edit that file, not this one. -->

Positions are in pixels with y down, times in seconds, and angles in radians. A type that ends in `?` may be nil or
left out, and `{ T }` is a list of `T`. [Tools](tools.md) shows how to get all this as completion in an editor.
";

pub fn markdown(items: &[Item]) -> String {
    let (types, globals): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| item.sort == Sort::Type);
    let (tables, globals): (Vec<&Item>, Vec<&Item>) = globals.into_iter().partition(|item| !item.members.is_empty());
    let links = |items: &[&Item]| {
        items
            .iter()
            .map(|item| format!("[{}](#{})", item.name, item.name.to_lowercase().replace(['<', '>'], "")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let mut blocks = vec![INTRODUCTION.trim_end().to_owned()];
    blocks.push(format!("Tables: {}.\n\nTypes: {}.", links(&tables), links(&types)));
    blocks.extend(["## Globals".to_owned(), table("", globals)]);
    for item in tables {
        blocks.extend([
            format!("## {}", item.name),
            item.doc.clone(),
            table(&format!("{}.", item.name), &item.members),
        ]);
    }
    blocks.push("## Types".to_owned());
    for item in types {
        let body = if item.members.is_empty() { format!("`{}`", item.signature) } else { table("", &item.members) };
        blocks.extend([format!("### `{}`", item.name), item.doc.clone(), body]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn table<'a>(prefix: &str, items: impl IntoIterator<Item = &'a Item>) -> String {
    let row = |item: &Item| {
        let (name, doc) = match item.name.strip_prefix("read ") {
            Some(name) => (name, format!("Read-only. {}", item.doc)),
            None => (&*item.name, item.doc.clone()),
        };
        let usage = format!("`{}`", usage(&format!("{prefix}{name}"), item));
        format!("\n| {} | {} |", usage.replace('|', "\\|"), doc.trim().replace('|', "\\|"))
    };
    "| name and type | meaning |\n|---|---|".to_owned() + &items.into_iter().map(row).collect::<String>()
}

/// Writes a function as it is called, and anything else with its type.
fn usage(name: &str, Item { sort, signature, .. }: &Item) -> String {
    // An optional function is a callback, which the game gives and doesn't call.
    let is_called = *sort == Sort::Function || (signature.contains(" -> ") && !signature.starts_with("(("));
    if !is_called {
        return format!("{name}: {}", signature.replace("...never", "..."));
    }
    let (parameters, results) = signature.rsplit_once(if *sort == Sort::Function { "): " } else { ") -> " }).unwrap();
    let results = if results == "()" { String::new() } else { format!(": {results}") };
    match parameters.strip_prefix("(self: ") {
        Some(rest) => format!(":{name}({}){results}", rest.split_once(", ").unwrap_or_default().1),
        None => format!("{name}{parameters}){results}"),
    }
}
