//! Saved data in the browser's `localStorage`: an item for each pack, with the text of the desktop's file.

use std::io;

use snout_script::save::{Medium, SaveSlot, SharedSlot, Storage, escape};

use crate::page::{self, Request, Slice};

pub struct LocalStorage {
    /// For a game whose manifest gives no name.
    pub default_name: String,
}

impl Storage for LocalStorage {
    fn open(&self, game: Option<&str>, slot: &str) -> Box<dyn SaveSlot> {
        Box::new(SharedSlot::new(Item { key: format!("snout/{}/{slot}", escape(game.unwrap_or(&self.default_name))) }))
    }
}

struct Item {
    key: String,
}

impl Medium for Item {
    fn name(&self) -> String {
        format!("{} in the browser's storage", self.key)
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        Ok(get(&self.key)?.map(String::into_bytes))
    }

    fn replace(&mut self, text: &str) -> io::Result<()> {
        set(&self.key, text)
    }

    fn move_aside(&mut self) -> io::Result<String> {
        let mut names = (1..).map(|number: u64| format!("{}.damaged-{number}", self.key));
        let aside = names.find(|name| !matches!(get(name), Ok(Some(_)))).expect("the range is unbounded");
        set(&aside, &get(&self.key)?.unwrap_or_default())?;
        ask(Request::RemoveItem { key: &self.key }).map(|_| aside)
    }
}

fn get(key: &str) -> io::Result<Option<String>> {
    ask(Request::GetItem { key })
}

fn set(key: &str, text: &str) -> io::Result<()> {
    ask(Request::SetItem { key, text: Slice::of(text.as_bytes()) }).map(drop)
}

fn ask(request: Request) -> io::Result<Option<String>> {
    page::send(request);
    page::receive::<Result<_, String>>().map_err(io::Error::other)
}
