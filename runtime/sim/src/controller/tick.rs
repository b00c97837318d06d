//! The order of a tick.

use std::rc::Rc;

use super::{Host, rules, updates};
use crate::defs::{Defs, KindDef};
use crate::stats::{Phase, Stopwatch};
use crate::{KindId, World, pairs, tween};

/// Advances the game by one tick. Errors go to [`Host::report`], and never cut the tick short.
pub fn tick(host: &impl Host) {
    let world = || host.world().borrow_mut();
    let defs = &*Rc::clone(&world().defs);
    let mut stopwatch = Stopwatch::start(&world().stats);
    let mut finish = |phase| stopwatch.lap(&mut world().stats, phase);

    world().begin_tick(defs);
    finish(Phase::Input);
    world().spread_scent(defs);
    finish(Phase::Scent);
    rules::run_due(host, defs);
    tween::advance(host, defs);
    finish(Phase::Rules);
    updates::run(host, defs);
    finish(Phase::Update);
    world().steer(defs);
    finish(Phase::Steer);
    world().move_all(defs);
    finish(Phase::Movement);
    let detected = world().detect_touches(defs);
    finish(Phase::Detection);
    detected.unwrap_or_else(|error| host.report(error));
    pairs::deliver(host, defs);
    finish(Phase::Handlers);
    world().end_tick();
    finish(Phase::Removal);
}

impl KindDef {
    pub(crate) fn runs(&self, paused: bool) -> bool {
        !(self.dormant || paused && self.pausable)
    }
}

impl World {
    /// The kinds that are neither paused nor dormant.
    pub(crate) fn running_kinds<'a>(&self, defs: &'a Defs) -> impl Iterator<Item = (KindId, &'a KindDef)> + use<'a> {
        let paused = self.paused();
        let kinds = defs.kinds.iter().enumerate().map(|(index, def)| (KindId::new(index), def));
        kinds.filter(move |(_, def)| def.runs(paused))
    }

    fn begin_tick(&mut self, defs: &Defs) {
        self.tick += 1;
        if let Some(trace) = &mut self.trace {
            trace.begin_tick(self.tick);
        }
        self.input.advance();
        // A script that ran out of memory can be cut off anywhere.
        self.progress.unentered.clear();
        self.progress.exiting.clear();
        for (kind, _) in self.running_kinds(defs) {
            self.entities.tables[kind].clock += 1;
        }
        self.entities.tables.iter_mut().for_each(|table| table.settled = table.len());
    }

    fn end_tick(&mut self) {
        self.entities.remove_despawned();
        self.camera.update(&self.entities, &self.map);
        self.camera.calm();
        if !self.paused() {
            self.particles.age();
        }
    }
}
