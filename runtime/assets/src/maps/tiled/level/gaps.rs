//! What a map asks for and the game can't give it. The map loads without those parts, and its maker is warned.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use snout_sim::defs::{Defs, Named, find};
use snout_sim::{Error, KindId};

use crate::maps::tiled::document::Document;

/// Finding the nearest name, and the line, takes time for each.
const MOST_LISTED: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    Class(String),
    Field(KindId, String),
    /// A property that isn't a number, for a field that the kind reads as one.
    Amount(KindId, String),
    /// The same, for a built-in field.
    Builtin(String),
    /// A tileset's index, and an id that it lacks.
    Tile(usize, u32),
}

impl Gap {
    /// Whether the scripts have defined it since.
    pub fn is_filled(&self, defs: &Defs) -> bool {
        match self {
            Self::Class(name) => class_names(defs).any(|known| known == name),
            Self::Field(kind, name) => defs.kinds[*kind].fields.iter().any(|field| field.name() == Some(name)),
            Self::Amount(kind, name) => {
                let fields = &defs.kinds[*kind].fields;
                find("field", fields, name).is_ok_and(|field| !fields[field].is_amount)
            }
            Self::Builtin(_) | Self::Tile(..) => false,
        }
    }

    fn describe(&self, document: &Document, defs: &Defs) -> String {
        let hint = |nearest: Option<String>| nearest.map(|it| format!("; did you mean \"{it}\"?")).unwrap_or_default();
        match self {
            Self::Class(name) => {
                format!("no tile or kind is named \"{name:.200}\"{}", hint(Error::nearest(name, class_names(defs))))
            }
            Self::Field(kind, name) => {
                let kind = &defs.kinds[*kind];
                let nearest = Error::nearest(name, kind.fields.iter().filter_map(Named::name));
                format!("\"{}\" has no field \"{name:.200}\"{}", kind.name, hint(nearest))
            }
            Self::Amount(kind, name) => {
                let kind = &defs.kinds[*kind].name;
                format!("\"{kind}\" reads \"{name}\" as a number, and the property is not one, so it was left alone")
            }
            Self::Builtin(name) => {
                format!("\"{name}\" is built in, and takes a number up to 1e9, so it was left alone")
            }
            Self::Tile(tileset, id) => {
                format!(
                    "the tileset \"{:.200}\" has no tile {id}, so it is not drawn",
                    document.tilesets[*tileset].name
                )
            }
        }
    }
}

fn class_names(defs: &Defs) -> impl Iterator<Item = &str> {
    defs.tiles.iter().filter_map(Named::name).chain(defs.kinds.iter().filter_map(Named::name))
}

#[derive(Default)]
pub(super) struct Gaps {
    /// Where the layer or the object that is being read is in the map's file.
    pub offset: Cell<usize>,
    /// Each with the offset at which it was first met.
    found: RefCell<BTreeMap<Gap, usize>>,
}

impl Gaps {
    pub fn add(&self, gap: Gap) {
        self.found.borrow_mut().entry(gap).or_insert(self.offset.get());
    }

    /// The gaps in the file's order, with a warning for each.
    pub fn finish(self, document: &Document, defs: &Defs) -> (Vec<Gap>, Vec<Error>) {
        let mut found = Vec::from_iter(self.found.into_inner());
        found.sort_by_key(|(_, offset)| *offset);
        let warn = |offset: usize, message: String| document.locate(offset, Error::new(message));
        let listed = found.iter().take(MOST_LISTED).map(|(gap, offset)| warn(*offset, gap.describe(document, defs)));
        let more = found.get(MOST_LISTED).map(|(_, at)| warn(*at, format!("and {} more", found.len() - MOST_LISTED)));
        let warnings = listed.chain(more).collect();
        (found.into_iter().map(|(gap, _)| gap).collect(), warnings)
    }
}
