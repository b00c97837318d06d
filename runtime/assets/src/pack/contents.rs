//! Which of a folder's files are the game's.
//!
//! A folder may hold anything, from source art to a whole repository, so this is an allow-list. The same rule decides
//! what a game can read and what is packed, so what runs from the folder runs from the pack.

use std::collections::BTreeSet;

use snout_sim::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use super::archive::FORMAT_FILE;
use super::{Pack, normalize};

/// A pack has at least one of these.
pub const ROOTS: [&str; 3] = ["pack.toml", "scripts", "assets"];
/// The most parts that a path can have.
pub(super) const MAX_DEPTH: usize = 16;
const TESTS: &str = "tests";

/// Whether it is a hidden, backup or metadata file of an editor or a system.
pub(super) fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 3] = ["__macosx", "thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 8] = ["~", ".bak", ".orig", ".swo", ".swp", ".tmp", ".tiled-session", ".snout"];
    let name = name.to_lowercase();
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a name at the top of a folder is the game's without being listed under `include`.
fn is_standard(name: &str) -> bool {
    const CREDITS: [&str; 4] = ["LICENSE", "LICENCE", "COPYING", "CREDITS"];
    let stem = name.strip_suffix(".md").or(name.strip_suffix(".txt")).unwrap_or(name);
    ROOTS.contains(&name) || name == "lib" || CREDITS.contains(&stem) || name.ends_with(".tiled-project")
}

fn is_within(path: &str, folder: &str) -> bool {
    let mut parts = path.split('/');
    folder.split('/').all(|wanted| parts.next().is_some_and(|part| part.nfc().eq(wanted.nfc())))
}

impl Pack {
    /// Lets `tests/` be read too, which is not packed.
    #[must_use]
    pub fn with_tests(self) -> Self {
        Self { can_read_tests: true, ..self }
    }

    /// The paths of the files that are the game's.
    pub fn contents(&self) -> Result<BTreeSet<String>> {
        // A zip was put together for players, so all of it is the game's.
        let is_wanted = |name: &&String| match self.folder() {
            Some(_) => is_standard(name),
            None => *name != TESTS && *name != FORMAT_FILE,
        };
        let mut tops: Vec<String> = self.list("").iter().filter(is_wanted).cloned().collect();
        tops.extend(self.included()?.iter().filter_map(|path| self.locate(path)));
        let files =
            tops.into_iter().flat_map(|top| if self.list(&top).is_empty() { vec![top] } else { self.files(&top) });
        Ok(files.filter(|path| !path.split('/').any(is_junk) && !self.source.is_folder(path)).collect())
    }

    /// Refuses a file that would not be packed.
    pub(super) fn check_readable(&self, path: &str) -> Result<()> {
        let top = path.split('/').next().unwrap_or(path);
        if self.can_read_tests && top == TESTS || self.locate(path).is_none() {
            return Ok(());
        }
        let shown = self.display(path);
        if let Some(name) = path.split('/').find(|name| is_junk(name)) {
            bail!("{shown} would not be shipped, since \"{name}\" is the name of a hidden or backup file; rename it");
        }
        if path.split('/').count() > MAX_DEPTH {
            bail!("{shown} is more than {MAX_DEPTH} folders deep");
        }
        let is_included = || self.included().map(|folders| folders.iter().any(|folder| is_within(path, folder)));
        if !(is_standard(top) || self.folder().is_none() && top != TESTS || is_included()?) {
            bail!(
                "{shown} would not be shipped; move it under scripts/ or assets/, or put include = [{top:?}] in pack.toml"
            );
        }
        Ok(())
    }

    fn included(&self) -> Result<Vec<String>> {
        let resolve = |name: &str| match normalize("", name)? {
            path if path.is_empty() => bail!("\"{name}\" is the whole folder; name what the game needs from it"),
            path => Ok(path),
        };
        let names = self.manifest()?.include;
        names
            .iter()
            .map(|name| resolve(name.get_ref()).map_err(|it| it.at(self.manifest_place(name.span().start))))
            .collect()
    }
}
