//! Data from a file, in the shape that a script will see it.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use glam::DVec2;

/// A value that may borrow from its file. Its order is the same on every system.
#[derive(Clone, Debug)]
pub enum Plain<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Self>),
    Record(Vec<(Cow<'a, str>, Self)>),
    /// A list of records that have the same keys, which are held once.
    Rows(Box<Rows<'a>>),
    /// A list of `{ x, y }`. It is borrowed, because any number of properties can refer to one polygon.
    Points(&'a [DVec2]),
}

#[derive(Clone, Debug, Hash)]
pub struct Rows<'a> {
    /// At least one.
    pub keys: Vec<Cow<'a, str>>,
    /// Row by row.
    pub cells: Vec<Plain<'a>>,
}

impl Hash for Plain<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Self::Nil => {}
            Self::Bool(flag) => flag.hash(hasher),
            Self::Number(number) => number.to_bits().hash(hasher),
            Self::Text(text) => text.hash(hasher),
            Self::List(items) => items.hash(hasher),
            Self::Record(members) => members.hash(hasher),
            Self::Rows(rows) => rows.hash(hasher),
            Self::Points(points) => points.iter().for_each(|point| point.to_array().map(f64::to_bits).hash(hasher)),
        }
    }
}
