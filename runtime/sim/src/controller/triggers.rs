//! Samples every trigger but messages, in bulk, at the start of the rules' phase.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::rules::Due;
use crate::batch::{BATCH, Batch, GRAIN};
use crate::defs::{Amount, Defs, KindDef, Range, Trigger};
use crate::entities::{AHEAD, Table};
use crate::workers::PartLists;
use crate::{Host, KindId, ScentId, StateId, World};

impl World {
    pub(super) fn sample(&mut self, host: &impl Host, defs: &Defs, due: &mut Vec<Due>) {
        let mut triggered = std::mem::take(&mut self.scratch.progress.triggered);
        for (kind, def) in self.running_kinds(defs) {
            for (state, state_def) in def.states.iter().enumerate() {
                if self.entities.tables[kind].members[state].count() == 0 {
                    continue;
                }
                for (index, rule) in state_def.rules.iter().enumerate().filter(|(_, rule)| rule.timer().is_none()) {
                    if let Trigger::Arrived(arrived) = rule.trigger {
                        self.sample_arrivals(host, (kind, StateId::new(state), state_def), arrived, triggered.first());
                    }
                    let table = &self.entities.tables[kind];
                    self.sample_trigger(def, table, StateId::new(state), &rule.trigger, &mut triggered);
                    self.stats.fast_paths.smell_passes += u64::from(matches!(rule.trigger, Trigger::Smell(..)));
                    due.extend(triggered.drain().map(|row| Due::new(kind, table, row, (index, rule))));
                }
            }
            if !self.entities.tables[kind].overdue.is_empty() {
                for (id, overdue) in std::mem::take(&mut self.entities.tables[kind].overdue) {
                    let row = self.entities.find_alive(id);
                    due.extend(row.map(|row| Due::late(kind, self.table(row), row.index(), overdue)));
                }
            }
        }
        // Timers go last, so that their rows are still in the cache when the rules run.
        for (kind, def) in self.running_kinds(defs).filter(|(_, def)| def.timers > 0) {
            self.sample_timers(kind, def, triggered.first(), due);
        }
        self.scratch.progress.triggered = triggered;
    }

    fn sample_timers(&mut self, kind: KindId, def: &KindDef, expired: &mut Vec<usize>, due: &mut Vec<Due>) {
        let table = &mut self.entities.tables[kind];
        dispatch!(self.workers.simd, simd => list_expired(simd, &table.next_due, table.clock, expired));
        for (place, &row) in expired.iter().enumerate() {
            expired.get(place + AHEAD).into_iter().for_each(|row| table.prefetch(*row));
            for (index, rule) in def.states[table.states[row]].rules.iter().enumerate() {
                while rule.timer().is_some_and(|timer| table.expire(row, timer, &mut self.rng)) {
                    due.push(Due::new(kind, table, row, (index, rule)));
                }
            }
            table.schedule(row);
        }
        expired.clear();
    }

    fn sample_trigger(
        &self,
        def: &KindDef,
        table: &Table,
        state: StateId,
        trigger: &Trigger,
        found: &mut PartLists<usize>,
    ) {
        if let Trigger::Smell(scent, range) = trigger {
            return self.sample_scent(table, state, (*scent, def.states[state].masks(*scent)), range, found);
        }
        let (rows, state, found) = (table.members[state].ones(), &def.states[state], found.first());
        match trigger {
            Trigger::Field(field, range) => {
                found.extend(rows.filter(|row| range.holds(table, *row, table.amount(*row, *field))));
            }
            Trigger::Always => found.extend(rows),
            Trigger::Pressed(action, player) if self.input.pressed(*action, *player) => found.extend(rows),
            Trigger::Released(action, player) if self.input.released(*action, *player) => found.extend(rows),
            Trigger::AnimationEnd(name) => {
                let ends = |row: &usize| {
                    let look = table.look(*row, def);
                    let animation = state.view.animation(look).filter(|it| name.as_ref().is_none_or(|n| *n == it.name));
                    animation.is_some_and(|animation| {
                        animation.ends_within(table.clock.wrapping_sub(look.since), table.pace.step)
                    })
                };
                found.extend(rows.filter(ends));
            }
            _ => {}
        }
    }

    fn sample_scent(
        &self,
        table: &Table,
        state: StateId,
        (scent, masked): (ScentId, bool),
        range: &Range,
        found: &mut PartLists<usize>,
    ) {
        let (field, map, members) = (self.scents.field(scent), &self.map, &table.members[state]);
        let plain = if masked { &[] } else { field.values() };
        // The fixed ends of the range rule out most rows without reading a field.
        let fixed = |end: Amount| if let Amount::Fixed(number) = end { Some(number) } else { None };
        let (low, high) =
            (fixed(range.above).unwrap_or(f64::NEG_INFINITY), fixed(range.below).unwrap_or(f64::INFINITY));
        let (share, simd) = (self.workers.share(table.len(), GRAIN), self.workers.simd);
        self.workers.run(found.with(table.positions.chunks(share)).enumerate(), |(part, (positions, found))| {
            let mut batch = Batch::new();
            dispatch!(simd, _ => {
                for (first, positions) in (part * share..).step_by(BATCH).zip(positions.chunks(BATCH)) {
                    batch.fill(first, positions, members, map);
                    for offset in batch.members.iter() {
                        let level = plain.get(batch.cells[offset] as usize).copied();
                        let level = f64::from(level.unwrap_or_else(|| field.smell(map, positions[offset], masked)));
                        if (level > low) & (level < high) && range.holds(table, first + offset, level) {
                            found.push(first + offset);
                        }
                    }
                }
            });
        });
    }
}

impl Range {
    #[inline]
    fn holds(&self, table: &Table, row: usize, level: f64) -> bool {
        (level > table.amount(row, self.above)) & (level < table.amount(row, self.below))
    }
}

/// Lists the rows that have a timer due.
#[inline(always)]
fn list_expired<S: Simd>(simd: S, times: &[u32], clock: u32, expired: &mut Vec<usize>) {
    for (block, times) in times.chunks(u64::BITS as usize).enumerate() {
        let (vectors, rest) = times.as_chunks::<16>();
        let mut bits = rest.iter().rev().fold(0, |bits, time| bits << 1 | u64::from(*time <= clock));
        for times in vectors.iter().rev() {
            bits = bits << 16 | u32x16::from_slice(simd, times).simd_le(clock).to_bitmask();
        }
        while bits != 0 {
            expired.push(block * u64::BITS as usize + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
