//! Packs with no desktop to open them.
#![expect(clippy::disallowed_methods, reason = "this is the tests' host")]

use std::fs;
use std::path::{Path, PathBuf};

use snout_assets::pack::Source;
use snout_script::{Error, Pack, Result};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn read(path: &str) -> Vec<u8> {
    fs::read(repository().join(path)).unwrap()
}

pub fn in_repository(folder: &str) -> Pack {
    Pack::new(Folder(repository().join(folder)))
}

struct Folder(PathBuf);

impl Source for Folder {
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        fs::read(self.0.join(path)).map_err(|error| Error::new(error.to_string()))
    }
}
