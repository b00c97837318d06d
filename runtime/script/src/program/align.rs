//! Works out which item of an old list each item of a new one is. Equal items have equal tokens.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// What has become of an old item, with its new index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Removed,
    /// It may have been changed, but it is in order with all the others that are kept.
    Kept(usize),
    Moved(usize),
}

/// An old index and a new one. In a list of them, both ascend.
type Anchor = (usize, usize);

pub(crate) fn align(old: &[u32], new: &[u32]) -> Vec<Fate> {
    let (anchors, end) = (anchors(old, new), (old.len(), new.len()));
    let (mut fates, mut is_taken) = (vec![Fate::Removed; old.len()], vec![false; new.len()]);
    for &(from, to) in &anchors {
        (fates[from], is_taken[to]) = (Fate::Kept(to), true);
    }
    let new_indices = unique_indices(new);
    for (token, from) in unique_indices(old) {
        if let Some(&to) = new_indices.get(&token).filter(|to| !is_taken[**to]) {
            (fates[from], is_taken[to]) = (Fate::Moved(to), true);
        }
    }
    // What is left between two anchors has been changed in place.
    for (olds, news) in gaps(&anchors, end) {
        let mut free = news.filter(|to| !is_taken[*to]);
        for fate in fates[olds].iter_mut().filter(|fate| **fate == Fate::Removed) {
            *fate = free.next().map_or(Fate::Removed, Fate::Kept);
        }
    }
    fates
}

/// The equal items of a diff or, if that explains the change no better, those at the same index. A grid or a row of
/// counters is full of equal items, which a diff would slide about.
fn anchors(old: &[u32], new: &[u32]) -> Vec<Anchor> {
    let in_place = (0..old.len().min(new.len())).filter(|at| old[*at] == new[*at]).map(|at| (at, at)).collect();
    let equal_run = |op: DiffOp| match op {
        DiffOp::Equal { old_index, new_index, len } => (old_index..).zip(new_index..new_index + len),
        _ => (0..).zip(0..0),
    };
    let shifted = capture_diff_slices(Algorithm::Myers, old, new).into_iter().flat_map(equal_run).collect();
    let edits = |anchors: &Vec<Anchor>| -> usize {
        gaps(anchors, (old.len(), new.len())).map(|(olds, news)| olds.len().max(news.len())).sum()
    };
    std::cmp::min_by_key(in_place, shifted, edits)
}

/// The old and the new indices before each anchor, and after the last.
fn gaps(anchors: &[Anchor], end: Anchor) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let starts = [(0, 0)].into_iter().chain(anchors.iter().map(|(from, to)| (from + 1, to + 1)));
    starts.zip(anchors.iter().copied().chain([end])).map(|(start, end)| (start.0..end.0, start.1..end.1))
}

/// The index of each token that occurs once.
fn unique_indices(tokens: &[u32]) -> FxHashMap<u32, usize> {
    let mut indices = FxHashMap::default();
    for (index, token) in tokens.iter().enumerate() {
        indices.entry(*token).and_modify(|known| *known = None).or_insert(Some(index));
    }
    indices.into_iter().filter_map(|(token, index)| Some((token, index?))).collect()
}
