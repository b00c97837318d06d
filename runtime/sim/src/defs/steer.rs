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
    Wander,
    /// A player's direction keys, or anyone's.
    Input(Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slope {
    Up,
    Down,
}
