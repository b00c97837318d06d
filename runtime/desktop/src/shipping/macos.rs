//! A game as a macOS application bundle.

use std::path::Path;

use anyhow::Result;

use super::package::Entry;
use super::{Contents, LICENCES, layout};
use crate::icon::Icon;
use crate::output::Mode;

/// The types of the PNG elements of an `.icns` file, with their sizes.
const ICON_TYPES: [(&[u8; 4], u32); 5] = [(b"ic11", 32), (b"ic12", 64), (b"ic07", 128), (b"ic08", 256), (b"ic09", 512)];

/// The runtime is left as it is, since macOS won't run a program that differs from its signature.
pub fn bundle(path: &Path, runtime: Vec<u8>, game: &Contents) -> Result<Vec<Entry>> {
    // Signing for notarisation turns on the hardened runtime, under which Luau needs this to make native code.
    let entitlements = property_list(&[], "com.apple.security.cs.allow-jit");
    let mut files = vec![
        (layout::BUNDLED_PACK, game.zip.clone()),
        ("Contents/Info.plist", info(game).into()),
        ("Contents/Resources/entitlements.plist", entitlements.into()),
        ("Contents/Resources/licences.txt", LICENCES.into()),
    ];
    if let Some(icon) = &game.icon {
        files.push(("Contents/Resources/icon.icns", icns(icon)?));
    }
    let files = files.into_iter().map(|(name, bytes)| Entry { path: path.join(name), bytes, mode: Mode::Data });
    let program = path.join(layout::BUNDLED_PROGRAMS).join(&game.stem);
    Ok(files.chain([Entry { path: program, bytes: runtime, mode: Mode::Program }]).collect())
}

fn info(game: &Contents) -> String {
    let identifier = format!("snout.game.{}", game.name().replace(|it: char| !it.is_ascii_alphanumeric(), "-"));
    let version = game.version_numbers().map(|number| number.to_string()).join(".");
    let mut texts = vec![
        ("CFBundleExecutable", &*game.stem),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleName", game.title()),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &version),
        ("CFBundleVersion", &version),
    ];
    texts.extend(game.icon.as_ref().map(|_| ("CFBundleIconFile", "icon.icns")));
    property_list(&texts, "NSHighResolutionCapable")
}

/// One in which `flag` is true.
fn property_list(texts: &[(&str, &str)], flag: &str) -> String {
    let entry = |(key, text): &(&str, &str)| format!("  <key>{key}</key><string>{}</string>\n", escape_xml(text));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  <key>{flag}</key><true/>\n\
         </dict>\n</plist>\n",
        texts.iter().map(entry).collect::<String>()
    )
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

/// The file and each of its elements are a type, a big-endian length that counts both, and the contents.
fn icns(icon: &Icon) -> Result<Vec<u8>> {
    let element = |kind: &[u8; 4], body: &[u8]| [kind, &(body.len() as u32 + 8).to_be_bytes(), body].concat();
    let images = ICON_TYPES.into_iter().map(|(kind, side)| Ok(element(kind, &icon.png(side)?)));
    Ok(element(b"icns", &images.collect::<Result<Vec<_>>>()?.concat()))
}
