//! `pack.toml`, every part of which is optional.

use std::collections::BTreeMap;

use semver::VersionReq;
use serde::{Deserialize, Deserializer};
use snout_sim::{Error, Place, Result, UVec2, limits};
use toml::Spanned;

use super::Pack;

const PATH: &str = "pack.toml";
const MODS: &str = "mods/";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub title: Option<String>,
    /// A picture under `assets/`.
    pub icon: Option<Spanned<String>>,
    /// Folders and files that are the game's besides the standard ones.
    pub include: Vec<Spanned<String>>,
    /// The packs that a mod needs, each with a range of versions.
    pub depends: BTreeMap<String, Spanned<VersionReq>>,
    pub window: Window,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    #[serde(deserialize_with = "from_one_to::<_, { limits::CANVAS_SIDE }>")]
    width: u32,
    #[serde(deserialize_with = "from_one_to::<_, { limits::CANVAS_SIDE }>")]
    height: u32,
    /// Window pixels to a canvas pixel at the start, if the screen has room.
    #[serde(deserialize_with = "from_one_to::<_, 64>")]
    pub scale: u32,
}

impl Default for Window {
    fn default() -> Self {
        Self { width: 320, height: 180, scale: 4 }
    }
}

impl Window {
    pub fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }
}

fn from_one_to<'de, D: Deserializer<'de>, const MOST: u32>(deserializer: D) -> Result<u32, D::Error> {
    let number = i64::deserialize(deserializer)?;
    let in_range = u32::try_from(number).ok().filter(|number| (1..=MOST).contains(number));
    in_range.ok_or_else(|| serde::de::Error::custom(format!("{number} is out of range: it must be from 1 to {MOST}")))
}

impl Pack {
    /// Makes this a mod, whose files messages show under `mods/` and the name of its own file or folder.
    #[must_use]
    pub fn into_mod(self, file_name: &str) -> Self {
        self.labelled(&format!("{MODS}{file_name}"))
    }

    /// The manifest's or, failing that, the one that a mod's file or folder has.
    pub fn name(&self) -> Option<String> {
        let of_file = || Some(self.display("").strip_prefix(MODS)?.strip_suffix('/')?.to_owned());
        self.manifest().ok().and_then(|manifest| manifest.name).or_else(of_file)
    }

    /// The line that a byte of the manifest is on.
    pub fn manifest_place(&self, offset: usize) -> Place {
        self.place(PATH, &self.read_text(PATH).unwrap_or_default(), offset)
    }

    pub fn manifest(&self) -> Result<Manifest> {
        if !self.has(PATH) {
            return Ok(Manifest::default());
        }
        let text = self.read_text(PATH)?;
        toml::from_str(&text).map_err(|error| {
            Error::new(error.message()).at(self.place(PATH, &text, error.span().map_or(0, |span| span.start)))
        })
    }
}
