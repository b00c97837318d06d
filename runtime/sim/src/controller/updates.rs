//! Calls each entity's `update`s in spawn order: its state's, then its kind's.
//!
//! The branch to the next function is often mispredicted, and resolves only after an id has been followed to a row,
//! a state and a callback. So those look-ups are done a few entities ahead.

use std::ops::Range;

use super::Host;
use crate::defs::Defs;
use crate::entities::{Entities, Row};
use crate::{Callback, EntityId, StateId};

const AHEAD: usize = 32;

/// A call of one `update`, looked up ahead of time. The entity may have changed state or despawned since.
#[derive(Clone, Copy)]
struct Call<'a> {
    id: EntityId,
    row: Row,
    /// The state whose `update` it is, unless it is the kind's.
    state: Option<StateId>,
    update: Option<&'a Callback>,
}

struct Queue<'a> {
    defs: &'a Defs,
    paused: bool,
    /// The part of the update order that has yet to be looked up.
    remaining: Range<usize>,
    calls: [Option<Call<'a>>; 2 * AHEAD],
    waiting: Range<usize>,
}

pub(super) fn run(host: &impl Host, defs: &Defs) {
    let world = host.world().borrow();
    let remaining = 0..world.entities.update_order.len();
    let mut queue = Queue { defs, paused: world.paused(), remaining, calls: [None; _], waiting: 0..0 };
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
            let Some(index) = self.waiting.next() else {
                self.look_ahead(entities)?;
                continue;
            };
            let Call { id, row, state, mut update } = self.calls[index % (2 * AHEAD)]?;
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

    /// Returns `None` at the end of the update order.
    #[inline(never)]
    fn look_ahead(&mut self, entities: &Entities) -> Option<()> {
        let ids = &entities.update_order[self.remaining.start..self.remaining.end.min(self.remaining.start + AHEAD)];
        let (kinds, paused, mut count) = (&self.defs.kinds[..], self.paused, 0);
        let mut add = |call| (self.calls[count % (2 * AHEAD)], count) = (Some(call), count + 1);
        for &id in ids {
            let Some(row) = entities.find(id) else { continue };
            let (kind, table) = (&kinds[row.kind], &entities.tables[row.kind]);
            if row.index() < table.first_new_row && !(paused && kind.pausable) {
                let state = table.states[row.index()];
                add(Call { id, row, state: Some(state), update: kind.states[state].update.as_ref() });
                kind.update.iter().for_each(|update| add(Call { id, row, state: None, update: Some(update) }));
            }
        }
        (self.remaining.start, self.waiting) = (self.remaining.start + ids.len(), 0..count);
        (!ids.is_empty()).then_some(())
    }
}
