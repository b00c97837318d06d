//! `snout new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use heck::{ToKebabCase, ToTitleCase};
use snout_script::{API_DEFINITIONS, STANDARD_MODULES};

use crate::{load, log};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make the game in, which gives it its name
    dir: PathBuf,
}

/// Each path in the new game, and the file under `template/` that goes there if that has another name.
macro_rules! template {
    ($($path:literal $(from $source:literal)?),* $(,)?) => { [$(($path, template!(@read $($source)? $path))),*] };
    (@read $source:literal $($path:literal)?) => { include_bytes!(concat!("../../template/", $source)).as_slice() };
}

/// Hidden files are kept under plain names, so that they don't act on this repository.
const TEMPLATE: &[(&str, &[u8])] = &template![
    "scripts/main.lua",
    "scripts/pig.lua",
    "scripts/bee.lua",
    "scripts/garden.lua",
    "scripts/menus.lua",
    "assets/garden.txt",
    "assets/sprites.png",
    "tests/game.lua",
    ".gitignore" from "gitignore",
    ".luaurc" from "luaurc.json",
    ".vscode/extensions.json" from "vscode/extensions.json",
    ".vscode/settings.json" from "vscode/settings.json",
];
const MANIFEST: &str = include_str!("../../template/pack.toml");

pub fn run(Args { dir }: &Args) -> Result<()> {
    // Both cases keep only letters and digits, so they need no quoting in TOML.
    let words = Some(load::name_of(dir).to_kebab_case()).filter(|words| !words.is_empty()).unwrap_or("game".into());
    let manifest = MANIFEST.replace("my-game", &words).replace("My Game", &words.to_title_case());
    let made = [("pack.toml", manifest.as_bytes()), ("snout.d.luau", API_DEFINITIONS.as_bytes())];
    // These copies are only for the editor, which `.luaurc` sends to them.
    let standard =
        STANDARD_MODULES.iter().map(|(name, text)| (dir.join(format!(".snout-modules/{name}.luau")), text.as_bytes()));
    let files: Vec<(PathBuf, &[u8])> =
        made.iter().chain(TEMPLATE).map(|(path, bytes)| (dir.join(path), *bytes)).chain(standard).collect();

    for (path, _) in &files {
        if let Some(file) =
            path.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok() && !folder.is_dir())
        {
            bail!("{} is not a folder", file.display());
        }
        if path.symlink_metadata().is_ok() {
            bail!("{} is there already, and `snout new` overwrites nothing", path.display());
        }
    }
    for (path, bytes) in &files {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(dir))?;
            File::create_new(path)?.write_all(bytes)
        };
        write().with_context(|| format!("can't make {}", path.display()))?;
    }
    log::output(format_args!(
        "Made a game in {}. In that folder, run `snout` to play it, and edit scripts/ while it runs.",
        dir.display()
    ));
    Ok(())
}
