//! Makes a Windows runtime into a game's own program.

use anyhow::{Context, Result};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, ResourceError, ToIcon, VersionInfo, VersionStringTable};

use super::{Contents, payload};
use crate::icon::Icon;

const ICON_SIDES: [u32; 6] = [16, 32, 48, 64, 128, 256];
/// The language and code page of the version's texts: US English, in UTF-16.
const TRANSLATION: VersionU16 = VersionU16 { major: 0x409, minor: 0x4b0 };

pub fn program(mut runtime: Vec<u8>, game: &Contents) -> Result<Vec<u8>> {
    hide_console(&mut runtime).context("the runtime is not a whole Windows program")?;
    match with_resources(&runtime, game) {
        // It may be compressed, and there has been a warning about it.
        Err(_) if !payload::is_runtime(&runtime) => Ok(runtime),
        program => program.context("can't put the icon and version into the runtime"),
    }
}

/// Sets the subsystem to GUI, so that no console opens behind the game.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const HEADER_POINTER: usize = 0x3c;
    const SUBSYSTEM: usize = 92;
    const WINDOWED: u16 = 2;
    let start = u32::from_le_bytes(*program.get(HEADER_POINTER..)?.first_chunk()?);
    let header = program.get_mut(start as usize..).filter(|header| header.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM..)?.first_chunk_mut()? = WINDOWED.to_le_bytes();
    Some(())
}

fn with_resources(runtime: &[u8], game: &Contents) -> Result<Vec<u8>> {
    let mut image = Image::parse(runtime)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    // The runtime may be another game's export.
    resources.remove_main_icon()?;
    if let Some(icon) = &game.icon {
        resources.set_main_icon(IconImages::of(icon)?)?;
    }
    resources.set_version_info(&version_info(game))?;
    image.set_resource_directory(resources)?;
    Ok(image.data().to_vec())
}

fn version_info(game: &Contents) -> VersionInfo {
    let [major, minor, patch] = game.version_numbers().map(u32::from);
    let version = VersionU32 { major: major << 16 | minor, minor: patch << 16 };
    let texts = [
        ("FileDescription", game.title()),
        ("FileVersion", game.version()),
        ("InternalName", game.name()),
        ("ProductName", game.title()),
        ("ProductVersion", game.version()),
    ];
    VersionInfo {
        info: FixedFileInfo { file_version: version, product_version: version, ..FixedFileInfo::default() },
        strings: vec![VersionStringTable {
            key: format!("{:04X}{:04X}", { TRANSLATION.major }, { TRANSLATION.minor }),
            strings: texts.into_iter().map(|(key, text)| (key.to_owned(), text.to_owned())).collect(),
        }],
        vars: vec![TRANSLATION],
    }
}

/// For each size, a `GRPICONDIRENTRY` and then a PNG.
struct IconImages(Vec<Vec<u8>>);

impl IconImages {
    fn of(icon: &Icon) -> Result<Self> {
        let image = |side: u32| {
            // A side of 256 is written as 0. There is one plane of 32 bits, and editpe fills in the length and the id.
            let entry = [side as u8, side as u8, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, 0, 0];
            Ok([&entry[..], &icon.png(side)?].concat())
        };
        ICON_SIDES.into_iter().map(image).collect::<Result<_>>().map(Self)
    }
}

impl ToIcon for IconImages {
    fn icons(&self) -> Result<Vec<Vec<u8>>, ResourceError> {
        Ok(self.0.clone())
    }
}
