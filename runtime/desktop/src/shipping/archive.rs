//! A pack that is a zip, whether `snout pack` made it or a person did.
//!
//! It is never unpacked to disk. All that can be known from its index is checked when it is opened.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use snout_assets::limits::FILE_BYTES;
use snout_assets::pack::{self, Source};
use snout_script::{Error, Pack};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::{self, ROOTS, is_junk};

/// Of the zip, and of its contents once unpacked.
pub const MAX_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 60_000;
const MAX_DEPTH: usize = 16;

const FORMAT: u64 = 1;
/// Holds the format's number. A zip without it is of the first format.
const FORMAT_FILE: &str = "snout-format";

struct Archive {
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// Each file's index in the zip.
    files: BTreeMap<String, usize>,
    folders: BTreeMap<String, BTreeSet<String>>,
}

pub fn open(bytes: Vec<u8>) -> Result<Pack> {
    let zip = ZipArchive::new(Cursor::new(bytes)).context("it is not a pack, or it is damaged")?;
    let files = without_wrapper(index(&zip)?);
    let archive = Archive { zip: zip.into(), folders: folders(&files)?, files };
    if archive.files.contains_key(FORMAT_FILE) {
        match String::from_utf8_lossy(&archive.read(FORMAT_FILE)?).trim().parse::<u64>() {
            Ok(FORMAT) => {}
            Ok(newer @ FORMAT..) => {
                bail!("it has format version {newer}, and needs a newer Snout: this reads {FORMAT}")
            }
            _ => bail!("its {FORMAT_FILE} doesn't hold a format version"),
        }
    }
    Ok(Pack::new(archive))
}

/// The same files always give the same bytes. It is refused if `output` is one of them.
pub fn build(pack: &Pack, output: &Path) -> Result<Vec<u8>> {
    let paths = contents::paths(pack)?;
    contents::check_output(pack, &paths, output)?;
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let (mut zip, mut total) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    zip.start_file(FORMAT_FILE, options.compression_method(CompressionMethod::Stored))?;
    writeln!(zip, "{FORMAT}")?;
    for path in &paths {
        let bytes = pack.read(&pack::normalize("", path)?)?;
        total += bytes.len() as u64;
        check_size(total)?;
        zip.start_file(path, options)?;
        zip.write_all(&bytes)?;
    }
    let zip = zip.finish_into_readable()?;
    // What would be refused when it is opened is refused now.
    index(&zip)?;
    let bytes = zip.into_inner().into_inner();
    check_size(bytes.len() as u64).map(|()| bytes)
}

pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "it is too large: the size limit for a pack is {} MiB", MAX_BYTES >> 20);
    Ok(())
}

fn index(zip: &ZipArchive<Cursor<Vec<u8>>>) -> Result<BTreeMap<String, usize>> {
    ensure!(!zip.has_duplicate_names(), "it has duplicate names: two of its files have the same path");
    ensure!(zip.len() <= MAX_FILES, "it has too many files: the limit is {MAX_FILES}");
    let (mut files, mut total) = (BTreeMap::new(), 0);
    for number in 0..zip.len() {
        let entry = zip.by_index_data(number)?;
        // Some of Windows' own tools write backslashes.
        let name = entry.name()?.replace('\\', "/");
        let shown = format!("{:.200}", format!("{name:?}"));
        ensure!(name.split('/').all(|part| part != ".."), "{shown} has `..` in its path, which could lead outside");
        ensure!(!entry.is_symlink(), "{shown} is a symlink, and a pack can only hold files");
        let path = pack::normalize("", &name)?;
        if name.ends_with('/') || path.split('/').any(is_junk) {
            continue;
        }
        ensure!(path.split('/').count() <= MAX_DEPTH, "{shown} is more than {MAX_DEPTH} folders deep");
        ensure!(!entry.encrypted(), "{shown} needs a password");
        ensure!(
            matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated),
            "{shown} is compressed in a way that Snout can't read; use Deflate, which is the usual one"
        );
        // The reader stops at the size that is declared here, so a zip bomb can't lie about it.
        ensure!(entry.size() <= FILE_BYTES, "{shown} is too large: the size limit is {} MiB", FILE_BYTES >> 20);
        total += entry.size();
        check_size(total)?;
        ensure!(files.insert(path, number).is_none(), "it has duplicate names: {shown} is there twice");
    }
    Ok(files)
}

/// Zipping a folder puts everything under that folder's name.
fn without_wrapper(mut files: BTreeMap<String, usize>) -> BTreeMap<String, usize> {
    while let Some((top, _)) = files.keys().next().and_then(|path| path.split_once('/'))
        && !ROOTS.contains(&top)
        && let wrapper = format!("{top}/")
        && files.keys().all(|path| path.starts_with(&wrapper))
    {
        files = files.into_iter().map(|(path, number)| (path[wrapper.len()..].to_owned(), number)).collect();
    }
    files
}

/// The names in each folder.
fn folders(files: &BTreeMap<String, usize>) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let mut folders = BTreeMap::<String, BTreeSet<String>>::new();
    for mut path in files.keys().map(String::as_str) {
        while !path.is_empty() {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            ensure!(!files.contains_key(folder), "it has duplicate names: {folder:?} is both a file and a folder");
            let is_new = folders.entry(folder.to_owned()).or_default().insert(name.to_owned());
            path = if is_new { folder } else { "" };
        }
    }
    Ok(folders)
}

impl Source for Archive {
    fn list(&self, folder: &str) -> Vec<String> {
        self.folders.get(folder).into_iter().flatten().cloned().collect()
    }

    fn read(&self, path: &str) -> snout_script::Result<Vec<u8>> {
        let number = *self.files.get(path).ok_or_else(|| Error::new("it is not a plain file"))?;
        let mut bytes = Vec::new();
        let read = self.zip.borrow_mut().by_index(number).and_then(|mut file| Ok(file.read_to_end(&mut bytes)?));
        read.map(|_| bytes).map_err(|error| Error::new(format!("the pack is damaged: {error}")))
    }
}
