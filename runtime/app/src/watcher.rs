//! Says when a pack's files may have changed and have been still for a moment.
//!
//! It watches folders, since editors replace files, and only those that the game reads from. Whether
//! anything really changed is for the pack to say, by comparing contents.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use snout_script::Pack;

/// Long enough for one save of several files to finish.
const QUIET: Duration = Duration::from_millis(20);
/// A file that is written without end, such as a log, must not put reloads off for ever.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub struct Watcher {
    watcher: RecommendedWatcher,
    /// When each event came, and its paths.
    events: Receiver<(Instant, Vec<PathBuf>)>,
    folders: BTreeSet<PathBuf>,
    /// The first and the last event that have not been reported.
    burst: Option<(Instant, Instant)>,
}

impl Watcher {
    pub fn new(packs: &[Pack]) -> notify::Result<Self> {
        let (sender, events) = channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            // On Linux, reading a file is an event too.
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            // An error may mean that events were lost.
            event => _ = sender.send((Instant::now(), event.map(|event| event.paths).unwrap_or_default())),
        })?;
        packs.iter().filter_map(Pack::folder).try_for_each(|root| watcher.watch(root, RecursiveMode::NonRecursive))?;
        let mut this = Self { watcher, events, folders: BTreeSet::new(), burst: None };
        this.watch_folders(packs);
        Ok(this)
    }

    /// The folders that are watched with all that is under them.
    pub fn folders(&self) -> &BTreeSet<PathBuf> {
        &self.folders
    }

    pub fn watch_folders(&mut self, packs: &[Pack]) {
        for (pack, root) in packs.iter().filter_map(|pack| Some((pack, pack.folder()?))) {
            let names = pack.folders_in_use().into_iter().chain(["scripts", "assets"].map(String::from));
            for folder in names.map(|name| root.join(name)) {
                if !self.folders.contains(&folder) && self.watcher.watch(&folder, RecursiveMode::Recursive).is_ok() {
                    self.folders.insert(folder);
                    // It may have changed before the watch began.
                    self.note(Instant::now());
                }
            }
        }
    }

    fn note(&mut self, time: Instant) {
        self.burst = Some((self.burst.map_or(time, |(first, _)| first), time));
    }

    /// Whether a burst of events has ended since this last said so.
    pub fn has_settled(&mut self, packs: &[Pack]) -> bool {
        while let Ok((time, paths)) = self.events.try_recv() {
            self.note(time);
            // A folder that has been replaced needs a new watch.
            for folder in paths.iter().filter(|path| self.folders.remove(*path)) {
                _ = self.watcher.unwatch(folder);
            }
        }
        if self.burst.is_some() {
            self.watch_folders(packs);
        }
        self.burst.take_if(|(first, last)| last.elapsed() >= QUIET || first.elapsed() >= LONGEST_WAIT).is_some()
    }
}
