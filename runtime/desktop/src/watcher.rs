//! The file watcher: reports, debounced, that a pack's files may have changed.
//!
//! It watches folders, since editors replace files, and only those that the game reads from. The pack
//! then compares contents, to find what really changed. If the system refuses a watch, it says so, and polls.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKind, RecommendedWatcher, RecursiveMode};
use snout_script::Pack;
use snout_tools::session::FileWatcher;

/// Long enough for one save of several files to finish.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// A file that is written continuously, such as a log, must not put reloads off for ever.
const MAX_DELAY: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct Watcher<W = RecommendedWatcher> {
    /// `None` if the system has none to give.
    watcher: Option<W>,
    /// When each event came, and its paths.
    events: Receiver<(Instant, notify::Result<Vec<PathBuf>>)>,
    folders: BTreeSet<PathBuf>,
    /// How many files the game had asked for when the folders were chosen.
    files: usize,
    examined: HashSet<PathBuf>,
    /// The first and the last event that have not been reported.
    burst: Option<(Instant, Instant)>,
    /// When to look at the files next, once events can't be relied on.
    next_poll: Option<Instant>,
    notice: Option<String>,
}

impl<W: notify::Watcher> Watcher<W> {
    pub fn new(packs: &[Pack]) -> Self {
        let (sender, events) = channel();
        let handler = move |event: notify::Result<notify::Event>| match event {
            // On Linux, reading a file is an event too.
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            event => _ = sender.send((Instant::now(), event.map(|event| event.paths))),
        };
        // A link may lead out of the pack, to any number of folders.
        let watcher = W::new(handler, Config::default().with_follow_symlinks(false));
        let (folders, files, examined, burst, next_poll, notice) = Default::default();
        let mut this = Self { watcher: None, events, folders, files, examined, burst, next_poll, notice };
        this.watcher = watcher.map_err(|error| this.fall_back(&error)).ok();
        packs.iter().filter_map(Pack::folder).for_each(|root| _ = this.watch(root, RecursiveMode::NonRecursive));
        this.watch_folders(packs);
        this
    }

    /// Returns whether it is watched.
    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        let result = self.watcher.as_mut().map(|watcher| watcher.watch(folder, mode));
        result.is_some_and(|result| result.map_err(|error| self.fall_back(&error)).is_ok())
    }

    fn fall_back(&mut self, error: &notify::Error) {
        let cause = match &error.kind {
            // It was removed just now, and its parent's watch will tell if it returns.
            ErrorKind::PathNotFound => return,
            ErrorKind::MaxFilesWatch if cfg!(target_os = "linux") => {
                "the system's limit on watched files is reached (raise fs.inotify.max_user_watches)".to_owned()
            }
            _ => format!("the system can't watch the game's files ({error})"),
        };
        if self.next_poll.is_none() {
            self.next_poll = Some(Instant::now());
            self.notice = Some(format!("{cause}; saves will take up to half a second to reload"));
        }
    }

    /// Watches the folders of the files that it has not yet looked at.
    fn watch_folders(&mut self, packs: &[Pack]) {
        self.files = count_in_use(packs);
        for (pack, root) in packs.iter().filter_map(|pack| Some((pack, pack.folder()?))) {
            let names = pack.files_in_use().into_iter().chain(["scripts", "assets"].map(String::from));
            let paths = names.map(|name| root.join(name)).filter(|path| self.examined.insert(path.clone()));
            for folder in top_folders(root, paths) {
                if !self.folders.contains(&folder) && self.watch(&folder, RecursiveMode::Recursive) {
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

impl<W: notify::Watcher> FileWatcher for Watcher<W> {
    fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    fn folders(&self) -> Vec<PathBuf> {
        self.folders.iter().cloned().collect()
    }

    fn has_settled(&mut self, packs: &[Pack]) -> bool {
        while let Ok((time, paths)) = self.events.try_recv() {
            // An error may mean that events were lost.
            self.note(time);
            let paths = paths.map_err(|error| self.fall_back(&error)).unwrap_or_default();
            // A folder that has been replaced needs a new watch.
            for folder in paths.iter().filter(|path| self.folders.remove(*path)) {
                self.watcher.iter_mut().for_each(|watcher| _ = watcher.unwatch(folder));
            }
        }
        if let Some(time) = self.next_poll.filter(|time| *time <= Instant::now()) {
            self.note(time);
            self.next_poll = Some(Instant::now() + POLL_INTERVAL);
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
