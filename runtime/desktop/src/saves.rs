//! Saved data in files: a folder for each game, and in it a file for the game and for each mod.
//!
//! A file is only ever replaced by renaming a complete one over it, and never if it couldn't be read.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use snout_script::save::{DecodeError, SaveData, SaveSlot, Storage, escape};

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
        Box::new(SaveFile { path, is_read_only: false, is_failing: false, notices: Vec::new() })
    }
}

struct SaveFile {
    path: PathBuf,
    /// Set if the file holds something that this run couldn't load, and so mustn't overwrite.
    is_read_only: bool,
    /// So that a full disk is reported once, and not at every tick.
    is_failing: bool,
    notices: Vec<String>,
}

impl SaveSlot for SaveFile {
    fn load(&mut self) -> SaveData {
        remove_temporary_files(&self.path);
        let reason = match read(&self.path).map(|bytes| SaveData::decode(&bytes)) {
            Ok(Ok(data)) => return data,
            Ok(Err(DecodeError::Damaged)) => match move_aside(&self.path) {
                Ok(aside) => {
                    self.notices.push(format!("the saved data is damaged; it has been kept as {}", aside.display()));
                    return SaveData::default();
                }
                Err(error) => format!("is damaged, and can't be moved aside: {error}"),
            },
            Ok(Err(DecodeError::NewerFormat(format))) => format!("has format {format}, which is from a newer Snout"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return SaveData::default(),
            Err(error) => format!("can't be read: {error}"),
        };
        self.notices.push(format!("nothing will be saved, because {} {reason}", self.path.display()));
        self.is_read_only = true;
        SaveData::default()
    }

    fn write(&mut self, data: &SaveData) -> bool {
        if self.is_read_only {
            return true;
        }
        let failure = write_atomically(&self.path, &data.encode()).err();
        if let Some(error) = failure.as_ref().filter(|_| !self.is_failing) {
            self.notices.push(format!("can't save to {}: {error}", self.path.display()));
        }
        self.is_failing = failure.is_some();
        !self.is_failing
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(SaveData::MAX_ENCODED_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The folder of a save, and the prefix of its temporary files.
fn folder_and_prefix(path: &Path) -> (&Path, String) {
    (path.parent().unwrap_or(path), format!(".{}.", path.file_name().unwrap_or_default().display()))
}

fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let (folder, prefix) = folder_and_prefix(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    // Otherwise a power cut could leave an empty file under the new name.
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Clears up after a run that was killed in the middle of a write.
fn remove_temporary_files(path: &Path) {
    let (folder, prefix) = folder_and_prefix(path);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)) {
        _ = fs::remove_file(entry.path());
    }
}

fn move_aside(path: &Path) -> io::Result<PathBuf> {
    let names = (1..).map(|number: u64| path.with_added_extension(format!("damaged-{number}")));
    let aside = names.into_iter().find(|name| !name.exists()).expect("the range is unbounded");
    fs::rename(path, &aside).map(|()| aside)
}
