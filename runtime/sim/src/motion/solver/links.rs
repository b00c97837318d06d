//! Finds which travellers may meet. Any two whose areas touch are linked, unless they are in a heap.

use glam::DVec2;

use super::traveller::Touching;
use super::{NONE, Solver};
use crate::convex::{Gap, is_closing};
use crate::defs::pair_rule::Response;
use crate::entities::Row;
use crate::geometry::{SKIN, along, overlaps};
use crate::math::Bound;
use crate::motion::broad::{Area, touch};
use crate::motion::scene::{Glide, Scene};
use crate::shape::Shape;
use crate::{Host, KindId, Result};

/// Of bodies that block each other and start in one spot: how many each looks at, and how many it comes out of at once.
const HEAP_SEEN: usize = 16;
const HEAP_CONTACTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: [usize; 2],
    /// What a touch does to each end.
    pub responses: [Response; 2],
    pub restitution: [f64; 2],
    /// Takes the first end to the second's side of a wrapped map.
    shift: DVec2,
    /// They began the tick overlapping, and the contact made then lasts throughout.
    pub is_inside: bool,
    /// Each end's next link.
    next: [u32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    row: Row,
    shift: DVec2,
    responses: [Response; 2],
    restitution: [f64; 2],
}

impl Link {
    #[inline]
    pub fn side_of(&self, traveller: usize) -> usize {
        usize::from(self.ends[1] == traveller)
    }

    #[inline]
    pub fn next_of(&self, traveller: usize) -> u32 {
        self.next[self.side_of(traveller)]
    }
}

impl Solver {
    /// Enrols and links all that can meet, as they set out. Returns how many it leaves out that only pass by scenery.
    pub fn gather(&mut self, scene: &Scene, host: &impl Host) -> Result<u64> {
        let mut passing = 0;
        for (kind, pairs) in scene.defs.pairs.kinds.iter().enumerate().map(|(kind, pairs)| (KindId::new(kind), pairs)) {
            if !self.broad.has(kind) || scene.plan.kinds[kind].dt == 0.0 {
                continue;
            }
            let may_stray = (!scene.is_plain(kind) || pairs.gains_from_tiles) && scene.map.cell_count() > 0;
            if pairs.blockers.is_empty() && !may_stray {
                continue;
            }
            let is_among_scenery = self.broad.is_among_scenery(scene, kind);
            for row in
                scene.entities.tables[kind].living().map(|row| Row::new(kind, row)).filter(|row| scene.is_free(*row))
            {
                self.check_limits(scene, host)?;
                // Two that block each other find each other, and the earlier makes the link.
                let is_new = |it: &Neighbour, _| {
                    it.responses[0] != Response::Pass
                        && (it.responses[1] == Response::Pass || (row.kind, row.index) < (it.row.kind, it.row.index))
                };
                self.find_neighbours(scene, row, &pairs.blockers, is_new);
                if is_among_scenery && !self.neighbours.is_empty() && self.passes_by(scene, row) {
                    self.neighbours.clear();
                    passing += 1;
                }
                self.link_neighbours(scene, row);
                // A tile may send it out of its area, which only a traveller would notice.
                if may_stray && self.may_meet_tile(scene, row) {
                    self.enrol(scene, row);
                }
            }
        }
        Ok(passing)
    }

    /// Whether a box that only scenery blocks is sure to go its way: on some axis it stays clear of each neighbour.
    #[inline]
    fn passes_by(&self, scene: &Scene, row: Row) -> bool {
        let (Glide { start, travel }, half) = (scene.course(row), scene.body(row).shape.half());
        let is_clear = |it: &Neighbour| {
            let offset = start + it.shift - scene.table(it.row).position(it.row.index());
            let (gap, closing) = (offset.abs() - half - scene.body(it.row).shape.half(), -travel * offset.signum());
            let is_parting = closing.cmple(DVec2::ZERO) & gap.cmpge(DVec2::splat(-SKIN / 2.0));
            (is_parting | (gap - closing.max(DVec2::ZERO)).cmpgt(DVec2::splat(2.0 * SKIN))).any()
        };
        self.neighbours.iter().all(is_clear) && !self.may_meet_tile(scene, row)
    }

    /// Whether a tile may turn a body from its course. None can while it is at rest.
    #[inline(always)]
    fn may_meet_tile(&self, scene: &Scene, row: Row) -> bool {
        scene.is_restless(row) && !scene.terrain(row).is_open(self.broad.area(row))
    }

    /// Makes a traveller's area hold its present leg, and links it to whatever that brings near.
    pub(super) fn cover(&mut self, scene: &Scene, index: usize) {
        let traveller = &self.travellers[index];
        let row = traveller.row;
        if !self.broad.has(row.kind) {
            return;
        }
        let (from, to) = (traveller.position, traveller.at(1.0));
        let reach = traveller.body.shape.reach(traveller.body.spin) + SKIN;
        let drop = traveller.grip.map_or(0.0, |grip| grip.reach(scene, to.x));
        let (leg, old) = ([from.min(to) - reach, from.max(to) + reach + DVec2::Y * drop], self.broad.area(row));
        if (leg[0].cmpge(old[0]) & leg[1].cmple(old[1])).all() {
            return;
        }
        self.broad.grow(row, leg);
        let is_new = |it: &Neighbour, area| !touch(old.map(|corner| corner + it.shift), area);
        self.find_neighbours(scene, row, &scene.defs.pairs.kinds[row.kind].neighbours, is_new);
        self.link_neighbours(scene, row);
    }

    #[inline]
    fn find_neighbours(
        &mut self,
        scene: &Scene,
        row: Row,
        kinds: &[KindId],
        is_new: impl Fn(&Neighbour, Area) -> bool,
    ) {
        let (area, neighbours) = (self.broad.area(row), &mut self.neighbours);
        for kind in kinds {
            let mut heaped = 0;
            self.broad.search(scene, *kind, area, |other, other_area, shift| {
                if other == row {
                    return true;
                }
                let (responses, restitution) = scene.responses([row, other]);
                let neighbour = Neighbour { row: other, shift, responses, restitution };
                if responses != [Response::Pass; 2] && is_new(&neighbour, other_area) {
                    neighbours.push(neighbour);
                }
                if responses.iter().all(|response| response.is_solid()) {
                    let offset =
                        scene.table(row).position(row.index()) + shift - scene.table(other).position(other.index());
                    let shapes = [row, other].map(|row| scene.body(row).shape);
                    heaped += usize::from(shapes[0].overlaps(shapes[1], offset));
                }
                heaped < HEAP_SEEN
            });
        }
    }

    /// Links a row to the neighbours that have just been found.
    #[inline]
    fn link_neighbours(&mut self, scene: &Scene, row: Row) {
        for index in 0..self.neighbours.len() {
            let neighbour = self.neighbours[index];
            let ends = [row, neighbour.row].map(|row| self.enrol(scene, row));
            self.link(scene, ends, neighbour);
        }
        self.neighbours.clear();
    }

    fn link(
        &mut self,
        scene: &Scene,
        ends: [usize; 2],
        Neighbour { shift, mut responses, restitution, .. }: Neighbour,
    ) {
        if responses == [Response::Bounce; 2] {
            // Of two that bounce off each other, one with no mass is immovable to one that has.
            let masses = ends.map(|end| self.mass(scene, end));
            (0..2)
                .filter(|side| masses[*side].is_none() && masses[1 - side].is_some())
                .for_each(|side| responses[side] = Response::Pass);
        }
        let next = ends.map(|end| self.travellers[end].first_link);
        let mut link = Link { ends, responses, restitution, shift, is_inside: false, next };
        let [first, second] = ends.map(|end| &self.travellers[end]);
        link.is_inside = responses.iter().any(|response| response.is_solid())
            && first.time + second.time == 0.0
            && first.body.shape.overlaps(second.body.shape, self.offset(&link, 0, 0.0));
        let is_full = first.contacts.len().max(second.contacts.len()) >= HEAP_CONTACTS;
        if link.is_inside && is_full && responses.iter().all(|response| response.is_solid()) {
            return;
        }
        let index = self.links.len();
        self.links.push(link);
        for (end, response) in ends.into_iter().zip(responses) {
            self.travellers[end].first_link = index as u32;
            if response != Response::Pass {
                self.travellers[end].is_blockable = true;
                self.mark_unplanned(end);
            }
        }
        if link.is_inside {
            self.part(scene, index);
        }
    }

    /// Gives the ends of a link that overlap the contacts that bring them apart.
    fn part(&mut self, scene: &Scene, index: usize) {
        let link = self.links[index];
        // Of two in the very same place, the second goes up.
        let side = usize::from(link.responses[1].is_solid());
        let way_out = self.way_out(scene, &link, side);
        for (side, normal) in [(side, way_out.normal), (1 - side, DVec2::ZERO - way_out.normal)] {
            let [own, other] = [link.ends[side], link.ends[1 - side]];
            if link.responses[side].is_solid() {
                let most = 2.0 * self.travellers[own].body.shape.half().max_element();
                if is_closing(self.travellers[own].rate - self.surface_rate(&link, side, normal, 0.0), normal) {
                    self.meet_body(scene, index, side, normal);
                }
                let depth = (-way_out.distance).at_most(most);
                self.add_contact(side, normal, Touching { link: index, other, depth, ..Touching::default() });
                self.unsettled.push((own, 0.0));
            }
        }
    }

    /// The shortest way for one end to leave the other. A box whose centre is inside takes a side that no wall shuts.
    fn way_out(&self, scene: &Scene, link: &Link, side: usize) -> Gap {
        let [own, other] = [side, 1 - side].map(|side| &self.travellers[link.ends[side]]);
        let offset = self.offset(link, side, 0.0);
        let shortest = own.body.shape.gap(other.body.shape, offset);
        let (Shape::Box(half), Shape::Box(other_half)) = (own.body.shape, other.body.shape) else { return shortest };
        let terrain = scene.terrain(own.row);
        let is_open =
            |way: &Gap| terrain.first_hit(own.body.shape, own.position, way.normal * -way.distance, 1.0).is_none();
        if !overlaps(offset, other_half) || is_open(&shortest) {
            return shortest;
        }
        let ways = [(1, -1.0), (1, 1.0), (0, -1.0), (0, 1.0)].map(|(axis, sign)| Gap {
            distance: offset[axis] * sign - (half + other_half)[axis],
            normal: along(axis, sign),
        });
        ways.into_iter().filter(is_open).min_by(|a, b| b.distance.total_cmp(&a.distance)).unwrap_or(shortest)
    }

    /// One end's position less the other's.
    #[inline]
    pub(super) fn offset(&self, link: &Link, side: usize, time: f64) -> DVec2 {
        let offset = self.travellers[link.ends[0]].at(time) + link.shift - self.travellers[link.ends[1]].at(time);
        if side == 0 { offset } else { DVec2::ZERO - offset }
    }

    pub(super) fn links_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let real = |link: u32| (link != NONE).then_some(link as usize);
        std::iter::successors(real(self.travellers[index].first_link), move |link| {
            real(self.links[*link].next_of(index))
        })
    }

    pub(super) fn mass(&self, scene: &Scene, index: usize) -> Option<f64> {
        let row = self.travellers[index].row;
        scene.table(row).mass(row.index(), &scene.defs.kinds[row.kind]).filter(|_| self.travellers[index].is_free)
    }
}
