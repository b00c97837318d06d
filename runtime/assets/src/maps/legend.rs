//! What each character of a text map stands for. A character is a grapheme cluster, in any Unicode normal form.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use snout_sim::controller::Placement;
use snout_sim::map::Cell;
use snout_sim::{Error, Result, TileId, bail};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Default)]
pub struct LegendEntry {
    pub tile: TileId,
    pub spawn: Option<Placement>,
}

pub struct Legend(FxHashMap<String, LegendEntry>);

/// Editors differ in whether they save an accent as a separate code point.
pub(super) fn normalized(character: &str) -> Cow<'_, str> {
    if character.is_ascii() { character.into() } else { character.nfc().collect::<String>().into() }
}

impl Default for Legend {
    /// A space is empty floor.
    fn default() -> Self {
        Self(FxHashMap::from_iter([(" ".to_owned(), LegendEntry::default())]))
    }
}

impl Legend {
    pub fn insert(&mut self, character: &str, entry: LegendEntry) -> Result<()> {
        if character.graphemes(true).count() != 1 {
            bail!("a legend's key must be one character");
        }
        self.0.insert(normalized(character).into_owned(), entry);
        Ok(())
    }

    pub(super) fn get(&self, character: &str) -> Option<&LegendEntry> {
        self.0.get(&*normalized(character))
    }

    pub(super) fn unknown(&self, character: &str, Cell { x: col, y: row }: Cell) -> Error {
        let mut known: Vec<&str> = self.0.keys().map(String::as_str).filter(|key| *key != " ").collect();
        known.sort_unstable();
        let known = if known.is_empty() { "nothing".to_owned() } else { known.join(" ") };
        Error::new(format!(
            "unknown map character {character:?} at row {row}, column {col} (counting from 0); the legend has {known}"
        ))
    }
}
