//! A slot that several copies of a game may use at once: each writes only the keys that it has changed.
//!
//! What is stored is only ever replaced whole, and never if it couldn't be read.

use std::any::Any;
use std::io;

use super::{DecodeError, MOST_BYTES, SaveData, SaveSlot};

/// Where a host keeps the text of one slot, such as a file.
pub trait Medium {
    /// For messages.
    fn name(&self) -> String;

    /// `None` if nothing is stored. No more than [`SaveData::MAX_ENCODED_BYTES`] need be read.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>>;

    /// Replaces all of the text, or none of it.
    fn replace(&mut self, text: &str) -> io::Result<()>;

    /// Keeps what is stored under another name, and returns that.
    fn move_aside(&mut self) -> io::Result<String>;

    /// Keeps other copies of the game from writing, until the result is dropped.
    fn lock(&mut self) -> io::Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}

pub struct SharedSlot<M> {
    medium: M,
    /// This run's data, as it was last loaded or written.
    base: SaveData,
    /// Set if the medium holds something that this run couldn't load, and so mustn't overwrite.
    is_read_only: bool,
    /// So that a full disk is reported once, and not at every tick.
    is_failing: bool,
    notices: Vec<String>,
}

impl<M: Medium> SharedSlot<M> {
    pub fn new(medium: M) -> Self {
        Self { medium, base: SaveData::default(), is_read_only: false, is_failing: false, notices: Vec::new() }
    }

    /// `None` if nothing is stored, or only something damaged. The error is to follow the medium's name.
    fn stored(&mut self) -> Result<Option<SaveData>, String> {
        let bytes = self.medium.read().map_err(|error| format!("can't be read: {error}"))?;
        match bytes.map(|bytes| SaveData::decode(&bytes)).transpose() {
            Ok(data) => Ok(data),
            Err(DecodeError::NewerFormat(format)) => Err(format!("has format {format}, which is from a newer Snout")),
            Err(DecodeError::Damaged) => {
                let moved = self.medium.move_aside();
                let aside = moved.map_err(|error| format!("is damaged, and can't be moved aside: {error}"))?;
                self.notices.push(format!("the saved data is damaged; it has been kept as {aside}"));
                Ok(None)
            }
        }
    }

    fn merge_and_replace(&mut self, data: &SaveData) -> io::Result<()> {
        let _lock = self.medium.lock()?;
        let stored = self.stored().map_err(|reason| io::Error::other(format!("it {reason}")))?;
        let merged = stored.map(|stored| stored.with_changes(&self.base, data));
        let merged = merged.as_ref().unwrap_or(data);
        if merged.bytes() > MOST_BYTES.max(data.bytes()) {
            let limit = MOST_BYTES >> 20;
            return Err(io::Error::other(format!("with another copy's keys, it would pass the limit of {limit} MiB")));
        }
        self.medium.replace(&merged.encode())?;
        self.base.clone_from(data);
        Ok(())
    }
}

impl<M: Medium> SaveSlot for SharedSlot<M> {
    fn load(&mut self) -> SaveData {
        match self.stored() {
            Ok(data) => self.base = data.unwrap_or_default(),
            Err(reason) => {
                self.notices.push(format!("nothing will be saved, because {} {reason}", self.medium.name()));
                self.is_read_only = true;
            }
        }
        self.base.clone()
    }

    fn write(&mut self, data: &SaveData) -> bool {
        if self.is_read_only {
            return true;
        }
        let failure = self.merge_and_replace(data).err();
        if let Some(error) = failure.as_ref().filter(|_| !self.is_failing) {
            self.notices.push(format!("can't save to {}: {error}", self.medium.name()));
        }
        self.is_failing = failure.is_some();
        !self.is_failing
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}
