//! The files of an export, written as they are or as one zip.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use super::system::has_extension;
use super::{Contents, LICENCES, Runtime, System, layout, macos, payload, windows};
use crate::output::{self, Kind, Mode};
use crate::web_export;

const WEB_LICENCES: &str = include_str!("../../licences/web.txt");
const PAGE_ICON_SIDE: u32 = 192;
const ZIP_COMMENT: &str = "Exported by Snout";

/// Where an export goes, and in what form.
pub struct Package {
    pub path: PathBuf,
    is_zip: bool,
}

pub(super) struct Entry {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub mode: Mode,
}

impl Package {
    pub const KIND: Kind = Kind { name: "an exported game", is_at: is_export };

    pub fn new(wanted: &Path, system: System) -> Self {
        let is_zip = has_extension(wanted, "zip");
        Self { path: if is_zip { wanted.to_owned() } else { system.with_extension(wanted) }, is_zip }
    }

    /// The name of what the player starts, without the extension that its system needs.
    pub fn stem(&self) -> String {
        let has_own_extension = self.is_zip || System::named_by(&self.path).is_some();
        let stem = if has_own_extension { self.path.file_stem() } else { self.path.file_name() };
        stem.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn write(&self, runtime: Runtime, game: &Contents) -> Result<()> {
        let system = runtime.system;
        if !self.is_zip {
            let entries = entries(self.path.clone(), runtime, game)?;
            return entries.iter().try_for_each(|entry| output::write(&entry.path, &entry.bytes, entry.mode));
        }
        // Sites such as itch.io open a zip's index.html.
        let (stem, licences) = if system == System::Web { ("index", WEB_LICENCES) } else { (&*game.stem, LICENCES) };
        let mut entries = entries(system.with_extension(stem.as_ref()), runtime, game)?;
        entries.push(Entry { path: "licences.txt".into(), bytes: licences.into(), mode: Mode::Data });
        output::write(&self.path, &zip(&entries)?, Mode::Data)
    }
}

/// `path` is that of what the player starts.
fn entries(path: PathBuf, Runtime { system, mut bytes }: Runtime, game: &Contents) -> Result<Vec<Entry>> {
    if system == System::Web {
        let icon = game.icon.as_ref().map(|icon| icon.png(PAGE_ICON_SIDE)).transpose()?;
        let mut manifest = game.manifest.clone();
        manifest.name = Some(game.name().to_owned());
        let page = web_export::page(&bytes, &game.zip, &manifest, icon.as_deref(), WEB_LICENCES)?;
        return Ok(vec![Entry { path, bytes: page.into(), mode: Mode::Data }]);
    }
    payload::remove(&mut bytes)?;
    match system {
        System::Macos => return macos::bundle(&path, bytes, game),
        System::Windows => bytes = windows::program(bytes, game)?,
        System::Linux | System::Web => {}
    }
    payload::append(&mut bytes, &game.zip);
    Ok(vec![Entry { path, bytes, mode: Mode::Program }])
}

fn zip(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(ZIP_COMMENT)?;
    for Entry { path, bytes, mode } in entries {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .system(zip::System::Unix)
            .unix_permissions(if *mode == Mode::Program { 0o755 } else { 0o644 });
        zip.start_file_from_path(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn is_export(path: &Path) -> bool {
    let is_zip = |file| ZipArchive::new(file).is_ok_and(|zip| zip.comment() == ZIP_COMMENT.as_bytes());
    path.join(layout::BUNDLED_PACK).is_file()
        || web_export::is_page(&output::start_of(path))
        || File::open(path).is_ok_and(|mut file| payload::is_in(&mut file) || is_zip(file))
}
