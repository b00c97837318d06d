//! How a kind's definition gives its entities their shapes.

use glam::DVec2;

use super::Amount;
use crate::shape::Shape;
use crate::{FieldId, limits, math};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeDef {
    Box { size: [Amount; 2] },
    Round { radius: Amount, length: Amount, angle: Amount },
}

/// What is known of the shapes of a kind's entities without looking at each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outline {
    /// Each is the kind's box.
    #[default]
    Box,
    /// Each is the circle that fits in it.
    Circle,
    /// Each has its state's [`ShapeDef`].
    Varying,
}

impl ShapeDef {
    /// A number that is out of range counts as the nearest that is in range.
    #[inline]
    pub fn shape(self, number: impl Fn(Amount) -> f64) -> Shape {
        let within = |amount, least: f64| number(amount).clamp(least, limits::SIZE);
        match self {
            Self::Box { size } => Shape::Box(DVec2::from(size.map(|side| within(side, limits::LEAST_SIZE))) / 2.0),
            Self::Round { radius, length, angle } => {
                let (length, angle) = (within(length, 0.0), number(angle).clamp(-limits::MAGNITUDE, limits::MAGNITUDE));
                let arm = if length < limits::LEAST_SIZE { DVec2::ZERO } else { math::direction(angle) * length };
                Shape::Round { radius: within(radius, limits::LEAST_SIZE), arm }
            }
        }
    }

    pub fn fields(self) -> impl Iterator<Item = FieldId> {
        let amounts = match self {
            Self::Box { size: [width, height] } => [width, height, height],
            Self::Round { radius, length, angle } => [radius, length, angle],
        };
        amounts.into_iter().filter_map(|amount| if let Amount::Field(field) = amount { Some(field) } else { None })
    }
}
