//! A pair rule, and what the rules that match two parties come to.

use glam::DVec2;

use super::Selector;
use crate::{Callback, Place};

#[derive(Clone, Debug)]
pub struct PairRule {
    pub selectors: [Selector; 2],
    pub priority: f64,
    pub response: Option<Response>,
    pub enter: Option<Callback>,
    pub stay: Option<Callback>,
    pub exit: Option<Callback>,
    pub place: Option<Place>,
}

impl PairRule {
    pub fn has_handler(&self) -> bool {
        self.enter.is_some() || self.stay.is_some() || self.exit.is_some()
    }
}

/// What a touch does to the movement of a rule's first party.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Response {
    #[default]
    Pass,
    Separate,
    /// Blocks only a party that comes down from above.
    OneWay,
    Block,
    Bounce,
}

impl Response {
    /// Whether it stops a party that moves along `axis` in the direction of `sign`.
    #[inline]
    pub fn stops(self, axis: usize, sign: f64) -> bool {
        self.is_solid() || self == Self::OneWay && axis == 1 && sign > 0.0
    }

    /// Whether it stops a party that comes against a surface with this normal.
    #[inline]
    pub(crate) fn stops_at(self, normal: DVec2) -> bool {
        self.is_solid() || self == Self::OneWay && crate::geometry::is_floor(normal)
    }

    /// Whether it stops a party from every side.
    #[inline]
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Block | Self::Bounce)
    }

    pub(crate) fn can_stop(self) -> bool {
        self.stops(1, 1.0)
    }
}

/// A rule that applies to two parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    pub rule: usize,
    /// Whether the rule names the parties the other way round.
    pub swapped: bool,
}

/// All that happens between two classes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// The rules that no other overrides, in the order registered.
    pub winners: Vec<Match>,
    /// Those of them that have handlers.
    pub handlers: Vec<Match>,
    /// What happens to the movement of each party, if a rule says.
    pub responses: [Option<Response>; 2],
}
