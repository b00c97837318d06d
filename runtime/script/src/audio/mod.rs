//! Sound: the files that a game has decoded, and the voices that play them.
//!
//! Files are decoded whole whether or not anyone listens, so their errors are the same everywhere.
//! Scripts learn nothing of what is playing, so sound can't change the world.

mod decode;
mod mix;
mod output;
mod voices;

use kira::sound::static_sound::StaticSoundData;
use rustc_hash::FxHashMap;
use snout_sim::{Name, Result, bail};

use crate::assets::Asset;
use crate::pack::{self, Pack};
use crate::vm::Call;
pub use decode::decode;
pub(crate) use mix::Mix;
pub use output::{Mixer, Output};
pub(crate) use voices::{Group, Settings, Voices};

/// Samples per channel in one file: 11 minutes at 48 kHz.
pub const FILE_FRAMES: usize = 32 << 20;
/// Samples per channel in all the files that are loaded, which then take 1 GiB.
pub const ALL_FRAMES: usize = 128 << 20;

/// A decoded file. Its clones share their samples.
#[derive(Clone)]
pub(crate) struct Sound {
    /// From the root of the pack.
    pub path: Name,
    data: StaticSoundData,
}

#[derive(Default)]
pub(crate) struct Sounds {
    pub files: Files,
    pub voices: Voices,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    by_path: FxHashMap<Name, Sound>,
    frames: usize,
}

impl Files {
    pub fn load(&mut self, packs: &[Pack], name: &str) -> Result<Sound> {
        match self.by_path.get(&*pack::normalize("assets", name)?) {
            Some(sound) => Ok(sound.clone()),
            None => self.read(&Asset::find(packs, name)?),
        }
    }

    fn read(&mut self, asset: &Asset) -> Result<Sound> {
        let data = asset.decode(|bytes| {
            let data = decode(bytes)?;
            if self.frames + data.frames.len() > ALL_FRAMES {
                bail!("too much sound: the limit is {ALL_FRAMES} samples per channel in all");
            }
            Ok(data)
        })?;
        self.frames += data.frames.len();
        let sound = Sound { path: asset.path.as_str().into(), data };
        self.by_path.insert(sound.path.clone(), sound.clone());
        Ok(sound)
    }
}

/// Reads the sounds at `changed` again, changing nothing. The result puts them into play.
///
/// One that is gone is forgotten, so that it is an error only if it is played again.
pub(crate) fn refresh(call: Call, changed: &[String]) -> Result<impl FnOnce()> {
    let rt = call.rt;
    let (mut files, mut fresh) = (rt.sounds.borrow().files.clone(), Vec::new());
    for path in changed {
        let Some(stale) = files.by_path.remove(path.as_str()) else { continue };
        files.frames -= stale.data.frames.len();
        if let Some(pack) = rt.packs.iter().rev().find(|pack| pack.has(path)) {
            fresh.push(files.read(&Asset { pack, path: path.clone() })?);
        }
    }
    Ok(move || {
        let sounds = &mut *rt.sounds.borrow_mut();
        sounds.files = files;
        fresh.iter().for_each(|sound| sounds.voices.swap(sound));
    })
}
