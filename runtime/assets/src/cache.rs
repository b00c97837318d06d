//! The files under `assets/`. A later pack's file stands in for an earlier pack's at the same path.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use snout_gfx::Image;
use snout_sim::defs::Animation;
use snout_sim::{Result, TICKS_PER_SECOND, bail};

use crate::pack::{self, Pack};
use crate::sound::{self, Sound};
use crate::{aseprite, limits};

const FOLDER: &str = "assets";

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

    fn at(packs: &'a [Pack], path: &str) -> Option<Self> {
        packs.iter().rev().find(|pack| pack.has(path)).map(|pack| Self { pack, path: path.to_owned() })
    }

    /// Reads the file and makes something of it, naming the file in any error.
    pub fn decode<T>(&self, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        decode(self.pack.read(&self.path)?).map_err(|error| error.within(self.pack.display(&self.path)))
    }
}

/// Decoded files, by their paths from the root of the pack. Its clones share them.
#[derive(Clone, Default)]
pub struct Assets {
    images: FxHashMap<String, Arc<Image>>,
    sounds: FxHashMap<String, Sound>,
    pixels: u64,
    frames: usize,
}

impl Assets {
    pub fn image(&mut self, packs: &[Pack], name: &str) -> Result<Arc<Image>> {
        match cached(&self.images, name)? {
            Some(image) => Ok(Arc::clone(image)),
            None => self.read_image(Asset::find(packs, name)?),
        }
    }

    pub fn sound(&mut self, packs: &[Pack], name: &str) -> Result<Sound> {
        match cached(&self.sounds, name)? {
            Some(sound) => Ok(sound.clone()),
            None => self.read_sound(Asset::find(packs, name)?),
        }
    }

    /// The sound at a path from the root of the pack, if it has been decoded.
    pub fn loaded_sound(&self, path: &str) -> Option<&Sound> {
        self.sounds.get(path)
    }

    fn read_image(&mut self, asset: Asset) -> Result<Arc<Image>> {
        let image = Arc::new(asset.decode(|bytes| match &*extension(&asset.path) {
            "aseprite" | "ase" => aseprite::decode(&bytes),
            _ => Image::from_png(&bytes),
        })?);
        if self.pixels + image.pixels().len() as u64 > limits::IMAGE_PIXELS {
            bail!("too many images: the limit is {} pixels in all", limits::IMAGE_PIXELS);
        }
        self.pixels += image.pixels().len() as u64;
        self.images.insert(asset.path, Arc::clone(&image));
        Ok(image)
    }

    fn read_sound(&mut self, asset: Asset) -> Result<Sound> {
        let data = asset.decode(|bytes| {
            let data = sound::decode(bytes)?;
            if self.frames + data.frames.len() > limits::ALL_FRAMES {
                bail!("too much sound: the limit is {} samples per channel in all", limits::ALL_FRAMES);
            }
            Ok(data)
        })?;
        self.frames += data.frames.len();
        let sound = Sound { path: asset.path.as_str().into(), data };
        self.sounds.insert(asset.path, sound.clone());
        Ok(sound)
    }

    /// A copy in which the files at `changed` have been read again, so that a half-saved one fails
    /// the reload and not the game. One that is gone is dropped: if it is still wanted, that fails too.
    pub fn refreshed(&self, packs: &[Pack], changed: &[String]) -> Result<Self> {
        let mut fresh = self.clone();
        for path in changed {
            let asset = || Asset::at(packs, path);
            if let Some(image) = fresh.images.remove(path) {
                fresh.pixels -= image.pixels().len() as u64;
                asset().map(|asset| fresh.read_image(asset)).transpose()?;
            }
            if let Some(sound) = fresh.sounds.remove(path) {
                fresh.frames -= sound.data.frames.len();
                asset().map(|asset| fresh.read_sound(asset)).transpose()?;
            }
        }
        Ok(fresh)
    }
}

fn cached<'a, T>(files: &'a FxHashMap<String, T>, name: &str) -> Result<Option<&'a T>> {
    Ok(files.get(&pack::normalize(FOLDER, name)?))
}

/// A file name's extension, in lower case.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// An animation from an editor, which gives each frame a time in milliseconds.
pub fn timed_animation(name: &str, frames: impl Iterator<Item = (u32, u32)>, looping: bool) -> Animation {
    let ends = frames.scan(0.0, |elapsed, (frame, milliseconds)| {
        *elapsed += f64::from(milliseconds.max(1));
        Some((frame, *elapsed * TICKS_PER_SECOND / 1000.0))
    });
    Animation { name: name.into(), frames: ends.collect(), looping }
}
