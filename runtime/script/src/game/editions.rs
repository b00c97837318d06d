//! Which files differ from those that the running code came from.
//!
//! Each good save makes a new edition. A rewind can bring an old one back, and then the files of all the later
//! ones differ too.

use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Editions {
    pub running: u32,
    newest: u32,
    /// The last edition in which each file changed.
    changed_in: BTreeMap<String, u32>,
    /// The files that have changed since the newest edition, in order.
    unloaded: Vec<String>,
}

impl Editions {
    /// For a restart.
    pub fn after(earlier: &Self) -> Self {
        Self { running: earlier.newest + 1, newest: earlier.newest + 1, ..Self::default() }
    }

    pub fn note_changes(&mut self, paths: &[String]) {
        self.unloaded.extend_from_slice(paths);
        self.unloaded.sort();
        self.unloaded.dedup();
    }

    pub fn unloaded(&self) -> &[String] {
        &self.unloaded
    }

    pub fn is_outdated(&self) -> bool {
        self.running < self.newest
    }

    /// What a reload has to read again.
    pub fn stale_files(&self) -> Vec<String> {
        let is_stale = |(path, edition): &(&String, &u32)| **edition > self.running && !self.unloaded.contains(path);
        let later = self.changed_in.iter().filter(is_stale).map(|(path, _)| path);
        later.chain(&self.unloaded).cloned().collect()
    }

    pub fn note_reload(&mut self) {
        self.newest += u32::from(!self.unloaded.is_empty());
        self.changed_in.extend(self.unloaded.drain(..).map(|path| (path, self.newest)));
        self.running = self.newest;
    }
}
