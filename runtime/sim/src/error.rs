//! One error type for everything a game maker can get wrong.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::Name;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A line of a file in a pack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Name,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub message: String,
    pub place: Option<Place>,
    /// The entity whose callback failed, and its state.
    pub entity: Option<String>,
    pub traceback: Vec<String>,
}

/// A boxed [`Report`], which keeps `Result` small on the hot paths.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Report>);

/// Returns early with a formatted [`Error`].
#[macro_export]
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::Error::new(format!($($format)*))) };
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Report { message: message.into(), ..Report::default() }))
    }

    /// Answers a wrong name with the nearest right one or, if none is near, with the choices.
    #[cold]
    pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 12;
        let (name, known) = by_distance(name, known);
        let hint = match known.first() {
            None => "there are none".to_owned(),
            Some((edits, nearest)) if is_near(&name, *edits) => format!("did you mean \"{nearest}\"?"),
            Some(_) => {
                let names: Vec<String> = known.iter().take(LISTED).map(|(_, name)| format!("\"{name}\"")).collect();
                format!("expected {}{}", names.join(", "), if known.len() > LISTED { ", ..." } else { "" })
            }
        };
        Self::new(format!("unknown {what} \"{name}\"; {hint}"))
    }

    /// The name that [`Self::unknown`] would suggest.
    pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
        let (name, known) = by_distance(name, known);
        known.into_iter().next().filter(|(edits, _)| is_near(&name, *edits)).map(|(_, nearest)| nearest)
    }

    /// Says where it happened, unless a more exact place is known already.
    #[must_use]
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        if self.place.is_none() {
            self.place = place.into();
        }
        self
    }

    /// Says what was being read or done.
    #[must_use]
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }
}

/// The start of a name, and the known ones by how many edits away they are.
fn by_distance<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> (String, Vec<(usize, String)>) {
    let name: String = name.chars().take(200).collect();
    let lower = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    let mut known: Vec<(usize, String)> =
        known.into_iter().map(|other| (distance(other.as_ref()), other.as_ref().to_owned())).collect();
    known.sort();
    known.dedup();
    (name, known)
}

fn is_near(name: &str, edits: usize) -> bool {
    edits <= 1 + name.len() / 3
}

impl Deref for Error {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// `{}` gives one line; `{:#}` adds the entity and the traceback.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        if f.alternate() {
            if let Some(entity) = &self.entity {
                write!(f, "\n  in {entity}")?;
            }
            for frame in &self.traceback {
                write!(f, "\n  at {frame}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
