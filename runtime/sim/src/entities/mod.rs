//! Every entity: one [`Table`] for each kind, and a slot for each id that says where its row is.

mod course;
mod locator;
mod members;
mod paths;
mod prefetch;
mod scripts;
mod shapes;
mod states;
mod steps;
mod styles;
mod table;
mod timers;

pub(crate) use course::{Course, Intent, Side};
pub(crate) use paths::Path;
pub(crate) use prefetch::AHEAD;
pub use scripts::{Script, Waiting};
pub use states::{Activation, Covered};
pub(crate) use states::{Overdue, Standing};
pub(crate) use steps::is_motion;
pub use table::{Body, Table};
pub(crate) use timers::Timer;

use crate::defs::KindDef;
pub use crate::row::Row;
use crate::{EntityId, KindId, Result, bail, limits};

#[derive(Clone, Copy)]
struct Slot {
    /// Goes up when its entity is removed, so a vacant slot matches no id.
    generation: u32,
    row: Row,
}

#[derive(Clone, Default)]
pub struct Entities {
    pub tables: Vec<Table>,
    slots: Vec<Slot>,
    /// The next id of each vacant slot.
    vacant: Vec<EntityId>,
    /// Despawned in this tick, and still readable.
    pub(crate) dying: Vec<Row>,
    /// The entities that have an `update`, in spawn order, with some that have been removed.
    pub(crate) update_order: Vec<EntityId>,
    pub(crate) spawned: u64,
    population: usize,
    slots_in_use: usize,
}

impl Entities {
    /// Finds an entity that is alive or was despawned in this tick.
    #[inline]
    pub fn find(&self, id: EntityId) -> Option<Row> {
        self.slots.get(id.slot()).filter(|slot| id.is_of_generation(slot.generation)).map(|slot| slot.row)
    }

    #[inline]
    pub fn find_alive(&self, id: EntityId) -> Option<Row> {
        self.find(id).filter(|row| self.tables[row.kind].alive[row.index()])
    }

    #[inline]
    pub fn id(&self, row: Row) -> EntityId {
        self.tables[row.kind].ids[row.index()]
    }

    pub fn population(&self) -> usize {
        self.population
    }

    #[inline]
    pub(crate) fn serial(&self, row: Row) -> u64 {
        self.tables[row.kind].serials[row.index()]
    }

    /// What a copy of the lists of ids takes on the heap. They don't shrink when entities are removed.
    pub(crate) fn id_bytes(&self) -> usize {
        size_of_val(&*self.slots) + size_of_val(&*self.vacant) + size_of_val(&*self.update_order)
    }

    /// Adds an entity with its kind's defaults, in its initial state, with no timer running.
    #[inline(always)]
    pub(crate) fn insert(&mut self, kind: KindId, def: &KindDef) -> Result<(EntityId, Row)> {
        if self.population + self.dying.len() >= limits::ENTITIES {
            bail!("too many entities: the limit is {}", limits::ENTITIES);
        }
        let table = &mut self.tables[kind];
        if self.slots_in_use + table.slots_per_row() > limits::ENTITY_SLOTS {
            bail!("too many entities: the limit is {} fields and timers in all", limits::ENTITY_SLOTS);
        }
        let row = Row::new(kind, table.len());
        let id = self.vacant.pop().unwrap_or_else(|| EntityId::new(self.slots.len(), 1));
        let slot = Slot { generation: id.generation(), row };
        match self.slots.get_mut(id.slot()) {
            Some(vacant) => *vacant = slot,
            None => self.slots.push(slot),
        }
        table.push(id, self.spawned, def);
        if table.updates {
            self.update_order.push(id);
        }
        self.spawned += 1;
        self.population += 1;
        self.slots_in_use += table.slots_per_row();
        Ok((id, row))
    }

    #[inline]
    pub(crate) fn kill(&mut self, row: Row) {
        self.tables[row.kind].kill(row.index());
        self.dying.push(row);
        self.population -= 1;
    }

    /// Invalidates the ids of despawned entities, and compacts the tables that have enough gaps.
    pub(crate) fn remove_despawned(&mut self, kept_rows: &mut Vec<u32>) {
        if self.dying.is_empty() {
            return;
        }
        for row in self.dying.drain(..) {
            let table = &mut self.tables[row.kind];
            let id = table.ids[row.index()];
            table.make_gap(row.index());
            self.slots_in_use -= table.slots_per_row();
            self.slots[id.slot()].generation = id.generation() + 1;
            // A slot that has run out of generations retires.
            if id.generation() + 1 < u32::MAX {
                self.vacant.push(EntityId::new(id.slot(), id.generation() + 1));
            }
        }
        for table in self.tables.iter_mut().filter(|table| table.wants_compacting()) {
            table.compact(kept_rows);
            for (index, id) in table.ids.iter().enumerate() {
                self.slots[id.slot()].row.index = index as u32;
            }
            if table.updates {
                self.update_order.retain(|id| self.slots[id.slot()].generation == id.generation());
            }
        }
    }

    /// The living entities, in spawn order, from the tables that `wanted` picks.
    pub(crate) fn in_spawn_order(&self, wanted: impl Fn(KindId, &Table) -> bool) -> Vec<EntityId> {
        let tables = self.tables.iter().enumerate().filter(|(kind, table)| wanted(KindId::new(*kind), table));
        let mut found: Vec<_> =
            tables.flat_map(|(_, table)| table.living().map(|row| (table.serials[row], table.ids[row]))).collect();
        found.sort();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// Brings what is derived from the tables up to date after their layouts have changed.
    pub(crate) fn recount(&mut self) {
        self.update_order = self.in_spawn_order(|_, table| table.updates);
        self.slots_in_use = self.tables.iter().map(|table| table.rows_in_use() * table.slots_per_row()).sum();
    }
}
