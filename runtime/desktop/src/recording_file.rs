//! The file that `--record` writes.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use snout_script::recording::{RecordingSink, SIGNATURE};

use crate::output::{self, Kind, Overwrite};

pub const KIND: Kind =
    Kind { name: "a recording", is_at: |path| output::start_of(path).starts_with(SIGNATURE.as_bytes()) };

pub struct RecordingFile {
    path: PathBuf,
    /// Unbuffered, so that each line survives if this process is killed.
    file: File,
}

impl RecordingFile {
    /// Empties whatever is at `path`, so check that first.
    pub fn create(path: &Path) -> io::Result<Box<Self>> {
        Ok(Box::new(Self { path: path.to_owned(), file: File::create(path)? }))
    }
}

impl RecordingSink for RecordingFile {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn append(&mut self, lines: &str) -> io::Result<()> {
        self.file.write_all(lines.as_bytes())
    }

    fn truncate(&mut self, bytes: usize) -> io::Result<()> {
        self.file.set_len(bytes as u64)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    fn restart(&mut self, keep_backup: bool) -> io::Result<Option<String>> {
        let backup = self.path.with_added_extension("bak");
        let check = |path| Overwrite::default().check(path, &KIND).map_err(io::Error::other);
        check(&self.path)?;
        let is_kept =
            keep_backup && self.path.is_file() && check(&backup).is_ok() && fs::rename(&self.path, &backup).is_ok();
        *self = *Self::create(&self.path)?;
        Ok(is_kept.then(|| backup.display().to_string()))
    }
}
