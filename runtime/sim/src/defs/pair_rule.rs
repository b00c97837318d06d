//! A pair rule, and what the rules that match two parties come to.

use glam::DVec2;

use super::Selector;
use crate::{Callback, Place};

#[derive(Clone, Debug)]
pub struct PairRule {
    pub selectors: [Selector; 2],
    pub priority: f64,
    pub response: Option<Response>,
    pub restitution: Option<f64>,
    pub enter: Option<Callback>,
    pub stay: Option<Callback>,
    pub exit: Option<Callback>,
    pub crush: Option<Callback>,
    pub place: Option<Place>,
}

impl PairRule {
    /// One that does nothing.
    pub fn new(selectors: [Selector; 2], place: Option<Place>) -> Self {
        let [enter, stay, exit, crush] = Default::default();
        Self { selectors, priority: 0.0, response: None, restitution: None, enter, stay, exit, crush, place }
    }

    /// Whether it needs to hear of touches, as `crush` doesn't.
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
    /// The bits of each party's restitution, if a rule says.
    pub(super) restitutions: [Option<u64>; 2],
}

impl Outcome {
    /// For a party that bounces.
    #[inline]
    pub(crate) fn restitution(&self, party: usize) -> f64 {
        self.restitutions[party].or(self.restitutions[1 - party]).map_or(1.0, f64::from_bits)
    }
}
