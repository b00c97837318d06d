//! Gives every error a file, a line and a traceback.
//!
//! To a script an error is a string, so that `pcall` works as it does in any Lua. The full [`Error`] is kept beside
//! the string, and is picked up again if that string is what finally goes uncaught.

use std::cell::{Cell, RefCell};

use snout_luau::{Activation, Failure, mlua};
use snout_sim::{Error, Place, Result};

use super::{Call, Context, PRELUDE_NAME, Slot};
use crate::limits;

const MOST_FRAMES: usize = 12;
/// How far up the stack to look for them.
const MOST_LEVELS: u16 = 200;
const LONGEST_MESSAGE: usize = 1000;
/// With the places before it.
const LONGEST_TEXT: usize = 16_000;

#[derive(Default)]
pub(super) struct Errors {
    /// The first since the game last ran cleanly.
    first: RefCell<Option<Error>>,
    /// The last that the API raised, and the last that reached the error handler.
    raised: Cell<Option<Error>>,
    caught: Cell<Option<Error>>,
}

impl Context {
    /// What has stopped the game.
    pub fn error(&self) -> Option<Error> {
        self.errors.first.borrow().clone()
    }

    /// Stops the game, unless something has already.
    pub fn report(&self, error: Error) {
        self.errors.first.borrow_mut().get_or_insert(error);
    }

    pub fn replace_error(&self, error: Option<Error>) -> Option<Error> {
        self.errors.first.replace(error)
    }

    /// The error of the protected call that has just failed.
    #[cold]
    pub(super) fn caught(&self, failure: Failure) -> Error {
        let unknown = || self.watchdog.verdict().unwrap_or_else(|| Error::new("stack overflow"));
        let mut error = self.errors.caught.take().unwrap_or_else(unknown);
        if failure == Failure::OutOfMemory {
            error.message = out_of_memory().message.clone();
        }
        error
    }
}

/// For mlua's results. In the operations that we use, its only errors are running out of memory or stack.
pub(crate) trait OrError<T> {
    fn or_error(self) -> Result<T>;
}

impl<T> OrError<T> for mlua::Result<T> {
    fn or_error(self) -> Result<T> {
        self.map_err(|error| match error {
            mlua::Error::MemoryError(_) => out_of_memory(),
            other => Error::new(other.to_string()),
        })
    }
}

/// A line of a chunk, if that is a pack's script. The names of all other code are in brackets.
pub(crate) fn place_in(source: &str, line: Option<u32>) -> Option<Place> {
    let file = source.strip_prefix('=').filter(|file| !file.starts_with('['))?;
    Some(Place { file: file.into(), line: line? })
}

fn out_of_memory() -> Error {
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
pub(super) fn catch(call: Call) -> Result<()> {
    let (errors, value) = (&call.cx.errors, call.argument(1));
    let text = value.text().map(|text| text.to_str().chars().take(LONGEST_TEXT).collect::<String>());
    let raised = errors.raised.take().filter(|error| text.as_ref() == Some(&error.to_string()));
    let mut error = call.cx.watchdog.verdict().or(raised).unwrap_or_else(|| match (text, value.slot()) {
        (Some(text), _) => call.read_message(&text),
        (None, Slot::Number(number)) => Error::new(number.to_string()),
        (None, _) => Error::new(format!("error called with a {} value, not a message", value.type_name())),
    });
    // Only the first error is shown, and a crowd can raise thousands more in the same tick.
    if error.traceback.is_empty() && errors.first.borrow().is_none() {
        let describe = |(place, function): (Place, Option<String>)| match function {
            Some(function) => format!("{place} in {function}"),
            None => place.to_string(),
        };
        let frames = call.luau.failed_activations(MOST_LEVELS).into_iter().filter_map(script_frame);
        error.traceback = frames.chain(call.script_frames()).map(describe).take(MOST_FRAMES).collect();
    }
    errors.caught.set(Some(error.at(call.place())));
    Ok(())
}

fn script_frame(Activation { source, line, function }: Activation) -> Option<(Place, Option<String>)> {
    Some((place_in(&source, line)?, function))
}

impl Call<'_> {
    /// The line and the name of each function of a pack's that is running, innermost first.
    pub(super) fn script_frames(self) -> impl Iterator<Item = (Place, Option<String>)> {
        let running = (0..MOST_LEVELS).map_while(move |level| self.luau.activation(level));
        running.filter_map(script_frame)
    }

    /// The line of a script that is running.
    pub fn place(self) -> Option<Place> {
        self.script_frames().next().map(|(place, _)| place)
    }

    /// Takes the `file:line: ` that Lua puts before a message as the place, if it names a script. An
    /// error that has been passed on has several, of which the last is where it began.
    fn read_message(self, mut message: &str) -> Error {
        let (sources, mut place) = (self.cx.sources.borrow(), None);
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

    /// Raises an error of the API's in the script that called it.
    #[cold]
    #[inline(never)]
    pub(super) fn raise(self, mut error: Error) -> ! {
        error.message = shorten(&error.message).to_owned();
        let error = error.at(self.place());
        let text = error.to_string();
        self.cx.errors.raised.set(Some(error));
        self.luau.raise(&text)
    }
}
