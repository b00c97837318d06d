//! The open list of a search, as a radix heap: a priority queue whose least key never goes down.
//!
//! Equal keys come out newest first, so A* follows one of many equally good paths to its end before it tries another.

use glam::IVec2;

#[derive(Clone, Copy)]
struct Entry {
    /// The bits of a positive number, which sort as the number does.
    key: u64,
    node: IVec2,
}

pub(super) struct Frontier {
    /// Entries by the highest bit in which their key differs from `least`. The first holds those that equal it.
    buckets: [Vec<Entry>; 64],
    /// A bit for each bucket that may hold any.
    occupied: u64,
    least: u64,
}

impl Default for Frontier {
    fn default() -> Self {
        Self { buckets: [const { Vec::new() }; 64], occupied: 0, least: 0 }
    }
}

impl Frontier {
    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.occupied, self.least) = (0, 0);
    }

    pub fn bytes(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.capacity() * size_of::<Entry>()).sum()
    }

    /// A key that rounding has put below the least counts as equal to it.
    #[inline(always)]
    pub fn push(&mut self, key: f64, node: IVec2) {
        self.insert(Entry { key: key.to_bits().max(self.least), node });
    }

    #[inline(always)]
    fn insert(&mut self, entry: Entry) {
        let bucket = (u64::BITS - (entry.key ^ self.least).leading_zeros()) as usize;
        self.buckets[bucket].push(entry);
        self.occupied |= 1 << bucket;
    }

    /// Takes a node with the least key, unless that is above `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: f64) -> Option<IVec2> {
        if self.buckets[0].is_empty() {
            self.advance();
        }
        let is_within = self.least <= limit.to_bits();
        self.buckets[0].pop_if(|_| is_within).map(|entry| entry.node)
    }

    /// Moves on to the next key, whose bucket spreads over those below it.
    fn advance(&mut self) {
        let next = (self.occupied & !1).trailing_zeros() as usize;
        let Some(mut entries) = self.buckets.get_mut(next).map(std::mem::take) else { return };
        self.occupied &= !(1 << next);
        self.least = entries.iter().map(|entry| entry.key).min().unwrap_or(self.least);
        entries.drain(..).for_each(|entry| self.insert(entry));
        self.buckets[next] = entries;
    }
}
