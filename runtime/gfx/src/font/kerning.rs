//! Pair kerning, from a font's `GPOS` table or else from its older `kern` table.

use std::cell::RefCell;
use std::collections::BTreeSet;

use read_fonts::TableProvider;
use read_fonts::model::Font;
use read_fonts::tables::gpos::{PairPos, PositionSubtables};
use read_fonts::tables::kern::SubtableKind;
use read_fonts::types::{GlyphId16, Tag};
use rustc_hash::FxHashMap;

/// Real fonts have far fewer features, lookups and subtables. A damaged one could have billions.
const MOST_TABLES: usize = 64;
const MOST_CACHED_PAIRS: usize = 1 << 16;

pub(super) struct Kerning {
    /// Those of `GPOS` that kern.
    lookups: Vec<u16>,
    pub has_pairs: bool,
    cache: RefCell<FxHashMap<[u16; 2], i32>>,
}

impl Kerning {
    pub fn new(font: &Font) -> Self {
        let lookups = kerning_lookups(font).unwrap_or_default();
        Self { has_pairs: !lookups.is_empty() || font.tables().kern().is_ok(), lookups, cache: RefCell::default() }
    }

    /// In font units. `font` is the one that this was made from.
    pub fn between(&self, font: &Font, pair: [u16; 2]) -> i32 {
        let mut cache = self.cache.borrow_mut();
        if cache.len() == MOST_CACHED_PAIRS {
            cache.clear();
        }
        let read = || match self.lookups[..] {
            [] => from_kern(font, pair.map(GlyphId16::new)),
            _ => from_gpos(font, &self.lookups, pair.map(GlyphId16::new)),
        };
        *cache.entry(pair).or_insert_with(|| read().unwrap_or(0))
    }
}

fn kerning_lookups(font: &Font) -> Option<Vec<u16>> {
    let list = font.tables().gpos().ok()?.feature_list().ok()?;
    let records = list.feature_records().iter().filter(|record| record.feature_tag() == Tag::new(b"kern"));
    let features = records.take(MOST_TABLES).filter_map(|record| record.feature(list.offset_data()).ok());
    let lookups: BTreeSet<u16> = features.flat_map(|it| it.lookup_list_indices()).map(|index| index.get()).collect();
    Some(lookups.into_iter().take(MOST_TABLES).collect())
}

fn from_kern(font: &Font, [left, right]: [GlyphId16; 2]) -> Option<i32> {
    let tables = font.tables().kern().ok()?.subtables().take(MOST_TABLES).flatten();
    tables.filter(|table| table.is_horizontal() && !table.is_cross_stream()).find_map(|table| match table.kind() {
        Ok(SubtableKind::Format0(pairs)) => pairs.kerning(left.into(), right.into()),
        _ => None,
    })
}

fn from_gpos(font: &Font, lookups: &[u16], pair: [GlyphId16; 2]) -> Option<i32> {
    let list = font.tables().gpos().ok()?.lookup_list().ok()?;
    // In each lookup the first subtable that has the pair decides, even if it gives 0.
    let in_lookup = |index: &u16| match list.lookups().get(usize::from(*index)).ok()?.subtables().ok()? {
        PositionSubtables::Pair(tables) => {
            tables.iter().take(MOST_TABLES).flatten().find_map(|it| adjustment(&it, pair))
        }
        _ => None,
    };
    lookups.iter().filter_map(in_lookup).find(|amount| *amount != 0).map(i32::from)
}

fn adjustment(table: &PairPos, [left, right]: [GlyphId16; 2]) -> Option<i16> {
    let advance = match table {
        PairPos::Format1(table) => {
            let pairs = table.pair_sets().get(table.coverage().ok()?.get(left)? as usize).ok()?;
            pairs.find_pair_value_record(right)?.value_record1().x_advance()
        }
        PairPos::Format2(table) => {
            table.coverage().ok()?.get(left)?;
            let classes = [table.class_def1().ok()?.get(left), table.class_def2().ok()?.get(right)];
            table.value_record_refs(classes[0].try_into().ok()?, classes[1].try_into().ok()?)?[0].x_advance()
        }
        // These are for fonts of more than 65,535 glyphs.
        _ => return None,
    };
    Some(advance.unwrap_or(0))
}
