//! Finds where a value is written in a table constructor, which Lua itself doesn't remember.

use std::fmt::{Display, Formatter};

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult};
use snout_sim::defs::{Key, Rule};
use snout_sim::trace::LazyPlace;
use snout_sim::{Error, Place};

use super::{Call, Context};

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Key(&'a str),
    /// From 1.
    Index(usize),
}

/// `.key` or `[1]`. A precision shortens the key.
impl Display for Step<'_> {
    fn fmt(&self, f: &mut Formatter) -> std::fmt::Result {
        match self {
            Self::Key(key) => f.write_str(".").and_then(|()| f.pad(key)),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl From<Step<'_>> for Key {
    fn from(step: Step) -> Self {
        match step {
            Step::Key(name) => Self::Name(name.into()),
            Step::Index(index) => Self::Index(index),
        }
    }
}

impl<'a> From<&'a Key> for Step<'a> {
    fn from(key: &'a Key) -> Self {
        match key {
            Key::Name(name) => Self::Key(name),
            Key::Index(index) => Self::Index(*index),
        }
    }
}

/// Follows `steps` into the first table that opens on `line`, for as long as they are spelt out there.
/// Returns the line reached, and how many steps that took.
pub(crate) fn follow(source: &str, line: u32, steps: &[Step]) -> (u32, usize) {
    let start: usize = source.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let mut lexer = Lexer::new_lazy(&source[start..], LuaVersion::luau());
    let tokens =
        std::iter::from_fn(|| if let LexerResult::Ok(token) = lexer.process_next()? { Some(token) } else { None });
    let mut tokens = tokens
        .filter(|token| !token.token_type().is_trivia())
        .map(|token| (line + token.start_position().line() as u32 - 1, token.to_string()));
    if !tokens.by_ref().take_while(|(at, _)| *at == line).any(|(_, text)| text == "{") {
        return (line, 0);
    }

    let (mut reached, mut depth, mut items) = ((line, 0), 0, 0);
    // The first tokens of the entry being read.
    let mut entry: Vec<String> = Vec::new();
    while let Some(step) = steps.get(reached.1)
        && let Some((at, text)) = tokens.next()
    {
        match &*text {
            "}" | ")" | "]" if depth == 0 => break,
            "}" | ")" | "]" => depth -= 1,
            "{" | "(" | "[" => depth += 1,
            "," | ";" if depth == 0 => {
                entry.clear();
                continue;
            }
            _ => {}
        }
        items += usize::from(entry.is_empty());
        entry.extend((entry.len() < 5).then_some(text));
        let is_found = match (*step, &entry[..]) {
            (Step::Index(index), [_]) => index == items,
            (Step::Key(key), [name, equals]) => name == key && equals == "=",
            (Step::Key(key), [open, name, _, equals]) => {
                open == "[" && name.get(1..name.len() - 1) == Some(key) && equals == "="
            }
            _ => false,
        };
        if is_found {
            reached = (at, reached.1 + 1);
            let value = if let Step::Key(_) = step { tokens.next().map(|(_, text)| text) } else { entry.pop() };
            if value.is_none_or(|value| value != "{") {
                break;
            }
            (depth, items, entry) = (0, 0, Vec::new());
        }
    }
    reached
}

impl Context {
    /// The line of a rule in its script as that is now, whatever is saved later.
    pub fn locate(&self, rule: &Rule) -> LazyPlace {
        let (place, keys) = (rule.place.clone(), rule.keys.clone());
        let source = place.as_ref().and_then(|place| self.sources.borrow().get(&place.file).cloned());
        LazyPlace::new(Box::new(move || {
            let (place, steps) = (place?, keys.iter().map(Step::from).collect::<Vec<_>>());
            Some(Place { line: source.map_or(place.line, |source| follow(&source, place.line, &steps).0), ..place })
        }))
    }
}

impl Call<'_> {
    /// Puts an error at an entry of the table that the running call was given.
    #[cold]
    pub fn blame_steps(self, steps: &[Step], error: Error) -> Error {
        let locate = |place: Place| {
            let source = self.cx.sources.borrow().get(&place.file).cloned()?;
            Some(Place { line: follow(&source, place.line, steps).0, ..place })
        };
        error.at(self.place().and_then(locate))
    }
}
