//! Gives a traveller the rate nearest to its own that its contacts allow, and makes room if there is none.

use glam::DVec2;
use smallvec::SmallVec;

use super::traveller::{Contact, Source, Touching};
use super::{NONE, Solver};
use crate::defs::pair_rule::Response;
use crate::geometry::{SKIN, along, is_floor};
use crate::math::Bound;
use crate::motion::scene::Scene;

/// A body that would be squeezed out of a wedge at more than this many times its pusher's speed is jammed.
const MOST_LEVERAGE: f64 = 4.0;
/// Rates that differ by less than this are the same.
const TOLERANCE: f64 = 1e-11;

/// A rate's part along `normal` must be at least `least`.
#[derive(Clone, Copy)]
struct Limit {
    normal: DVec2,
    least: f64,
}

type Limits = SmallVec<[Limit; 4]>;

impl Solver {
    /// Says whether its motion has changed.
    pub(super) fn settle(&mut self, scene: &Scene, index: usize, time: f64) -> bool {
        self.travellers[index].advance(time);
        self.drop_parted_contacts(index);
        self.travellers[index].is_packed |= self.travellers[index].is_crowded();
        let rate = loop {
            let traveller = &self.travellers[index];
            let (wish, limits) = (self.wish(scene, index), self.limits(index));
            let allowed = if traveller.is_spent() {
                limits.iter().all(|limit| limit.least <= TOLERANCE).then_some(DVec2::ZERO)
            } else {
                nearest_allowed(wish, &limits)
            };
            match allowed {
                Some(rate) => break rate,
                None if self.make_room(index, wish, &limits) => {}
                None => break DVec2::ZERO,
            }
        };
        let traveller = &mut self.travellers[index];
        let stops_turning = traveller.is_spent() && traveller.body.spin != 0.0;
        if stops_turning {
            traveller.stop_turning();
        }
        if traveller.is_packed && traveller.is_grounded && traveller.drive.fall > 0.0 {
            traveller.drive.slow_to(rate);
        }
        let has_changed = std::mem::replace(&mut traveller.rate, rate) != rate || stops_turning;
        if has_changed {
            self.spread(index);
            self.spend(index);
        }
        has_changed
    }

    /// Counts a change of course, and stops a traveller that has had its last.
    pub(super) fn spend(&mut self, index: usize) {
        let traveller = &mut self.travellers[index];
        traveller.spend();
        if traveller.is_spent() && (traveller.rate != DVec2::ZERO || traveller.body.spin != 0.0) {
            self.unsettled.push((index, traveller.time));
        }
    }

    /// Has all that lean on a traveller, and all that are near it, take note of its new motion.
    fn spread(&mut self, index: usize) {
        let (time, mut cursor) = (self.travellers[index].time, self.travellers[index].first_link);
        while cursor != NONE {
            let link = &self.links[cursor as usize];
            let other = link.ends[1 - link.side_of(index)];
            if self.travellers[other].touches(cursor as usize) && !self.is_packed(other, cursor as usize) {
                self.unsettled.push((other, time));
            }
            cursor = link.next_of(index);
        }
        self.mark_changed(index);
    }

    fn drop_parted_contacts(&mut self, index: usize) {
        let mut contacts = std::mem::take(&mut self.travellers[index].contacts);
        let traveller = &self.travellers[index];
        contacts.retain(|contact| match contact.source {
            Source::Tile { at, .. } => at.distance_squared(traveller.position) <= SKIN * SKIN,
            Source::Body(Touching { link, other, .. }) => {
                let (link, other) = (&self.links[link], self.travellers[other].body_at(traveller.time).shape);
                let offset = self.offset(link, link.side_of(index), traveller.time);
                link.is_inside || traveller.body.shape.gap(other, offset).distance <= 2.0 * SKIN
            }
            Source::Fixed => true,
        });
        self.travellers[index].contacts = contacts;
    }

    /// Its own travel, with that of what carries it, and lifted to follow the ground.
    fn wish(&self, scene: &Scene, index: usize) -> DVec2 {
        let traveller = &self.travellers[index];
        let mut wish = scene.map.limit_laps(traveller.drive.travel);
        let carrier = |contact: &Contact| {
            let Source::Body(Touching { link, other, .. }) = contact.source else { return None };
            let response = self.links[link].responses[self.links[link].side_of(index)];
            (response != Response::Bounce && is_floor(contact.normal)).then(|| self.travellers[other].rate)
        };
        if let Some(carrier) = traveller.contacts.iter().find_map(carrier) {
            wish.x += carrier.x;
            wish.y = if wish.y < 0.0 { wish.y } else { wish.y.at_least(carrier.y) };
        }
        for Contact { normal, source } in &traveller.contacts {
            if let Source::Tile { is_walked: true, .. } = source {
                wish.y = wish.y.at_most(-wish.x * normal.x / normal.y + 0.0);
            }
        }
        wish
    }

    /// One for each contact.
    fn limits(&self, index: usize) -> Limits {
        let limit = |&Contact { normal, source }: &Contact| {
            let Source::Body(touching) = source else { return Limit { normal, least: 0.0 } };
            if self.is_packed(index, touching.link) {
                return Limit { normal, least: touching.depth };
            }
            let other = &self.travellers[touching.other];
            let speed = other.rate.dot(normal) + if other.body.spin == 0.0 { 0.0 } else { touching.swing };
            let pushes = !touching.is_held && !self.is_mutual(touching, normal);
            Limit { normal, least: if pushes { speed } else { speed.at_most(0.0) } + touching.depth }
        };
        self.travellers[index].contacts.iter().map(limit).collect()
    }

    /// Whether a traveller takes the other end of a link to be standing still. In a heap of balls, each following the
    /// others would take many rounds to settle.
    fn is_packed(&self, index: usize, link: usize) -> bool {
        self.travellers[index].is_packed && self.links[link].responses == [Response::Bounce; 2]
    }

    /// Two that block each other each stop, and neither pushes.
    fn is_mutual(&self, Touching { link, other, .. }: Touching, normal: DVec2) -> bool {
        self.links[link].responses[self.links[link].side_of(other)].stops_at(-normal)
    }

    /// Loosens a traveller's limits by the first of three ways that applies, and says whether one did.
    fn make_room(&mut self, index: usize, wish: DVec2, limits: &Limits) -> bool {
        let mut was_leaving = false;
        for contact in &mut self.travellers[index].contacts {
            if let Source::Body(touching) = &mut contact.source {
                was_leaving |= std::mem::take(&mut touching.depth) > 0.0;
            }
        }
        was_leaving || self.pass_push_on(index, wish, limits) || self.hold_pushers(index, limits)
    }

    /// One that is pushed against a body that it blocks too pushes that in turn.
    fn pass_push_on(&mut self, index: usize, wish: DVec2, limits: &Limits) -> bool {
        let traveller = &self.travellers[index];
        let yielding = |contact: &Contact| match contact.source {
            Source::Body(touching) if !touching.is_held && self.is_mutual(touching, contact.normal) => {
                Some(touching.link)
            }
            _ => None,
        };
        let contacts = || traveller.contacts.iter().zip(limits);
        let firm: Limits =
            contacts().filter(|(contact, _)| yielding(contact).is_none()).map(|(_, limit)| *limit).collect();
        let Some(rate) = nearest_allowed(wish, &firm).filter(|_| !traveller.is_spent()) else { return false };
        let in_the_way = contacts().filter(|(_, limit)| rate.dot(limit.normal) < limit.least);
        let pushed: SmallVec<[_; 4]> =
            in_the_way.filter_map(|(contact, _)| Some((yielding(contact)?, contact.normal))).collect();
        for &(id, normal) in &pushed {
            let (side, time) = (self.links[id].side_of(index), self.travellers[index].time);
            let other = self.links[id].ends[1 - side];
            self.release(id, side);
            self.travellers[other].advance(time);
            self.add_contact(
                1 - side,
                DVec2::ZERO - normal,
                Touching { link: id, other: index, ..Touching::default() },
            );
            self.unsettled.push((other, time));
        }
        !pushed.is_empty()
    }

    /// Frees one side of a link from the other for the rest of the tick.
    fn release(&mut self, link: usize, side: usize) {
        let index = self.links[link].ends[side];
        self.links[link].responses[side] = Response::Pass;
        self.travellers[index].contacts.retain(|contact| !contact.is_of(link));
    }

    /// One with nowhere to go stops whatever presses it against something else.
    fn hold_pushers(&mut self, index: usize, limits: &Limits) -> bool {
        let is_opposed = |limit: &Limit| limits.iter().any(|other| other.normal.dot(limit.normal) < -1e-6);
        let is_spent = self.travellers[index].is_spent();
        let contacts = self.travellers[index].contacts.clone();
        let mut any = false;
        for (contact, _) in contacts.iter().zip(limits).filter(|(_, it)| it.least > 0.0 && (is_spent || is_opposed(it)))
        {
            let (normal, Source::Body(touching)) = (contact.normal, contact.source) else { continue };
            let (link, time) = (self.links[touching.link], self.travellers[index].time);
            let side = link.side_of(index);
            any = true;
            if !is_spent {
                let crush = self.stop_against(&link, side, normal);
                self.crushes.push(crush);
            }
            if link.responses[side] == Response::OneWay {
                self.release(touching.link, side);
                continue;
            }
            self.add_contact(side, normal, Touching { is_held: true, ..touching });
            if link.responses[side] == Response::Bounce && !is_spent {
                // Or it would gather speed for ever, between two walls that touch it.
                self.travellers[index].drive.halt(normal);
            }
            let pusher = &mut self.travellers[touching.other];
            pusher.advance(time);
            if touching.swing > 0.0 {
                pusher.stop_turning();
            }
            // Holding it on each axis keeps it from veering off along a round body.
            (0..2)
                .filter(|axis| normal[*axis] != 0.0)
                .for_each(|axis| pusher.hold(along(axis, -normal[axis].signum())));
            self.spread(touching.other);
            self.unsettled.push((touching.other, time));
        }
        any
    }
}

/// The rate nearest to `wish` within the limits, by adding one limit at a time.
fn nearest_allowed(wish: DVec2, limits: &[Limit]) -> Option<DVec2> {
    let scale = limits.iter().fold(wish.abs().element_sum(), |most, limit| most.at_least(limit.least));
    let (mut rate, tolerance) = (wish, TOLERANCE * (1.0 + scale));
    for (count, Limit { normal, least }) in limits.iter().enumerate() {
        if rate.dot(*normal) >= *least {
            continue;
        }
        // The answer is now on this limit's line, within the stretch that the earlier ones leave.
        let (base, tangent) = (*normal * *least, normal.perp());
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for earlier in &limits[..count] {
            let (slope, need) = (tangent.dot(earlier.normal), earlier.least - base.dot(earlier.normal));
            if slope > TOLERANCE {
                low = low.at_least(need / slope);
            } else if slope < -TOLERANCE {
                high = high.at_most(need / slope);
            } else if need > tolerance {
                return None;
            }
        }
        if low > high + tolerance {
            return None;
        }
        rate = base + tangent * wish.dot(tangent).at_least(low).at_most(high);
        // What rounding leaves would count as a move into a wall.
        rate = DVec2::select(rate.abs().cmplt(DVec2::splat(tolerance)), DVec2::ZERO, rate);
    }
    (rate.abs().max_element() <= MOST_LEVERAGE * scale).then_some(rate)
}
