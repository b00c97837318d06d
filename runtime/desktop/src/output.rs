//! The files that commands write. Unless it is forced to, none replaces a file that isn't its own kind of output.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A kind of output.
pub struct Kind {
    /// As in "it is not a recording".
    pub name: &'static str,
    /// Whether what is at a path is one.
    pub is_at: fn(&Path) -> bool,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Overwrite {
    /// Write over a file even if it isn't an earlier output of the same kind
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    pub fn check(self, path: &Path, kind: &Kind) -> Result<()> {
        // An empty file, a pipe or a device holds nothing that could be lost.
        let has_contents = path.metadata().is_ok_and(|it| it.is_dir() || it.is_file() && it.len() > 0);
        if !has_contents || (kind.is_at)(path) {
            return Ok(());
        }
        let (shown, name) = (path.display(), kind.name);
        ensure!(!path.is_dir(), "can't write {shown}: it is a folder");
        ensure!(self.force, "{shown} is there already, and it is not {name}; choose another name, or give --force");
        Ok(())
    }
}

/// Enough of a file to tell what it is, or nothing if it can't be read.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    start
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Data,
    Program,
}

/// Replaces a file atomically, which works even if the old one is running, and makes the folders that it needs.
pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<()> {
    let attempt = || {
        // Renaming would replace a device, or a link, itself.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = builder(mode).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("can't write {}", path.display()))
}

/// By default only its owner could read a temporary file.
#[cfg(unix)]
fn builder(mode: Mode) -> tempfile::Builder<'static, 'static> {
    use std::os::unix::fs::PermissionsExt;
    let mut builder = tempfile::Builder::new();
    builder.permissions(fs::Permissions::from_mode(if mode == Mode::Program { 0o777 } else { 0o666 }));
    builder
}

#[cfg(not(unix))]
fn builder(_: Mode) -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}
