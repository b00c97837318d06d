//! One body on its way through a tick.

use glam::DVec2;
use smallvec::SmallVec;

use super::NONE;
use super::predict::Event;
use crate::convex::is_closing;
use crate::entities::Row;
use crate::geometry::is_floor;
use crate::math::Bound;
use crate::motion::drive::Drive;
use crate::motion::scene::Scene;
use crate::shape::Turning;

/// A traveller has stalled until it is this many pixels from where it last made progress.
const PROGRESS: f64 = 0.25;
/// After this many changes in a stall its bounces leave contacts, so that a heap comes to an answer.
const CROWDED_STALLS: usize = 8;
const MOST_STALLS: usize = 128;

pub(in crate::motion) struct Traveller {
    pub row: Row,
    pub start: DVec2,
    /// When and where it changed direction.
    pub turns: SmallVec<[(f64, DVec2); 2]>,
    pub drive: Drive,
    /// If not, it keeps to its course unless it is held back.
    pub is_free: bool,
    pub is_held: bool,
    pub is_grounded: bool,
    /// The part of the tick's turn that it was stopped from making.
    pub lost_turn: f64,

    /// When its present leg began, and its place and shape then.
    pub(super) time: f64,
    pub(super) position: DVec2,
    pub(super) body: Turning,
    pub(super) rate: DVec2,
    pub(super) contacts: SmallVec<[Contact; 2]>,
    /// Whether it keeps its horizontal speed on a slope.
    pub(super) walks: bool,
    pub(super) grip: Option<Grip>,

    /// Whether it has been crowded in this tick, so that the bodies that it bounces off count as standing still.
    pub(super) is_packed: bool,

    pub(super) first_link: u32,
    pub(super) is_blockable: bool,
    pub(super) next: Option<Event>,
    /// Changes with `next`, which outdates what is in the queues.
    pub(super) stamp: u32,
    pub(super) is_changed: bool,
    pub(super) is_unplanned: bool,
    changes_left: usize,
    stalls: usize,
    stalled_at: DVec2,
}

/// A surface that limits a traveller's rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub normal: DVec2,
    pub source: Source,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    /// It lasts while the traveller stays `at` one place.
    Tile {
        at: DVec2,
        is_walked: bool,
    },
    Body(Touching),
    /// It lasts for the rest of the tick.
    Fixed,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touching {
    pub link: usize,
    pub other: usize,
    /// How fast the other's turning moves its surface along the normal.
    pub swing: f64,
    /// An overlap to come out of in this tick.
    pub depth: f64,
    /// Whether the other has been stopped from pushing.
    pub is_held: bool,
}

/// Keeps a body that is on the ground from leaving it, when the ground falls away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    /// Where it was last put on the ground.
    pub x: f64,
    /// How much narrower it has become on each side, which on a slope leaves it in the air.
    pub narrowed: f64,
}

impl Traveller {
    pub(super) fn new(scene: &Scene, row: Row) -> Self {
        let (course, is_free) = (scene.course(row), scene.is_free(row));
        let mut traveller = Self {
            row,
            start: course.start,
            turns: SmallVec::new(),
            drive: if is_free { scene.own_drive(row) } else { Drive { travel: course.travel, ..Drive::default() } },
            is_free,
            is_held: false,
            is_grounded: false,
            lost_turn: 0.0,
            time: 0.0,
            position: course.start,
            body: scene.body(row),
            rate: course.travel,
            contacts: SmallVec::new(),
            walks: false,
            grip: None,
            is_packed: false,
            first_link: NONE,
            is_blockable: false,
            next: None,
            stamp: 0,
            is_changed: false,
            is_unplanned: false,
            changes_left: scene.most_collisions(row.kind),
            stalls: 0,
            stalled_at: course.start,
        };
        if is_free && scene.map.cell_count() > 0 && scene.is_restless(row) {
            traveller.leave_walls(scene);
        }
        // A dash often turns gravity off.
        traveller.walks = is_free && (traveller.drive.fall > 0.0 || course.travel.y == 0.0);
        if traveller.walks && scene.was_grounded(row) && scene.plan.steepest.is_some() {
            traveller.grip = Some(Grip { x: traveller.position.x, narrowed: (-scene.growth(row).x).at_least(0.0) });
        }
        traveller
    }

    fn leave_walls(&mut self, scene: &Scene) {
        let terrain = scene.terrain(self.row);
        if !terrain.holds(self.body.shape, self.position) {
            return;
        }
        let escape = terrain.escape(self.body.shape, self.position);
        (self.start, self.position, self.body.shape) = (escape.position, escape.position, escape.shape);
        for normal in escape.wedged.into_iter().flat_map(|axis| [axis, -axis]) {
            self.hold(normal);
        }
    }

    /// Keeps it from going against `normal` for the rest of the tick. It keeps its velocity, unless it is falling.
    pub(super) fn hold(&mut self, normal: DVec2) {
        if self.drive.fall * normal.y < 0.0 && is_closing(self.drive.velocity.with_x(0.0), normal) {
            self.drive.halt(DVec2::Y);
            self.is_grounded |= is_floor(normal);
        }
        self.is_held = true;
        if !self.contacts.iter().any(|contact| matches!(contact.source, Source::Fixed) && contact.normal == normal) {
            self.contacts.push(Contact { normal, source: Source::Fixed });
        }
    }

    /// It must have been advanced to the time.
    pub(super) fn stop_turning(&mut self) {
        self.lost_turn += std::mem::take(&mut self.body.spin) * (1.0 - self.time);
    }

    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.position + self.rate * (time - self.time)
    }

    #[inline]
    pub(super) fn body_at(&self, time: f64) -> Turning {
        self.body.after(time - self.time)
    }

    /// Starts a new leg, if `time` is later than the present one's start.
    #[inline]
    pub(super) fn advance(&mut self, time: f64) {
        if time > self.time {
            (self.position, self.body, self.time) = (self.at(time), self.body_at(time), time);
            self.note_turn();
        }
    }

    pub(super) fn note_turn(&mut self) {
        if self.turns.last().copied().unwrap_or((0.0, self.start)) != (self.time, self.position) {
            self.turns.push((self.time, self.position));
        }
    }

    /// Counts a change of course against its limits.
    pub(super) fn spend(&mut self) {
        if self.position.distance_squared(self.stalled_at) > PROGRESS * PROGRESS && !self.is_spent() {
            (self.stalled_at, self.stalls) = (self.position, 0);
        }
        (self.changes_left, self.stalls) = (self.changes_left.saturating_sub(1), self.stalls + 1);
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.stalls > CROWDED_STALLS
    }

    /// One that is spent stands still for the rest of the tick, which is always safe.
    pub(super) fn is_spent(&self) -> bool {
        self.changes_left == 0 || self.stalls >= MOST_STALLS
    }

    /// Whether even standing still hasn't ended its collisions.
    pub(super) fn is_jammed(&self) -> bool {
        self.stalls >= 2 * MOST_STALLS
    }

    pub(super) fn exhaust(&mut self) {
        (self.changes_left, self.is_held) = (0, true);
    }

    pub(super) fn touches(&self, link: usize) -> bool {
        self.contacts.iter().any(|contact| contact.is_of(link))
    }
}

impl Contact {
    pub fn is_of(&self, link: usize) -> bool {
        matches!(self.source, Source::Body(touching) if touching.link == link)
    }
}
