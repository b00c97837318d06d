//! Which of a folder's files are the game's, and so are shipped.
//!
//! A folder may hold anything, from source art to a whole repository, so this is an allow-list: a pack's standard
//! folders, its licence and credits, and whatever an included file refers to.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use snout_script::Pack;

/// A pack has at least one of these.
pub const ROOTS: [&str; 3] = ["pack.toml", "scripts", "assets"];
const CREDITS: [&str; 4] = ["LICENSE", "LICENCE", "COPYING", "CREDITS"];

/// Whether it is a hidden, backup or metadata file of an editor or a system.
pub fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 3] = ["__macosx", "thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 8] = ["~", ".bak", ".orig", ".swo", ".swp", ".tmp", ".tiled-session", ".snout"];
    let name = name.to_lowercase();
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn paths(pack: &Pack) -> Result<BTreeSet<String>> {
    let credits = CREDITS.iter().flat_map(|name| ["", ".md", ".txt"].map(|ending| format!("{name}{ending}")));
    let mut pending: Vec<String> = ROOTS.map(String::from).into_iter().chain(credits).collect();
    let (mut paths, mut visited) = (BTreeSet::new(), BTreeSet::from(["tests".to_owned()]));
    let is_folder = |path: &str| pack.folder().is_some_and(|root| root.join(path).is_dir());
    while let Some(top) = pending.pop() {
        if !visited.insert(top.clone()) || !pack.has(&top) {
            continue;
        }
        let files = pack.files(&top);
        for path in if files.is_empty() { vec![top] } else { files } {
            // The listing gives an empty folder as a file, and likewise a link to a folder outside the pack.
            let is_empty = is_folder(&path) && pack.folder().is_some_and(|root| !root.join(&path).is_symlink());
            if !is_empty && !path.split('/').any(is_junk) {
                let bytes = pack.read(&path)?;
                let names = names_above(str::from_utf8(&bytes).unwrap_or_default());
                pending.extend(names.flat_map(|name| ["", ".lua", ".luau"].map(|ending| format!("{name}{ending}"))));
                paths.insert(path);
            }
        }
    }
    Ok(paths)
}

/// The first name in each quoted path that starts with `../`, such as `lib` of `"../lib/tween"`.
fn names_above(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split(['"', '\'', '`']).filter(|quoted| quoted.starts_with("../"));
    paths.filter_map(|path| path.split('/').find(|part| *part != ".."))
}

/// Refuses to write over one of the files that are being shipped.
pub fn check_output(pack: &Pack, paths: &BTreeSet<String>, output: &Path) -> Result<()> {
    let (Some(root), Ok(real)) = (pack.folder(), output.canonicalize()) else { return Ok(()) };
    let is_source = paths.iter().any(|path| root.join(path) == real);
    ensure!(!is_source, "{} is one of the game's own files; choose another name to write to", output.display());
    Ok(())
}
