//! Pair kerning, from a font's `GPOS` table or else from its older `kern` table.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, Tag};

/// Real fonts have far fewer features, lookups and subtables. A damaged one could have billions.
const MOST_TABLES: usize = 256;
const MOST_CACHED_PAIRS: usize = 1 << 16;

pub(super) struct Kerning {
    /// The lookup and the subtable of each of `GPOS`'s tables of pairs.
    subtables: Vec<[u16; 2]>,
    has_pairs: bool,
    cache: RefCell<FxHashMap<[u16; 2], i16>>,
}

impl Kerning {
    pub fn new(face: &Face) -> Self {
        let subtables = pair_subtables(face).unwrap_or_default();
        Self { has_pairs: !subtables.is_empty() || face.tables().kern.is_some(), subtables, cache: RefCell::default() }
    }

    /// In font units. `file` is the one that this was made from.
    pub fn between(&self, file: &[u8], pair: [u16; 2]) -> i16 {
        if !self.has_pairs {
            return 0;
        }
        let mut cache = self.cache.borrow_mut();
        if cache.len() == MOST_CACHED_PAIRS {
            cache.clear();
        }
        *cache.entry(pair).or_insert_with(|| self.read(file, pair.map(GlyphId)).unwrap_or(0))
    }

    fn read(&self, file: &[u8], [left, right]: [GlyphId; 2]) -> Option<i16> {
        let face = Face::parse(file, 0).ok()?;
        if self.subtables.is_empty() {
            let tables = face.tables().kern?.subtables.into_iter().take(MOST_TABLES);
            let mut tables = tables.filter(|table| table.horizontal && !table.has_cross_stream);
            return tables.find_map(|table| table.glyphs_kerning(left, right));
        }
        let lookups = face.tables().gpos?.lookups;
        // In each lookup the first subtable that has the pair decides, even if it gives 0.
        let in_lookup = |subtables: &[[u16; 2]]| {
            subtables.iter().find_map(|[lookup, subtable]| match lookups.get(*lookup)?.subtables.get(*subtable)? {
                PositioningSubtable::Pair(pairs) => adjustment(&pairs, left, right),
                _ => None,
            })
        };
        self.subtables.chunk_by(|a, b| a[0] == b[0]).filter_map(in_lookup).find(|amount| *amount != 0)
    }
}

fn pair_subtables(face: &Face) -> Option<Vec<[u16; 2]>> {
    let gpos = face.tables().gpos?;
    let features = gpos.features.into_iter().filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
    let lookups: BTreeSet<u16> = features.take(MOST_TABLES).flat_map(|feature| feature.lookup_indices).collect();
    let count = |lookup: u16| gpos.lookups.get(lookup).map_or(0, |lookup| lookup.subtables.len());
    let all = lookups.into_iter().flat_map(|lookup| (0..count(lookup)).map(move |subtable| [lookup, subtable]));
    Some(all.take(MOST_TABLES).collect())
}

fn adjustment(pairs: &PairAdjustment, left: GlyphId, right: GlyphId) -> Option<i16> {
    let covered = pairs.coverage().get(left)?;
    let (first, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(covered)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => matrix.get((classes.0.get(left), classes.1.get(right)))?,
    };
    Some(first.x_advance)
}
