//! Games as files: the `.snout` archive, and the executable that carries one.

pub mod archive;
pub mod contents;
pub mod payload;
pub mod systems;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Data,
    Program,
}

/// Replaces a file atomically, which works even if the old one is running.
pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<()> {
    let attempt = || -> Result<()> {
        anyhow::ensure!(!path.is_dir(), "it is a folder");
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = builder(mode).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|error| error.error.into())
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
