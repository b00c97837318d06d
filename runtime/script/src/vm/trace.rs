//! Gives every error a file, a line and a traceback.
//!
//! To a script an error is a string, so that `pcall` works as it does in any Lua. The full [`Error`]
//! travels beside the string, and is picked up again if that string is what finally goes uncaught.

use snout_sim::{Error, Place, Result};

use super::{Call, Slot};
use crate::limits;

/// The chunk name of the runtime's own Lua, whose frames mean nothing to a game maker.
pub(crate) const PRELUDE_NAME: &str = "[snout]";

const MOST_FRAMES: usize = 12;
/// How far up the stack to look for them.
const MOST_LEVELS: usize = 200;
const LONGEST_MESSAGE: usize = 1000;
/// With the places before it.
const LONGEST_TEXT: usize = 16_000;

pub(crate) struct Frame {
    pub source: String,
    pub line: Option<u32>,
    pub function: Option<String>,
}

impl Frame {
    /// Where it is in a pack's script, if it is in one. The names of all other code are in brackets.
    pub fn place(&self) -> Option<Place> {
        let file = self.source.strip_prefix('=').filter(|file| !file.starts_with('['))?;
        Some(Place { file: file.into(), line: self.line? })
    }
}

pub(super) fn out_of_memory() -> Error {
    Error::new(format!("out of memory: the limit for a game's Lua is {} MiB", limits::LUA_BYTES >> 20))
}

fn shorten(message: &str) -> &str {
    &message[..message.floor_char_boundary(LONGEST_MESSAGE)]
}

/// Splits `12: text`.
pub(super) fn split_line(text: &str) -> Option<(u32, &str)> {
    let (line, rest) = text.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}

/// The handler of every protected call. It runs before the stack unwinds, and allocates nothing in Lua.
pub(super) fn catch(call: Call) -> Result<usize> {
    let text = call.word(1).map(|word| word.text().chars().take(LONGEST_TEXT).collect::<String>());
    let raised = call.rt.calls.raised.take().filter(|error| text.as_ref() == Some(&error.to_string()));
    let mut error = call.rt.watchdog.verdict().or(raised).unwrap_or_else(|| match (text, call.slot(1)) {
        (Some(text), _) => call.read_message(&text),
        (None, Slot::Number(number)) => Error::new(number.to_string()),
        (None, _) => Error::new(format!("error called with a {} value, not a message", call.type_name(1))),
    });
    // Only the first error is shown, and a crowd can raise thousands more in the same tick.
    if error.traceback.is_empty() && call.rt.error.borrow().is_none() {
        let describe = |frame: Frame| match (frame.place()?, frame.function) {
            (place, Some(function)) => Some(format!("{place} in {function}")),
            (place, None) => Some(place.to_string()),
        };
        error.traceback = call.frames().filter_map(describe).take(MOST_FRAMES).collect();
    }
    call.rt.calls.caught.set(Some(error.at(call.place())));
    Ok(1)
}

impl Call<'_> {
    pub(super) fn frames(self) -> impl Iterator<Item = Frame> {
        (0..MOST_LEVELS).map_while(move |level| self.frame(level))
    }

    /// The line of a script that is running.
    pub fn place(self) -> Option<Place> {
        self.frames().find_map(|frame| frame.place())
    }

    /// Takes the `file:line: ` that Lua puts before a message as the place, if it names a script. An
    /// error that has been passed on has several, of which the last is where it began.
    fn read_message(self, mut message: &str) -> Error {
        let (sources, mut place) = (self.rt.sources.borrow(), None);
        let is_known = |file: &str| file == PRELUDE_NAME || sources.contains_key(file);
        while let Some((file, rest)) = message.split_once(':').filter(|(file, _)| is_known(file))
            && let Some((line, rest)) = split_line(rest)
        {
            place = (file != PRELUDE_NAME).then(|| Place { file: file.into(), line }).or(place);
            message = rest;
        }
        let error = match message {
            "not enough memory" => out_of_memory(),
            "attempt to modify a readonly table" => {
                Error::new(format!("{message} (Snout's tables, and Lua's own such as math, are shared by all packs)"))
            }
            _ => Error::new(shorten(message)),
        };
        error.at(place)
    }

    /// Sets an error aside, and returns the string to raise for it.
    pub(super) fn note_raised(self, mut error: Error) -> String {
        error.message = shorten(&error.message).to_owned();
        let error = error.at(self.place());
        let text = error.to_string();
        self.rt.calls.raised.set(Some(error));
        text
    }

    /// The error of the protected call that has just failed.
    #[cold]
    pub(super) fn caught(self, is_memory: bool) -> Error {
        let caught = self.rt.calls.caught.take();
        let unknown = || self.rt.watchdog.verdict().unwrap_or_else(|| Error::new("stack overflow"));
        let mut error = caught.unwrap_or_else(unknown);
        if is_memory {
            error.message = out_of_memory().message.clone();
        }
        error
    }
}
