//! What each character of a text map stands for.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use snout_sim::controller::Placement;
use snout_sim::defs::{Builtin, Defs, Named, find};
use snout_sim::{DVec2, Error, FieldId, Result, TileId, Value};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::node::{Data, Node};
use crate::vm::Call;

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub tile: TileId,
    pub spawn: Option<Placement>,
}

pub(super) struct Legend(FxHashMap<String, Entry>);

/// A character as a reader sees it, in one spelling however an editor saved its accents.
pub(super) fn spelling(character: &str) -> Cow<'_, str> {
    if character.is_ascii() { character.into() } else { character.nfc().collect::<String>().into() }
}

impl Legend {
    pub fn read(call: Call, defs: &Defs, options: &Node) -> Result<Self> {
        let mut entries = FxHashMap::from_iter([(" ".to_owned(), Entry::default())]);
        for (character, node) in options.entries("legend")? {
            if character.graphemes(true).count() != 1 {
                return Err(node.error("a legend's key must be one character"));
            }
            entries.insert(spelling(character).into_owned(), entry(call, defs, node)?);
        }
        Ok(Self(entries))
    }

    pub fn get(&self, character: &str) -> Option<&Entry> {
        self.0.get(&*spelling(character))
    }

    pub fn unknown(&self, character: &str, col: usize, row: usize) -> Error {
        let mut known: Vec<&str> = self.0.keys().map(String::as_str).filter(|key| *key != " ").collect();
        known.sort_unstable();
        let known = if known.is_empty() { "nothing".to_owned() } else { known.join(" ") };
        Error::new(format!(
            "unknown map character {character:?} at row {row}, column {col} (counting from 0); the legend has {known}"
        ))
    }
}

fn entry(call: Call, defs: &Defs, node: &Node) -> Result<Entry> {
    let placement = |kind| Placement { kind, position: DVec2::ZERO, builtins: Vec::new(), fields: Vec::new() };
    if let Data::Text(_) = node.data {
        return node.resolve(|name| match (defs.tile(name), defs.kind(name)) {
            _ if name == " " => Ok(Entry::default()),
            (Ok(tile), _) => Ok(Entry { tile, spawn: None }),
            (_, Ok(kind)) => Ok(Entry { tile: TileId::EMPTY, spawn: Some(placement(kind)) }),
            _ => {
                let names = defs.tiles.iter().filter_map(Named::name).chain(defs.kinds.iter().filter_map(Named::name));
                Err(Error::unknown("tile or kind", name, names))
            }
        });
    }
    node.record(&["tile", "spawn", "fields"])?;
    let mut spawn = node.read("spawn", |kind| kind.resolve(|name| defs.kind(name)))?.map(placement);
    for (name, value) in node.entries("fields")? {
        let Some(spawn) = &mut spawn else { return Err(value.error("fields need a kind to \"spawn\"")) };
        if let Some(builtin) = Builtin::named(name) {
            spawn.builtins.push((builtin, value.number()?));
            continue;
        }
        let field = find("field", &defs.kinds[spawn.kind].fields, name).map_err(|error| value.blame(error))?;
        let value = match &value.data {
            Data::Opaque(value) => call.value_from(value)?,
            Data::Number(number) => Value::Number(*number),
            _ => unreachable!("fields are read as numbers or left opaque"),
        };
        spawn.fields.push((FieldId::new(field), value));
    }
    Ok(Entry { tile: node.read("tile", |tile| tile.resolve(|name| defs.tile(name)))?.unwrap_or_default(), spawn })
}
