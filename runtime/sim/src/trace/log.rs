//! A list in the order of ticks, in which any tick's entries can be replaced.
//!
//! Later entries are kept until their own ticks run again, since a rewound game may jump forward to it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

#[derive(Clone)]
pub(super) struct TickLog<T> {
    /// Up to the tick of the last seek, oldest first.
    behind: VecDeque<(u32, T)>,
    ahead: VecDeque<(u32, T)>,
}

impl<T> Default for TickLog<T> {
    fn default() -> Self {
        Self { behind: VecDeque::new(), ahead: VecDeque::new() }
    }
}

impl<T> TickLog<T> {
    pub fn len(&self) -> usize {
        self.behind.len() + self.ahead.len()
    }

    fn seek(&mut self, tick: u32) {
        while let Some(entry) = self.behind.pop_back_if(|(at, _)| *at > tick) {
            self.ahead.push_front(entry);
        }
        while let Some(entry) = self.ahead.pop_front_if(|(at, _)| *at <= tick) {
            self.behind.push_back(entry);
        }
    }

    pub fn push(&mut self, tick: u32, item: T) {
        self.seek(tick);
        self.behind.push_back((tick, item));
    }

    /// The last item up to a tick, with its own tick.
    pub fn last_mut(&mut self, tick: u32) -> Option<&mut (u32, T)> {
        self.seek(tick);
        self.behind.back_mut()
    }

    /// Forgets what happened in one tick, and says how many items that was.
    pub fn erase(&mut self, tick: u32) -> usize {
        self.seek(tick);
        std::iter::from_fn(|| self.behind.pop_back_if(|(at, _)| *at == tick)).count()
    }

    /// Forgets the older half, and says how many items that was.
    pub fn halve(&mut self) -> usize {
        let count = self.len() / 2;
        let from_behind = count.min(self.behind.len());
        self.behind.drain(..from_behind);
        self.ahead.drain(..count - from_behind);
        self.behind.shrink_to_fit();
        self.ahead.shrink_to_fit();
        count
    }

    /// What had happened by the end of a tick, newest first.
    pub fn until(&self, tick: u32) -> impl Iterator<Item = &(u32, T)> {
        let parts = [&self.ahead, &self.behind].into_iter();
        parts.flat_map(move |part| part.range(..part.partition_point(|(at, _)| *at <= tick)).rev())
    }

    /// Newest first.
    pub fn during(&self, ticks: RangeInclusive<u32>) -> impl Iterator<Item = &(u32, T)> {
        self.until(*ticks.end()).take_while(move |(at, _)| at >= ticks.start())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_that_runs_again_replaces_only_itself() {
        let seen = |log: &TickLog<char>, tick| log.until(tick).map(|(_, letter)| *letter).collect::<String>();
        let mut log = TickLog::default();
        [(1, 'a'), (2, 'b'), (2, 'c'), (3, 'd'), (4, 'e')].into_iter().for_each(|(tick, it)| log.push(tick, it));
        assert_eq!(seen(&log, 2), "cba");
        assert_eq!(log.erase(2), 2);
        log.push(2, 'x');
        assert_eq!((seen(&log, 2), seen(&log, 4)), ("xa".into(), "edxa".into()));
        assert_eq!(log.halve(), 2);
        assert_eq!(seen(&log, 4), "ed");
    }
}
