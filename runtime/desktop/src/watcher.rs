//! The file watcher: reports, debounced, that a pack's files may have changed.
//!
//! It watches folders, since editors replace files, and only those that the game reads from. The pack
//! then compares contents, to find what really changed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use snout_script::Pack;
use snout_tools::session::FileWatcher;

/// Long enough for one save of several files to finish.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// A file that is written continuously, such as a log, must not put reloads off for ever.
const MAX_DELAY: Duration = Duration::from_millis(500);

pub struct Watcher {
    watcher: RecommendedWatcher,
    /// When each event came, and its paths.
    events: Receiver<(Instant, Vec<PathBuf>)>,
    folders: BTreeSet<PathBuf>,
    /// How many files the game had asked for when the folders were chosen.
    files: usize,
    examined: HashSet<PathBuf>,
    /// The first and the last event that have not been reported.
    burst: Option<(Instant, Instant)>,
}

impl Watcher {
    pub fn new(packs: &[Pack]) -> notify::Result<Self> {
        let (sender, events) = channel();
        let handler = move |event: notify::Result<notify::Event>| match event {
            // On Linux, reading a file is an event too.
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            // An error may mean that events were lost.
            event => _ = sender.send((Instant::now(), event.map(|event| event.paths).unwrap_or_default())),
        };
        // A link may lead out of the pack, to any number of folders.
        let mut watcher = RecommendedWatcher::new(handler, Config::default().with_follow_symlinks(false))?;
        packs.iter().filter_map(Pack::folder).try_for_each(|root| watcher.watch(root, RecursiveMode::NonRecursive))?;
        let mut this =
            Self { watcher, events, folders: BTreeSet::new(), files: 0, examined: HashSet::new(), burst: None };
        this.watch_folders(packs);
        Ok(this)
    }

    /// Watches the folders of the files that it has not yet looked at.
    fn watch_folders(&mut self, packs: &[Pack]) {
        self.files = count_in_use(packs);
        for (pack, root) in packs.iter().filter_map(|pack| Some((pack, pack.folder()?))) {
            let names = pack.files_in_use().into_iter().chain(["scripts", "assets"].map(String::from));
            let paths = names.map(|name| root.join(name)).filter(|path| self.examined.insert(path.clone()));
            for folder in top_folders(root, paths) {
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
}

impl FileWatcher for Watcher {
    fn folders(&self) -> Vec<PathBuf> {
        self.folders.iter().cloned().collect()
    }

    fn has_settled(&mut self, packs: &[Pack]) -> bool {
        while let Ok((time, paths)) = self.events.try_recv() {
            self.note(time);
            // A folder that has been replaced needs a new watch.
            for folder in paths.iter().filter(|path| self.folders.remove(*path)) {
                _ = self.watcher.unwatch(folder);
            }
        }
        let settled = self.burst.take_if(|(first, last)| last.elapsed() >= DEBOUNCE || first.elapsed() >= MAX_DELAY);
        if settled.is_some() {
            // Folders and links may have come and gone.
            self.examined.clear();
        }
        if settled.is_some() || self.files != count_in_use(packs) {
            self.watch_folders(packs);
        }
        settled.is_some()
    }
}

/// The folders at the top of a pack that hold some files, or what those are links to.
fn top_folders(root: &Path, files: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let paths = files.flat_map(|path| [path.canonicalize().ok(), Some(path)]).flatten();
    let tops: BTreeSet<PathBuf> =
        paths.filter_map(|path| Some(root.join(path.strip_prefix(root).ok()?.iter().next()?))).collect();
    tops.into_iter().filter(|top| top.is_dir() && !top.is_symlink()).collect()
}

fn count_in_use(packs: &[Pack]) -> usize {
    packs.iter().map(Pack::count_in_use).sum()
}
