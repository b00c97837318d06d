//! A pack that is a folder on disk, or one script.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use snout_sim::{Error, Result, bail};

use snout_assets::pack::Source;
use snout_assets::{Pack, limits};

pub fn open(path: &Path) -> Result<Pack> {
    Folder::open(path).map(Pack::new)
}

/// A game that is one script, which has no other file.
pub fn open_script(path: &Path) -> Result<Pack> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Pack::of_script_in(Folder::open(path.parent().unwrap_or(path))?, &name))
}

struct Folder {
    /// With every link followed, so that it can be compared with what a file's links lead to.
    root: PathBuf,
}

impl Folder {
    fn open(path: &Path) -> Result<Self> {
        let root =
            path.canonicalize().map_err(|error| Error::new(format!("can't open {}: {error}", path.display())))?;
        if !root.is_dir() {
            bail!("{} is not a folder", path.display());
        }
        Ok(Self { root })
    }

    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let real = self.root.join(path).canonicalize().map_err(io_error)?;
        if !real.starts_with(&self.root) {
            bail!("it is a link that leads out of the pack, which can only use its own files");
        }
        Ok(real)
    }
}

impl Source for Folder {
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.resolve(folder).ok().and_then(|folder| fs::read_dir(folder).ok());
        entries.into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let path = self.resolve(path)?;
        let metadata = fs::metadata(&path).map_err(io_error)?;
        // Reading a pipe or a device might never end.
        if !metadata.is_file() {
            bail!("it is not a plain file");
        }
        if metadata.len() > limits::FILE_BYTES {
            bail!("the file is too large: the limit is {} MiB", limits::FILE_BYTES >> 20);
        }
        fs::read(path).map_err(io_error)
    }

    fn is_folder(&self, path: &str) -> bool {
        self.resolve(path).is_ok_and(|real| real.is_dir())
    }

    fn stamp(&self, path: &str) -> Option<SystemTime> {
        const LARGE: u64 = 1 << 20;
        fs::metadata(self.root.join(path)).ok().filter(|metadata| metadata.len() > LARGE)?.modified().ok()
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.root)
    }
}

fn io_error(error: std::io::Error) -> Error {
    Error::new(error.to_string())
}
