//! Finds a game's packs: those that the command line names, or those that it was shipped with.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use snout_assets::pack::{ROOTS, check_zip_size};
use snout_script::Pack;

use crate::folder;
use crate::shipping::{layout, payload};

const HOW_TO_START: &str = "To start a game, run `snout new my-game`, then `snout my-game`";

/// A game or a mod, from a folder, a zip or a script.
pub fn open(path: &Path) -> Result<Pack> {
    let attempt = || {
        let path = root_of(path)?;
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Ok(folder::open(&path)?);
        }
        if is_script(&path) {
            return Ok(folder::open_script(&path)?);
        }
        check_zip_size(metadata.len())?;
        anyhow::Ok(Pack::from_zip(fs::read(path)?)?)
    };
    let pack = attempt().with_context(|| format!("can't open {}", path.display()))?;
    ensure!(
        ROOTS.iter().any(|name| pack.has(name)),
        "{} is not a game or a mod: it has no scripts/main.lua. {HOW_TO_START}",
        shown(path)
    );
    Ok(pack)
}

/// A game's `pack.toml`, or any script of its `scripts/`, stands for the game.
fn root_of(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let has_main = |folder: &Path| ["main.lua", "main.luau"].iter().any(|name| folder.join(name).is_file());
    let is_top =
        |part: &&Path| part.ends_with("pack.toml") || is_script(&path) && part.ends_with("scripts") && has_main(part);
    Ok(path.ancestors().find(is_top).and_then(Path::parent).unwrap_or(&path).to_owned())
}

fn is_script(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("lua") || it.eq_ignore_ascii_case("luau"))
}

pub fn game(path: &Path) -> Result<Pack> {
    let pack = open(path)?;
    let is_game = pack.has("scripts") || pack.has("pack.toml");
    ensure!(is_game, "{} is not a game: it has no scripts/main.lua. {HOW_TO_START}", shown(path));
    Ok(pack)
}

fn shown(path: &Path) -> String {
    if path == Path::new(".") { "this folder".to_owned() } else { path.display().to_string() }
}

/// The game, then its mods.
pub fn packs(game_path: &Path, mods: &[PathBuf]) -> Result<Vec<Pack>> {
    std::iter::once(game(game_path)).chain(open_mods(mods)).collect()
}

fn open_mods(paths: &[PathBuf]) -> impl Iterator<Item = Result<Pack>> {
    let mut labels = Vec::new();
    paths.iter().map(move |path| {
        // An error is traced to its mod by the label, so no two may share one.
        let name = name_of(path);
        let mut choices = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} ({number})")));
        let label = choices.find(|label| !labels.contains(label)).expect("the range is unbounded");
        labels.push(label.clone());
        Ok(open(path)?.into_mod(&label))
    })
}

/// What a pack is called if its manifest doesn't say.
pub fn name_of(path: &Path) -> String {
    let path = root_of(path).unwrap_or_else(|_| path.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The game that this executable was shipped with.
pub struct Shipped {
    pub program: PathBuf,
    location: PackLocation,
}

enum PackLocation {
    Inside(Vec<u8>),
    Beside(PathBuf),
}

impl Shipped {
    pub fn find() -> Result<Option<Self>> {
        let Ok(program) = std::env::current_exe().and_then(fs::canonicalize) else { return Ok(None) };
        // An executable can have permission to run but not to be read.
        let inside = File::open(&program).map_or(Ok(None), payload::read);
        let inside = inside.with_context(|| format!("can't play {}", program.display()))?;
        let location =
            inside.map(PackLocation::Inside).or_else(|| layout::pack_beside(&program).map(PackLocation::Beside));
        Ok(location.map(|location| Self { program, location }))
    }

    pub fn is_inside(&self) -> bool {
        matches!(self.location, PackLocation::Inside(_))
    }

    /// The game, the mods beside it and `more_mods`; and a notice for each mod that can't be opened.
    pub fn packs(self, more_mods: &[PathBuf]) -> Result<(Vec<Pack>, Vec<String>)> {
        let game = match self.location {
            PackLocation::Inside(zip) => {
                Pack::from_zip(zip).with_context(|| format!("can't play {}", self.program.display()))
            }
            PackLocation::Beside(path) => game(&path),
        };
        let (mut packs, mut notices) = (vec![game?], Vec::new());
        for opened in open_mods(&[&mods_in(&layout::mods_folder(&self.program)), more_mods].concat()) {
            match opened {
                Ok(pack) => packs.push(pack),
                Err(error) => notices.push(format!("a mod is switched off: {error:#}")),
            }
        }
        Ok((packs, notices))
    }
}

/// In the order of their names.
fn mods_in(folder: &Path) -> Vec<PathBuf> {
    let is_mod = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_junk = name.starts_with('.') || name == "__macosx";
        !is_junk && (path.is_dir() || name.ends_with(".snout") || name.ends_with(".zip"))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_mod).collect();
    paths.sort();
    paths
}
