//! What an exported game is on each system, and how it finds its parts again.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use snout_assets::pack::Manifest;

use super::payload;
use crate::output::{Mode, write};

/// A pack of this name is played by the runtime beside it, whatever that is called.
const PACK_FILE: &str = "game.snout";

#[derive(Clone, Copy)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub fn of(program: &[u8]) -> Result<Self> {
        Ok(match program {
            [0x7f, b'E', b'L', b'F', ..] => Self::Linux,
            [b'M', b'Z', ..] => Self::Windows,
            // Mach-O, for one architecture or universal.
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Self::MacOs,
            _ => bail!("it is not a program for Linux, macOS or Windows"),
        })
    }

    /// Adds the extension that the system needs.
    pub fn output(self, wanted: &Path) -> PathBuf {
        match self {
            Self::MacOs if !has_extension(wanted, "app") => wanted.with_added_extension("app"),
            Self::Windows if !has_extension(wanted, "exe") => wanted.with_added_extension("exe"),
            _ => wanted.to_owned(),
        }
    }

    pub fn write(self, output: &Path, mut program: Vec<u8>, zip: &[u8], manifest: &Manifest) -> Result<()> {
        payload::remove(&mut program)?;
        match self {
            Self::MacOs => return write_bundle(output, &program, zip, manifest),
            Self::Windows => _ = hide_console(&mut program),
            Self::Linux => {}
        }
        payload::append(&mut program, zip);
        write(output, &program, Mode::Program)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Sets a Windows program's subsystem to GUI, so that no console opens behind the game.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const HEADER_POINTER: usize = 0x3c;
    const SUBSYSTEM: usize = 92;
    const WINDOWED: u16 = 2;
    let start = u32::from_le_bytes(*program.get(HEADER_POINTER..)?.first_chunk()?);
    let header = program.get_mut(start as usize..).filter(|header| header.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM..)?.first_chunk_mut()? = WINDOWED.to_le_bytes();
    Some(())
}

/// The runtime is left as it is, since macOS won't run a program that differs from its signature.
fn write_bundle(bundle: &Path, program: &[u8], zip: &[u8], manifest: &Manifest) -> Result<()> {
    let stem = bundle.file_stem().unwrap_or_default().to_string_lossy();
    let name = manifest.name.as_deref().unwrap_or(&stem);
    let identifier = format!("snout.game.{}", name.replace(|it: char| !it.is_ascii_alphanumeric(), "-"));
    let entries = [
        ("CFBundleExecutable", &*stem),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleName", manifest.title.as_deref().unwrap_or(name)),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", manifest.version.as_deref().unwrap_or("0.0.0")),
    ];
    let entries = entries.map(|(key, text)| format!("  <key>{key}</key><string>{}</string>\n", escape_xml(text)));
    let list = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n",
        entries.concat()
    );
    let contents = bundle.join("Contents");
    write(&contents.join("MacOS").join(&*stem), program, Mode::Program)?;
    write(&contents.join("Resources").join(PACK_FILE), zip, Mode::Data)?;
    write(&contents.join("Info.plist"), list.as_bytes(), Mode::Data)
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

fn bundle_of(program: &Path) -> Option<&Path> {
    let is_inside = program.parent()?.ends_with("Contents/MacOS");
    program.ancestors().nth(3).filter(|bundle| is_inside && has_extension(bundle, "app"))
}

/// The pack that goes with a runtime that has none inside it.
pub fn pack_beside(program: &Path) -> Option<PathBuf> {
    let in_bundle = bundle_of(program).map(|bundle| bundle.join("Contents/Resources").join(PACK_FILE));
    let beside = [program.with_extension("snout"), program.with_file_name(PACK_FILE)];
    in_bundle.into_iter().chain(beside).find(|path| path.is_file() && path != program)
}

/// It is beside whatever the player starts.
pub fn mods_folder(program: &Path) -> PathBuf {
    bundle_of(program).unwrap_or(program).with_file_name("mods")
}
