//! Where a shipped game's pack and mods are, when they aren't inside its executable.

use std::path::{Path, PathBuf};

use super::System;

/// A pack of this name is played by the runtime beside it, whatever that is called.
const PACK_FILE: &str = "game.snout";
pub(super) const BUNDLED_PACK: &str = "Contents/Resources/game.snout";
pub(super) const BUNDLED_PROGRAMS: &str = "Contents/MacOS";

fn bundle_of(program: &Path) -> Option<&Path> {
    let is_inside = program.parent()?.ends_with(BUNDLED_PROGRAMS);
    program.ancestors().nth(3).filter(|bundle| is_inside && System::named_by(bundle) == Some(System::Macos))
}

/// The pack that goes with a runtime that has none inside it.
pub fn pack_beside(program: &Path) -> Option<PathBuf> {
    let in_bundle = bundle_of(program).map(|bundle| bundle.join(BUNDLED_PACK));
    let beside = [program.with_extension("snout"), program.with_file_name(PACK_FILE)];
    in_bundle.into_iter().chain(beside).find(|path| path.is_file() && path != program)
}

/// It is beside whatever the player starts.
pub fn mods_folder(program: &Path) -> PathBuf {
    bundle_of(program).unwrap_or(program).with_file_name("mods")
}
