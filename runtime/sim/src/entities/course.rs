//! Where a grid mover is heading, and how it will choose at the next cell's centre.

use glam::DVec2;

use crate::ScentId;
use crate::defs::Slope;
use crate::map::{Cell, SIDES};

/// An index into [`SIDES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Side(u8);

impl Side {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// The side that a direction mostly points to. A diagonal goes to `tie_axis`.
    pub fn of(direction: DVec2, tie_axis: usize) -> Option<Self> {
        let size = direction.abs();
        let axis = if size.x == size.y { tie_axis } else { usize::from(size.y > size.x) };
        (size[axis] > 0.0).then(|| Self(2 * axis as u8 + u8::from(direction[axis] < 0.0)))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn axis(self) -> usize {
        usize::from(self.0 / 2)
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn step(self) -> Cell {
        SIDES[self.index()]
    }

    pub fn unit(self) -> DVec2 {
        self.step().as_dvec2()
    }
}

/// How to choose at a centre, for this tick only.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Intent {
    #[default]
    Ahead,
    Scent(ScentId, Slope),
    Toward(DVec2),
    Wander,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    pub heading: Option<Side>,
    /// A turn to take as soon as it is possible.
    pub queued_turn: Option<Side>,
    /// It is kept while the mover is blocked.
    pub speed: f64,
    pub intent: Intent,
    /// Whether to turn back only in a dead end, for this tick.
    pub forward_only: bool,
    /// Whether a script has set its velocity to zero since it last moved.
    pub halted: bool,
}

impl Course {
    /// Reads a velocity that a script has set as a speed and a turn.
    pub fn take_velocity(&mut self, velocity: DVec2, axis_set_last: usize) {
        self.speed = velocity.abs().max_element();
        self.queued_turn = Side::of(velocity, axis_set_last);
        self.halted = self.queued_turn.is_none();
    }

    /// Queues a turn. Of a diagonal, it takes the part that is across the current heading.
    pub fn turn(&mut self, direction: DVec2) {
        let turning_axis = self.heading.map_or(0, |heading| 1 - heading.axis());
        self.queued_turn = Side::of(direction, turning_axis).or(self.queued_turn);
    }
}
