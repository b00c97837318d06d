//! One pack's saved data, and its file.
//!
//! The file is lines of JSON: a header, then `[key, value]` for each key. It is only ever replaced by
//! renaming a complete one over it, and never if what it held couldn't be read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use snout_sim::{Result, bail};
use xxhash_rust::xxh3::Xxh3;

use super::MOST_BYTES;

const FORMAT: u64 = 1;
/// Leaves room for the header, and for line ends.
const MOST_FILE_BYTES: u64 = 2 * MOST_BYTES as u64;

/// The line for each key, by the key's JSON.
pub(super) type Lines = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Store {
    /// Its file's, without the ending.
    pub name: String,
    /// `None` keeps the data in memory.
    path: Option<PathBuf>,
    /// What it starts with in place of a file, as [`Self::first_read`] gave it.
    given: Option<String>,
    /// The data as it was loaded, and as it is. Both are `None` until it is first needed.
    first: Option<Rc<Lines>>,
    lines: Option<Rc<Lines>>,
    bytes: usize,
    has_changed: bool,
    /// So that a full disk is reported once, and not at every tick.
    is_failing: bool,
    notices: Vec<String>,
}

enum Contents {
    Sound(Lines),
    Damaged,
    Newer(u64),
}

impl Store {
    pub fn new(name: String, folder: Option<&Path>, given: Option<String>) -> Self {
        Self { path: folder.map(|folder| folder.join(format!("{name}.save"))), name, given, ..Self::default() }
    }

    /// The data as it was loaded, if it has been, as a JSON list of its lines.
    pub fn first_read(&self) -> Option<String> {
        let lines: Vec<&str> = self.first.as_ref()?.values().map(String::as_str).collect();
        Some(format!("[{}]", lines.join(",")))
    }

    pub fn snapshot(&self) -> (Option<Rc<Lines>>, usize) {
        (self.lines.clone(), self.bytes)
    }

    /// The file has been written since it was loaded, so it can't be loaded again.
    pub fn restore(&mut self, lines: Option<&Rc<Lines>>) {
        if let Some(lines) = lines.or(self.first.as_ref()).filter(|lines| Some(*lines) != self.lines.as_ref()) {
            (self.bytes, self.has_changed) = (size_of_lines(lines), true);
            self.lines = Some(Rc::clone(lines));
        }
    }

    pub fn get(&mut self, key: &Json) -> Json {
        self.lines().get(&key.to_string()).and_then(|line| parse_line(line)).unwrap_or_default().1
    }

    pub fn set(&mut self, key: &Json, value: &Json) -> Result<()> {
        let name = key.to_string();
        let line = (!value.is_null()).then(|| format!("[{name},{value}]"));
        let old = self.lines().get(&name);
        if old == line.as_ref() {
            return Ok(());
        }
        let freed = old.map_or(0, String::len);
        let bytes = self.bytes - freed + line.as_ref().map_or(0, String::len);
        if bytes > MOST_BYTES.max(self.bytes) {
            bail!("can't save {name:.40}: the limit for saved data is {} MiB", MOST_BYTES >> 20);
        }
        match line {
            Some(line) => Rc::make_mut(self.lines()).insert(name, line),
            None => Rc::make_mut(self.lines()).remove(&name),
        };
        (self.bytes, self.has_changed) = (bytes, true);
        Ok(())
    }

    pub fn write_changes(&mut self) {
        let (true, Some(path), Some(lines)) = (self.has_changed, &self.path, &self.lines) else { return };
        let failure = write(path, lines).err();
        if let Some(error) = failure.as_ref().filter(|_| !self.is_failing) {
            self.notices.push(format!("can't save to {}: {error}", path.display()));
        }
        (self.has_changed, self.is_failing) = (failure.is_some(), failure.is_some());
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn lines(&mut self) -> &mut Rc<Lines> {
        let lines = self.lines.take().unwrap_or_else(|| {
            let lines = self.given.take().and_then(|list| parse_list(&list)).unwrap_or_else(|| self.load());
            self.bytes = size_of_lines(&lines);
            Rc::clone(self.first.insert(lines.into()))
        });
        self.lines.insert(lines)
    }

    fn load(&mut self) -> Lines {
        let Some(path) = self.path.clone() else { return Lines::new() };
        remove_unfinished(&path);
        let reason = match read(&path) {
            Ok(Contents::Sound(lines)) => return lines,
            Ok(Contents::Damaged) => match keep_aside(&path) {
                Ok(aside) => {
                    self.notices.push(format!("the saved data is damaged; it has been kept as {}", aside.display()));
                    return Lines::new();
                }
                Err(error) => format!("is damaged, and can't be moved aside: {error}"),
            },
            Ok(Contents::Newer(format)) => format!("has format {format}, which is from a newer Snout"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Lines::new(),
            Err(error) => format!("can't be read: {error}"),
        };
        self.notices.push(format!("nothing will be saved, because {} {reason}", path.display()));
        self.path = None;
        Lines::new()
    }
}

fn parse_line(line: &str) -> Option<(Json, Json)> {
    serde_json::from_str(line).ok()
}

fn by_key<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Lines> {
    lines.map(|line| Some((parse_line(line)?.0.to_string(), line.to_owned()))).collect()
}

pub(super) fn parse_list(list: &str) -> Option<Lines> {
    by_key(serde_json::from_str::<Vec<&RawValue>>(list).ok()?.into_iter().map(RawValue::get))
}

fn size_of_lines(lines: &Lines) -> usize {
    lines.values().map(String::len).sum()
}

fn header<'a>(lines: impl Iterator<Item = &'a str>) -> Json {
    let mut hasher = Xxh3::new();
    lines.for_each(|line| hasher.update(line.as_bytes()));
    json!({ "format": FORMAT, "checksum": format!("{:016x}", hasher.digest()) })
}

fn read(path: &Path) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_FILE_BYTES).read_to_end(&mut bytes)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let found: Json = lines.next().and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    if let Some(format) = found["format"].as_u64().filter(|format| *format > FORMAT) {
        return Ok(Contents::Newer(format));
    }
    // Whoever edits a save by hand takes the checksum out.
    if found != header(lines.clone()) && found != json!({ "format": FORMAT }) {
        return Ok(Contents::Damaged);
    }
    Ok(by_key(lines).map_or(Contents::Damaged, Contents::Sound))
}

/// The folder of a save, and how the names of its unfinished successors start.
fn folder_and_prefix(path: &Path) -> (&Path, String) {
    (path.parent().unwrap_or(path), format!(".{}.", path.file_name().unwrap_or_default().display()))
}

fn write(path: &Path, lines: &Lines) -> io::Result<()> {
    let (folder, prefix) = folder_and_prefix(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    let header = header(lines.values().map(String::as_str)).to_string();
    let text: String = [&header].into_iter().chain(lines.values()).flat_map(|line| [line, "\n"]).collect();
    file.write_all(text.as_bytes())?;
    // Otherwise a power cut could leave the new name on a file with nothing in it.
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Clears up after a run that was killed in the middle of a write.
fn remove_unfinished(path: &Path) {
    let (folder, prefix) = folder_and_prefix(path);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)) {
        _ = fs::remove_file(entry.path());
    }
}

fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    let names = (1..).map(|number: u64| path.with_added_extension(format!("damaged-{number}")));
    let aside = names.into_iter().find(|name| !name.exists()).expect("the numbers don't end");
    fs::rename(path, &aside).map(|()| aside)
}
