//! The one way that a game's files are read, wherever they are kept.
//!
//! A path is checked against the pack's own listing, part by part, so it can't leave the pack and its
//! letter case matters on every system. The pack remembers what each read gave, to tell when that changes.

mod archive;
mod contents;
mod manifest;
mod path;
mod script;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use snout_sim::{Error, Place, Result};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

pub use archive::{ZIP_BYTES, check_zip_size, is_packed};
pub use contents::ROOTS;
pub use manifest::{Manifest, Window};
pub use path::{extension, normalize, not_found, parent};
pub(crate) use path::{join, normalize_into};

/// Where a pack's files are kept. Paths are as [`Source::list`] spells them, joined by `/`.
pub trait Source {
    /// The names in a folder, which is `""` for the root. Whatever is not a folder holds none.
    fn list(&self, folder: &str) -> Vec<String>;

    /// Must refuse a file over [`crate::limits::FILE_BYTES`] without reading it whole.
    fn read(&self, path: &str) -> Result<Vec<u8>>;

    /// Whether a path that lists no names is a folder all the same.
    fn is_folder(&self, _path: &str) -> bool {
        false
    }

    /// When a file was last written, if it is so large that reading it to compare would be slow.
    fn stamp(&self, _path: &str) -> Option<SystemTime> {
        None
    }

    /// The folder on disk to watch for changes, if the files can change.
    fn folder(&self) -> Option<&Path> {
        None
    }
}

/// A file as it was when last read.
#[derive(Clone, Copy, Default)]
struct FileState {
    /// `None` if it was missing, empty or unreadable.
    hash: Option<u64>,
    exists: bool,
    stamp: Option<SystemTime>,
    /// If so, the game has used other contents than it holds now, whatever those are.
    changed_between_reads: bool,
}

impl FileState {
    fn differs_from(self, other: Self) -> bool {
        self.changed_between_reads || (self.hash, self.exists) != (other.hash, other.exists)
    }
}

#[derive(Clone)]
pub struct Pack {
    source: Rc<dyn Source>,
    /// What messages put before its paths: nothing for the game, `name/` for a mod.
    prefix: String,
    /// What messages call `scripts/main.lua`, if that is not its real name.
    main_name: Option<String>,
    /// Each file that has been asked for.
    seen: RefCell<BTreeMap<String, FileState>>,
    listings: RefCell<FxHashMap<String, Rc<[String]>>>,
    is_off: Cell<bool>,
    reads: Cell<u64>,
    can_read_tests: bool,
}

impl Pack {
    pub fn new(source: impl Source + 'static) -> Self {
        let (prefix, main_name, seen, listings, is_off, reads, can_read_tests) = Default::default();
        Self { source: Rc::new(source), prefix, main_name, seen, listings, is_off, reads, can_read_tests }
    }

    /// Makes messages tell this pack's files from the game's.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self { prefix: format!("{label}/"), ..self }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.source.folder()
    }

    /// A file's name in messages.
    pub fn display(&self, path: &str) -> String {
        let name = self.main_name.as_deref().filter(|_| path == script::MAIN).unwrap_or(path);
        format!("{}{name}", self.prefix)
    }

    /// The path of a file that [`Self::display`] named.
    pub fn path_of<'a>(&self, displayed: &'a str) -> Option<&'a str> {
        let name = displayed.strip_prefix(&self.prefix)?;
        Some(if self.main_name.as_deref() == Some(name) { script::MAIN } else { name })
    }

    /// Makes the pack read as empty, so that the next reload takes all that it gave out of the game.
    pub fn switch_off(&self) {
        self.is_off.set(true);
        self.listings.borrow_mut().clear();
        self.seen.borrow_mut().values_mut().for_each(|seen| seen.stamp = None);
    }

    pub fn is_off(&self) -> bool {
        self.is_off.get()
    }

    pub(crate) fn list(&self, folder: &str) -> Rc<[String]> {
        if self.is_off() {
            return Rc::default();
        }
        let mut listings = self.listings.borrow_mut();
        Rc::clone(listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut names = self.source.list(folder);
            names.sort_unstable();
            names.into()
        }))
    }

    /// The paths of the files under a folder, in order, leaving out hidden ones.
    pub fn files(&self, folder: &str) -> Vec<String> {
        // Links can make a folder contain itself.
        const MAX_ENTRIES: usize = 100_000;
        let (mut files, mut pending, mut visited) = (Vec::new(), vec![(folder.to_owned(), 0)], 0);
        while let Some((path, depth)) = pending.pop().filter(|_| visited < MAX_ENTRIES) {
            visited += 1;
            let names = self.list(&path);
            let visible = names.iter().filter(|name| !name.starts_with('.') && depth < contents::MAX_DEPTH);
            pending.extend(visible.map(|name| (join(&path, name), depth + 1)));
            files.extend((names.is_empty() && depth > 0).then_some(path));
        }
        files.sort();
        files
    }

    /// The source's own spelling of a path. macOS stores accents as separate characters.
    fn locate(&self, path: &str) -> Option<String> {
        path.split('/').try_fold(String::new(), |folder, part| {
            let names = self.list(&folder);
            let same = |name: &&String| !name.is_ascii() && name.nfc().eq(part.nfc());
            let exact = names.binary_search_by(|name| name.as_str().cmp(part)).ok().map(|index| &names[index]);
            exact.or_else(|| names.iter().find(same)).map(|name| join(&folder, name))
        })
    }

    /// Whether there is such a file. If there comes to be one, that counts as a change.
    pub fn has(&self, path: &str) -> bool {
        let found = self.locate(path).is_some();
        // A script could ask for new names without end.
        const MAX_REMEMBERED: usize = 100_000;
        if !found && self.count_in_use() < MAX_REMEMBERED {
            self.seen.borrow_mut().insert(path.to_owned(), FileState::default());
        }
        found
    }

    /// `path` must come from [`normalize`].
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.check_readable(path)?;
        let (bytes, seen) = self.read_with_state(path);
        self.reads.update(|count| count + 1);
        let mut all = self.seen.borrow_mut();
        let first = all.entry(path.to_owned()).or_insert(seen);
        first.changed_between_reads = first.differs_from(seen);
        bytes
    }

    pub fn reads(&self) -> u64 {
        self.reads.get()
    }

    fn read_with_state(&self, path: &str) -> (Result<Vec<u8>>, FileState) {
        let Some(located) = self.locate(path) else {
            return (Err(Error::new(format!("there is no file {}", self.display(path)))), FileState::default());
        };
        let stamp = self.source.stamp(&located);
        let bytes = self.source.read(&located).map_err(|error| error.within(self.display(path)));
        let hash = bytes.as_ref().ok().filter(|bytes| !bytes.is_empty()).map(|bytes| xxh3_64(bytes));
        (bytes, FileState { hash, exists: true, stamp, changed_between_reads: false })
    }

    /// Reads UTF-8, or whatever a byte order mark says. Every line end becomes LF.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let bytes = self.read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let Some(bad) = text.find('\0').or_else(|| text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed)) else {
            return Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() });
        };
        Err(Error::new("this is not UTF-8 text; save the file as UTF-8").at(self.place(path, &text, bad)))
    }

    /// The line of a file that a byte of its text is on.
    pub fn place(&self, path: &str, text: &str, offset: usize) -> Place {
        Place { file: self.display(path).into(), line: line_at(text, offset) }
    }

    /// The files that have changed since they were read or since the last call, in order.
    pub fn take_changes(&self) -> Vec<String> {
        self.listings.borrow_mut().clear();
        let mut seen = self.seen.borrow_mut();
        let mut changed = Vec::new();
        for (path, before) in seen.iter_mut() {
            if before.changed_between_reads || before.stamp.is_none() || before.stamp != self.source.stamp(path) {
                let now = self.read_with_state(path).1;
                changed.extend(before.differs_from(now).then(|| path.clone()));
                *before = now;
            }
        }
        changed
    }

    /// Whether a file was missing or empty when last seen, as it is for a moment while an editor saves it.
    pub fn is_blank(&self, path: &str) -> bool {
        self.seen.borrow().get(path).is_some_and(|seen| seen.hash.is_none())
    }

    /// The files that have been asked for, whether or not they are there. None ever leaves the list.
    pub fn files_in_use(&self) -> Vec<String> {
        self.seen.borrow().keys().cloned().collect()
    }

    pub fn count_in_use(&self) -> usize {
        self.seen.borrow().len()
    }
}

/// The line, from 1, that a byte of a text is on.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32
}
