//! The cache of decoded images and sounds. Scripts look files up on every frame, so a hit never allocates.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_gfx::Image;
use snout_sim::{Error, Result, bail};

use crate::asset::{Asset, FOLDER, make_name, name_of};
use crate::pack::{self, Pack};
use crate::sound::{self, Sound};
use crate::{limits, picture};

/// Its clones share the decoded data.
#[derive(Clone, Default)]
pub struct Assets {
    images: ByName<Arc<Image>>,
    sounds: ByName<Sound>,
    pixels: u64,
    /// Per channel.
    samples: usize,
    warnings: Vec<Error>,
}

impl Assets {
    pub fn image(&mut self, packs: &[Pack], name: &str) -> Result<Arc<Image>> {
        self.images.get(name)?.map_or_else(|| self.read_image(Asset::find(packs, name)?), Ok)
    }

    /// The image with just this name, if it has been decoded.
    pub fn loaded_image(&self, name: &str) -> Option<&Arc<Image>> {
        self.images.entries.get(name)
    }

    pub fn sound(&mut self, packs: &[Pack], name: &str) -> Result<Sound> {
        self.sounds.get(name)?.map_or_else(|| self.read_sound(Asset::find(packs, name)?), Ok)
    }

    /// What was odd in the files that have been decoded since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }

    /// The sound at a path from the root of the pack, if it has been decoded.
    pub fn loaded_sound(&self, path: &str) -> Option<&Sound> {
        self.sounds.entries.get(&name_of(path))
    }

    /// A copy in which the files at `changed` have been read again, so that a half-saved one fails the reload and
    /// not the game. A deleted file is dropped, and fails when it is next asked for.
    pub fn refreshed(&self, packs: &[Pack], changed: &[String]) -> Result<Self> {
        let mut fresh = self.clone();
        for path in changed {
            let asset = || Asset::at(packs, path);
            if let Some(image) = fresh.images.entries.remove(&name_of(path)) {
                fresh.pixels -= image.pixels().len() as u64;
                asset().map(|asset| fresh.read_image(asset)).transpose()?;
            }
            if let Some(sound) = fresh.sounds.entries.remove(&name_of(path)) {
                fresh.samples -= sound.data.frames.len();
                asset().map(|asset| fresh.read_sound(asset)).transpose()?;
            }
        }
        Ok(fresh)
    }

    fn read_image(&mut self, asset: Asset) -> Result<Arc<Image>> {
        let image = Arc::new(asset.decode(|bytes| picture::decode(&bytes))?);
        if self.pixels + image.pixels().len() as u64 > limits::IMAGE_PIXELS {
            bail!("too many images: the limit is {} pixels in all", limits::IMAGE_PIXELS);
        }
        let mut names = FxHashSet::default();
        for tag in image.animations().iter().filter(|tag| !names.insert(&tag.name)) {
            let warning = format!("two tags are named \"{:.40}\", and only the last can play; rename one", tag.name);
            self.warnings.push(Error::new(warning).within(asset.pack.display(&asset.path)));
        }
        self.pixels += image.pixels().len() as u64;
        self.images.entries.insert(name_of(&asset.path), Arc::clone(&image));
        Ok(image)
    }

    fn read_sound(&mut self, asset: Asset) -> Result<Sound> {
        let data = asset.decode(|bytes| {
            let data = sound::decode(bytes)?;
            if self.samples + data.frames.len() > limits::ALL_FRAMES {
                bail!("too much sound: the limit is {} samples per channel in all", limits::ALL_FRAMES);
            }
            Ok(data)
        })?;
        self.samples += data.frames.len();
        let sound = Sound { path: asset.path.as_str().into(), data };
        self.sounds.entries.insert(name_of(&asset.path), sound.clone());
        Ok(sound)
    }
}

/// Files by their normalised paths from `assets/`, which is how scripts nearly always spell them.
#[derive(Clone)]
struct ByName<T> {
    entries: FxHashMap<String, T>,
    /// Reused to normalise other spellings, such as `./pig.png`.
    scratch: String,
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), scratch: String::new() }
    }
}

impl<T: Clone> ByName<T> {
    fn get(&mut self, name: &str) -> Result<Option<T>> {
        if let Some(entry) = self.entries.get(name) {
            return Ok(Some(entry.clone()));
        }
        pack::normalize_into(&mut self.scratch, FOLDER, name)?;
        make_name(&mut self.scratch);
        Ok(self.entries.get(&self.scratch).cloned())
    }
}
