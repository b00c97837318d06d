//! Gives every error a file, a line and a traceback.
//!
//! To a script an error is a string, so that `pcall` works as it does in any Lua. The full [`Error`]
//! travels beside the string, and is picked up again if that string is what finally goes uncaught.

use snout_core::{Error, Place, Result};

use super::{Call, Slot};
use crate::limits;

/// The chunk name of the runtime's own Lua, whose frames mean nothing to a game maker.
pub(crate) const PRELUDE_NAME: &str = "[snout]";

const MOST_FRAMES: usize = 12;
/// How far up the stack to look for them.
const MOST_LEVELS: usize = 200;
const LONGEST_MESSAGE: usize = 2000;

pub(crate) struct Frame {
    pub source: String,
    pub line: Option<u32>,
    pub function: Option<String>,
}

impl Frame {
    /// Where it is in a pack's script, if it is in one.
    pub fn place(&self) -> Option<Place> {
        let file = self.source.strip_prefix('=').filter(|file| *file != PRELUDE_NAME)?;
        Some(Place { file: file.into(), line: self.line? })
    }
}

pub(super) fn out_of_memory() -> Error {
    Error::new(format!("out of memory: the limit for a game's Lua is {} MiB", limits::LUA_BYTES >> 20))
}

/// Splits `12: text`.
pub(super) fn split_line(text: &str) -> Option<(u32, &str)> {
    let (line, rest) = text.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}

/// The handler of every protected call. It runs before the stack unwinds, and allocates nothing in Lua.
pub(super) fn catch(call: Call) -> Result<usize> {
    let text = call.word(1).map(|word| word.text().chars().take(LONGEST_MESSAGE).collect::<String>());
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
    fn frames(self) -> impl Iterator<Item = Frame> {
        (0..MOST_LEVELS).map_while(move |level| self.frame(level))
    }

    /// The line of a script that is running.
    pub fn place(self) -> Option<Place> {
        self.frames().find_map(|frame| frame.place())
    }

    /// Takes the `file:line: ` that Lua puts before a message as the place, if it names a script.
    fn read_message(self, text: &str) -> Error {
        let sources = self.rt.sources.borrow();
        let located = text.match_indices(':').find_map(|(colon, _)| {
            let (file, (line, message)) = (&text[..colon], split_line(&text[colon + 1..])?);
            let place = (file != PRELUDE_NAME).then(|| Place { file: file.into(), line });
            (place.is_none() || sources.contains_key(file)).then(|| Error::new(message).at(place))
        });
        let mut error =
            located.unwrap_or_else(|| if text == "not enough memory" { out_of_memory() } else { Error::new(text) });
        if error.message == "attempt to modify a readonly table" {
            error.message.push_str(" (Snout's tables, and Lua's own such as math, are shared by all packs)");
        }
        error
    }

    /// Sets an error aside, and returns the string to raise for it.
    pub(super) fn note_raised(self, mut error: Error) -> String {
        let kept = error.message.floor_char_boundary(LONGEST_MESSAGE / 2);
        error.message.truncate(kept);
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
