//! What each event does to velocities and contacts.

use glam::DVec2;

use super::Solver;
use super::links::Link;
use super::predict::{Event, What};
use super::traveller::{Contact, Grip, Source, Touching};
use crate::convex::is_closing;
use crate::defs::pair_rule::Response;
use crate::geometry::{Impact, is_floor};
use crate::math::Bound;
use crate::motion::Stop;
use crate::motion::scene::Scene;
use crate::motion::terrain::TileHit;
use crate::shape::Shape;
use crate::sweep::Obstacle;

/// Boxes that are within this of flush are made flush, so that rounding doesn't add up.
const ROUNDING: f64 = 1e-6;

impl Solver {
    pub(super) fn respond(&mut self, scene: &Scene, index: usize, event: Event) {
        self.travellers[index].advance(event.time);
        match event.what {
            What::Tile(hit) => self.meet_tile(scene, index, hit),
            What::Body { link, normal } => {
                let side = self.links[link].side_of(index);
                self.meet_body(scene, link, side, normal);
                // Two that stand still can't meet again, so every tick comes to an end.
                if self.travellers[index].is_jammed() {
                    let other = self.links[link].ends[1 - side];
                    self.travellers[other].exhaust();
                    self.unsettled.push((other, event.time));
                }
            }
            What::Grip => self.grip(scene, index),
        }
        if !self.settle(scene, index, event.time) {
            self.spend(index);
        }
        self.mark_changed(index);
    }

    fn meet_tile(&mut self, scene: &Scene, index: usize, hit: TileHit) {
        let TileHit { cell, impact, position } = hit;
        let traveller = &mut self.travellers[index];
        let (row, time, normal) = (traveller.row, traveller.time, impact.normal);
        let terrain = scene.terrain(row);
        if let Some(rise) = terrain.seam(traveller.body.shape, &hit) {
            traveller.position = position - DVec2::Y * rise;
            return traveller.note_turn();
        }
        let bounces = terrain.response(cell) == Response::Bounce;
        let is_walked = !bounces && traveller.walks && terrain.is_walkable(normal);
        traveller.position = position;
        traveller.note_turn();
        traveller.is_grounded |= is_walked || is_floor(normal);
        if bounces {
            traveller.drive.rebound(normal, DVec2::ZERO, scene.tile_restitution(row, cell), time);
        } else if is_walked {
            traveller.drive.land();
            traveller.grip = (time < 1.0).then_some(Grip { x: position.x, narrowed: 0.0 });
        } else {
            traveller.drive.stop(normal, DVec2::ZERO);
        }
        if !bounces || traveller.is_crowded() || !is_closing(traveller.drive.travel, -normal) {
            traveller.contacts.push(Contact { normal, source: Source::Tile { at: position, is_walked } });
        }
        let point = position + traveller.body.shape.foremost(-normal);
        self.stops.push(Stop { row, obstacle: Obstacle::Tile(cell), impact: Impact { time, normal }, point });
    }

    /// One side of a link, which has been advanced to the time, runs into the other.
    pub(super) fn meet_body(&mut self, scene: &Scene, id: usize, side: usize, normal: DVec2) {
        let link = self.links[id];
        let (index, other) = (link.ends[side], link.ends[1 - side]);
        let time = self.travellers[index].time;
        let (offset, surface) = (self.offset(&link, side, time), self.surface_rate(&link, side, normal, time));
        let (obstacle, their_place) = (self.travellers[other].body_at(time).shape, self.travellers[other].at(time));
        let stop = self.stop_against(&link, side, normal);
        self.stops.push(stop);

        let traveller = &mut self.travellers[index];
        if let (Shape::Box(half), Shape::Box(their_half)) = (traveller.body.shape, obstacle) {
            let axis = usize::from(normal.y != 0.0);
            let flush = their_place[axis] + normal[axis] * (half + their_half)[axis];
            if (flush - traveller.position[axis]).abs() < ROUNDING {
                traveller.position[axis] = flush;
            }
        }
        if is_closing(traveller.body.surface_rate(obstacle, offset, normal), normal) {
            traveller.stop_turning();
        }
        traveller.is_grounded |= is_floor(normal);
        let parts = if link.responses[side] != Response::Bounce {
            traveller.drive.stop(normal, surface);
            false
        } else if let Some(masses) = self.masses(scene, &link, side, normal) {
            self.exchange([index, other], masses, normal, link.restitution[side])
        } else {
            let drive = &mut self.travellers[index].drive;
            drive.rebound(normal, surface, link.restitution[side], time);
            is_closing(drive.travel - surface, -normal)
        };
        if !parts || self.travellers[index].is_crowded() {
            self.add_contact(side, normal, Touching { link: id, other, ..Touching::default() });
        }
    }

    /// The masses of a bounce that moves both ends, this side's first.
    fn masses(&self, scene: &Scene, link: &Link, side: usize, normal: DVec2) -> Option<[f64; 2]> {
        let [own, other] = [side, 1 - side].map(|side| &self.travellers[link.ends[side]]);
        // A heap passes its weight to the ground, and not from ball to ball.
        let closing = (other.drive.velocity - own.drive.velocity).dot(normal);
        let is_grounded = other.is_grounded || scene.was_grounded(other.row) && other.drive.velocity.y >= 0.0;
        if is_grounded && own.drive.fall * normal.y < 0.0 && own.drive.is_resting(normal, closing) {
            return None;
        }
        match [side, 1 - side].map(|side| self.mass(scene, link.ends[side])) {
            [Some(own), Some(other)] => Some([own, other]),
            [None, None] if link.responses == [Response::Bounce; 2] => Some([1.0; 2]),
            _ => None,
        }
    }

    /// Exchanges momentum, and says whether there was any to exchange.
    fn exchange(&mut self, [index, other]: [usize; 2], masses: [f64; 2], normal: DVec2, restitution: f64) -> bool {
        let time = self.travellers[index].time;
        let relative = self.travellers[index].drive.velocity - self.travellers[other].drive.velocity;
        let change = (1.0 + restitution) * (-relative.dot(normal)).at_least(0.0) / (masses[0] + masses[1]);
        self.travellers[index].drive.kick(normal, change * masses[1]);
        self.travellers[other].drive.kick(-normal, change * masses[0]);
        self.unsettled.push((other, time));
        is_closing(relative * self.travellers[index].drive.dt, normal)
    }

    /// Replaces any contact that the side has by the same link.
    pub(super) fn add_contact(&mut self, side: usize, normal: DVec2, touching: Touching) {
        let link = &self.links[touching.link];
        let index = link.ends[side];
        let surface = self.surface_rate(link, side, normal, self.travellers[index].time);
        let swing = (surface - self.travellers[touching.other].rate).dot(normal);
        let contacts = &mut self.travellers[index].contacts;
        contacts.retain(|contact| !contact.is_of(touching.link));
        contacts.push(Contact { normal, source: Source::Body(Touching { swing, ..touching }) });
    }

    /// The rate of the point of the other end that this side touches.
    pub(super) fn surface_rate(&self, link: &Link, side: usize, normal: DVec2, time: f64) -> DVec2 {
        let [own, other] = [side, 1 - side].map(|side| &self.travellers[link.ends[side]]);
        if other.body.spin == 0.0 {
            return other.rate;
        }
        other.rate
            + other.body_at(time).surface_rate(own.body_at(time).shape, self.offset(link, 1 - side, time), -normal)
    }

    pub(super) fn stop_against(&self, link: &Link, side: usize, normal: DVec2) -> Stop {
        let [own, other] = [side, 1 - side].map(|side| &self.travellers[link.ends[side]]);
        let point = match (own.body.shape, other.body_at(own.time).shape) {
            (shape @ Shape::Box(_), Shape::Box(_)) => shape.foremost(-normal),
            (shape, other) => shape.touch_point(other, self.offset(link, side, own.time), normal),
        };
        let impact = Impact { time: own.time, normal };
        Stop { row: own.row, obstacle: Obstacle::Entity(other.row), impact, point: own.position + point }
    }

    /// Puts a walker down on the ground, if that is within reach.
    fn grip(&mut self, scene: &Scene, index: usize) {
        let Some(grip) = self.travellers[index].grip.take() else { return };
        let traveller = &self.travellers[index];
        if is_closing(traveller.drive.travel, DVec2::Y) {
            return;
        }
        let (shape, time, terrain) = (traveller.body.shape, traveller.time, scene.terrain(traveller.row));
        let drop = DVec2::Y * grip.reach(scene, traveller.position.x);
        let onto_body = |id: usize| {
            let (link, side) = (&self.links[id], self.links[id].side_of(index));
            let (other, offset) =
                (self.travellers[link.ends[1 - side]].body_at(time).shape, self.offset(link, side, time));
            let counts = link.responses[side].is_solid() || !shape.overlaps(other, offset);
            shape.cast(other, offset, drop).filter(|_| counts).map(|impact| (impact.time, link.responses[side]))
        };
        let body =
            self.links_of(index).filter_map(onto_body).min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < 1.0);
        match (terrain.first_hit(shape, traveller.position, drop, body.map_or(1.0, |body| body.0)), body) {
            (Some(hit), _) if terrain.response(hit.cell) != Response::Bounce => self.meet_tile(scene, index, hit),
            (None, Some((share, Response::Block | Response::OneWay))) => {
                let traveller = &mut self.travellers[index];
                traveller.position += drop * share;
                traveller.note_turn();
                traveller.is_grounded = true;
            }
            _ => {}
        }
    }
}
