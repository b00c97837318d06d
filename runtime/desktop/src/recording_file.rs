//! The file that `--record` writes. It never overwrites a file that isn't a recording.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use snout_script::recording::{RecordingSink, SIGNATURE};

pub struct RecordingFile {
    path: PathBuf,
    /// Unbuffered, so that each line survives if this process is killed.
    file: File,
}

impl RecordingFile {
    pub fn create(path: &Path) -> io::Result<Box<Self>> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(SIGNATURE.len() as u64).read_to_end(&mut start)?;
        }
        if !SIGNATURE.as_bytes().starts_with(&start) {
            return Err(io::Error::other("there is a file of that name, and it is not a recording"));
        }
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
        let is_kept = keep_backup && self.path.is_file() && fs::rename(&self.path, &backup).is_ok();
        *self = *Self::create(&self.path)?;
        Ok(is_kept.then(|| backup.display().to_string()))
    }
}
