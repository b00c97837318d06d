//! The order of a tick.

use std::rc::Rc;

use super::{Host, presses, rules, updates};
use crate::defs::Defs;
use crate::stats::{Phase, Stopwatch};
use crate::{DT, Result, World, pairs};

/// Advances the game by one tick. Errors go to [`Host::report`], and never cut the tick short.
pub fn tick(host: &impl Host) {
    let world = || host.world().borrow_mut();
    let defs = &*Rc::clone(&world().defs);
    let mut stopwatch = Stopwatch::start(&world().stats);
    let mut finish = |phase| finish_phase(host, &mut stopwatch, phase);

    world().begin_tick(defs);
    finish(Phase::Input);
    world().spread_scent(defs);
    finish(Phase::Scent);
    rules::run_due(host, defs);
    run_tweens(host, defs);
    finish(Phase::Rules);
    presses::watching_scene(host, || updates::run(host, defs));
    world().choose_presses_for_pairs();
    finish(Phase::Update);
    let steered = world().steer(host, defs);
    steered.unwrap_or_else(|error| host.report(error));
    finish(Phase::Steer);
    let moved = world().move_all(host, defs);
    moved.unwrap_or_else(|error| host.report(error.within("movement")));
    finish(Phase::Movement);
    let detected = world().detect_touches(defs);
    finish(Phase::Detection);
    detected.unwrap_or_else(|error| host.report(error));
    pairs::deliver(host, defs);
    finish(Phase::Handlers);
    world().end_tick();
    finish(Phase::Removal);
}

/// Times it, and reports a tick that has run for too long.
#[inline]
fn finish_phase(host: &impl Host, stopwatch: &mut Stopwatch, phase: Phase) {
    #[cold]
    #[inline(never)]
    fn account(host: &impl Host, stopwatch: &mut Stopwatch, phase: Phase, checked: Result<()>) {
        stopwatch.lap(&mut host.world().borrow_mut().stats, phase);
        checked.unwrap_or_else(|error| host.report(error.within(Phase::NAMES[phase as usize])));
    }
    let checked = host.check_time();
    if stopwatch.is_running() || checked.is_err() {
        account(host, stopwatch, phase, checked);
    }
}

fn run_tweens(host: &impl Host, defs: &Defs) {
    if host.world().borrow().tweens.count() == 0 {
        return;
    }
    let mut messages = std::mem::take(&mut host.world().borrow_mut().scratch.tween_messages);
    host.world().borrow_mut().advance_tweens(defs, &mut messages);
    for (id, message) in messages.drain(..) {
        rules::send(host, defs, id, &message, &[]).unwrap_or_else(|error| host.report(error));
    }
    host.world().borrow_mut().scratch.tween_messages = messages;
}

impl World {
    fn begin_tick(&mut self, defs: &Defs) {
        self.tick += 1;
        if let Some(trace) = &mut self.trace {
            trace.begin_tick(self.tick);
        }
        self.input.advance();
        // A script that ran out of memory can be cut off anywhere.
        self.scratch.progress.entering.clear();
        self.scratch.progress.exiting.clear();
        self.advance_time(defs);
        self.begin_presses();
        for (table, def) in self.entities.tables.iter_mut().zip(&defs.kinds) {
            table.first_new_row = table.len();
            table.remember_new_shapes(def);
        }
    }

    fn spread_scent(&mut self, defs: &Defs) {
        self.refresh_scents();
        if !self.paused() {
            self.scents.spread(defs, &self.entities, &mut self.map, &self.workers, &mut self.scratch.scent);
        }
    }

    fn end_tick(&mut self) {
        self.end_presses();
        self.place_attached();
        self.entities.remove_despawned(&mut self.scratch.kept_rows);
        self.camera.advance(&self.entities, &self.map);
        self.particles.age(if self.paused() { 0.0 } else { self.time.pace * DT });
    }
}
