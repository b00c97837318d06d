//! The one way that a game's files are read, wherever they are kept.
//!
//! A path is checked against the pack's own listing, part by part, so it can't leave the pack and its
//! letter case matters on every system. The pack remembers what each read gave, to tell when that changes.

mod manifest;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use snout_sim::{Error, Place, Result, bail};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

pub use manifest::{Manifest, Window};

/// Where a pack's files are kept. Paths are as [`Source::list`] spells them, joined by `/`.
pub trait Source {
    /// The names in a folder, which is `""` for the root. Whatever is not a folder holds none.
    fn list(&self, folder: &str) -> Vec<String>;

    /// Must refuse a file over [`crate::limits::FILE_BYTES`] without reading it whole.
    fn read(&self, path: &str) -> Result<Vec<u8>>;

    /// When a file was last written, if it is so large that reading it to compare would be slow.
    fn stamp(&self, _path: &str) -> Option<SystemTime> {
        None
    }

    /// The folder on disk to watch for changes, if the files can change.
    fn folder(&self) -> Option<&Path> {
        None
    }
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// `None` if it was missing, empty or unreadable.
    digest: Option<u64>,
    exists: bool,
    stamp: Option<SystemTime>,
    /// Two reads have differed, so whatever it holds now, something has used other contents.
    wavered: bool,
}

impl Seen {
    fn differs_from(self, other: Self) -> bool {
        self.wavered || (self.digest, self.exists) != (other.digest, other.exists)
    }
}

#[derive(Clone)]
pub struct Pack {
    source: Rc<dyn Source>,
    /// What messages put before its paths: nothing for the game, `name/` for a mod.
    prefix: String,
    /// Each file that has been asked for.
    seen: RefCell<FxHashMap<String, Seen>>,
    listings: RefCell<FxHashMap<String, Rc<[String]>>>,
    is_off: Cell<bool>,
    reads: Cell<u64>,
}

impl Pack {
    pub fn new(source: impl Source + 'static) -> Self {
        let (prefix, seen, listings, is_off, reads) = Default::default();
        Self { source: Rc::new(source), prefix, seen, listings, is_off, reads }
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
        format!("{}{path}", self.prefix)
    }

    /// The path of a file that [`Self::display`] named.
    pub fn path_of<'a>(&self, displayed: &'a str) -> Option<&'a str> {
        displayed.strip_prefix(&self.prefix)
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

    fn list(&self, folder: &str) -> Rc<[String]> {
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
        const MOST: usize = 100_000;
        const DEEPEST: usize = 16;
        let (mut files, mut pending, mut visited) = (Vec::new(), vec![(folder.to_owned(), 0)], 0);
        while let Some((path, depth)) = pending.pop().filter(|_| visited < MOST) {
            visited += 1;
            let names = self.list(&path);
            let visible = names.iter().filter(|name| !name.starts_with('.') && depth < DEEPEST);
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
        // A script could ask after new names without end.
        const MOST_REMEMBERED: usize = 100_000;
        if !found && self.count_in_use() < MOST_REMEMBERED {
            self.seen.borrow_mut().insert(path.to_owned(), Seen::default());
        }
        found
    }

    /// `path` must come from [`normalize`].
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let (bytes, seen) = self.look_at(path);
        self.reads.update(|count| count + 1);
        let mut all = self.seen.borrow_mut();
        let first = all.entry(path.to_owned()).or_insert(seen);
        first.wavered = first.differs_from(seen);
        bytes
    }

    pub fn reads(&self) -> u64 {
        self.reads.get()
    }

    fn look_at(&self, path: &str) -> (Result<Vec<u8>>, Seen) {
        let Some(located) = self.locate(path) else {
            return (Err(Error::new(format!("there is no file {}", self.display(path)))), Seen::default());
        };
        let stamp = self.source.stamp(&located);
        let bytes = self.source.read(&located).map_err(|error| error.within(self.display(path)));
        let digest = bytes.as_ref().ok().filter(|bytes| !bytes.is_empty()).map(|bytes| xxh3_64(bytes));
        (bytes, Seen { digest, exists: true, stamp, wavered: false })
    }

    /// Reads UTF-8, or whatever a byte order mark says.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let bytes = self.read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let Some(bad) = text.find('\0').or_else(|| text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed)) else {
            return Ok(text.into_owned());
        };
        Err(Error::new("this is not UTF-8 text; save the file as UTF-8").at(self.place(path, &text, bad)))
    }

    /// The line of a file that a byte of its text is on.
    pub fn place(&self, path: &str, text: &str, offset: usize) -> Place {
        let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32;
        Place { file: self.display(path).into(), line }
    }

    /// The files that would now read differently, which from here on count as seen.
    pub fn take_changes(&self) -> Vec<String> {
        self.listings.borrow_mut().clear();
        let mut seen = self.seen.borrow_mut();
        let mut changed = Vec::new();
        for (path, before) in seen.iter_mut() {
            if before.wavered || before.stamp.is_none() || before.stamp != self.source.stamp(path) {
                let now = self.look_at(path).1;
                changed.extend(before.differs_from(now).then(|| path.clone()));
                *before = now;
            }
        }
        changed.sort();
        changed
    }

    /// Whether a file was missing or empty when last seen, as it is for a moment while an editor saves it.
    pub fn is_blank(&self, path: &str) -> bool {
        self.seen.borrow().get(path).is_some_and(|seen| seen.digest.is_none())
    }

    /// The files that have been asked for, whether or not they are there. None ever leaves the list.
    pub fn files_in_use(&self) -> Vec<String> {
        self.seen.borrow().keys().cloned().collect()
    }

    pub fn count_in_use(&self) -> usize {
        self.seen.borrow().len()
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Where `path` leads from a folder of the pack, with no `.` or `..` left in it.
pub fn normalize(folder: &str, path: &str) -> Result<String> {
    if path.len() > 1024 {
        bail!("the path \"{path:.40}...\" is too long");
    }
    if path.starts_with(['/', '\\']) || path.contains(':') {
        bail!("\"{path}\" is an absolute path, and a pack can only use its own files");
    }
    if path.contains('\\') {
        bail!("\"{path}\" has a backslash; write \"{}\", which works on every system", path.replace('\\', "/"));
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_none() => {
                bail!("\"{path}\" leads out of the pack, which can only use its own files")
            }
            ".." => {}
            part => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// The folder that a path is in.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The error for a file that isn't there, which says so if only the letter case is wrong.
pub fn not_found(what: &str, name: &str, known: impl IntoIterator<Item = String>) -> Error {
    let known: Vec<String> = known.into_iter().collect();
    match known.iter().find(|other| other.to_lowercase() == name.to_lowercase()) {
        Some(right) => Error::new(format!("unknown {what} \"{name}\"; letter case matters, so write \"{right}\"")),
        None => Error::unknown(what, name, known),
    }
}
