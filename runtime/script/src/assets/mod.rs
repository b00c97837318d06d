//! The files under `assets/`. A later pack's file stands in for an earlier pack's at the same path.

mod aseprite;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use snout_sim::defs::Animation;
use snout_sim::gfx::Image;
use snout_sim::{Result, TICKS_PER_SECOND, bail};

use crate::limits;
use crate::pack::{self, Pack};

const FOLDER: &str = "assets";

/// A file that a script has named.
pub(crate) struct Asset<'a> {
    pub pack: &'a Pack,
    /// From the root of the pack.
    pub path: String,
}

impl<'a> Asset<'a> {
    pub fn find(packs: &'a [Pack], name: &str) -> Result<Self> {
        let path = pack::normalize(FOLDER, name)?;
        if let Some(pack) = packs.iter().rev().find(|pack| pack.has(&path)) {
            return Ok(Self { pack, path });
        }
        let names = packs.iter().flat_map(|pack| pack.files(FOLDER)).map(|path| path[FOLDER.len() + 1..].to_owned());
        Err(pack::not_found("asset", name, names))
    }

    /// Reads the file and makes something of it, naming the file in any error.
    pub fn decode<T>(&self, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        decode(self.pack.read(&self.path)?).map_err(|error| error.within(self.pack.display(&self.path)))
    }
}

/// Decoded assets, by the names that scripts gave.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    images: FxHashMap<String, Arc<Image>>,
    pixels: u64,
}

impl Assets {
    pub fn image(&mut self, packs: &[Pack], name: &str) -> Result<Arc<Image>> {
        if let Some(image) = self.images.get(name) {
            return Ok(Arc::clone(image));
        }
        let image = Asset::find(packs, name)?.decode(|bytes| match &*extension(name) {
            "aseprite" | "ase" => aseprite::decode(&bytes),
            _ => Image::from_png(&bytes),
        })?;
        if self.pixels + image.pixels().len() as u64 > limits::IMAGE_PIXELS {
            bail!("too many images: the limit is {} pixels in all", limits::IMAGE_PIXELS);
        }
        self.pixels += image.pixels().len() as u64;
        Ok(Arc::clone(self.images.entry(name.to_owned()).insert_entry(Arc::new(image)).get()))
    }

    /// A copy in which the files at `changed` have been read again, so that a half-saved one fails
    /// the reload and not the game. One that is gone is dropped: if it is still wanted, that fails too.
    pub fn refreshed(&self, packs: &[Pack], changed: &[String]) -> Result<Self> {
        let is_stale = |name: &str| pack::normalize(FOLDER, name).is_ok_and(|path| changed.contains(&path));
        let mut fresh = self.clone();
        for (name, image) in self.images.iter().filter(|(name, _)| is_stale(name)) {
            fresh.images.remove(name);
            fresh.pixels -= image.pixels().len() as u64;
            if Asset::find(packs, name).is_ok() {
                fresh.image(packs, name)?;
            }
        }
        Ok(fresh)
    }
}

/// A file name's extension, in lower case.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// An animation from an editor, which gives each frame a time in milliseconds.
pub(crate) fn timed_animation(name: &str, frames: impl Iterator<Item = (u32, u32)>, looping: bool) -> Animation {
    let ends = frames.scan(0.0, |elapsed, (frame, milliseconds)| {
        *elapsed += f64::from(milliseconds.max(1));
        Some((frame, *elapsed * TICKS_PER_SECOND / 1000.0))
    });
    Animation { name: name.into(), frames: ends.collect(), looping }
}
