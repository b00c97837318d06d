//! The `audio` table.

use super::Library;

pub(super) fn library() -> Library {
    Vec::new()
}
