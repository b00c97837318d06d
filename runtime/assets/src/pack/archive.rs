//! A pack that is a zip, whether `snout pack` made it or a person did.
//!
//! It is never unpacked to disk. All that can be known from its index is checked when it is opened.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};

use snout_sim::{Error, Result, bail};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::{MAX_DEPTH, ROOTS, is_junk};
use super::{Pack, Source, normalize};
use crate::limits::FILE_BYTES;

/// Of the zip, and of its contents once unpacked.
pub const ZIP_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 60_000;

const FORMAT: u64 = 1;
/// Holds the format's number. A zip without it is of the first format.
pub(super) const FORMAT_FILE: &str = "snout-format";

struct Archive {
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// Each file's index in the zip.
    files: BTreeMap<String, usize>,
    folders: BTreeMap<String, BTreeSet<String>>,
}

impl Pack {
    pub fn from_zip(bytes: Vec<u8>) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes));
        let zip = zip.map_err(|error| zip_error(error).within("it is not a pack, or it is damaged"))?;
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
        Ok(Self::new(archive))
    }

    /// A zip of its [contents](Self::contents). The same files always give the same bytes.
    pub fn to_zip(&self) -> Result<Vec<u8>> {
        let (mut zip, mut total) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
        let mut add = |path: &str, bytes: &[u8], method| {
            let options = SimpleFileOptions::default()
                .compression_method(method)
                .last_modified_time(DateTime::default())
                .system(System::Unix)
                .unix_permissions(0o644);
            zip.start_file(path, options).and_then(|()| Ok(zip.write_all(bytes)?)).map_err(zip_error)
        };
        add(FORMAT_FILE, format!("{FORMAT}\n").as_bytes(), CompressionMethod::Stored)?;
        for path in self.contents()? {
            let bytes = self.read(&normalize("", &path)?)?;
            total += bytes.len() as u64;
            check_zip_size(total)?;
            add(&path, &bytes, CompressionMethod::Deflated)?;
        }
        let zip = zip.finish_into_readable().map_err(zip_error)?;
        // What would be refused when it is opened is refused now.
        index(&zip)?;
        let bytes = zip.into_inner().into_inner();
        check_zip_size(bytes.len() as u64).map(|()| bytes)
    }
}

/// Whether [`Pack::to_zip`] wrote the file that starts with these bytes.
pub fn is_packed(start: &[u8]) -> bool {
    const FIRST_NAME: usize = 30;
    start.starts_with(b"PK") && start.get(FIRST_NAME..).is_some_and(|name| name.starts_with(FORMAT_FILE.as_bytes()))
}

pub fn check_zip_size(bytes: u64) -> Result<()> {
    if bytes > ZIP_BYTES {
        bail!("it is too large: the size limit for a pack is {} MiB", ZIP_BYTES >> 20);
    }
    Ok(())
}

fn zip_error(error: ZipError) -> Error {
    Error::new(error.to_string())
}

fn index(zip: &ZipArchive<Cursor<Vec<u8>>>) -> Result<BTreeMap<String, usize>> {
    if zip.has_duplicate_names() {
        bail!("it has duplicate names: two of its files have the same path");
    }
    if zip.len() > MAX_FILES {
        bail!("it has too many files: the limit is {MAX_FILES}");
    }
    let (mut files, mut total) = (BTreeMap::new(), 0);
    for number in 0..zip.len() {
        let entry = zip.by_index_data(number).map_err(zip_error)?;
        // Some of Windows' own tools write backslashes.
        let name = entry.name().map_err(zip_error)?.replace('\\', "/");
        let shown = format!("{:.200}", format!("{name:?}"));
        if name.split('/').any(|part| part == "..") {
            bail!("{shown} has `..` in its path, which could lead outside");
        }
        if entry.is_symlink() {
            bail!("{shown} is a symlink, and a pack can only hold files");
        }
        let path = normalize("", &name)?;
        if name.ends_with('/') || path.split('/').any(is_junk) {
            continue;
        }
        if path.split('/').count() > MAX_DEPTH {
            bail!("{shown} is more than {MAX_DEPTH} folders deep");
        }
        if entry.encrypted() {
            bail!("{shown} needs a password");
        }
        if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
            bail!("{shown} is compressed in a way that Snout can't read; use Deflate, which is the usual one");
        }
        // The reader stops at the size that is declared here, so a zip bomb can't lie about it.
        if entry.size() > FILE_BYTES {
            bail!("{shown} is too large: the size limit is {} MiB", FILE_BYTES >> 20);
        }
        total += entry.size();
        check_zip_size(total)?;
        if files.insert(path, number).is_some() {
            bail!("it has duplicate names: {shown} is there twice");
        }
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
            if files.contains_key(folder) {
                bail!("it has duplicate names: {folder:?} is both a file and a folder");
            }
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

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let number = *self.files.get(path).ok_or_else(|| Error::new("it is not a plain file"))?;
        let mut bytes = Vec::new();
        let read = self.zip.borrow_mut().by_index(number).and_then(|mut file| Ok(file.read_to_end(&mut bytes)?));
        read.map(|_| bytes).map_err(|error| Error::new(format!("the pack is damaged: {error}")))
    }
}
