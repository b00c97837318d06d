//! Finds a file under `assets/`. A later pack's file overrides an earlier pack's at the same path.

use snout_sim::Result;

use crate::pack::{self, Pack};

pub(crate) const FOLDER: &str = "assets";

/// A file that a script has named.
pub struct Asset<'a> {
    pub pack: &'a Pack,
    /// From the root of the pack.
    pub path: String,
}

impl<'a> Asset<'a> {
    pub fn find(packs: &'a [Pack], name: &str) -> Result<Self> {
        if let Some(asset) = Self::at(packs, &pack::normalize(FOLDER, name)?) {
            return Ok(asset);
        }
        let names = packs.iter().flat_map(|pack| pack.files(FOLDER)).map(|path| path[FOLDER.len() + 1..].to_owned());
        Err(pack::not_found("asset", name, names))
    }

    pub(crate) fn at(packs: &'a [Pack], path: &str) -> Option<Self> {
        packs.iter().rev().find(|pack| pack.has(path)).map(|pack| Self { pack, path: path.to_owned() })
    }

    /// Reads and decodes the file, naming it in any error.
    pub fn decode<T>(&self, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        decode(self.pack.read(&self.path)?).map_err(|error| error.within(self.pack.display(&self.path)))
    }
}

/// The name by which a script would ask for a path from the root of the pack.
pub(crate) fn name_of(path: &str) -> String {
    let mut name = path.to_owned();
    make_name(&mut name);
    name
}

/// As [`name_of`], in place.
pub(crate) fn make_name(path: &mut String) {
    if path.strip_prefix(FOLDER).is_some_and(|rest| rest.starts_with('/')) {
        path.drain(..=FOLDER.len());
    } else {
        path.insert_str(0, "../");
    }
}
