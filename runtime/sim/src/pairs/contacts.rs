//! Turns each tick's touches into calls of `enter`, `stay` and `exit`.
//!
//! A contact remembers only the states that its parties were last in. The rules that applied then are
//! looked up afresh, which is why contacts outlive a reload.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Contact, Match, PairRule};
use crate::defs::Defs;
use crate::entities::{Entities, Row};
use crate::geometry::Impact;
use crate::map::{Cell, TileAt};
use crate::{Arg, Callback, EntityId, Host, KindId, StateId, TileId, World};

#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    Entity(Row),
    /// A tile that was overlapped.
    Cell(TileAt),
    /// A tile that stopped the entity.
    Wall(TileAt),
}

/// Two parties that touched in this tick. Of two entities, the older is first.
pub(super) struct Touch {
    first: Row,
    second: Other,
    impact: Impact,
    serials: [u64; 2],
    point: DVec2,
    /// Where the parties came to rest, to tell whether a handler has teleported one since.
    positions: [DVec2; 2],
    velocities: [DVec2; 2],
    /// Whether they still touch at the end of the tick.
    lasting: bool,
    /// Its index in the order of detection, which breaks ties, as between two tiles met at once.
    sequence: u32,
}

impl Touch {
    pub fn new(entities: &Entities, first: Row, second: Other, impact: Impact, point: DVec2, lasting: bool) -> Self {
        let (rows, serials) = match second {
            Other::Entity(row) => ([first, row], [first, row].map(|row| entities.serial(row))),
            Other::Cell(_) | Other::Wall(_) => ([first; 2], [entities.serial(first), u64::MAX]),
        };
        if serials[0] > serials[1] {
            let impact = Impact { normal: DVec2::ZERO - impact.normal, ..impact };
            return Self::new(entities, rows[1], Other::Entity(first), impact, point, lasting);
        }
        let positions = rows.map(|row| entities.tables[row.kind].position(row.index()));
        let velocities = rows.map(|row| entities.tables[row.kind].velocity_before_stop(row.index()));
        Self { first, second, impact, serials, point, positions, velocities, lasting, sequence: 0 }
    }

    fn order(&self) -> impl Ord + use<> {
        // Times are never negative, so their bits sort as their values do.
        (self.impact.time.abs().to_bits(), self.serials, self.sequence)
    }
}

/// What makes a contact the same one from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Partner {
    Entity(EntityId),
    Cell(TileAt),
    /// Sliding along a wall is one contact, however many cells go by.
    Wall {
        tile: TileId,
        normal: [i8; 2],
    },
}

#[derive(Clone, Copy, Debug, Hash)]
struct Ongoing {
    first: (EntityId, KindId, StateId),
    second: Party,
    serials: [u64; 2],
    /// The last tick that they touched in.
    seen: u32,
    lasting: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
enum Party {
    Entity(EntityId, KindId, StateId),
    Tile(TileAt),
}

impl Ongoing {
    fn handlers<'a>(&self, defs: &'a Defs) -> &'a [Match] {
        let second = match self.second {
            Party::Entity(_, kind, state) => defs.pairs.class(kind, state),
            Party::Tile(at) => defs.pairs.tile_class(at.tile),
        };
        &defs.pairs.outcome(defs.pairs.class(self.first.1, self.first.2), second).handlers
    }

    fn entities(&self) -> impl Iterator<Item = (EntityId, KindId)> + use<> {
        let second = if let Party::Entity(id, kind, _) = self.second { Some((id, kind)) } else { None };
        [(self.first.0, self.first.1)].into_iter().chain(second)
    }

    /// Calls one handler of a rule. `contacts` is how the contact looks from either party.
    fn call(&self, host: &impl Host, handler: &Option<Callback>, matched: Match, contacts: &[Contact; 2]) {
        let Some(handler) = handler else { return };
        let second = match self.second {
            Party::Entity(id, ..) => Arg::Entity(id),
            Party::Tile(at) => Arg::Tile(at),
        };
        let first = Arg::Entity(self.first.0);
        let args = match matched.swapped {
            false => [first, second, Arg::Contact(&contacts[0])],
            true => [second, first, Arg::Contact(&contacts[1])],
        };
        if let Err(error) = host.call(handler, &args) {
            host.report(error);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    ongoing: FxHashMap<(EntityId, Partner), Ongoing>,
}

/// Scratch space: what touched in this tick, and the contacts that have ended.
#[derive(Default)]
pub(crate) struct ContactLists {
    pub(super) touches: Vec<Touch>,
    ended: Vec<(Partner, Ongoing)>,
}

impl Contacts {
    /// What a copy takes on the heap. A hash table is copied with its empty buckets.
    pub fn bytes(&self) -> usize {
        let buckets = (self.ongoing.capacity() * 8 / 7).next_power_of_two();
        buckets * (size_of::<((EntityId, Partner), Ongoing)>() + 1)
    }

    pub fn forget_tiles(&mut self) {
        self.ongoing.retain(|(_, partner), _| matches!(partner, Partner::Entity(_)));
    }

    pub fn renumber_states(&mut self, renumber: impl Fn(KindId, StateId) -> StateId) {
        for contact in self.ongoing.values_mut() {
            contact.first.2 = renumber(contact.first.1, contact.first.2);
            if let Party::Entity(_, kind, state) = &mut contact.second {
                *state = renumber(*kind, *state);
            }
        }
    }

    pub fn hash(&self, hasher: &mut impl std::hash::Hasher) {
        let mut contacts: Vec<_> = self.ongoing.iter().collect();
        contacts.sort_unstable_by_key(|(key, _)| *key);
        std::hash::Hash::hash(&contacts, hasher);
    }
}

pub(crate) fn deliver(host: &impl Host, defs: &Defs) {
    let mut touches = std::mem::take(&mut host.world().borrow_mut().scratch.contacts.touches);
    // A stable sort would allocate.
    touches.iter_mut().zip(0..).for_each(|(touch, sequence)| touch.sequence = sequence);
    touches.sort_unstable_by_key(Touch::order);
    touches.iter().for_each(|touch| deliver_touch(host, defs, touch));
    host.world().borrow_mut().scratch.contacts.touches = touches;
    // An `exit` may despawn something, which ends more contacts.
    while deliver_exits(host, defs) {}
}

fn deliver_touch(host: &impl Host, defs: &Defs, touch: &Touch) {
    let Some((now, before)) = host.world().borrow_mut().record(defs, touch) else { return };
    let (handlers, previous) = (now.handlers(defs), before.map_or(&[][..], |before| before.handlers(defs)));
    let among = |matched: &Match, list: &[Match]| list.iter().any(|other| other.rule == matched.rule);
    let contacts = [0, 1].map(|party| Contact {
        point: touch.point,
        normal: if party == 0 { touch.impact.normal } else { DVec2::ZERO - touch.impact.normal },
        velocity: touch.velocities[party],
    });
    let call = |matched: &Match, handler: fn(&PairRule) -> &Option<Callback>| {
        if now.entities().all(|(id, _)| host.world().borrow().entities.find_alive(id).is_some()) {
            now.call(host, handler(&defs.pairs.rules[matched.rule]), *matched, &contacts);
        }
    };
    previous.iter().filter(|matched| !among(matched, handlers)).for_each(|matched| call(matched, |rule| &rule.exit));
    for matched in handlers {
        let begins = !among(matched, previous);
        if begins && let World { trace: Some(trace), defs, tick, .. } = &mut *host.world().borrow_mut() {
            trace.note_hit(defs, matched.rule, *tick);
        }
        call(matched, if begins { |rule| &rule.enter } else { |rule| &rule.stay });
    }
}

/// Ends the contacts that are over, and says whether any handler ran.
fn deliver_exits(host: &impl Host, defs: &Defs) -> bool {
    let mut ended = host.world().borrow_mut().take_ended(defs);
    let any = !ended.is_empty();
    for (_, contact) in ended.drain(..) {
        for matched in contact.handlers(defs) {
            let world = host.world().borrow();
            let Some(survivor) = contact.entities().find_map(|(id, _)| world.entities.find_alive(id)) else { break };
            let parting = Contact { point: world.position(survivor), ..Contact::default() };
            drop(world);
            contact.call(host, &defs.pairs.rules[matched.rule].exit, *matched, &[parting; 2]);
        }
    }
    host.world().borrow_mut().scratch.contacts.ended = ended;
    any
}

impl World {
    /// Notes a touch as a contact, and returns that with the contact that it continues. Returns
    /// nothing if an earlier handler has despawned or moved a party, or changed the tile.
    fn record(&mut self, defs: &Defs, touch: &Touch) -> Option<(Ongoing, Option<Ongoing>)> {
        let undisturbed = |row: Row, position: DVec2| {
            let (table, index) = (self.table(row), row.index());
            (table.alive[index] && table.positions[index] == position)
                .then(|| (table.ids[index], row.kind, table.states[index]))
        };
        let first = undisturbed(touch.first, touch.positions[0])?;
        let (partner, second) = match touch.second {
            Other::Entity(row) => {
                let (id, kind, state) = undisturbed(row, touch.positions[1])?;
                (Partner::Entity(id), Party::Entity(id, kind, state))
            }
            Other::Cell(at) | Other::Wall(at) if self.map.get(Cell::new(at.col.into(), at.row.into())) != at.tile => {
                return None;
            }
            Other::Cell(at) => (Partner::Cell(at), Party::Tile(at)),
            Other::Wall(at) => {
                let normal = touch.impact.normal.to_array().map(|component| component as i8);
                (Partner::Wall { tile: at.tile, normal }, Party::Tile(at))
            }
        };
        let now = Ongoing { first, second, serials: touch.serials, seen: self.tick, lasting: touch.lasting };
        match self.contacts.ongoing.get_mut(&(first.0, partner)) {
            Some(before) if before.seen == self.tick => {
                before.lasting |= touch.lasting;
                None
            }
            // They began the tick touching, and only parted.
            Some(_) if !touch.lasting && touch.impact.time == 0.0 => None,
            Some(before) => Some((now, Some(std::mem::replace(before, now)))),
            None if now.handlers(defs).is_empty() => None,
            None => {
                self.contacts.ongoing.insert((first.0, partner), now);
                Some((now, None))
            }
        }
    }

    /// Forgets the contacts that are over, and returns those with an `exit` to call, in spawn order.
    fn take_ended(&mut self, defs: &Defs) -> Vec<(Partner, Ongoing)> {
        let paused = self.paused();
        let (ongoing, ContactLists { touches, ended }) = (&mut self.contacts.ongoing, &mut self.scratch.contacts);
        ongoing.retain(|(_, partner), contact| {
            let touching = contact.lasting && contact.seen == self.tick;
            let frozen = || contact.lasting && contact.entities().any(|(_, kind)| !defs.kinds[kind].runs(paused));
            let goes_on =
                (touching || frozen()) && contact.entities().all(|(id, _)| self.entities.find_alive(id).is_some());
            if !goes_on && contact.handlers(defs).iter().any(|matched| defs.pairs.rules[matched.rule].exit.is_some()) {
                ended.push((*partner, *contact));
            }
            goes_on
        });
        // Each tick walks the whole table, so one pile-up must not leave it large for good.
        if ongoing.capacity() > 64 * (touches.len() + ongoing.len() + 64) {
            ongoing.shrink_to_fit();
        }
        ended.sort_unstable_by_key(|(partner, contact)| (contact.serials, *partner));
        std::mem::take(ended)
    }
}
