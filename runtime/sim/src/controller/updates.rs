//! Calls each entity's `update`s in spawn order: its state's, then its kind's.
//!
//! Which function comes next is a guess that the processor often gets wrong, and it finds out only once
//! it has followed an id to a row, a state and a callback. So that is done a few entities ahead.

use std::ops::Range;

use super::Host;
use crate::defs::Defs;
use crate::entities::{Entities, Row};
use crate::{Callback, EntityId, StateId};

const AHEAD: usize = 32;

/// An entity's chance to run one `update`, as it looked a moment before.
#[derive(Clone, Copy)]
struct Turn<'a> {
    id: EntityId,
    row: Row,
    /// The state whose `update` it is, unless it is the kind's.
    state: Option<StateId>,
    update: Option<&'a Callback>,
}

struct Queue<'a> {
    defs: &'a Defs,
    paused: bool,
    /// The part of the roster that has yet to be looked at.
    roster: Range<usize>,
    turns: [Option<Turn<'a>>; 2 * AHEAD],
    waiting: Range<usize>,
}

pub(super) fn run(host: &impl Host, defs: &Defs) {
    let world = host.world().borrow();
    let roster = 0..world.entities.roster.len();
    let mut queue = Queue { defs, paused: world.paused(), roster, turns: [None; _], waiting: 0..0 };
    drop(world);
    host.update_all(
        #[inline(always)]
        || queue.next(&host.world().borrow().entities),
    );
}

impl<'a> Queue<'a> {
    #[inline(always)]
    fn next(&mut self, entities: &Entities) -> Option<(&'a Callback, EntityId)> {
        loop {
            let Some(place) = self.waiting.next() else {
                self.look_ahead(entities)?;
                continue;
            };
            let Turn { id, row, state, mut update } = self.turns[place % (2 * AHEAD)]?;
            let table = &entities.tables[row.kind];
            if state.is_some_and(|state| state != table.states[row.index()]) {
                std::hint::cold_path();
                update = self.defs.kinds[row.kind].states[table.states[row.index()]].update.as_ref();
            }
            if let Some(update) = update.filter(|_| table.alive[row.index()]) {
                return Some((update, id));
            }
        }
    }

    /// Fails at the end of the roster.
    #[inline(never)]
    fn look_ahead(&mut self, entities: &Entities) -> Option<()> {
        let ids = &entities.roster[self.roster.start..self.roster.end.min(self.roster.start + AHEAD)];
        let (kinds, paused, mut count) = (&self.defs.kinds[..], self.paused, 0);
        let mut add = |turn| (self.turns[count % (2 * AHEAD)], count) = (Some(turn), count + 1);
        for &id in ids {
            let Some(row) = entities.find(id) else { continue };
            let (kind, table) = (&kinds[row.kind], &entities.tables[row.kind]);
            if row.index() < table.settled && !(paused && kind.pausable) {
                let state = table.states[row.index()];
                add(Turn { id, row, state: Some(state), update: kind.states[state].update.as_ref() });
                kind.update.iter().for_each(|update| add(Turn { id, row, state: None, update: Some(update) }));
            }
        }
        (self.roster.start, self.waiting) = (self.roster.start + ids.len(), 0..count);
        (!ids.is_empty()).then_some(())
    }
}
