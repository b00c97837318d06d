//! What a recorder is handed to keep a copy of its text as it grows, such as a file.

use std::io;

/// How every recording starts.
pub const SIGNATURE: &str = "{\"format\":";

pub trait RecordingSink {
    /// For messages.
    fn name(&self) -> String;

    /// `lines` are whole. They should survive a crash from now on.
    fn append(&mut self, lines: &str) -> io::Result<()>;

    /// Keeps only the first `bytes`.
    fn truncate(&mut self, bytes: usize) -> io::Result<()>;

    /// Empties it for a new run. With `keep_backup` it first tries to keep what it holds, and returns that copy's name.
    fn restart(&mut self, keep_backup: bool) -> io::Result<Option<String>>;
}
