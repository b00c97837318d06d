//! What a game is handed to keep its saved data between runs: files on a desktop, something else in a browser.

use super::SaveData;

pub trait Storage {
    /// Called for each pack as a game starts. It shouldn't read anything yet, since most packs save nothing.
    ///
    /// `game` is the name in the game's manifest. `slot` is `game` or `mod-NAME`, and is safe as a file's name.
    fn open(&self, game: Option<&str>, slot: &str) -> Box<dyn SaveSlot>;
}

/// The place of one pack's data, for one run. Failures never stop the game: they become notices.
///
/// A [`SharedSlot`](super::SharedSlot) makes one of anything that holds text.
pub trait SaveSlot {
    /// Called at most once, and before any write. Data that is missing or unreadable is empty.
    fn load(&mut self) -> SaveData;

    /// Stores all of the changes or none of them. Returns false to be called again after the next tick.
    fn write(&mut self, data: &SaveData) -> bool;

    /// What the player should be told, since this was last asked.
    fn take_notices(&mut self) -> Vec<String>;
}
