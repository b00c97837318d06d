//! Moves the bodies that can meet each other, together, from one collision to the next in order of time.
//!
//! Each [`Traveller`] goes in a straight line until its next event. Two whose areas in the broad phase touch have a
//! [`Link`]. An event changes a traveller's velocity, and may leave a contact, which limits its rate for as long as
//! they touch. Pushes pass along contacts, and a traveller with nowhere to go holds its pusher back. So no body ever
//! moves into what blocks it, whatever order they were spawned in.
//!
//! Time runs from 0 to 1, and a rate is travel in a whole tick.

mod links;
mod predict;
mod rates;
mod respond;
mod traveller;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::Stop;
use super::broad::BroadPhase;
use super::scene::Scene;
use crate::entities::Row;
use crate::{Error, Host, Result, limits};
use links::{Link, Neighbour};
pub(super) use traveller::Traveller;

/// No traveller, or no link.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Solver {
    pub broad: BroadPhase,
    pub travellers: Vec<Traveller>,
    pub stops: Vec<Stop>,
    /// Each is of a body that had nowhere to go, against its pusher.
    pub crushes: Vec<Stop>,
    /// For each kind in the broad phase and each of its rows, the index of its traveller.
    places: Vec<Vec<u32>>,
    links: Vec<Link>,
    neighbours: Vec<Neighbour>,

    /// Travellers whose rates must be worked out again, and from when.
    unsettled: Vec<(usize, f64)>,
    /// Those whose rates have changed, and those that need only their own next event.
    changed: Vec<usize>,
    unplanned: Vec<usize>,
    /// Travellers with events, and their stamps. Most events are at the present moment, and skip the heap.
    due: VecDeque<(usize, u32)>,
    later: BinaryHeap<Reverse<(u64, usize, u32)>>,
    now: f64,
}

impl Solver {
    pub fn clear(&mut self) {
        self.travellers.clear();
        self.links.clear();
        self.places.iter_mut().for_each(Vec::clear);
        // An error leaves work undone.
        self.stops.clear();
        self.crushes.clear();
        self.unsettled.clear();
        self.changed.clear();
        self.unplanned.clear();
        self.due.clear();
        self.later.clear();
        self.now = 0.0;
    }

    /// The index of a row's traveller, which is made if there is none.
    pub fn enrol(&mut self, scene: &Scene, row: Row) -> usize {
        let index = self.travellers.len();
        if self.broad.has(row.kind) {
            self.places.resize_with(self.places.len().max(row.kind.index() + 1), Vec::new);
            let places = &mut self.places[row.kind];
            places.resize(scene.table(row).len(), NONE);
            if places[row.index()] != NONE {
                return places[row.index()] as usize;
            }
            places[row.index()] = index as u32;
        }
        self.travellers.push(Traveller::new(scene, row));
        if !self.travellers[index].contacts.is_empty() {
            self.unsettled.push((index, 0.0));
        }
        self.mark_unplanned(index);
        index
    }

    /// Takes every traveller through its last event.
    pub fn run(&mut self, scene: &Scene, host: &impl Host) -> Result<()> {
        loop {
            self.check_limits(scene, host)?;
            if let Some((index, time)) = self.unsettled.pop() {
                self.settle(scene, index, time);
            } else if let Some(index) = self.changed.pop() {
                self.travellers[index].is_changed = false;
                self.plan(scene, index, true);
            } else if let Some(index) = self.unplanned.pop() {
                if self.travellers[index].is_unplanned {
                    self.plan(scene, index, false);
                }
            } else if let Some((index, stamp)) = self.next_due() {
                let traveller = &mut self.travellers[index];
                if let Some(event) = traveller.next.take_if(|_| traveller.stamp == stamp) {
                    self.respond(scene, index, event);
                }
            } else {
                return Ok(());
            }
        }
    }

    #[inline]
    fn check_limits(&self, scene: &Scene, host: &impl Host) -> Result<()> {
        let Some(link) = self.links.get(limits::NEIGHBOURS_PER_TICK) else { return host.check_time() };
        let (def, limit) = (&scene.defs.kinds[self.travellers[link.ends[0]].row.kind], limits::NEIGHBOURS_PER_TICK);
        let message = format!(
            "too many \"{}\" entities are within reach of what blocks them: the limit is {limit} pairs",
            def.name
        );
        Err(Error::new(message).at(def.place.clone()))
    }

    fn next_due(&mut self) -> Option<(usize, u32)> {
        self.due.pop_front().or_else(|| {
            let Reverse((time, index, stamp)) = self.later.pop()?;
            self.now = f64::from_bits(time);
            Some((index, stamp))
        })
    }

    fn mark_unplanned(&mut self, index: usize) {
        if !std::mem::replace(&mut self.travellers[index].is_unplanned, true) {
            self.unplanned.push(index);
        }
    }

    fn mark_changed(&mut self, index: usize) {
        if !std::mem::replace(&mut self.travellers[index].is_changed, true) {
            self.changed.push(index);
        }
    }
}
