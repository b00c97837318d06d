//! Turns each tick's touches into calls of `enter`, `stay`, `crush` and `exit`.

use super::contacts::{Entered, EnteredList, Exit, Key, Ongoing, Parties, Partner, Party};
use super::touch::{Other, Touch};
use super::{Class, Contact, Match};
use crate::defs::Defs;
use crate::entities::Row;
use crate::map::Cell;
use crate::{Arg, Callback, Host, World};

/// Scratch space: what touched in this tick.
#[derive(Default)]
pub(crate) struct ContactLists {
    pub(super) touches: Vec<Touch>,
    /// Each is of a body that had nowhere to go, and then its pusher.
    pub(super) crushes: Vec<Touch>,
    exits: Vec<Exit>,
}

pub(crate) fn deliver(host: &impl Host, defs: &Defs) {
    let mut world = host.world().borrow_mut();
    let ContactLists { touches, crushes, .. } = &world.scratch.contacts;
    if touches.len() + crushes.len() + world.contacts.ongoing.len() + world.contacts.exits.len() == 0 {
        return;
    }
    let mut lists = std::mem::take(&mut world.scratch.contacts);
    drop(world);
    Touch::sort(&mut lists.touches);
    for (index, touch) in lists.touches.iter().enumerate() {
        host.world().borrow().entities.prefetch(&lists.touches, index, Touch::rows);
        // Those of the last map, or the last code, come before any `enter` of the new.
        if !host.world().borrow().contacts.exits.is_empty() {
            deliver_exits(host, &mut lists.exits);
        }
        deliver_touch(host, defs, touch);
    }
    lists.crushes.sort_by_key(|crush| crush.serials);
    lists.crushes.dedup_by_key(|crush| crush.serials);
    lists.crushes.iter().for_each(|crush| deliver_crush(host, defs, crush));
    // An `exit` may despawn something, which ends more contacts.
    while host.world().borrow_mut().end_contacts(defs, lists.touches.len()) {
        deliver_exits(host, &mut lists.exits);
    }
    host.world().borrow_mut().scratch.contacts = lists;
}

fn call(host: &impl Host, handler: &Callback, Parties(first, second): Parties, swapped: bool, contact: &Contact) {
    let second = match second {
        Party::Entity(id) => Arg::Entity(id),
        Party::Tile(at) => Arg::Tile(at),
    };
    let args = match swapped {
        false => [Arg::Entity(first), second, Arg::Contact(contact)],
        true => [second, Arg::Entity(first), Arg::Contact(contact)],
    };
    if let Err(error) = host.call(handler, &args) {
        host.report(error);
    }
}

fn deliver_touch(host: &impl Host, defs: &Defs, touch: &Touch) {
    let Some((key, parties, handlers, before)) = host.world().borrow_mut().record(defs, touch) else { return };
    let run = |handler: &Option<Callback>, swapped: bool| {
        handler.iter().for_each(|handler| call(host, handler, parties, swapped, &touch.contact(swapped)));
    };
    for entered in before.iter().filter(|entered| handlers.iter().all(|matched| matched.rule != entered.rule())) {
        if host.world().borrow_mut().leave(key, entered.rule()) {
            run(&defs.pairs.rules[entered.rule()].exit, entered.swapped);
        }
    }
    for matched in handlers {
        let (rule, begins) = (&defs.pairs.rules[matched.rule], before.iter().all(|it| it.rule() != matched.rule));
        let mut world = host.world().borrow_mut();
        if !touch.rows().all(|row| world.table(row).alive[row.index()]) || begins && !world.enter(key, *matched) {
            return;
        }
        drop(world);
        run(if begins { &rule.enter } else { &rule.stay }, matched.swapped);
    }
}

fn deliver_crush(host: &impl Host, defs: &Defs, crush: &Touch) {
    let Other::Entity(pusher) = crush.second else { return };
    let world = host.world().borrow();
    let parties = Parties(world.entities.id(crush.first), Party::Entity(world.entities.id(pusher)));
    let outcome = defs.pairs.outcome(world.class(crush.first), world.class(pusher));
    drop(world);
    let rules = outcome.winners.iter().filter(|matched| !matched.swapped).map(|it| &defs.pairs.rules[it.rule]);
    for handler in rules.filter_map(|rule| rule.crush.as_ref()) {
        if !crush.is_disturbed(&host.world().borrow().entities) {
            call(host, handler, parties, false, &crush.contact(false));
        }
    }
}

/// `exits` is scratch space.
fn deliver_exits(host: &impl Host, exits: &mut Vec<Exit>) {
    std::mem::swap(exits, &mut host.world().borrow_mut().contacts.exits);
    for Exit { handler, parties, swapped, .. } in exits.drain(..) {
        let world = host.world().borrow();
        let survivor = parties.entities().find_map(|id| world.entities.find_alive(id));
        let point = survivor.or(world.entities.find(parties.0)).map(|row| world.position(row)).unwrap_or_default();
        drop(world);
        call(host, &handler, parties, swapped, &Contact { point, ..Contact::default() });
    }
}

impl World {
    #[inline]
    fn class(&self, row: Row) -> Class {
        self.defs.pairs.class(row.kind, self.table(row).states[row.index()])
    }

    /// Notes a touch as a contact, and returns that with the rules that apply and those that have been entered. Returns
    /// nothing if an earlier handler has despawned or moved a party, or changed the tile.
    #[inline]
    fn record<'a>(&mut self, defs: &'a Defs, touch: &Touch) -> Option<(Key, Parties, &'a [Match], EnteredList)> {
        if touch.is_disturbed(&self.entities) {
            return None;
        }
        let (partner, second, class) = match touch.second {
            Other::Entity(row) => {
                let id = self.entities.id(row);
                (Partner::Entity(id), Party::Entity(id), self.class(row))
            }
            Other::Cell(at) | Other::Wall(at) if self.map.get(Cell::new(at.col.into(), at.row.into())) != at.tile => {
                return None;
            }
            Other::Cell(at) => (Partner::Cell(at), Party::Tile(at), defs.pairs.tile_class(at.tile)),
            Other::Wall(at) => {
                let normal = touch.impact.normal.to_array().map(|part| (part * 1.5) as i8);
                (Partner::Wall { tile: at.tile, normal }, Party::Tile(at), defs.pairs.tile_class(at.tile))
            }
        };
        let parties = Parties(self.entities.id(touch.first), second);
        let (key, handlers) = ((parties.0, partner), &defs.pairs.outcome(self.class(touch.first), class).handlers[..]);
        let (seen, lasting) = (self.tick, touch.lasting);
        let before = match self.contacts.ongoing.get_mut(&key) {
            Some(contact) if contact.seen == seen => {
                contact.lasting |= lasting;
                return None;
            }
            // They began the tick touching, and only parted.
            Some(_) if !lasting && touch.impact.time == 0.0 => return None,
            Some(contact) => {
                (contact.parties, contact.seen, contact.lasting) = (parties, seen, lasting);
                EnteredList::from_slice(&contact.entered)
            }
            None if handlers.is_empty() => return None,
            None => {
                let contact = Ongoing { parties, serials: touch.serials, seen, lasting, entered: EnteredList::new() };
                self.contacts.ongoing.insert(key, contact);
                EnteredList::new()
            }
        };
        Some((key, parties, handlers, before))
    }

    /// False if a handler has ended the contact, by loading a map.
    #[inline]
    fn enter(&mut self, key: Key, matched: Match) -> bool {
        let Some(contact) = self.contacts.ongoing.get_mut(&key) else { return false };
        contact.entered.push(Entered::new(matched));
        if let Some(trace) = &mut self.trace {
            trace.note_hit(&self.defs, matched.rule, self.tick);
        }
        true
    }

    /// Likewise.
    fn leave(&mut self, key: Key, rule: usize) -> bool {
        self.contacts.ongoing.get_mut(&key).map(|contact| contact.entered.retain(|it| it.rule() != rule)).is_some()
    }

    /// Forgets the contacts that are over, and says whether there are exits to call.
    fn end_contacts(&mut self, defs: &Defs, touches: usize) -> bool {
        let (paused, tick, entities) = (self.paused(), self.tick, &self.entities);
        self.contacts.end(&defs.pairs.rules, |contact| {
            let mut is_current = contact.seen == tick;
            for id in contact.parties.entities().take_while(|_| contact.lasting) {
                let def = entities.find_alive(id).map(|row| &defs.kinds[row.kind]);
                let Some(def) = def.filter(|def| !def.dormant) else { return true };
                is_current |= !def.runs(paused);
            }
            !(contact.lasting && is_current)
        });
        // Each tick walks the whole table, so one pile-up must not leave it large for good.
        let ongoing = &mut self.contacts.ongoing;
        if ongoing.capacity() > 64 * (touches + ongoing.len() + 64) {
            ongoing.shrink_to_fit();
        }
        !self.contacts.exits.is_empty()
    }
}
