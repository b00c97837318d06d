//! How a state steers its entities.

use super::{Amount, Selection};
use crate::{FieldId, ScentId};

#[derive(Clone, Debug)]
pub struct Steer {
    pub aim: Aim,
    pub speed: Amount,
    pub reverse: bool,
}

#[derive(Clone, Debug)]
pub enum Aim {
    Ahead,
    Scent(ScentId, Slope),
    SeekNearest(Selection),
    /// Straight to the entity or point in a field.
    SeekField(FieldId),
    To(Destination),
    Wander,
    /// A player's direction keys, or anyone's.
    Input(Option<usize>),
}

/// Round walls to the entity or point in a field.
#[derive(Clone, Copy, Debug)]
pub struct Destination {
    pub goal: FieldId,
    /// How near counts as there.
    pub within: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slope {
    Up,
    Down,
}
