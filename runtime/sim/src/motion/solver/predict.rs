//! Works out each traveller's next event.

use std::cmp::Reverse;

use glam::DVec2;

use super::links::Link;
use super::traveller::{Grip, Traveller};
use super::{NONE, Solver};
use crate::convex::{Gap, is_closing};
use crate::defs::pair_rule::Response;
use crate::geometry::{Impact, SKIN};
use crate::math::Bound;
use crate::motion::scene::Scene;
use crate::motion::terrain::TileHit;
use crate::shape::Shape;

/// A walker is put back on the ground this often in each tile's width, and no more often in a tick than `MOST_GRIPS`.
const GRIPS_PER_TILE: f64 = 4.0;
const MOST_GRIPS: f64 = 256.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub time: f64,
    /// Of two at one time, the more urgent is first: so a floor comes before the seam with the next floor.
    urgency: f64,
    pub what: What,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum What {
    Tile(TileHit),
    Body { link: usize, normal: DVec2 },
    Grip,
}

impl Event {
    fn precedes(&self, other: Option<Self>) -> bool {
        other.is_none_or(|other| (self.time, other.urgency) < (other.time, self.urgency))
    }
}

impl Grip {
    /// How far down the ground can be, after a walk to `x`: the walker may have gone up as the ground went down.
    pub fn reach(self, scene: &Scene, x: f64) -> f64 {
        scene.plan.steepest.unwrap_or_default() * (2.0 * (x - self.x).abs() + self.narrowed) + 2.0 * SKIN
    }
}

impl Solver {
    /// Schedules a traveller's next event and, if its rate `has_changed`, corrects those of its neighbours.
    pub(super) fn plan(&mut self, scene: &Scene, index: usize, has_changed: bool) {
        self.cover(scene, index);
        let traveller = &mut self.travellers[index];
        traveller.is_unplanned = false;
        let mut next = traveller.next_alone(scene);
        let mut cursor = if has_changed || traveller.is_blockable { traveller.first_link } else { NONE };
        while cursor != NONE {
            let (id, link) = (cursor as usize, &self.links[cursor as usize]);
            let (side, other) = (link.side_of(index), link.ends[1 - link.side_of(index)]);
            cursor = link.next_of(index);
            if !has_changed && link.responses[side] == Response::Pass {
                continue;
            }
            let (hit, theirs) = (self.predict(id), self.travellers[other].next);
            if has_changed && matches!(theirs, Some(Event { what: What::Body { link, .. }, .. }) if link == id) {
                self.mark_unplanned(other);
            }
            match hit {
                Some((taker, event)) if taker == side && event.precedes(next) => next = Some(event),
                Some((taker, event)) if taker != side && event.precedes(theirs) => self.schedule(other, Some(event)),
                _ => {}
            }
        }
        self.schedule(index, next);
    }

    fn schedule(&mut self, index: usize, event: Option<Event>) {
        let traveller = &mut self.travellers[index];
        (traveller.next, traveller.stamp) = (event, traveller.stamp.wrapping_add(1));
        match event.map(|event| event.time) {
            // One that was enrolled late has the past to catch up on.
            Some(time) if time < self.now => self.due.push_front((index, traveller.stamp)),
            Some(time) if time == self.now => self.due.push_back((index, traveller.stamp)),
            // The bits of positive floats sort as their values do.
            Some(time) => self.later.push(Reverse((time.to_bits(), index, traveller.stamp))),
            None => {}
        }
    }

    /// When the ends of a link meet, and the side that gives way.
    fn predict(&self, id: usize) -> Option<(usize, Event)> {
        let link = &self.links[id];
        if link.is_inside {
            return None;
        }
        let [first, second] = link.ends.map(|end| &self.travellers[end]);
        let now = first.time.at_least(second.time);
        let (offset, rate) = (self.offset(link, 0, now), first.rate - second.rate);
        let upper = usize::from(offset.y > 0.0);
        if self.rides(id, upper, offset.abs()) {
            return Some((
                upper,
                Event { time: now, urgency: f64::MAX, what: What::Body { link: id, normal: DVec2::NEG_Y } },
            ));
        }

        let (this, that) = (first.body_at(now), second.body_at(now));
        let Impact { time, normal } = if this.spin != 0.0 || that.spin != 0.0 {
            let counts = |gap: Gap, closing: f64| {
                closing > 1e-6 && self.taker(link, gap.normal, || gap.distance / 8.0).is_some()
            };
            this.first_touch(that, (offset, rate), 1.0 - now, counts)?
        } else if rate == DVec2::ZERO {
            return None;
        } else {
            this.shape.cast(that.shape, offset, rate).filter(|impact| now + impact.time < 1.0)?
        };
        let gap =
            || if this.spin != 0.0 || that.spin != 0.0 { 0.0 } else { this.shape.gap(that.shape, offset).distance };
        let side = self.taker(link, normal, gap)?;
        let what = What::Body { link: id, normal: if side == 0 { normal } else { DVec2::ZERO - normal } };
        Some((side, Event { time: (now + time).at_most(1.0), urgency: -rate.dot(normal), what }))
    }

    /// The side that a touch stops, given the normal at the first end. If it stops both, the one that comes faster.
    fn taker(&self, link: &Link, normal: DVec2, gap: impl Fn() -> f64) -> Option<usize> {
        let normals = [normal, -normal];
        // What is part of the way through a one-way platform goes on.
        let stops = |side: usize| {
            link.responses[side].stops_at(normals[side]) && (link.responses[side].is_solid() || gap() >= -SKIN)
        };
        let leaving = |side: usize| self.travellers[link.ends[side]].rate.dot(normals[side]);
        match [stops(0), stops(1)] {
            [true, true] => Some(usize::from(leaving(1) < leaving(0))),
            [first, second] => (first || second).then_some(usize::from(second)),
        }
    }

    /// Whether a box stands on another. It then stays on, though that may sink faster than it has begun to fall.
    fn rides(&self, id: usize, side: usize, apart: DVec2) -> bool {
        let link = &self.links[id];
        let [rider, platform] = [side, 1 - side].map(|side| &self.travellers[link.ends[side]]);
        let (Shape::Box(half), Shape::Box(other)) = (rider.body.shape, platform.body.shape) else { return false };
        let gaps = apart - half - other;
        gaps.y.abs() <= SKIN
            && gaps.x < -SKIN
            && matches!(link.responses[side], Response::Block | Response::OneWay)
            && is_closing(rider.drive.travel, DVec2::NEG_Y)
            && !rider.touches(id)
            && !rider.is_spent()
    }
}

impl Traveller {
    /// Its next event that involves no other body.
    fn next_alone(&self, scene: &Scene) -> Option<Event> {
        if !self.is_free || self.is_spent() {
            return None;
        }
        let grip_time = self.grip.and_then(|grip| {
            let walked = (self.position.x - grip.x).abs();
            let stride = (scene.map.tile_size().x / GRIPS_PER_TILE).at_least(self.rate.x.abs() / MOST_GRIPS);
            let wait = if grip.narrowed > 0.0 { 0.0 } else { (stride - walked).at_least(0.0) / self.rate.x.abs() };
            (grip.narrowed > 0.0 || walked > 0.0 || self.rate.x != 0.0).then(|| (self.time + wait).at_most(1.0))
        });
        let duration = grip_time.unwrap_or(1.0) - self.time;
        let hit = scene.terrain(self.row).first_hit(self.body.shape, self.position, self.rate, duration);
        let urgency = f64::INFINITY;
        let tile =
            hit.map(|hit| Event { time: (self.time + hit.impact.time).at_most(1.0), urgency, what: What::Tile(hit) });
        tile.or(grip_time.map(|time| Event { time, urgency, what: What::Grip }))
    }
}
