//! Why an Aseprite file is refused: it is damaged, or past a limit. `docs/sprites.md` states the same limits.

use snout_sim::{Error, Result, bail};

pub(super) const MAX_LAYERS: u64 = 1024;
pub(super) const MAX_TAGS: u64 = 1024;
/// In all the tags together, with their repeats written out.
pub(super) const MAX_TAG_FRAMES: u64 = 1 << 16;
/// Of all the frames together, and again of all that is decompressed to make them.
pub(super) const MAX_PIXELS: u64 = crate::limits::ANIMATION_PIXELS;

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(format!("not a whole, valid Aseprite file: {reason}"))
}

pub(super) fn check_count(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        bail!("the sprite has too many {what}: the limit is {limit}");
    }
    Ok(())
}
