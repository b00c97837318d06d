//! Calls each entity's `update`s in spawn order: its states' from the inside out, then its kind's.
//!
//! The branch to the next function is often mispredicted, and resolves only after an id has been followed to a row,
//! a state and a callback. So those look-ups are done a few entities ahead.

use std::ops::Range;

use super::Host;
use crate::defs::{Defs, KindDef};
use crate::entities::{Entities, Row};
use crate::host::Update;
use crate::{Callback, EntityId, StateId, limits};

const QUEUED: usize = 64;

/// A call of one `update`, looked up ahead of time. The entity may have changed state or despawned since.
#[derive(Clone, Copy)]
struct Call<'a> {
    id: EntityId,
    row: Row,
    owner: Owner,
    update: Option<&'a Callback>,
}

#[derive(Clone, Copy)]
enum Owner {
    Kind,
    /// Of a kind whose states don't nest.
    State(StateId),
    /// Whichever state is at this level, from 0, when the entity's turn comes.
    Level(u8),
}

struct Queue<'a> {
    defs: &'a Defs,
    paused: bool,
    /// The part of the update order that has yet to be looked up.
    remaining: Range<usize>,
    calls: [Option<Call<'a>>; QUEUED],
    waiting: Range<usize>,
    /// The state in which an entity with nested states began its turn.
    began_in: StateId,
}

pub(super) fn run(host: &impl Host, defs: &Defs) {
    let world = host.world().borrow();
    let (remaining, may_wake) = (0..world.entities.update_order.len(), world.has_input_changed_scene());
    let mut queue = Queue {
        defs,
        paused: world.paused(),
        remaining,
        calls: [None; _],
        waiting: 0..0,
        began_in: StateId::default(),
    };
    drop(world);
    host.update_all(
        #[inline(always)]
        || {
            let update = queue.next(&host.world().borrow().entities)?;
            if may_wake {
                std::hint::cold_path();
                host.world().borrow_mut().choose_presses_for_update(defs, update.callback, update.entity);
            }
            Some(update)
        },
    );
}

impl<'a> Queue<'a> {
    #[inline(always)]
    fn next(&mut self, entities: &Entities) -> Option<Update<'a>> {
        loop {
            let Some(index) = self.waiting.next() else {
                self.look_ahead(entities)?;
                continue;
            };
            let Call { id, row, owner, mut update } = self.calls[index % QUEUED]?;
            let table = &entities.tables[row.kind];
            match (owner, table.states[row.index()]) {
                (Owner::State(expected), state) if state != expected => {
                    std::hint::cold_path();
                    update = self.defs.kinds[row.kind].states[state].update.as_ref();
                }
                (Owner::Level(level), state) => update = self.nested(&self.defs.kinds[row.kind], state, level.into()),
                _ => {}
            }
            if let Some(callback) = update.filter(|_| table.alive[row.index()]) {
                return Some(Update { callback, entity: id, dt: table.pace.dt });
            }
        }
    }

    /// The `update` of the state at a level, if the entity has been in that since its turn began.
    #[inline(never)]
    fn nested(&mut self, kind: &'a KindDef, state: StateId, level: usize) -> Option<&'a Callback> {
        if level + 1 == kind.depth {
            self.began_in = state;
        }
        let [now, before] = [state, self.began_in].map(|state| kind.states[state].path.get(level));
        kind.states[*now.filter(|_| now == before)?].update.as_ref()
    }

    /// Returns `None` at the end of the update order.
    #[inline(never)]
    fn look_ahead(&mut self, entities: &Entities) -> Option<()> {
        let (kinds, mut count) = (&self.defs.kinds[..], 0);
        let has_more = !self.remaining.is_empty();
        while count + limits::STATE_DEPTH < QUEUED
            && let Some(id) = self.remaining.next().map(|index| entities.update_order[index])
        {
            let Some(row) = entities.find(id) else { continue };
            let (kind, table) = (&kinds[row.kind], &entities.tables[row.kind]);
            if row.index() >= table.first_new_row || self.paused && kind.pausable {
                continue;
            }
            let mut add = |owner, update| {
                (self.calls[count % QUEUED], count) = (Some(Call { id, row, owner, update }), count + 1)
            };
            match (kind.states_update, kind.depth, table.states[row.index()]) {
                (false, ..) => {}
                (true, 1, state) => add(Owner::State(state), kind.states[state].update.as_ref()),
                (true, depth, _) => (0..depth as u8).rev().for_each(|level| add(Owner::Level(level), None)),
            }
            kind.update.iter().for_each(|update| add(Owner::Kind, Some(update)));
        }
        self.waiting = 0..count;
        has_more.then_some(())
    }
}
