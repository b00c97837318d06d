//! Saved data in files: a folder for each game, and in it a file for the game and for each mod.
//!
//! A file is only ever replaced by renaming a complete one over it.

use std::any::Any;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use snout_script::save::{Medium, SaveData, SaveSlot, SharedSlot, Storage, escape};

/// In each game's folder. A save can't be its own lock, as it is replaced.
const LOCK_FILE: &str = ".lock";
/// How long to wait for another copy of the game to finish a write.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const LOCK_INTERVAL: Duration = Duration::from_millis(1);

/// The folder that holds the folders of all games.
#[derive(Clone)]
pub struct SaveFolder {
    root: PathBuf,
    /// For a game whose manifest gives no name.
    default_name: String,
}

impl SaveFolder {
    pub fn new(root: &Path, default_name: &str) -> Self {
        Self { root: root.to_owned(), default_name: default_name.to_owned() }
    }

    /// `game` is the name in its manifest.
    pub fn game_folder(&self, game: Option<&str>) -> PathBuf {
        // The prefix avoids the names that Windows reserves.
        self.root.join(format!("game-{}", escape(game.unwrap_or(&self.default_name))))
    }
}

impl Storage for SaveFolder {
    fn open(&self, game: Option<&str>, slot: &str) -> Box<dyn SaveSlot> {
        let path = self.game_folder(game).join(format!("{slot}.save"));
        Box::new(SharedSlot::new(SaveFile { path, has_timed_out: false }))
    }
}

struct SaveFile {
    path: PathBuf,
    /// Whether the last wait for the lock was in vain. A copy that is suspended mustn't stall each tick of this one.
    has_timed_out: bool,
}

impl SaveFile {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn temporary_prefix(&self) -> String {
        format!(".{}.", self.path.file_name().unwrap_or_default().display())
    }

    /// Clears up after a run that was killed in the middle of a write.
    fn remove_temporary_files(&self) {
        let (entries, prefix) = (fs::read_dir(self.folder()).into_iter().flatten().flatten(), self.temporary_prefix());
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)) {
            _ = fs::remove_file(entry.path());
        }
    }
}

impl Medium for SaveFile {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        match File::open(&self.path) {
            Ok(file) => file.take(SaveData::MAX_ENCODED_BYTES as u64).read_to_end(&mut bytes).map(|_| Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn replace(&mut self, text: &str) -> io::Result<()> {
        self.remove_temporary_files();
        let mut file = tempfile::Builder::new().prefix(&self.temporary_prefix()).tempfile_in(self.folder())?;
        file.write_all(text.as_bytes())?;
        // Otherwise a power cut could leave an empty file under the new name.
        file.as_file().sync_data()?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn move_aside(&mut self) -> io::Result<String> {
        let mut names = (1..).map(|number: u64| self.path.with_added_extension(format!("damaged-{number}")));
        let aside = names.find(|name| !name.exists()).expect("the range is unbounded");
        fs::rename(&self.path, &aside).map(|()| aside.display().to_string())
    }

    fn lock(&mut self) -> io::Result<Box<dyn Any>> {
        fs::create_dir_all(self.folder())?;
        let (file, start) = (File::create(self.folder().join(LOCK_FILE))?, Instant::now());
        // Any other error means that the file system has no locks, which is no reason not to save.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            self.has_timed_out |= start.elapsed() > LOCK_PATIENCE;
            if self.has_timed_out {
                return Err(io::Error::other("another copy of the game is writing to it"));
            }
            std::thread::sleep(LOCK_INTERVAL);
        }
        self.has_timed_out = false;
        Ok(Box::new(file))
    }
}
